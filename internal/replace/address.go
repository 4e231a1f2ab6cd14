package replace

import (
	"regexp"
	"strings"
)

// anyOf matches any of the space-separated words.
func anyOf(words string) string { return "(?:" + strings.Join(strings.Fields(words), "|") + ")" }

// placeChar is a character of a place's name that does not end one.
const placeChar = `[^\x00-\x7F市区町村郡丁駅、。・]`

// listedTown has the towns whose names hold a character that ends others.
const listedTown = `(?:玉村|大町|村田|上郡|[余上下]市|市貝|市川(?:三郷)?)町`

var (
	postalCode = regexp.MustCompile(`^(?:日本国?)?〒?(?:\d{3}-?\d{4})?`)
	prefecture = regexp.MustCompile(`^(?:北海道|東京都|京都府|大阪府|` + anyOf(`青森 岩手 宮城 秋田 山形 福島 茨城 栃木
		群馬 埼玉 千葉 神奈川 新潟 富山 石川 福井 山梨 長野 岐阜 静岡 愛知 三重 滋賀 兵庫 奈良 和歌山 鳥取 島根 岡山 広島
		山口 徳島 香川 愛媛 高知 福岡 佐賀 長崎 熊本 大分 宮崎 鹿児島 沖縄`) + `県)`)

	// listedMunicipality has Tokyo's wards and the cities that the general
	// shapes would cut wrongly or refuse.
	listedMunicipality = regexp.MustCompile(`^(?:` +
		anyOf(`千代田 中央 港 新宿 文京 台東 墨田 江東 品川 目黒 大田 世田谷 渋谷 中野 杉並 豊島 北 荒川 板橋 練馬
			足立 葛飾 江戸川`) + `区|` +
		anyOf(`市川 市原 四日市 廿日市 野々市 町田 大町 十日町 武蔵村山 東村山 村山 村上 羽村 大村 田村 郡山 大和郡山
			郡上 蒲郡 小郡 京都 西都 春日 向日 津 堺 呉 柏 蕨 萩 関 燕 光 旭`) + `市)`)
	district = regexp.MustCompile(`^(?:余市|高市|[東西北]村山|田村|` + placeChar + `{1,4})郡` +
		`(?:` + listedTown + `|(?:` + placeChar + `|市){1,6}[町村])?`)
	city = regexp.MustCompile(`^` + placeChar + `{2,7}市`)
	town = regexp.MustCompile(`^(?:` + listedTown + `|` + placeChar + `{1,5}[町村])`)

	// Neighbourhoods and markets end in 市 too: 五日市, 学園都市, 築地市場.
	notCity = regexp.MustCompile(`^.*[日都]市$`)
	// A house number or a station follows a neighbourhood, not a town.
	afterNeighbourhood = regexp.MustCompile(`^(?:\d|駅|[一二三四五六七八九十]+丁目)`)
)

// municipality cuts a Japanese address after its city, Tokyo ward, town or
// village, or earlier where that is in doubt. The wards of other cities go.
func municipality(in input) (string, bool) {
	address := strings.Join(strings.Fields(in.text), "")
	address = address[len(postalCode.FindString(address)):]
	kept := prefecture.FindString(address)
	kept += municipalityOf(address[len(kept):], kept)
	return kept, kept != ""
}

func municipalityOf(address, prefecture string) string {
	if name := listedMunicipality.FindString(address); name != "" {
		return name
	}
	inDistrict := district.FindString(address)
	// Without a prefecture, and in Tokyo, a 町 is mostly a neighbourhood.
	if name := town.FindString(address); name != "" && prefecture != "" && prefecture != "東京都" &&
		!afterNeighbourhood.MatchString(address[len(name):]) && len(name) > len(inDistrict) {
		return name
	}
	if inDistrict != "" {
		return inDistrict
	}
	name := city.FindString(address)
	rest := address[len(name):]
	if notCity.MatchString(name) || strings.HasPrefix(rest, "場") || strings.HasPrefix(rest, "駅") {
		return ""
	}
	return name
}
