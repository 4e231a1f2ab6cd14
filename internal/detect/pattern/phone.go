package pattern

import (
	"slices"

	"nanashi/internal/text"
)

var (
	phoneCaptions     = list("phone-captions")
	extensionCaptions = list("extension-captions")
	numberWords       = list("number-words")
	extensionAfter    = anchored(`(,? ?(?:ext\.?|extension|x) ?\d{1,5}|[/~]\d{4})(?:$|[^\w/-])`)
)

// hasCaption reports whether one of captions stands before i, with or without
// a word for "number".
func (s *scan) hasCaption(captions *words, i int) bool {
	if captions.precedes(s, i) {
		return true
	}
	word := s.numberWord(i)
	return word < i && captions.precedes(s, word)
}

// numberWord returns the start of the word for "number" that stands before i, or i.
func (s *scan) numberWord(i int) int {
	for at, n := i, 0; n < 8; n++ {
		if start := numberWords.start(s, at); start < at {
			return start
		}
		at = s.gapStart(at)
	}
	return i
}

// A group is a run of digits within a longer number.
type group struct{ size, total, end int }

// groups reads up to six runs of digits with short separators between them.
func (s *scan) groups(i int) []group {
	var groups []group
	class := text.IsDigit
	if !class(s.at(i)) {
		class = isAnyDigit
	}
	for total := 0; len(groups) < 6 && class(s.at(i)); {
		end := s.skip(i, class)
		total += end - i
		groups = append(groups, group{end - i, total, end})
		if i = s.over(end, " -()"); i == end && s.is(end, "./の・ー‐") {
			i++
		}
		if s.at(end) == ' ' && s.at(end+1) == ' ' {
			break // The next column of a table.
		}
	}
	return groups
}

// phone reads a number that has a phone's shape or a phone's caption.
func (s *scan) phone(first int) {
	if s.continues(first, "-./") && !s.follows(phoneRule, first) || s.count(first, first+6, isAnyDigit) < 2 {
		return
	}
	groups := s.groups(first)
	if len(groups) == 0 {
		return
	}
	start := first
	if s.at(start-1) == '+' {
		start--
	}
	if s.at(start-1) == '(' && s.at(groups[0].end) == ')' && len(groups) > 1 {
		start--
	}
	if s.extension(first, groups) {
		return
	}
	if groups[len(groups)-1].total < 4 {
		return
	}
	caption := s.hasCaption(phoneCaptions, start)
	end, score := s.phoneShape(first, groups)
	if end == first && caption {
		end, score = s.unspacedEnd(groups), likely
		if s.isOtherNumber(first, end, groups[0]) {
			return
		}
	}
	if end == first || isLetter(s.at(first-1)) && !caption || s.unitAfter(end) && (score < certain || !text.IsKanji(s.at(s.over(end, " ")))) {
		return
	}
	mobile := s.at(first) == '0' && s.is(first+1, "789") && s.at(first+2) == '0' && s.count(first, end, isAnyDigit) == 11
	if caption && (score > likely || len(groups) == 1) || mobile && !patientCaptions.precedes(s, start) {
		score = captioned
	}
	if !caption && (start == first && s.isReadingRow(first, end) || s.continued(end, "/") && s.count(first, end, isSpace) > 0 || s.continues(first, ":")) {
		score = min(score, plausible)
	}
	if caption || s.idCaption(start) != clinicalCaption {
		s.add(phoneRule, start, s.match(extensionAfter, end), score)
	}
}

var patientCaptions = list("patient-captions")

// isOtherNumber reports whether what follows a phone's caption is rather a
// time, a date or a reading: call 1430, pH 7.35, 自宅 120-130.
func (s *scan) isOtherNumber(start, end int, first group) bool {
	digits := s.count(start, end, isAnyDigit)
	return digits < 4 || s.is(end, "年") || s.isClock(start, end) || s.continued(end, ":") || digits < 7 && s.isRange(start, end) ||
		s.count(start, end, isSlashOrDot) > 0 && (digits < 7 || first.size < 3 || s.at(first.end) == '/' && digits < 10)
}

