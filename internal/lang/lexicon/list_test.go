package lexicon

import (
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func TestReadListAsUsersSaveIt(t *testing.T) {
	want := []Entry{{"真壁 千景", record.Name}, {"Hale, Ann", record.Name}, {"青葉医院", record.Facility}}
	for _, list := range []string{
		"真壁 千景\nHale, Ann\n青葉医院\tFACILITY",
		"\uFEFF# staff\r\n\r\n 真壁 千景 \r\nHale, Ann,name\r\n青葉医院, 施設\r\n",
		"真壁 千景\rHale, Ann\r青葉医院，ＦＡＣＩＬＩＴＹ\r",
		"Term,Label\n真壁 千景,\n,\n\"Hale, Ann\",\n\"青葉医院\",\"FACILITY\"\n",
		"\"用語\";\"ラベル\"\n真壁 千景;氏名;;\nHale, Ann;\n青葉医院;Facility\n",
		"term\tlabel\n真壁 千景\t\nHale, Ann\tNAME\n青葉医院\t\tFACILITY\n",
		"氏名\n真壁 千景\n\"Hale, Ann\"\n青葉医院,FACILITY\n",
		"name,type\n真壁 千景,NAME\nHale, Ann,\n青葉医院,FACILITY\n",
		"真壁 千景,NAME,nurse\nHale, Ann,NAME,\"left, in May\"\n青葉医院\tFACILITY\tnearby\n",
	} {
		got, err := ReadList(strings.NewReader(list), record.Name)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v", list, got, err)
		}
	}
}

func TestReadListKeepsOddTerms(t *testing.T) {
	for line, term := range map[string]string{
		`"Bud" Hale`:       `"Bud" Hale`,
		`"Ann ""Bud"" H."`: `Ann "Bud" H.`,
		"#12345":           "#12345",
		"Hale, Inc.":       "Hale, Inc.",
	} {
		got, err := ReadList(strings.NewReader(line), record.Name)
		if err != nil || !slices.Equal(got, names(term)) {
			t.Errorf("%q: got %v, %v", line, got, err)
		}
	}
}

func TestReadListRefuses(t *testing.T) {
	for _, c := range []struct {
		list     string
		fallback record.Label
	}{
		{"ok\nsecret\tDRUG", record.Name},
		{"ok\nsecret,NAME", record.Drug},
		{"ok\nsecret\tsecret", record.Name},
		{"term,label\nsecret,secret", record.Name},
		{"ok\n\"secret\",secret", record.Name},
		{"ok\n,NAME", record.Name},
		{"ok\n\tNAME", record.Name},
		{"ok\n" + strings.Repeat("secret", 100), record.Name},
		{"ok\n" + strings.Repeat("secret", 20_000), record.Name},
	} {
		_, err := ReadList(strings.NewReader(c.list), c.fallback)
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.30q: got %v", c.list, err)
		}
	}
}
