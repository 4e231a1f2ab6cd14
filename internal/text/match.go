package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EachMatch visits the first group of each match in the folded, lower-case form
// of source, with its code points in source and the folded text around it.
func EachMatch(pattern *regexp.Regexp, source string, visit func(start, end int, before, match, after string)) {
	const reach = 48
	folded := Fold(source)
	lower := strings.Map(unicode.ToLower, string(folded.Runes))
	var read, first int
	for _, m := range pattern.FindAllStringSubmatchIndex(lower, -1) {
		first, read = first+utf8.RuneCountInString(lower[read:m[2]]), m[2]
		match := lower[m[2]:m[3]]
		start, end := folded.Original(first, first+utf8.RuneCountInString(match))
		visit(start, end, lower[max(m[2]-reach, 0):m[2]], match, lower[m[3]:min(m[3]+reach, len(lower))])
	}
}
