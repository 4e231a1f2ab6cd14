package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const pages = "../../../../web/src/"

func sourceOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestLabelsAndPartsHaveThePagesNames(t *testing.T) {
	labels, parts := sourceOf(t, pages+"shared/i18n.ts"), strings.ReplaceAll(sourceOf(t, pages+"shared/omitted.ts"), `"`, "")
	for key, both := range words {
		switch kind, name, _ := strings.Cut(key, "."); {
		case kind == "label" && name != "" && (!strings.Contains(labels, name+`: "`+both.en+`"`) || !strings.Contains(labels, name+`: "`+both.ja+`"`)),
			kind == "part" && !strings.Contains(parts, " "+name+": "+both.ja+","):
			t.Errorf("the pages have other words for %s than %v", key, both)
		}
	}
}

func TestOneWordForOneThing(t *testing.T) {
	instead := map[string]string{
		"希少な情報": "希少な語", "患者・顧客": "対象者", "保護語辞書": "保護辞書", "見落とし": "見逃し", "確認者": "確認担当者", "変換表": "置換表",
		"Rare fact": "Rare", `"Hits|\. Hits`: "Matches",
	}
	paths := []string{"words.go"}
	if err := filepath.WalkDir(pages, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		source := sourceOf(t, path)
		for other, word := range instead {
			if found := regexp.MustCompile(other).FindString(source); found != "" {
				t.Errorf("%s: write %s for %s", path, word, found)
			}
		}
	}
}
