package pattern

import (
	"nanashi/internal/lang"
	"nanashi/internal/text"
)

var (
	eras       = list("eras")
	monthMarks = list("month-marks")
	dayMarks   = list("day-marks")
	namedDays  = list("named-days")
	durations  = list("durations")
	otherYear  = anchored(` ?\((?:西暦|` + lang.AnyOf("eras") + `)?\.? ?(?:\d{1,4}|元)年?\)`)
	// monthAfterYear is the rest of 2024年4/1 or 2024年4~6月.
	monthAfterYear = anchored(`(?:1[0-2]|0?[1-9])(?:/[0-3]?\d\b|[~、・-]1?\d月)`)
	birthAfter     = list("birth-after")
	notBirth       = list("not-birth")
	birthBefore    = list("birth-before")
)

// japaneseDate reads a date that begins with an era, a year or a month, and is
// written with 年月日 or, after an era, with dots or slashes.
func (s *scan) japaneseDate(start int) {
	i := eras.end(s, start)
	era := i > start
	if era {
		if s.is(start-1, "/&") && s.is(start, "Hh") && s.is(start-2, "Hh") && !isLetter(s.at(start-3)) {
			return // Haemoglobin and haematocrit: H/H 8.9/26.
		}
		if i == start+1 && text.IsKanji(s.at(start-1)) && text.IsKanji(s.at(start)) && s.at(i) == ' ' {
			return
		}
		i = s.over(i, " .")
		if i > start+1 && isLetter(s.at(start)) && s.at(start+1) == ' ' && !isUpper(s.at(start)) {
			return
		}
	}
	n, end := s.number(i)
	if era && s.at(i) == '元' {
		n, end = 1, i+1
	}
	if end == i || era && n > 100 && !isUpper(s.at(start)) || !era && s.continues(start, ".") && s.at(end) != '月' {
		return
	}
	end = s.overOtherYear(end)
	switch mark := s.over(end, " "); {
	case s.at(mark) == '年':
		s.dateWithYear(start, mark+1, era || between(n, 1800, 2100))
	case era && between(n, 1, 64):
		s.shortEraDate(start, end)
	case era && end-i == 6 && isUpper(s.at(start)) && i == start+1 && isMonthDay(n/100%100, n%100) && n/10000 <= 64:
		s.add(dateRule, start, end, s.compactScore(start, doubtful))
	case !era:
		if end, day := s.monthAndDay(start); day {
			s.addJapaneseDate(start, end)
		}
	}
}

func (s *scan) overOtherYear(i int) int {
	if s.at(s.over(i, " ")) != '(' {
		return i
	}
	return s.match(otherYear, i)
}

// dateWithYear goes on from the 年 that ends at i. A full year cannot be a duration.
func (s *scan) dateWithYear(start, i int, full bool) {
	month := s.over(s.overOtherYear(i), " の度")
	end, day := s.monthAndDay(month)
	if full && end == month {
		end = s.match(monthAfterYear, month)
	}
	switch {
	case end > month && (full || day || !durations.follows(s, end)):
		s.addJapaneseDate(start, end)
	case (full || i-start == 3 && s.at(i) == '生' && text.IsDigit(s.at(start))) && s.isBirthYear(start, s.overOtherYear(i)):
		s.add(dateRule, start, s.overOtherYear(i), likely)
	}
}

func (s *scan) isBirthYear(start, end int) bool {
	return birthBefore.precedes(s, start) || birthAfter.follows(s, end) && !notBirth.follows(s, end)
}

// monthAndDay reads 4月 or 4月1日. end is i if there is no month.
func (s *scan) monthAndDay(i int) (end int, day bool) {
	month, end := s.number(i)
	mark := s.over(end, " ")
	if end = monthMarks.end(s, mark); end == mark || !between(month, 1, 12) {
		return i, false
	}
	next := s.over(end, " の")
	if named := namedDays.end(s, next); named > next {
		return named, true
	}
	n, numberEnd := s.number(next)
	if !between(n, 1, 31) {
		return end, false
	}
	mark = s.over(numberEnd, " ")
	if dayEnd := dayMarks.end(s, mark); dayEnd > mark && s.at(dayEnd) != '月' && (s.at(dayEnd) != '間' || next == end) {
		return dayEnd, true
	}
	if next == end && text.IsDigit(s.at(next)) && !s.unitAfter(numberEnd) && !s.is(numberEnd, "時年月:") && !s.continued(numberEnd, "./") {
		return numberEnd, true
	}
	return end, false
}

