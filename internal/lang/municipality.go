package lang

import (
	"regexp"
	"strings"
)

// placeChar is a character of a place's name that does not end one.
const placeChar = `[^\x00-\x7F市区町村郡丁駅、。・]`

// listedTown has the towns whose names hold a character that ends others.
const listedTown = `(?:玉村|大町|村田|上郡|[余上下]市|市貝|市川(?:三郷)?)町`

var (
	postalCode = regexp.MustCompile(`^(?:日本国?)?〒?(?:\d{3}-?\d{4})?`)
	prefecture = regexp.MustCompile(`^` + AnyOf("prefectures"))

	// listedMunicipality has Tokyo's wards and the cities that the general
	// shapes would cut wrongly or refuse.
	listedMunicipality = regexp.MustCompile(`^(?:` +
		AnyOf("tokyo-wards") + `区|` +
		AnyOf("odd-cities") + `市)`)
	district = regexp.MustCompile(`^(?:余市|高市|[東西北]村山|田村|` + placeChar + `{1,4})郡` +
		`(?:` + listedTown + `|(?:` + placeChar + `|市){1,6}[町村])?`)
	city = regexp.MustCompile(`^` + placeChar + `{2,7}市`)
	town = regexp.MustCompile(`^(?:` + listedTown + `|` + placeChar + `{1,5}[町村])`)

	// Neighbourhoods and markets end in 市 too: 五日市, 学園都市, 築地市場.
	notCity = regexp.MustCompile(`^.*[日都]市$`)
	// A house number or a station follows a neighbourhood, not a town.
	afterNeighbourhood = regexp.MustCompile(`^(?:\d|駅|[一二三四五六七八九十]+丁目)`)
)

// Municipality cuts a Japanese address after its city, Tokyo ward, town or
// village, or earlier where that is in doubt. The wards of other cities go.
func Municipality(address string) (string, bool) {
	address = strings.ReplaceAll(folded(address), " ", "")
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
