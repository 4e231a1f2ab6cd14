package replace

import (
	"strings"
	"testing"

	"nanashi/internal/record"
)

// check runs "original → replacement" lines through the letters table, in a
// record whose other cell is context.
func check(t *testing.T, label record.Label, context, cases string) {
	t.Helper()
	letters := table(t, "letters")
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		in, want, _ := strings.Cut(strings.TrimSpace(line), " → ")
		if got := apply(letters.NewScope(NewTokens()), "{"+string(label)+":"+in+"}", context); got != want+"|"+context {
			t.Errorf("%s: got %q, want %q", in, got, want)
		}
	}
}

func TestMunicipality(t *testing.T) {
	check(t, record.Address, "様", `
		東京都千代田区丸の内1-1 → 東京都千代田区
		〒000-0012 架空市月見町3-4-5 コーポ楓203号室 → 架空市
		千葉県市川市八幡1-1 → 千葉県市川市
		三重県四日市市諏訪町1 → 三重県四日市市
		東京都町田市森野2 → 東京都町田市
		東村山市本町1 → 東村山市
		奈良県大和郡山市北郡山町 → 奈良県大和郡山市
		京都市中京区寺町通 → 京都市
		神奈川県 横浜市青葉区市ケ尾町31 → 神奈川県横浜市
		広島市佐伯区五日市町 → 広島市
		大阪市北区梅田 → 大阪市
		新宿区市谷本村町5 → 新宿区
		北海道余市郡余市町朝日町26 → 北海道余市郡余市町
		群馬県佐波郡玉村町下新田 → 群馬県佐波郡玉村町
		山形県西村山郡河北町谷地 → 山形県西村山郡河北町
		長野県軽井沢町長倉 → 長野県軽井沢町
		東京都大手町1-1 → 東京都
		大阪府茶屋町1-1 → 大阪府
		青葉町2-8 → [住所1]
		中村 → [住所1]
		五日市町 → [住所1]
		築地市場 → [住所1]
		青葉台県営住宅 → [住所1]
		青葉台学園都市 → [住所1]
		月見第二地区 → [住所1]
		鷺沼駅 → [住所1]
		000-0012 → [住所1]`)
	check(t, record.Address, "", `12 Elm Street, Shreveport → [ADDRESS1]`)
}

func TestAreaCode(t *testing.T) {
	check(t, record.Phone, "様", `
		0312345678 → 03-xxxx-xxxx
		０９０ー００００ー５６７８ → 090-xxxx-xxxx
		(045)000-1234 → 045-xxx-xxxx
		0267-45-0000 → 0267-xx-xxxx
		03-0000-4821 → 03-xxxx-xxxx
		+81 3 1234 5678 → +81-3-xxxx-xxxx
		1234-5678 → [電話1]
		4821 → [電話1]
		9000001234 → [電話1]
		03-1234-5678 真壁 → [電話1]`)
	check(t, record.Phone, "", `
		(617) 555-0142 → 617-xxx-xxxx
		+1 617.555.0142 → +1-617-xxx-xxxx
		555-0142 → [PHONE1]`)
}

func TestYearMonth(t *testing.T) {
	check(t, record.Date, "様", `
		２０２４年１２月２８日(土) → 2024年12月
		令和元年5月5日 → 令和元年5月
		平成三十一年十二月二十八日 → 平成三十一年十二月
		2023年(令和5年)4月1日 → 2023年(令和5年)4月
		㋿5年 4月 1日 → 令和5年4月
		R5.4.1 → R5.4
		2025-03-14 09:30:00 → 2025-03
		2025/11/4 → 2025/11
		20250314 → 202503
		24/3/14 → 24/3
		12月5日 → 12月
		4/12 → 4月
		2021年3月 → 2021年3月
		1950年 → [日付1]
		190412 → [日付1]
		45123 → [日付1]
		28日 → [日付1]`)
	check(t, record.Date, "", `
		March 3, 2021 → March 2021
		3rd of MARCH → March
		03-Mar-21 → Mar
		03/14/2025 → 03/2025
		14/03/2025 → 03/2025
		04.03.2025 → 03.2025
		3/14/25 → 3/25
		2025-03-14T09:30:00Z → 2025-03
		4/12 → [DATE1]`)
}

func TestTypeWords(t *testing.T) {
	check(t, record.Facility, "", `
		架空大学医学部附属病院 → A病院
		大学病院 → A病院
		さくら歯科クリニック → Aクリニック
		㈱ｶﾞｲｱ → A株式会社
		グループホーム楓 → Aグループホーム
		慈恵 → A
		St. Mary's HOSPITAL → A Hospital
		University of Elmwood → A University
		Burbank → A`)
}

func TestTopCode(t *testing.T) {
	check(t, record.Age, "様", `
		94歳 → 90歳以上
		百二歳 → 90歳以上
		白寿 → 90歳以上
		45歳 → [年齢1]`)
	check(t, record.Age, "", `
		ninety-four → 90+
		101-year-old → 90+`)
}