// addJapaneseDate adds a date and the days or months that lean on it: 4月1日~3日.
func (s *scan) addJapaneseDate(start, end int) {
	s.add(dateRule, start, end, certain)
	for {
		mark := s.at(end - 1)
		if text.IsDigit(mark) {
			mark = '日'
		}
		gap := s.over(s.overWeekday(end), " ")
		next := dateLinks.end(s, gap)
		if next == gap {
			return
		}
		next = s.over(next, " ")
		n, numberEnd := s.number(next)
		if !between(n, 1, 31) || s.at(numberEnd) != mark || durations.end(s, numberEnd+1) > numberEnd+1 ||
			s.continued(numberEnd+1, "") && mark == '日' && !s.matches(clockTime, numberEnd+1) {
			return
		}
		if _, day := s.monthAndDay(next); day {
			return
		}
		end = numberEnd + 1
		s.add(dateRule, next, end, likely)
	}
}

var (
	dateLinks     = list("date-links")
	spinalOrStage = list("spinal-or-stage")
)

// shortEraDate goes on from the year of R5.4.1, H30/4 or S29生.
func (s *scan) shortEraDate(start, yearEnd int) {
	separator := s.at(yearEnd)
	month, monthEnd := s.number(s.over(yearEnd+1, " "))
	if !s.is(yearEnd, "./-・") || !between(month, 1, 12) {
		if s.at(yearEnd) == '生' && s.isBirthYear(start, yearEnd) {
			s.add(dateRule, start, yearEnd, likely)
		}
		return
	}
	if end, _ := s.monthAndDay(yearEnd + 1); end > yearEnd+1 {
		s.addJapaneseDate(start, end)
		return
	}
	letter := isLetter(s.at(start)) && !isLetter(s.at(start+1))
	day, end := s.number(s.over(monthEnd+1, " "))
	if s.is(monthEnd, "./-・") && between(day, 1, 31) && !s.continued(end, string(separator)) {
		score := certain
		// A letter that stands apart may name a test or a side, with its values: H 9.2/28, R 5/5/4.
		apart := letter && s.at(start+1) == ' ' && (separator == '/' || s.at(monthEnd) == '/')
		switch {
		case birthBefore.precedes(s, start), dateCaptions.precedes(s, start):
		case s.isEnglish(start) && (apart && separator != s.at(monthEnd) || s.at(end) == ' ' && s.unitAfter(end)):
			score = doubtful
		case s.hasDateContext(start, end):
		case apart:
			score = plausible
		case s.is(start, "STst") && yearEnd == start+2 && separator != '.':
			score = doubtful
		}
		s.add(dateRule, start, end, score)
		return
	}
	if s.continued(monthEnd, string(separator)) || s.unitAfter(monthEnd) || isLetter(s.at(monthEnd)) || text.IsKanji(s.at(start-1)) && s.is(start, "大平明") {
		return
	}
	year, _ := s.number(s.skipBack(yearEnd, 2, text.IsDigit))
	switch {
	case !letter && yearEnd-start > 2:
		s.add(dateRule, start, monthEnd, likely)
	case separator == '-' || isLower(s.at(start)) || spinalOrStage.follows(s, monthEnd) || spinalOrStage.precedes(s, start):
	case s.is(start, "STM") && year < 13 && !s.isBirthYear(start, monthEnd):
	case s.at(start) == 'R' && year > 20, s.at(start) == 'H' && year > 32, s.is(start, "TM") && !s.isBirthYear(start, monthEnd), codeCaptions.near(s, start, 12):
	case s.hasDateContext(start, monthEnd) || !s.isEnglish(start):
		s.add(dateRule, start, monthEnd, plausible)
	default:
		s.add(dateRule, start, monthEnd, doubtful)
	}
}

var (
	kanaMonths = list("kana-months")
	kanaDay    = anchored(`[ の]?(?:ついたち|ふつか|みっか|いつか|むいか|なのか|ようか|ここのか|とおか|はつか|` +
		`(?:に|さん)?(?:じゅう)?(?:よっか|(?:いち|に|さん|ご|ろく|しち|なな|はち|く|じゅう)にち)|\d{1,2}(?:日|にち))`)
)

// kanaDate reads a date as transcripts spell it: くがつとおか.
func (s *scan) kanaDate(start int) {
	if month := kanaMonths.end(s, start); month > start {
		if end := s.match(kanaDay, month); end > month {
			s.add(dateRule, start, end, certain)
		}
	}
}
