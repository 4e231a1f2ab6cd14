package lang

import (
	"regexp"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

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

// LowerAges finds the ages below AgeLimit that a text spells out as ages, or gives as a number for which isOwnAge is true.
func LowerAges(s string, isOwnAge func(number string) bool) []record.Span {
	var spans []record.Span
	text.EachMatch(ageInText, s, func(start, end int, before, match, after string) {
		age, _ := Years(match)
		if age >= AgeLimit || !strings.ContainsAny(match, "歳才") && wordGoesOn.MatchString(after) {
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
