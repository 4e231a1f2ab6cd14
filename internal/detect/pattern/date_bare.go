package pattern

import "nanashi/internal/text"

// Firm is the score of a number whose surroundings leave no other reading, though its shape says
// little. A model may be surer of it, but cannot overrule it.
const Firm = 0.65

var (
	dayTails     = list("bare-day-tails")
	dayParticles = list("bare-day-particles")
	dateHeadings = list("date-headings")
)

// bareDay reads a day that is written without its 日.
func (s *scan) bareDay(start int) {
	day, end := s.number(start)
	if !between(day, 1, 31) || end-start > 2 || s.at(start) == '0' || s.continued(end, "./:") {
		return
	}
	if lead := s.backOver(start, " の"); s.at(lead-1) == '月' && lead < start && text.IsDigit(s.at(lead-2)) {
		s.daysOfMonth(start)
	}
	if s.at(end) < 0x3000 && s.at(end) != '(' || isAlnum(s.at(start-1)) || s.is(start-1, "./:-#第") || s.continues(start, ",") {
		return
	}
	opens := s.is(start-1, "はがをも、。\n→~")
	switch tail := dayParticles.end(s, end); {
	case s.overWeekday(end) > end && !counted.precedes(s, start) && !countLeads.precedes(s, start), s.is(end, "火水木金土祝") && s.is(end+1, "|\t"):
		s.add(dateRule, start, end, Firm)
	case !opens || s.continues(start, "、~→") || s.isMeasured(start):
	case dayTails.end(s, end) > end, s.at(end) == 'に' && dateTails.end(s, end+1) > end+1 && text.IsKanji(s.at(end+1)):
		s.add(dateRule, start, end, Firm)
	case tail > end && day > 10 && !text.IsDigit(s.at(tail)):
		s.add(dateRule, start, end, plausible)
	}
}

// isMeasured reports whether the sentence has just named something that takes a value.
func (s *scan) isMeasured(i int) bool {
	const reach = 10
	return quantities.precedes(s, i) || readings.near(s, i, reach) || scales.near(s, i, reach)
}

// daysOfMonth reads two or more rising days after their month: 4月 18、20、25~28.
func (s *scan) daysOfMonth(i int) {
	var days [][2]int
	for last := 0; ; {
		day, end := s.number(i)
		if !between(day, last+1, 31) || s.continued(end, "./:") || s.unitAfter(end) && s.at(end) != '日' || s.is(end, "月時") {
			break
		}
		if days, last, i = append(days, [2]int{i, end}), day, end+1; !s.is(end, "、,・~") {
			break
		}
	}
	for _, day := range days {
		if len(days) > 1 && s.at(day[1]) != '日' {
			s.add(dateRule, day[0], day[1], Firm)
		}
	}
}

// fillsDateField reports whether a number is all that follows a form's caption for a date.
func (s *scan) fillsDateField(start, end int) bool {
	colon := s.backOver(start, " ") - 1
	caption := s.backOver(colon, " ")
	return s.at(colon) == ':' && dateHeadings.start(s, caption) < caption && !s.is(end, "+%") && !s.unitAfter(end)
}
