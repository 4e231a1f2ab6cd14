package lang

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/text"
)

//go:embed areas.txt
var placeList string

// An area is a Japanese prefecture or a US state.
type area struct {
	name, region string
	// keys are a prefecture's cities and postal prefixes, or a state's code.
	keys []string
}

var allAreas = func() (all []area) {
	for line := range strings.Lines(placeList) {
		if cells := strings.Split(strings.TrimSpace(line), "|"); !strings.HasPrefix(line, "#") {
			all = append(all, area{region: cells[0], name: cells[1], keys: strings.Fields(cells[2])})
		}
	}
	return all
}()

// placeLists returns the lists that follow from the areas. States are in the order of their names.
func placeLists() map[string][]string {
	lists := map[string][]string{}
	for _, a := range slices.SortedFunc(slices.Values(allAreas), func(a, b area) int { return strings.Compare(a.name, b.name) }) {
		if strings.ContainsFunc(a.name, text.IsJapanese) {
			lists["prefectures"] = append(lists["prefectures"], a.name)
		} else {
			lists["state-names"], lists["state-codes"] = append(lists["state-names"], a.name), append(lists["state-codes"], a.keys[0])
		}
	}
	return lists
}

// areas finds a prefecture by its name, a city or a postal prefix, and a state
// by its code or its name in lower case.
var areas = func() map[string]area {
	areas := map[string]area{}
	for _, a := range allAreas {
		for _, key := range append(slices.Clone(a.keys), strings.ToLower(a.name)) {
			areas[folded(key)] = a
		}
	}
	return areas
}()

var (
	wholePostalCode = regexp.MustCompile(`^(?:日本国?)?〒?(\d{3})-?\d{4}(?:\D|$)`)
	borderPrefixes  = Words("border-prefixes")
	// stateAtEnd has what stands before the state, the state, and a ZIP code.
	stateAtEnd = regexp.MustCompile(`(?i)(^|, ?| )((?:(?:new|north|south|west|rhode|district of) )?[a-z]+|[a-z]\.[a-z])\.?` +
		`(,? \d{5}(?:-\d{4})?)?\.?$`)
	countryAtEnd = regexp.MustCompile(`(?i),? (?:usa?|u\.s\.(?:a\.)?|united states(?: of america)?)\.?$`)
)

func folded(s string) string { return strings.Join(strings.Fields(text.FoldString(s)), " ") }

// Prefecture returns the prefecture that a Japanese address names, or that its
// city or postal code settles.
func Prefecture(address string) (string, bool) {
	a, ok := prefectureOf(address)
	return a.name, ok
}

// State returns the state of a US address, or the prefecture of a Japanese one.
func State(address string) (string, bool) {
	a, ok := areaOf(address)
	return a.name, ok
}

// Region returns the region of a Japanese address, such as 関東地方, or the census
// region of a US one.
func Region(address string) (string, bool) {
	a, ok := areaOf(address)
	return a.region, ok
}

func areaOf(address string) (area, bool) {
	if a, ok := prefectureOf(address); ok {
		return a, true
	}
	return stateOf(address)
}

func prefectureOf(address string) (area, bool) {
	whole := strings.ReplaceAll(folded(address), " ", "")
	rest := whole[len(postalCode.FindString(whole)):]
	keys := []string{prefecture.FindString(rest), rest + "県", rest + "府", rest + "都"}
	// The longest name wins: 大阪狭山市.
	for i, r := range slices.Backward([]rune(rest)) {
		const longestCity = 8
		if i < longestCity && (r == '市' || r == '区') && !strings.HasPrefix(string([]rune(rest)[i+1:]), "場") {
			keys = append(keys, string([]rune(rest)[:i+1]))
		}
	}
	if m := wholePostalCode.FindStringSubmatch(whole); m != nil && !slices.Contains(borderPrefixes, m[1]) {
		keys = append(keys, m[1][:2])
	}
	for _, key := range keys {
		if a, ok := areas[key]; ok {
			return a, true
		}
	}
	return area{}, false
}

func stateOf(address string) (area, bool) {
	m := stateAtEnd.FindStringSubmatch(countryAtEnd.ReplaceAllString(folded(address), ""))
	if m == nil {
		return area{}, false
	}
	name, setOff, zip := strings.ToLower(strings.ReplaceAll(m[2], ".", "")), m[1] != " ", m[3] != ""
	// 12 Elm Ct is no state, nor is Port Washington, and Washington alone may be the capital.
	if !setOff && !zip || name == "washington" && !strings.HasPrefix(m[1], ",") {
		return area{}, false
	}
	a, ok := areas[name]
	return a, ok
}
