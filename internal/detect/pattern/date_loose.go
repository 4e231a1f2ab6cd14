package pattern

import "nanashi/internal/text"

// A day or a month may stand alone, and lean on a date before it or on the day of writing.
// Most of these shapes also count days or rank things, so the model has the last word.

var (
	dayLeads      = list("day-leads")
	plainDayLeads = list("plain-day-leads")
	countLeads    = list("count-leads")
	countTails    = list("count-tails")
	notCounts     = list("not-counts")
	looseTails    = list("loose-tails")
)

// looseDate reads 19日, 10月 and the first month of 4~6月.
func (s *scan) looseDate(start int) {
	n, end := s.number(start)
	mark := s.over(end, " ")
	if text.IsDigit(s.at(start)) {
		s.bareDay(start)
	}
	if s.is(end, "~、,・-") && between(n, 1, 12) && !s.continues(start, "./:") {
		if last, lastEnd := s.number(end + 1); s.at(lastEnd) == '月' && between(last, 1, 12) && last != n && !isAlnum(s.at(start-1)) {
			s.add(dateRule, start, end, plausible)
		}
	}
	if lead := s.backOver(start, " の"); s.at(lead-1) == '月' && dayLeads.start(s, lead) < lead && between(n, 1, 31) && s.is(end, "にのかまよ、") {
		s.add(dateRule, start, end, plausible) // 先月28に
	}
	if !s.is(mark, "日月") || !between(n, 1, 31) || s.at(mark) == '月' && n > 12 || s.continues(start, ".:") || s.at(mark+1) == '曜' || s.at(start-1) == '/' {
		return
	}
	if end = mark + 1; s.at(mark) == '日' && s.is(start-1, "・、~-") && countTails.end(s, end) == end {
		s.earlierDays(start, doubtful)
	}
	counts := countTails.end(s, end) > end && notCounts.end(s, end) == end
	lead := s.backOver(start, " の")
	switch {
	case s.at(mark) == '月':
		if countLeads.start(s, start) == start && (!counts || s.is(end, "分前後")) && mark == s.skip(start, isNumeral) {
			s.add(dateRule, start, end, likely)
		}
	case s.overWeekday(end) > end:
		s.add(dateRule, start, end, certain)
	case counts, countLeads.start(s, start) < start:
	case n > 1 && plainDayLeads.start(s, start) < start:
		s.add(dateRule, start, end, certain)
	case n == 1 && isNumeral(s.at(s.over(end, " "))) && !s.matches(clockTime, end):
		// 1日3回 is a dose.
	case dayLeads.start(s, lead) < lead:
		s.add(dateRule, start, end, likely)
	case looseTails.end(s, end) > end && n > 1, s.matches(clockTime, end):
		s.add(dateRule, start, end, plausible)
	default:
		s.add(dateRule, start, end, doubtful)
	}
}

func isNumeral(r rune) bool { return numeral(r) >= 0 }

var (
	looseOrdinal = anchored(`((?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)|` + ordinalDay + `)\b`)
	timeLeads    = list("time-leads")
	clauseWords  = list("clause-words")
	articles     = list("articles")
)

// ordinalDate reads "on the 9th".
func (s *scan) ordinalDate(start int) {
	_, digits := s.number(start)
	if ordinalEndings.end(s, digits) == digits && ordinalStarts.end(s, start) == start || s.continues(start, "./") {
		return
	}
	end := s.match(looseOrdinal, start)
	if end == start {
		return
	}
	lead := s.backOver(start, " ")
	article := articles.start(s, lead) < lead
	if article {
		lead = s.backOver(articles.start(s, lead), " ")
	}
	closed := !isLetter(s.at(s.over(end, " -"))) || clauseWords.follows(s, end)
	switch {
	case closed && timeLeads.start(s, lead) < lead && (article || digits > start), closed && article && digits > start:
		s.add(dateRule, start, end, plausible)
	case article || digits > start:
		s.add(dateRule, start, end, doubtful)
	}
}

var namesakeMonths = list("namesake-months")

// loneMonth reads the month from start to end, which has no day or year.
func (s *scan) loneMonth(start, end int) {
	lead := s.backOver(start, " ")
	led := timeLeads.start(s, lead) < lead
	wordlike := wordlikeMonths.end(s, start) == end
	capitalised := isUpper(s.at(start)) && isLower(s.at(start+1))
	switch {
	case s.at(end) == '\'' && s.at(end+1) != 's':
	case led && (capitalised || !wordlike), end-start > 3 && !wordlike && namesakeMonths.end(s, start) < end:
		s.add(dateRule, start, end, likely)
	case led, capitalised, !wordlike:
		s.add(dateRule, start, end, doubtful)
	}
}

var listLinks = list("list-links")

// earlierDays adds the days that lead up to a date with its day first: the 2, 9 and of 2, 9 and 16 October.
func (s *scan) earlierDays(i int, score float64) {
	for {
		later, _ := s.number(i)
		end := listLinks.start(s, i)
		digitsEnd := min(end, ordinalEndings.start(s, end))
		start := s.skipBack(digitsEnd, 3, text.IsDigit)
		if day, _ := s.number(start); end == i || start == digitsEnd || !between(day, 1, later-1) || s.continues(start, "./:") || isLetter(s.at(start-1)) || counted.precedes(s, start) {
			return
		}
		if s.at(s.backOver(start, " がはに:")-1) == '日' && s.at(end) == '、' {
			return // The value of the day before: 14日 11、15日 8.
		}
		s.add(dateRule, start, end, score)
		i = start
	}
}

// laterDays adds the days that follow a date with its month first: October 2, 9 and 16.
func (s *scan) laterDays(i int) {
	for {
		earlier, _ := s.number(s.skipBack(min(i, ordinalEndings.start(s, i)), 2, text.IsDigit))
		start := listLinks.end(s, i)
		day, end := s.number(start)
		end = max(end, ordinalEndings.end(s, end))
		if start == i || earlier == 0 || !between(day, earlier+1, 31) || s.continued(end, "./:") || s.unitAfter(end) || isLetter(s.at(end)) || s.matches(clockTime, start) {
			return
		}
		s.add(dateRule, start, end, plausible)
		i = end
	}
}

var romanMonthDate = anchored(`([0-3]?\d[./-](?:x|xi|xii|ix|vi{0,3}|iv|i{1,3})[./-](?:19|20)?\d\d)\b`)

// romanDate reads a date whose month is a Roman numeral.
func (s *scan) romanDate(start int) {
	if _, day := s.number(start); s.is(day, "./-") && s.is(day+1, "ivxIVX") {
		if end := s.match(romanMonthDate, start); end > start {
			s.add(dateRule, start, end, certain)
		}
	}
}
