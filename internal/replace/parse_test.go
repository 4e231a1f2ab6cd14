package replace

import (
	"slices"
	"strings"
	"testing"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

func TestParseAsNotepadSaves(t *testing.T) {
	tab := table(t, "\uFEFF"+strings.ReplaceAll(`[Labels]
name = "Letter"
"電話" = "area_code"
[labels.id]
op = "mask"
char = "■"
[strings]
"山田病院" = "甲病院"
kmakabe = { label = "name" }
`, "\n", "\r\n"))
	if want := []lexicon.Entry{{Term: "山田病院", Label: record.Rare}, {Term: "kmakabe", Label: record.Name}}; !slices.Equal(tab.Entries(), want) {
		t.Errorf("got %v, want %v", tab.Entries(), want)
	}
	got := apply(tab.NewScope(NewTokens()), "{NAME:kmakabe} {RARE:山田病院} {ID:12} {PHONE:0312345678} {AGE:94歳}")
	expect(t, got, "A 甲病院 ■■ 03-xxxx-xxxx [年齢1]")
}

func TestParseRefusesWithLineAndWithoutContent(t *testing.T) {
	for source, want := range map[string]string{
		"[labels]\nNAEM = 'tag'":                          "line 2: unknown label",
		"[labels]\nDRUG = 'delete'":                       "line 2: unknown label",
		"[labels]\n\nNAME = 'keep'":                       "line 3: unknown operation",
		"[labels]\nNAME = 'municipality'":                 "line 2: unknown operation",
		"[labels.NAME]\nop = 'tag'\ntext = 'x'":           "line 3: unknown key",
		"[labels]\nNAME = {}":                             "line 2: op is missing",
		"[labels]\nNAME = 'fixed'":                        "line 2: write NAME",
		"[labels]\nNAME = {op = 'mask', char = ''}":       "line 2: char must",
		"[labels]\nNAME = 'tag'\nname = 'delete'":         "line 3: NAME is given twice",
		"[labels]\nNAME = 'tag'\nNAME = 'delete'":         "line 3: this key is given twice",
		"[labels]\n[strings]\n[labels]":                   "line 3: this section or key is given twice",
		"NAME = 'tag'":                                    "line 1: unknown key",
		"\n[[strings]]":                                   "line 2: a section has single",
		"[labels]\nNAME = 1":                              "line 2: the value must be text",
		"[labels]\nNAME = 'tag":                           "line 2: not valid TOML",
		"[strings]\n真壁 = 'x'":                             "line 2: not valid TOML",
		"[strings]\n'真壁' = '眞 壁さん'":                       "line 2: the replacement contains",
		"[strings]\n'真壁' = 'x'\n'眞壁' = 'y'":               "line 3: this string is given twice",
		"[strings]\n' ' = 'x'":                            "line 2: the string is empty",
		"[strings]\n'真壁' = {label = '真壁'}":                "line 2: unknown label",
		"[strings]\n'\x90\x5e' = 'x'":                     "line 2: not UTF-8",
		"a = " + strings.Repeat("{a = ", MaxTableBytes/8): "line 1: ",
		"#" + strings.Repeat(" ", MaxTableBytes):          "the table is larger",
	} {
		_, err := Parse(source)
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "壁") {
			t.Errorf("%.60q: got %v, want %s", source, err, want)
		}
	}
}
