package pattern

import (
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// AgeAfterName returns the age that a list sets right after a name, without a unit: 関口 ミヱ 95.
// From 100, a number in that place is more often a room.
func AgeAfterName(runes []rune, name record.Span) (record.Span, bool) {
	const longestGap = 2
	start := name.End
	for start < len(runes) && start-name.End < longestGap && (runes[start] == ' ' || runes[start] == '(') {
		start++
	}
	if start+1 >= len(runes) || runes[start] != '9' || !text.IsDigit(runes[start+1]) {
		return record.Span{}, false
	}
	s := newScan(runes[start:min(len(runes), start+window)])
	const end = 2
	if s.continued(end, "./,:-~") || !s.is(end, " )、。,\n") || s.unitAfter(end) || readingTails.follows(s, end) {
		return record.Span{}, false
	}
	s.add(ageRule, start, start+end, plausible)
	return s.found[0], true
}
