package lang

import (
	"regexp"
	"strconv"
	"strings"

	"nanashi/internal/text"
)

const (
	// AgeLimit is the first age that few enough people reach to single them out.
	AgeLimit = 90
	// OldestAge is the highest number that is taken for an age.
	OldestAge = 130

	numeral = `(?:\d+|[〇一二三四五六七八九十百]+)`
	// infantUnit is a unit smaller than a year.
	infantUnit = `[ヶケかカヵ箇]?月|週|日|months?|mos?|weeks?|wks?|days?|[wd]\b`
)

var (
	firstNumber = regexp.MustCompile(`(生後|日齢|月齢)?(` + numeral + `)(?:\.\d+)?-?(` + infantUnit + `)?`)
	// ageShape is a cell that holds nothing but an age or an age band.
	ageShape = regexp.MustCompile(`^(?:` + numeral + `|` + infantUnit +
		`|約|満|生後|日齢|月齢|[歳才代台半頃位男女性]|前半|後半|前後|以上|以下|未満|新生児|乳児|幼児|小児|成人|高齢者` +
		`|years?|yrs?|old|y/?o|under|over|newborn|infant|child|adult|[ymfswd]|[-~.,+<>=≦≧()'])+$`)
	// strayDate is a date or a long number, which ageShape alone would let by.
	strayDate = regexp.MustCompile(`(?:^|[^.\d])\d{4}|\d[-.]\d+[-.]\d|^` + numeral + `月` + numeral + `日`)
	// oldAgeWord is an age of 90 or more without a numeral.
	oldAgeWord = regexp.MustCompile(`[卒白百紀茶]寿|ninet(?:y|ies)|hundred|nonagenarian|centenarian`)
)

// Years returns the age that key states, and 0 for one counted in smaller units.
func Years(key string) (int, bool) {
	m := firstNumber.FindStringSubmatch(key)
	if m == nil {
		return 0, false
	}
	if m[1] != "" || m[3] != "" {
		return 0, true
	}
	return numeralValue(m[2]), true
}

// IsAgeBelowLimit reports whether a cell of an age column may stay.
func IsAgeBelowLimit(cell string) bool {
	key := text.Key(cell)
	age, _ := Years(key)
	return age < AgeLimit && ageShape.MatchString(key) && !strayDate.MatchString(key)
}

// numeralValue reads digits or kanji numerals below a thousand: 94, 九十四, 九四.
func numeralValue(s string) int {
	if text.IsDigit(rune(s[0])) {
		n, _ := strconv.Atoi(s) // the largest int, if out of range
		return n
	}
	var total, digits int
	for _, r := range s {
		switch r {
		case '百':
			total, digits = total+100*max(digits, 1), 0
		case '十':
			total, digits = total+10*max(digits, 1), 0
		default:
			digits = min(10*digits+strings.IndexRune("〇一二三四五六七八九", r)/len("一"), 1000)
		}
	}
	return total + digits
}

// inexactAge is a band or a limit already.
var inexactAge = regexp.MustCompile(`[代台<>≦≧+]|以[上下]|未満|under|over|\d[-~]\d|\d'?s$`)

// IsExactAge reports whether a cell holds one age below AgeLimit.
func IsExactAge(cell string) bool {
	key := text.Key(cell)
	_, ok := Years(key)
	return ok && IsAgeBelowLimit(cell) && !inexactAge.MatchString(key)
}

// AgeInYears returns the whole years of one exact age, in its language, or nothing for a band.
func AgeInYears(written string) string {
	age, ok := Years(text.Key(written))
	if !ok || !IsExactAge(written) {
		return ""
	}
	if strings.ContainsFunc(written, text.IsJapanese) {
		return strconv.Itoa(age) + "歳"
	}
	return strconv.Itoa(age)
}

// IsHighAge reports whether a text states an age of AgeLimit or more.
func IsHighAge(written string) bool {
	key := text.Key(written)
	age, _ := Years(key)
	return age >= AgeLimit && age <= OldestAge || oldAgeWord.MatchString(key)
}

// LowerAge returns the age below AgeLimit that a text states.
func LowerAge(written string) (int, bool) {
	key := text.Key(written)
	age, ok := Years(key)
	return age, ok && age < AgeLimit && !strayDate.MatchString(key)
}
