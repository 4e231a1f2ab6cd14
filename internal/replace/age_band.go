package replace

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

const decade = 10

var ageBandOperation = &operation{name: "age-band", only: record.Age, parameter: "width", optional: true, apply: ageBand}

// isBandWidth reports whether the argument of age-band is one that makes two bands or more.
func isBandWidth(argument string) bool {
	width, err := strconv.Atoi(argument)
	return err == nil && width >= 2 && width <= ageLimit/2
}

var (
	// inexactAge is a band or a limit already.
	inexactAge = regexp.MustCompile(`[代台<>≦≧+]|以[上下]|未満|under|over|\d[-~]\d|\d'?s$`)
	sexInAge   = regexp.MustCompile(`[男女]性?`)
)

// isExactAge reports whether a cell holds one age below ageLimit.
func isExactAge(cell string) bool {
	key := text.Key(cell)
	_, ok := years(key)
	return ok && isAgeBelowLimit(cell) && !inexactAge.MatchString(key)
}

func ageBand(in input) (string, bool) {
	if code, ok := topCode(in); ok {
		return code, true
	}
	key := text.Key(in.text)
	age, ok := years(key)
	if !ok || age >= ageLimit || strayDate.MatchString(key) {
		return "", false
	}
	width, _ := strconv.Atoi(in.argument)
	return band(age, cmp.Or(width, decade), in.japanese) + sexInAge.FindString(key), true
}

// band names the band of an age below ageLimit.
func band(age, width int, japanese bool) string {
	first := age - age%width
	last := min(first+width, ageLimit) - 1
	switch {
	case first == 0 && japanese:
		return fmt.Sprintf("%d歳未満", width)
	case first == 0:
		return fmt.Sprintf("under %d", width)
	case width == decade && japanese:
		return fmt.Sprintf("%d代", first)
	case width == decade:
		return fmt.Sprintf("%ds", first)
	case japanese:
		return fmt.Sprintf("%d-%d歳", first, last)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

var (
	// ageInText finds each number, with the words that make it an age.
	ageInText = regexp.MustCompile(`(\d+(?:\.\d+)?(?:` + ageUnit + `|[- ]?(?:(?:years?|yrs?)[- ]old|(?:years?|yrs?) of age|y/o|y\.o\.?|yo))?|` +
		`[一二三四五六七八九十百]+` + ageUnit + `)`)
	// ageCaption makes the bare number after it an age.
	ageCaption = regexp.MustCompile(`(?:\baged?|\bage of|年齢|年令|享年)[ :=は]{0,3}$`)
	// besideOwnAge shows a bare number that equals the record's age to be that age: (45), 45F.
	besideOwnAge = regexp.MustCompile(`^(?: ?[mf]\b|[ /,、]?[男女]| (?:fe)?male\b)`)

	// Limits, ranges, differences, check-ups and measured ages are nobody's age.
	notAgeBefore = regexp.MustCompile(`(?:[<>≦≧≤≥]|\d[歳才]? ?(?:[-~]|to|から) ?|` +
		`(?:骨|肺|脳|血管|発達|精神|在胎|修正|平均|対象|体内|言語)年齢[ :=は]{0,3}|(?:平均|中央値)[ :=は]{0,3}|` +
		`\b(?:gestational|bone|mental|developmental|lung|corrected|mean|median|average) age(?: of)?[ :=]{0,3}|` +
		`\b(?:over|under|than|above|below)(?: the)?(?: age)?(?: of)? )$`)
	notAgeAfter = regexp.MustCompile(`^(?:[児時]?の?(?:歯科)?(?:健診|検診|健康診査|クラス)|児?(?:以[上下降]|未満|相当|レベル|程度の発達|用|向け)|` +
		`[代台差]|(?:頃|ごろ)?まで|年[上下]|[上下]の|違い|離れ|刻み| ?[-~] ?\d|から\d+[歳才]|[+%]|[/:]\d|` +
		` (?:or|and) (?:older|over|above|younger|under|up)\b| to \d| (?:well[- ]child|check-?up|vaccines|shots))`)
	// wordGoesOn shows that 45 yo is the start of 45 young. A sex may follow.
	wordGoesOn  = regexp.MustCompile(`^(?:[a-eg-ln-z]|[mf][a-z])`)
	smallerUnit = regexp.MustCompile(`^[- ]?(?:` + infantUnit + `)`)
)

const ageUnit = ` ?[歳才](?:半|` + numeral + `[ヶケかカヵ箇]月)?`

// lowerAges finds the ages below ageLimit in a field's text, which no span holds.
func (a *surroundings) lowerAges(field int) []record.Span {
	return lowerAges(a.record.Fields[field].Text, func(number string) bool { return a.subject().hasAge && strconv.Itoa(a.subject().age) == number })
}

// LowerAges finds the ages below 90 that a text spells out as ages.
func LowerAges(s string) []record.Span { return lowerAges(s, func(string) bool { return false }) }

// AgeInYears returns the whole years of one exact age, in its language, or nothing for a band.
func AgeInYears(written string) string {
	age, ok := years(text.Key(written))
	if !ok || !isExactAge(written) {
		return ""
	}
	if strings.ContainsFunc(written, text.IsJapanese) {
		return strconv.Itoa(age) + "歳"
	}
	return strconv.Itoa(age)
}

func lowerAges(s string, isOwnAge func(number string) bool) []record.Span {
	var spans []record.Span
	eachMatch(ageInText, s, func(start, end int, before, match, after string) {
		age, _ := years(match)
		if age >= ageLimit || !strings.ContainsAny(match, "歳才") && wordGoesOn.MatchString(after) {
			return
		}
		if strings.Trim(match, "0123456789.") == "" {
			own := (strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")") || besideOwnAge.MatchString(after)) && isOwnAge(match)
			captioned := (strings.Contains(before, "age") || strings.Contains(before, "年")) && ageCaption.MatchString(before)
			if !own && (!captioned || smallerUnit.MatchString(after)) {
				return
			}
		}
		if !notAgeBefore.MatchString(before) && !notAgeAfter.MatchString(after) {
			spans = append(spans, record.Span{Start: start, End: end, Label: record.Age, Score: 1, Reason: record.Rule("age")})
		}
	})
	return spans
}
