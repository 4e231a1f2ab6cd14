package termlist

import (
	"strings"
	"testing"

	"nanashi/internal/record"
)

func TestReadAny(t *testing.T) {
	for _, c := range []struct {
		label      record.Label
		file, want string
	}{
		{record.Name, "職員名簿\n\n職員ID;氏名;フリガナ;部署;内線\nN20417;岩瀬 花子;イワセ ハナコ;外科;2141\n", "N20417|岩瀬 花子|イワセ ハナコ"},
		{record.Name, "岩瀬 花子,外科,2141\n大庭 正人,内科,2142\n小暮 和子,内科,2143\n", "岩瀬 花子|大庭 正人|小暮 和子"},
		{record.Name, "Halloran, Ines\nNovak, Peter\n", "Halloran, Ines|Novak, Peter"},
		{record.Disease, "岩瀬式体操,REGIMEN\n", "岩瀬式体操"},
		{record.Name, "name,label\nみどり苑,FACILITY\n", "みどり苑"},
		{record.Disease, "コード,薬品名,メーカー名\n1,ミカルディス錠40mg,沢井\n", "ミカルディス錠40mg|ミカルディス"},
		{record.Disease, "Eliquis 5 mg tablet\n急性散在性脳脊髄炎\n", "Eliquis 5 mg tablet|急性散在性脳脊髄炎|Eliquis"},
		{record.Name, "部署,件数,金額\n外科,3,1200\n", "no column of the table holds names"},
	} {
		entries, err := ReadAny([]byte(c.file), "", c.label)
		var terms []string
		for _, e := range entries {
			terms = append(terms, e.Term)
		}
		if got := strings.Join(terms, "|"); got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%q: got %q, %v", c.file, got, err)
		}
	}
}
