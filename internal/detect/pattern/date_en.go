package pattern

import "nanashi/internal/text"

const (
	ordinalUnits = `first|second|third|fourth|fifth|sixth|seventh|eighth|ninth`
	ordinalDay   = `(?:(?:twenty|thirty)[- ])?(?:` + ordinalUnits + `)|tenth|eleventh|twelfth|(?:thir|four|fif|six|seven|eigh|nine)teenth|twentieth|thirtieth`
	digitDay     = `(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?`
	unitWords    = `one|two|three|four|five|six|seven|eight|nine`
	twoDigitWord = `(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[- ](?:` + unitWords + `))?|oh (?:` + unitWords + `)|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen`
	fullYear     = `(?:18|19|20)\d\d`
)

var (
	months         = list("month-words")
	wordlikeMonths = list("wordlike-months")
	ordinalStarts  = list("ordinal-starts")

	dayAfterMonth = anchored(`((?:\.? ?|[-/]| the )` + digitDay + `|\.? (?:the )?(?:` + ordinalDay + `))\b`)
	// dayOnNextLine must have its year, or it may number an item.
	dayOnNextLine  = anchored(`(\n` + digitDay + `), (?:19|20)\d\d\b`)
	moreDays       = anchored(`( ?(?:-|~|to|and|&|through|thru) ?` + digitDay + `)\b`)
	dayBeforeMonth = anchored(`(?:` + digitDay + `(?: ?(?:-|to|and|&) ?` + digitDay + `)?|` + ordinalDay + `)(?: day of | of |\.? |[-/.])?`)
	yearAfter      = anchored(`((?:\.?,? {0,2}|[-/]| of )` + fullYear + `|\.?,? ?'\d\d)(?:\D|$)`)
	shortYear      = anchored(`([-/]?\d\d)\b`)
	spokenYear     = anchored(`(,? (?:of )?(?:(?:nineteen|twenty) (?:` + twoDigitWord + `)|two thousand(?: and)?(?: (?:` + twoDigitWord + `|` + unitWords + `))?))\b`)
)

// monthFirstDate reads March 3, 2024, Nov. 2024 and 2024-Mar-03.
func (s *scan) monthFirstDate(start int) {
	month := months.end(s, start)
	if month == start {
		return
	}
	if end := s.overYear(month); end > month {
		s.add(dateRule, start, end, certain)
		return
	}
	// A journal's month stands between its year and its volume: 2019 Mar 3;380.
	if year, _ := s.number(start - len("2024 ")); isYear(year) && s.continued(s.match(dayAfterMonth, month), ";") {
		return
	}
	if s.continues(start, "-/") && s.count(start-4, start, text.IsDigit) < 3 && s.is(month, "-/") {
		return // The middle of 15-Jan-24.
	}
	day := s.match(dayAfterMonth, month)
	if s.at(month) == '\n' {
		day = s.match(dayOnNextLine, month)
	}
	if yearStart := start - len("2024-"); s.is(start-1, "-/ .") {
		if year, end := s.number(yearStart); isYear(year) && end == start-1 && (day > month || s.at(start-1) != ' ') {
			s.add(dateRule, yearStart, day, certain)
			return
		}
	}
	if day == month {
		if end := s.match(shortYear, month); s.is(month, "-/") && end > month {
			s.add(dateRule, start, end, plausible)
		} else {
			s.loneMonth(start, month)
		}
		return
	}
	if more := s.match(moreDays, day); !s.continued(more, ":/.") && !s.unitAfter(more) && !months.follows(s, more) {
		day = more
	}
	end := s.overYear(day)
	if end == day && s.is(day, "-/") {
		end = s.match(shortYear, day)
	}
	switch {
	case end > day:
		s.add(dateRule, start, end, certain)
	case s.continued(day, ":./") || text.IsDigit(s.at(day-1)) && s.unitAfter(day) && wordlikeMonths.follows(s, start):
	default:
		s.add(dateRule, start, day, s.monthScore(start, start, day))
		s.laterDays(day)
	}
}

// dayFirstDate reads 3 April 2024, the third of May and 06JUN2024.
func (s *scan) dayFirstDate(start int) {
	if text.IsDigit(s.at(start)) {
		if s.continues(start, ".:/,") || isLetter(s.at(start-1)) || s.count(start, start+3, text.IsDigit) == 3 || !s.monthAhead(start) {
			return
		}
	} else if ordinalStarts.end(s, start) == start {
		return
	}
	monthStart := s.match(dayBeforeMonth, start)
	month := months.end(s, monthStart)
	if monthStart == start || month == monthStart {
		return
	}
	end := s.overYear(month)
	if end == month && s.at(monthStart-1) != ' ' {
		end = s.match(shortYear, month)
	} else if year := s.match(shortYear, month+1); end == month && s.at(month) == ' ' && year > month+1 && !s.continued(year, ":./") && !s.unitAfter(year) {
		end = year
	}
	if end > month {
		s.add(dateRule, start, end, certain)
	} else if s.match(dayAfterMonth, month) == month || s.continued(s.match(dayAfterMonth, month), ":") {
		s.add(dateRule, start, end, s.monthScore(start, monthStart, end))
	} else {
		return
	}
	s.earlierDays(start, likely)
}

// monthAhead is the cheap test for a month's name soon after a number.
func (s *scan) monthAhead(i int) bool {
	for end := i + len("21st and 22nd of "); i <= end && s.at(i) < 0x80; i++ {
		if isLetter(s.at(i)) && !isLetter(s.at(i-1)) && months.end(s, i) > i {
			return true
		}
	}
	return false
}

func (s *scan) overYear(i int) int {
	if end := s.match(yearAfter, i); end > i && (!s.unitAfter(end) || s.at(s.over(i, ". ")) == ',') {
		return end
	}
	return s.match(spokenYear, i)
}

// monthScore doubts a date without a year whose month may be another word.
func (s *scan) monthScore(start, month, end int) float64 {
	if wordlikeMonths.end(s, month) == month || isUpper(s.at(month)) && isLower(s.at(month+1)) {
		return certain
	}
	if s.hasDateContext(start, end) || ordinalMarks.within(s, start, end) || s.slice(month, month+3) != "may" && s.slice(month, month+3) != "dec" {
		return likely
	}
	return doubtful
}

var ordinalMarks = list("ordinal-marks")
