package column

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

// values are a column's folded cells in the sample, without placeholders.
type values []string

// share returns the part of the values that pass the test, or 0 if there are none.
func (v values) share(test func(string) bool) float64 {
	var n int
	for _, value := range v {
		if test(value) {
			n++
		}
	}
	return float64(n) / float64(max(len(v), 1))
}

func (v values) half(test func(string) bool) bool { return v.share(test) >= 0.5 }

func (v values) most(test func(string) bool) bool { return v.share(test) >= 0.8 }

func matches(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

var (
	// isSentence looks for a full stop, a particle or a run of small words.
	isSentence = matches(`。|を|[\p{Han}\p{Katakana}\d](?:[にへがはでと]|から|より|まで)[\p{Han}、]{2}|(?:ます|です|した|済み?|希望)$|` +
		`(?i:\b(?:is|was|were|will|has|had|to|with|please|called)\b) \S+ \S|(?:\b[a-z]+,? ){4}`)
	isFlag     = matches(`^(?i:[01]|true|false|yes|no|[yn]|有|有り|あり|可|不可|済|未|要|不要|はい|いいえ|[○◯〇])$`)
	isCode     = matches(`^[A-Za-z]{0,4}-?\d[A-Za-z\d.-]*$`)
	hasLongRun = matches(`\d{5}`)
	// isTestCode takes Japan's laboratory codes (JLAC10) and claims codes of tests.
	isTestCode = matches(`^(?:\d[A-Z]\d{3}(?:\d{4}[\dA-Z]{8})?|16\d{7}|\d{3,5}-\d)$`)
	hasDose    = matches(`(?i)\d ?(?:mg|ml|mcg|μg|g|%|単位)(?:[^a-z]|$)|錠$|カプセル|注射|点眼|軟膏`)
	isPhone    = matches(`^\(?\+?(?:[-.() ]*\d){9,15}$`)
	isMobile   = matches(`^0[789]0\d{8}$`)
	isEmail    = matches(`^[^\s@]+@[\w.-]+$`)
	isDate     = matches(`(?i)\d[-/.年] ?\d+[-/.月]|^\d{1,4}[-/]\d{1,4}\b|[\d一二三四五六七八九十]月|^\d{6,}(?:\.\d+)?$|^[3-5]\d[,. ]?\d{3}(?:\.\d+)?$|^[RHSTM]\d|` +
		`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d|\d(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
	// isLongNumber has seven digits, or five if zeros pad it.
	isLongNumber = matches(`^(?:[A-Z]{0,2}\d{7,}|[A-Z]{0,2}0\d{4,})$`)
)

// isTerm reports whether value is a drug, test or the like, and so no name.
func isTerm(value string) bool {
	runes := []rune(value)
	return hasDose(value) || slices.ContainsFunc(lexicon.Protected(runes), func(s record.Span) bool {
		return s.Score == 1 && 2*s.Len() > len(runes)
	})
}

func isCompactDate(value string) bool {
	const layout = "20060102150405"
	if n := len(value); n != len("20060102") && n != len("200601021504") && n != len(layout) {
		return false
	}
	t, err := time.Parse(layout[:len(value)], value)
	return err == nil && t.Year() >= 1880 && t.Year() < 2100
}

func isRound(value string) bool { return value[0] != '0' && strings.HasSuffix(value, "00") }

// areFixedWidthNumbers reports whether most values are long numbers of one width.
func (v values) areFixedWidthNumbers() bool {
	widths := map[int]int{}
	var commonest int
	for _, value := range v {
		if widths[len(value)]++; widths[len(value)] > widths[commonest] {
			commonest = len(value)
		}
	}
	return v.most(func(value string) bool { return len(value) == commonest && isLongNumber(value) })
}

// neverRepeat reports whether there are enough values for a code to have come twice, and none did.
func (v values) neverRepeat() bool {
	const enough = 50
	return len(v) >= enough && len(slices.Compact(slices.Sorted(slices.Values(v)))) == len(v)
}
