package pattern

import (
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	dateCaptions  = list("date-captions")
	dateLeads     = list("date-leads")
	dateTails     = list("date-tails")
	scales        = list("scales")
	fractionTails = list("fraction-tails")
	clockTime     = anchored(`[ ,t]{0,2}(?:at |@ ?)?(?:[0-2]?\d(?::[0-5]\d|時[^間]| ?[ap]m\b)|[0-2]\d[0-5]\d\b)`)
	toFraction    = anchored(`(?:から|→|~)[1-3]/[2-4](?:へ|に|量|錠|程)`)
	weekday       = anchored(` ?\((?:[月火水木金土日祝・]{1,3}(?:曜日?)?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?)\)`)
)

func (s *scan) overWeekday(i int) int {
	if s.at(s.over(i, " ")) != '(' {
		return i
	}
	return s.match(weekday, i)
}

func isMonthDay(month, day int) bool {
	days := [...]int{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	return between(month, 1, 12) && between(day, 1, days[month])
}

func isYear(n int) bool { return between(n, 1880, 2099) }

// isAnyYear also takes the years to which other tools have moved dates.
func isAnyYear(n int) bool { return between(n, 1880, 2199) }

// hasDateContext reports whether the words around a stretch call for a date.
func (s *scan) hasDateContext(start, end int) bool {
	return dateCaptions.precedes(s, start) || dateLeads.precedes(s, start) || dateTails.follows(s, end) ||
		s.at(end) == 'に' && dateTails.follows(s, end+1) || procedures.precedes(s, start) ||
		s.overWeekday(end) > end || s.matches(clockTime, end)
}

func (s *scan) startsLine(i int) bool {
	return s.at(s.backOver(i, " \t・-*•●○■□◆[【(")-1) == '\n'
}

// numericDate reads a date of digits and separators alone.
func (s *scan) numericDate(start int) {
	a, aEnd := s.number(start)
	separator := s.at(aEnd)
	b, bEnd := s.number(aEnd + 1)
	if aEnd-start <= 4 && (separator == ' ' || s.at(aEnd+1) == ' ') {
		s.spacedDate(start)
	}
	if aEnd-start > 4 || !s.is(aEnd, "/.-_・") || !text.IsDigit(s.at(aEnd+1)) {
		s.compactDate(start)
		return
	}
	if s.continues(start, string(separator)) && !isYear(a) && !s.follows(dateRule, start) {
		return
	}
	if !s.continued(bEnd, string(separator)) {
		if isYear(a) {
			s.spacedDate(start)
		}
		if (!isLetter(s.at(start-1)) || procedures.start(s, start) < start) && !s.continues(start, "./") && (!s.continues(start, ":") || !s.continued(bEnd, ":")) {
			s.twoPartDate(start, bEnd, a, b, aEnd)
		}
		return
	}
	c, end := s.number(bEnd + 1)
	dayFirst := aEnd-start <= 2 && (isMonthDay(a, b) || isMonthDay(b, a))
	switch {
	case bEnd-aEnd > 3:
	case isAnyYear(a) && isMonthDay(b, c) && end-bEnd <= 3, dayFirst && isAnyYear(c) && !s.unitAfter(end):
		s.add(dateRule, start, end, certain)
		s.lastDay(end)
	case isYear(a) && isMonthDay(b, c/100) && end-bEnd == 5 && s.at(end) == ':':
		// The hour is run into the day: 2024/04/0110:30.
		s.add(dateRule, start, end-2, certain)
	case s.continued(end, string(separator)+"."), isLetter(s.at(start - 1)), s.unitAfter(end), separator == '_', cycleDays.precedes(s, start), s.isValuePerPart(start, end):
	case dayFirst && end-bEnd == 3, aEnd-start == 2 && isMonthDay(b, c) && (end-bEnd == 3 || !s.isEnglish(start)):
		score := doubtful
		padded := s.at(start) == '0' || s.at(aEnd+1) == '0' || s.at(bEnd+1) == '0' && c > 0
		if s.hasDateContext(start, end) || (separator == '/' || padded || s.startsLine(start) || s.isEnglish(start) && !s.isSeries(start, end)) && !scales.precedes(s, start) && !versions.precedes(s, start) {
			score = likely
		}
		if s.fillsDateField(start, end) {
			score = certain
		}
		if s.at(start-1) == '\'' && !isAlnum(s.at(start-2)) && s.at(end) != '\'' {
			start, score = start-1, certain // '24.4.18
		}
		s.add(dateRule, start, end, score)
	case aEnd-start == 1 && isMonthDay(b, c) && separator != '-' && (dateCaptions.precedes(s, start) || s.overWeekday(end) > end):
		s.add(dateRule, start, end, plausible)
	}
}

// spacedDates are padded to a fixed width, or typed with spaces: 2024/ 4/ 1.
var spacedDates = anchored(`((?:19|20)\d\d ?[/.-] {0,2}(?:1[0-2]|0?[1-9]) ?[/.-] {0,2}` + digitDay + `|(?:19|20)\d\d (?:1[0-2]|0[1-9]) (?:[0-2]\d|3[01])|` +
	`[0-3]?\d ?[/.-] ?[0-3]?\d ?[/.-] ?(?:19|20)\d\d)\b`)

func (s *scan) spacedDate(start int) {
	if s.count(start, start+12, text.IsDigit) < 6 || s.continues(start, "./-") {
		return
	}
	if end := s.match(spacedDates, start); end > start && !s.unitAfter(end) {
		s.add(dateRule, start, end, certain)
	}
}

var procedures = list("procedures")

var cycleDays = list("cycle-days")

var versions = list("versions")

// twoPartDate judges 4/12, 2024/4, 04/2024 and the like. The separator is at middle.
func (s *scan) twoPartDate(start, end, a, b, middle int) {
	slash := s.at(middle) == '/'
	if hour := end - 2; slash && end-middle == 5 && s.at(end) == '時' && s.matches(clockTime, hour) && isMonthDay(a, b/100) {
		// The hour is run into the day: 2/1310時.
		s.add(dateRule, start, hour, likely)
		return
	}
	if s.unitAfter(end) && s.at(end) != '分' || s.continued(end, "./") || isLetter(s.at(end)) && !isUpper(s.at(end)) && !dateTails.follows(s, end) {
		return
	}
	switch short := middle-start <= 2 && end-middle <= 3; {
	case isYear(a) && s.matches(citationTail, end):
	case isYear(a) && between(b, 1, 12) && end-middle <= 3:
		score := doubtful
		if slash || s.hasDateContext(start, end) || a >= 1950 && a <= 2040 && !quantities.precedes(s, start) && (s.at(middle) == '.' || s.at(middle+1) == '0') {
			score = likely
		}
		s.add(dateRule, start, end, score)
	case between(a, 1, 12) && between(b, 1900, 2060) && middle-start <= 2 && (slash && b != 2000 || s.at(start) == '0' || s.hasDateContext(start, end)):
		s.add(dateRule, start, end, likely)
	case !short:
	case (isMonthDay(a, b) || isMonthDay(b, a)) && s.fillsDateField(start, end) && s.overWeekday(end) == end:
		score := Firm
		if slash {
			score = certain
		}
		s.add(dateRule, start, end, score)
		s.lastDay(end)
	case slash:
		if score := s.slashScore(start, end, a, b); score > 0 {
			s.add(dateRule, start, end, score)
			if score >= masked {
				s.lastDay(end)
			}
		}
	case !isMonthDay(a, b), s.isNoDate(start, end):
	case s.overWeekday(end) > end:
		s.add(dateRule, start, end, likely)
	case s.at(middle) == '-' && s.at(start-1) == '\n' && end-start == len("04-18") && s.is(end, " \t"):
		s.add(dateRule, start, end, plausible)
	case s.at(middle) == '.' && (s.isDottedDate(start, middle, end) || s.follows(dateRule, start) && s.is(start-1, "~-")):
		s.add(dateRule, start, end, plausible)
	case s.startsLine(start) && s.at(end) == ' ', dateCaptions.precedes(s, start),
		s.at(middle) == '.' && b >= 10 && !s.isEnglish(start) && !isAlnum(s.at(s.backOver(start, " :")-1)):
		s.add(dateRule, start, end, doubtful)
	}
}

// isDottedDate reports whether 2.14 opens a Japanese clause as a date does. A
// decimal would have the name of its test before it.
func (s *scan) isDottedDate(start, middle, end int) bool {
	if s.is(start-1, "。\n") && (s.at(end) == 'に' || dateTails.end(s, end) > end || end-middle == 3 && text.IsKanji(s.at(end))) {
		return true
	}
	if s.at(start-1) == '\n' && end-middle == 3 && s.at(end) == ' ' && text.IsJapanese(s.at(end+1)) {
		return true
	}
	if end-middle == 3 && s.at(end) == 'を' && dateTails.end(s, end) > end {
		return true
	}
	return end-middle == 3 && (s.at(start-1) == '、' && s.at(end) == 'に' || text.IsJapanese(s.at(start-1)) && dateCaptions.precedes(s, start))
}

// weeksInYear is the denominator of a British duration: 6/52.
const weeksInYear = 52

// slashScore weighs a/b as a date against a score or a fraction.
func (s *scan) slashScore(start, end, a, b int) float64 {
	monthFirst := isMonthDay(a, b)
	if s.overWeekday(end) > end && (monthFirst || isMonthDay(b, a)) {
		return certain
	}
	// The denominators of doses, grades, pain scores and British durations.
	fraction := a <= b && (b <= 10 || b == 12) && s.at(start) != '0' && s.at(end-2) != '0'
	mixed := fraction && a < b && s.at(start-1) == ' ' && text.IsDigit(s.at(start-2)) && s.at(start-3) != '#' && !s.is(start-3, "NM") && !s.follows(dateRule, start)
	scale := scales.precedes(s, start)
	switch {
	case s.isNoDate(start, end):
		return 0
	case a <= b && s.isTally(start) && !dateTails.follows(s, end):
		return doubtful
	case s.is(start-1, "+±") || s.is(end, "+週") || fraction && (scale || fractionTails.follows(s, end)):
		return 0
	case !monthFirst && !isMonthDay(b, a):
		// A month and a short year, as on a card.
		if between(a, 1, 12) && b > 31 && !scale && (b != weeksInYear || s.at(start) == '0') && (dateCaptions.precedes(s, start) || s.at(start) == '0') {
			return plausible
		}
		return 0
	case scale || a == 1 && cycleDays.precedes(s, start) || a == 24 && b == 7 || mixed:
		return doubtful
	case a == 1 && b <= 4 && s.matches(toFraction, end):
		return doubtful
	case s.hasDateContext(start, end):
		if fraction && (b <= 5 || b == 10) && scales.near(s, start, 20) && !dateCaptions.precedes(s, start) && !dateLeads.precedes(s, start) {
			return doubtful
		}
		return likely
	case s.follows(dateRule, start) && s.is(start-1, "-~→ ,、・"), s.slice(start-4, start) == " to " && s.follows(dateRule, start-2):
		return likely
	case scales.near(s, start, 20) && (fraction || b%5 == 0 || a == 6), fractionTails.follows(s, end):
		return doubtful
	case s.startsLine(start) && s.at(end) != '\n', s.opensRange(end):
		return likely
	case fraction && b > 5 && b != 10 && text.IsJapanese(s.at(s.backOver(start, " (、。")-1)),
		fraction && b > 5 && b != 10 && s.is(end, "のに"):
		// Japanese notes do not count in sixths, sevenths or twelfths.
		return plausible
	case fraction, !monthFirst && s.at(end-2) != '0':
		return doubtful
	}
	return plausible
}

// follows reports whether the span just found is a masked one of r that ends
// right before i, give or take a link.
func (s *scan) follows(r rule, i int) bool {
	for n := len(s.found) - 1; n >= 0 && n >= len(s.found)-3; n-- {
		if last := s.found[n]; last.Reason == record.Rule(r.name) && last.Score >= masked && between(i-last.End, 1, 3) {
			return true
		}
	}
	return false
}

// opensRange reports whether the second half of 4/1-4/5 begins at i.
func (s *scan) opensRange(i int) bool {
	next := s.over(i, " -~")
	month, end := s.number(next)
	day, dayEnd := s.number(end + 1)
	return next > i && s.is(s.over(i, " "), "-~") && s.at(end) == '/' && isMonthDay(month, day) && !s.unitAfter(dayEnd)
}

// lastDay adds the bare day that closes a range or a list: the 5 of 4/1-5.
func (s *scan) lastDay(i int) {
	for s.is(i, "-~,、・") {
		first, _ := s.number(s.skipBack(i, 2, text.IsDigit))
		day, end := s.number(i + 1)
		if !between(day, first+1, 31) || s.continued(end, "/.:-") || s.unitAfter(end) || isLetter(s.at(end)) || s.is(end, "時月年") {
			return
		}
		s.add(dateRule, i+1, end, plausible)
		i = end
	}
}

// compactDate reads YYYYMMDD with or without a time, GYYMMDD, YYMMDD and a year of birth.
func (s *scan) compactDate(start int) {
	end := s.skip(start, text.IsDigit)
	length := end - start
	if length < 4 || length > 17 || s.continues(start, ".") || s.unitAfter(end) {
		return
	}
	part := func(from, to int) int {
		n := 0
		for _, r := range s.runes[start+from : start+to] {
			n = n*10 + numeral(r)
		}
		return n
	}
	switch {
	case length == 4:
		if isYear(part(0, 4)) && s.at(end) != '年' && s.isBirthYear(start, end) {
			s.add(dateRule, start, end, likely)
		} else if isMonthDay(part(0, 2), part(2, 4)) && s.fillsDateField(start, end) {
			s.add(dateRule, start, end, Firm)
		}
	case (length == 8 || length == 12 || length >= 14) && between(part(0, 4), 1900, 2060) && isMonthDay(part(4, 6), part(6, 8)):
		if length == 8 || part(8, 10) < 24 && part(10, 12) < 60 {
			s.add(dateRule, start, end, s.compactScore(start, likelier))
		}
	case !dateCaptions.precedes(s, start):
	case length == 7 && between(part(0, 1), 1, 5) && isMonthDay(part(3, 5), part(5, 7)),
		length == 6 && (isMonthDay(part(2, 4), part(4, 6)) || isYear(part(0, 4)) && between(part(4, 6), 1, 12)),
		(length == 6 || length == 8) && (isMonthDay(part(0, 2), part(2, 4)) || isMonthDay(part(2, 4), part(0, 2))):
		s.add(dateRule, start, end, certain)
	}
}

func (s *scan) compactScore(start int, uncaptioned float64) float64 {
	if dateCaptions.precedes(s, start) {
		return certain
	}
	return uncaptioned
}

var (
	// tallyHead is a nodal stage, a station or a core with its Gleason sum.
	tallyHead = anchored(`(?:[ycp]{0,2}n[0-3][a-c]?(?:mi)?|#\d{1,3}[a-z]{0,4}(?: \d\+\d)?|\d\+\d(?:=\d+)?)[ :(]{1,2}$`)
	// citationTail is the issue or the pages after a year and a volume.
	citationTail = anchored(`\(\d{1,2}\): ?\d|: ?\d+-\d`)
)

// isTally reports whether the ratio at i counts nodes or cores: pN1(2/18), #241 2/11.
func (s *scan) isTally(i int) bool {
	if !s.is(i-1, " :(") || s.count(i-6, i, text.IsDigit) == 0 {
		return false
	}
	for head := max(i-12, 0); head < i-2; head++ {
		// #1 4/12 is a problem of a list, with its date.
		problem := s.at(head) == '#' && i-head < 5 && !scales.near(s, i, 40)
		if !problem && (!isLetter(s.at(head-1)) || s.at(head) == '#') && tallyHead.MatchString(s.slice(head, i)) {
			return true
		}
	}
	return false
}