func isSlashOrDot(r rune) bool { return r == '/' || r == '.' }

// isClock reports whether a stretch reads as a time of day such as 1430.
func (s *scan) isClock(start, end int) bool {
	n, _ := s.number(start)
	return end-start == 4 && n/100 < 24 && n%100 < 60
}

// unspacedEnd returns the end of the groups that surely belong together: a
// space ends the number unless a long group follows.
func (s *scan) unspacedEnd(groups []group) int {
	end := groups[0].end
	for _, g := range groups[1:] {
		if s.at(end) == ' ' && g.size < 3 || g.total > 18 {
			break
		}
		end = g.end
	}
	return end
}

// phoneShape returns the end of a number that is a phone's by shape alone, or first.
func (s *scan) phoneShape(first int, groups []group) (int, float64) {
	sizes := make([]int, len(groups))
	for n, g := range groups {
		sizes[n] = g.size
	}
	begins := func(want ...int) bool {
		return len(sizes) >= len(want) && slices.Equal(sizes[:len(want)], want) && !s.continued(groups[len(want)-1].end, "-.")
	}
	switch lead := numeral(s.at(first)); {
	case s.at(first-1) == '+' && lead > 0 && s.at(groups[0].end) != '/':
		for _, g := range slices.Backward(groups) {
			if between(g.total, 9, 14) && (g.size > 2 || !s.continued(g.end, "/:")) && g.size > 1 {
				return g.end, certain
			}
		}
	case lead == 0 && len(groups) > 3 && exitCodes.end(s, first) == groups[0].end && groups[len(groups)-1].total > 12:
		return s.unspacedEnd(groups[2:]), likely
	case s.slice(first, first+2) == "00" && between(sizes[0], 3, 5) && numeral(s.at(first+2)) > 0 && len(groups) > 2 && between(groups[len(groups)-1].total, 11, 17):
		return groups[len(groups)-1].end, likely // The exit code runs into the country's.
	case len(groups) > 2 && sizes[0] <= 2 && sizes[1] <= 2 && s.is(groups[0].end, "/.-") && !begins(2, 2, 2, 2, 2),
		len(groups) > 4 && sizes[0] == 2 && s.count(first, groups[4].end, isSpace) > 0 && s.count(first, groups[4].end, isSpace) < 4:
		// A row of dates or times with zeros before them: 04/01 04/02 04/03.
	case lead == 0 && numeral(s.at(first+1)) > 0:
		for n, g := range groups {
			if between(g.total, 10, 11) && (g.size >= 3 && n < 4 || begins(2, 2, 2, 2, 2)) && !s.continued(g.end, "-") {
				if n == 0 || n == 1 && s.at(groups[0].end) == '-' && sizes[0] > 3 {
					return g.end, likelier
				}
				return g.end, certain
			}
		}
	case lead == 1 && begins(1, 3, 3, 4):
		return groups[3].end, certain
	case lead == 1 && begins(4, 3, 3) && (s.slice(first, first+4) == "1300" || s.slice(first, first+4) == "1800"):
		return groups[2].end, likely
	case lead > 1 && begins(3, 3, 4):
		return groups[2].end, certain
	case lead > 5 && begins(5, 5) && len(groups) == 2 && s.at(groups[0].end) == ' ' && !s.isSeries(first, groups[1].end) && !quantities.precedes(s, first):
		return groups[1].end, plausible // An Indian mobile.
	case lead > 1 && len(groups) == 2 && between(sizes[0], 2, 4) && sizes[1] == 4 && s.at(groups[0].end) == '-' && !s.isRange(first, groups[1].end) &&
		(s.is(groups[1].end, "へ") || phoneTails.follows(s, groups[1].end)):
		return groups[1].end, plausible // A local number.
	case lead > 1 && begins(3, 7) && s.at(groups[0].end) == ')':
		return groups[1].end, certain
	case lead > 1 && begins(3, 4) && s.at(groups[0].end) == '-' && !s.isRange(first, groups[1].end) && s.isEnglish(first):
		return groups[1].end, likelier
	}
	return first, 0
}

