package replace

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

const decade = 10

var ageBandOperation = &operation{name: "age-band", only: record.Age, parameter: "width", optional: true, apply: ageBand}

// isBandWidth reports whether the argument of age-band is one that makes two bands or more.
func isBandWidth(argument string) bool {
	width, err := strconv.Atoi(argument)
	return err == nil && width >= 2 && width <= lang.AgeLimit/2
}

var sexInAge = regexp.MustCompile(`[男女]性?`)

func ageBand(in input) (string, bool) {
	if code, ok := topCode(in); ok {
		return code, true
	}
	age, ok := lang.LowerAge(in.text)
	if !ok {
		return "", false
	}
	width, _ := strconv.Atoi(in.argument)
	return band(age, cmp.Or(width, decade), in.japanese) + sexInAge.FindString(text.Key(in.text)), true
}

// band names the band of an age below lang.AgeLimit.
func band(age, width int, japanese bool) string {
	first := age - age%width
	last := min(first+width, lang.AgeLimit) - 1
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

// lowerAges finds the ages below lang.AgeLimit in a field's text, which no span holds.
func (a *surroundings) lowerAges(field int) []record.Span {
	return lang.LowerAges(a.record.Fields[field].Text, func(number string) bool { return a.subject().hasAge && strconv.Itoa(a.subject().age) == number })
}

func topCode(in input) (string, bool) {
	if !lang.IsHighAge(in.text) {
		return "", false
	}
	if in.japanese {
		return "90歳以上", true
	}
	return "90+", true
}
