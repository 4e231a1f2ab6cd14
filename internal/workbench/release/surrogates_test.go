package release_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"nanashi/internal/store"
)

func TestExportedSurrogatesAvoidTheWholeProject(t *testing.T) {
	surnames := strings.Fields("佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 山口 松本 井上 木村 斎藤 清水 山崎 池田")
	csv := "患者ID,氏名\n"
	for i := range 100 {
		csv += fmt.Sprintf("%d,%s 和子\n", 10000+i, surnames[i%len(surnames)])
	}
	f := newFixture(t, map[string]string{"patients.csv": csv})
	f.ok(f.tables().Use(t.Context(), store.Local, f.project, "surrogate"))
	exported, _ := f.export(true)
	if again, _ := f.export(true); !maps.Equal(exported, again) {
		t.Error("two exports of one project differ")
	}
	names := regexp.MustCompile(`,(\p{Han}+) (\p{Han}+)`).FindAllStringSubmatch(exported["patients.csv"], -1)
	if len(names) != 100 {
		t.Fatalf("%d names in %q", len(names), exported)
	}
	for _, name := range names {
		if strings.Contains(csv, ","+name[1]+" ") || name[2] == "和子" {
			t.Errorf("%s is real", name[0])
		}
	}
}
