package column

import (
	"strings"
	"testing"
)

func TestBoxes(t *testing.T) {
	for row, want := range map[string]string{
		"カルテ番号|0|0|3|8|1|9|2|性別|男": "0038192", "郵便番号|〒|6|0|4|-|8|1|5|2": "〒604-8152", "郵便番号|604|8152": "6048152",
		"生年月日|平成|2|年|1|1|月|9|日|年齢|34": "平成2年11月9日", "DOB|1|9|7|1|0|3|0|8": "19710308", "TEL|075|222|0199": "075-222-0199",
		"年齢|9|3|歳": "93歳", "年齢|1|0|2": "102", "フリガナ|ワ|シ|オ||ワ|タ|ル": "ワシオワタル",
		// Cases side by side, scores and headers.
		"患者ID|1|2|3|4|5|6": "", "年齢|45|62|71": "", "年齢|4|5": "", "MMT|5|5|4|5|3|5": "", "氏名|性|齢|型": "", "検査日|20|21|22|23": "", "電話|あり|なし": "",
	} {
		cells := strings.Split(row, "|")
		if _, _, got := Boxes(cells[0], cells[1:]); got != want {
			t.Errorf("%s gives %q, want %q", row, got, want)
		}
	}
}
