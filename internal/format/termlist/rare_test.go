package termlist

import (
	"strings"
	"testing"
)

func TestRareListsAreReadInEveryLayout(t *testing.T) {
	const want = "甲型筋症 乙神経炎 丙乾癬 丁症候群 戊病"
	for name, file := range map[string]string{
		"plain":        "甲型筋症\n乙神経炎\n丙乾癬\n丁症候群\n戊病\n",
		"copied":       "1 甲型筋症／乙神経炎\n2．丙乾癬\n3　丁症候群\n4 戊病\n",
		"header":       "no,name\n1,甲型筋症/乙神経炎\n2,丙乾癬（汎発型）\n3,丁症候群（戊病を含む。）\n",
		"no header":    "1;甲型筋症／乙神経炎\n2;丙乾癬(己症を除く。)\n3;丁症候群（戊病）\n",
		"side by side": "指定難病一覧（令和7年4月）,,,\n,,,\n番号,病　名,番号,病　名\n1,甲型筋症／乙神経炎,3,丙乾癬※\n2,丁症候群,4,戊病\n,※は新規,,\n",
		"NANDO":        `[{"name_ja":"甲型筋症／乙神経炎","synonyms_ja":["丙乾癬"]},{"name_ja":"丁症候群","name_en":null,"synonyms_ja":["戊病"]}]`,
	} {
		entries, err := ReadRare([]byte(file), "")
		var got []string
		for _, e := range entries {
			got = append(got, e.Term)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	if entries, _ := ReadRare([]byte("18 トリソミー\n1,25-ジヒドロキシ欠損症\n甲型筋症\n"), ""); len(entries) != 3 || entries[0].Term != "18 トリソミー" {
		t.Errorf("names that begin with numbers: %v", entries)
	}
	for _, file := range []string{"", "no,name\n", `[{"id":1}]`, `[{"name_ja":`} {
		if _, err := ReadRare([]byte(file), ""); err == nil {
			t.Errorf("%q is read", file)
		}
	}
}
