package pattern

import (
	"regexp"

	"nanashi/internal/text"
)

var (
	tallied  = list("tallied")
	positive = list("positive")
	// countedCells are the denominator of a karyotype.
	countedCells = list("counted-cells")
	pairedTests  = list("paired-tests")
)

// isValuePerPart reports whether slashes part as many values as the caption before them has tests:
// AST/ALT 12/18. Where a result follows, they may be its date.
func (s *scan) isValuePerPart(start, end int) bool {
	parts := s.count(start, end, func(r rune) bool { return r == '/' })
	i := s.backOver(start, " :=は")
	for n := 0; n <= parts; n++ {
		name := pairedTests.start(s, i)
		if parts == 0 || name == i || (s.at(name-1) == '/') != (n < parts) {
			return false
		}
		i = name - 1
	}
	next := s.over(end, " ,、")
	return s.at(start) != '0' && (s.is(end, "。.;)\n") || pairedTests.end(s, next) > next || s.is(end, ",、") && !text.IsDigit(s.at(next)))
}

// nodalStage ends where the count of its nodes begins.
var nodalStage = regexp.MustCompile(`(?:\b|t[0-4x][a-d]?)[ycp]{0,2}n[1-3][a-c]?(?:mi)? ?\($`)

// isNoDate reports whether a pair is beyond a model's doubt: pN1(2/18), open 24/7.
func (s *scan) isNoDate(start, end int) bool {
	if s.isAmongDecimals(start) {
		return !dateTails.follows(s, end) && s.overWeekday(end) == end && s.at(end) != 'に'
	}
	if s.slice(start, end) == "24/7" {
		return !dateCaptions.precedes(s, start) && !dateLeads.precedes(s, start) && !s.matches(clockTime, end) && !s.startsLine(start) && s.count(start-40, end+40, func(r rune) bool { return r == '/' }) == 1
	}
	if s.isValuePerPart(start, end) {
		return true
	}
	nodes, slash := s.number(start)
	examined, last := s.number(slash + 1)
	if s.at(slash) != '/' || last != end || nodes > examined {
		return false
	}
	head, tail := s.backOver(start, " は"), s.over(end, " が")
	return countedCells.follows(s, end) && !text.IsKanji(s.at(countedCells.end(s, s.over(end, " ")))) || s.at(start-1) == '(' && nodalStage.MatchString(s.slice(start-16, start)) || tallied.start(s, head) < head && positive.end(s, tail) > tail
}

// dayOfYear counts roughly, and is 0 for a decimal that is no date and -1 for no decimal.
func (s *scan) dayOfYear(i int) (day, end int) {
	month, dot := s.number(i)
	day, end = s.number(dot + 1)
	switch {
	case !text.IsDigit(s.at(i)) || s.at(dot) != '.' || end == dot+1 || s.continued(end, "."):
		return -1, i
	case !isMonthDay(month, day):
		return 0, end
	}
	return 31*month + day, end
}

// isAmongDecimals reports whether 4.15 stands in a row of decimals that are not all
// dates in their order: 4.21、4.15. The first of a line may be the date of the others.
func (s *scan) isAmongDecimals(start int) bool {
	const links, reach, turnOfYear = " \t、,→", 32, 31 * 9
	if here, _ := s.dayOfYear(start); here < 0 || s.startsLine(start) {
		return false
	}
	first := start
	for first > start-reach {
		before := s.skipBack(s.backOver(first, links), 8, func(r rune) bool { return text.IsDigit(r) || r == '.' })
		if day, end := s.dayOfYear(before); day < 0 || end >= first {
			break
		}
		first = before
	}
	for day, end := s.dayOfYear(first); end < start+reach; {
		next, nextEnd := s.dayOfYear(s.over(end, links))
		// Within a line too, a date may have its value after a space.
		if next < 0 || first == start && s.is(end, " \t") && next == 0 {
			return false
		}
		if day == 0 || next == 0 || next <= day && day-next < turnOfYear {
			return true
		}
		day, end = next, nextEnd
	}
	return false
}