var exitCodes = list("exit-codes")

// isEnglish reports whether the text around i has no Japanese.
func (s *scan) isEnglish(i int) bool { return s.count(i-12, i+16, text.IsJapanese) == 0 }

// extension reads 内線1234, pager 4471 and x204.
func (s *scan) extension(start int, groups []group) bool {
	end := groups[0].end
	// A pager's number may be set in two groups: 05 418.
	if len(groups) > 1 && (s.at(end) == '-' || s.at(end) == ' ' && s.at(start) == '0' && groups[0].size == 2 && groups[1].size == 3 && len(groups) == 2 && !s.unitAfter(groups[1].end)) {
		end = groups[1].end
	}
	digits := s.count(start, end, isAnyDigit)
	if !between(digits, 2, 6) || s.continued(end, "-./:") || s.unitAfter(end) || s.is(end, "時年月日") {
		return false
	}
	switch marked := s.is(start-1, "xXp") && s.is(start-2, " (,\n"); {
	case marked && between(digits, 3, 5) && s.at(end-1) != '0' && s.at(start-1) != 'p', marked && digits > 3 && s.slice(end-2, end) != "00":
		s.add(phoneRule, start, end, plausible)
	case digits > 3 && phoneTails.follows(s, s.over(end, ")")), digits == 4 && s.at(start-1) == '#' && !s.isEnglish(start) && !isWordRune(s.at(start-2)) && s.at(start-2) != ' ':
		s.add(phoneRule, start, end, plausible)
	case s.listsExtension(start, end):
		s.add(phoneRule, start, end, Firm)
	case !s.hasCaption(extensionCaptions, start):
		return false
	case (digits < 3 || digits == 3 && s.is(end-1, "05") && s.at(start) == '1' || digits == 3 && s.at(s.backOver(start, " ")-1) == 'e') && movements.precedes(s, start) && !s.follows(phoneRule, s.skipBack(start-1, 10, isLetter)):
		s.add(phoneRule, start, end, doubtful)
	default:
		s.add(phoneRule, start, end, captioned)
	}
	return true
}

// listsExtension reports whether a number goes on with a list of extensions: it has as many digits as the last, and begins alike.
func (s *scan) listsExtension(start, end int) bool {
	if len(s.found) == 0 || end-start < 3 {
		return false
	}
	last := s.found[len(s.found)-1]
	return last.Label == phoneRule.label && last.Score >= Firm && last.Len() == end-start && s.at(last.Start) == s.at(start) &&
		slices.Contains(listJoiners, s.slice(last.End, start))
}

var listJoiners = []string{", ", " and ", " or ", " & ", "、", "・", "か", "または"}

var movements = list("movements")

var phoneTails = list("phone-tails")

var (
	spokenDigits = list("spoken-digits")
)

// spokenNumber reads a number dictated digit by digit.
func (s *scan) spokenNumber(start int) {
	if start < s.codeEnd {
		return
	}
	digits, end := 0, start
	for i := start; spokenDigits.end(s, i) > i; digits++ {
		end = spokenDigits.end(s, i)
		i = s.over(end, " -,、の・")
		if spokenRepeats.start(s, end) < end {
			digits++
		}
	}
	if digits < 4 {
		return
	}
	s.codeEnd = end
	switch counting := countingAloud.end(s, start) > start; {
	case s.hasCaption(phoneCaptions, start) || s.hasCaption(extensionCaptions, start):
		s.add(phoneRule, start, end, certain)
	case s.idCaption(start) == strongCaption:
		s.add(idRule, start, end, certain)
	case counting || digits < 7 || s.unitAfter(end):
	case between(digits, 10, 11):
		s.add(phoneRule, start, end, certain)
	default:
		s.add(codeRule, start, end, plausible)
	}
}

var (
	countingAloud = list("counting-aloud")
	spokenRepeats = list("spoken-repeats")
)
