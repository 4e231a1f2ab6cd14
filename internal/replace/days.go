package replace

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var daysOperation = &operation{name: "days", only: record.Date, parameter: "from", optional: true, apply: countDays}

// typedDayZero stands for day 0 in a field that must hold a valid date.
var typedDayZero = calendar.Date{Year: 2000, Month: 1, Day: 1}

// noYear marks a day 0 that was written without a year, which only its own record can count from.
const noYear = -1

// findDayZero takes the date of the table's column or else, once, the earliest of the subject's first record that has any.
func (s *Scope) findDayZero(a *surroundings) {
	from := text.Key(s.table.rules[indexOf(record.Date)].argument)
	if from == "" && s.dayZero != (calendar.Date{}) {
		return
	}
	var earliest calendar.Date
	for i, f := range a.record.Fields {
		if from != "" && text.Key(f.Column) != from {
			continue
		}
		for _, a.span = range a.replaced[i] {
			if a.field = i; a.span.Label != record.Date || from == "" && a.isBirthDate(i, a.span) {
				continue
			}
			original, _ := text.Bare(a.slice(i, a.span.Start, a.span.End))
			if day, _ := (input{surroundings: a, original: original, text: text.FoldString(original)}).daysMeant(); day.Day != 0 && (earliest.Day == 0 || day.DaysTo(earliest) > 0) {
				earliest = day
			}
		}
	}
	if a.dayZero = earliest; earliest.Day != 0 && (earliest.Year != 0 || from == "") {
		s.dayZero = earliest
		s.dayZero.Year = cmp.Or(earliest.Year, noYear)
	}
}

// daysMeant returns the first and last day of the date or range in hand, or zero if it names no day for certain.
func (in input) daysMeant() (first, last calendar.Date) {
	if s, ok := in.serialOf(); ok {
		return s.date(), s.date()
	}
	i, found := search(in.timeline.mentions, in.field, in.span.Start)
	if !found {
		if w, ok := calendar.Parse(in.original, in.habits(in.field, in.span)); ok && w.Date().Year != 0 && !in.isDoubtful(in.field, in.span) {
			return w.Date(), w.Date() // A birth date.
		}
		return first, last
	}
	m := in.timeline.mentions[i]
	if m.relation != nil && !m.lone {
		year := agreed(in.origins(i), func(origin calendar.Date) int { return origin.Year })
		if year == 0 {
			return first, last
		}
		m.first.Year, m.last.Year = year+m.steps, year+m.steps+m.last.Year-m.first.Year
	}
	if in.timeline.fallback.Year == 0 {
		m.first.Year, m.last.Year = 0, 0
	}
	return m.first, m.last
}

var clockInDate = regexp.MustCompile(`[ T](\d\d?:\d\d(?::\d\d)?)$`)

// countDays writes [day 3] in text, and 3 in a column of dates.
func countDays(in input) (string, bool) {
	if in.timeline == nil || in.span.Label != record.Date {
		return "", false
	}
	first, last := in.daysMeant()
	from, ok := in.daysTo(first)
	to, alsoOK := in.daysTo(last)
	if !ok || !alsoOK || in.tellsHighAge(first) {
		return "", false
	}
	written := fmt.Sprintf("[day %d]", from)
	clock := clockInDate.FindStringSubmatch(in.text)
	switch {
	case to != from:
		return fmt.Sprintf("%s-[day %d]", written, to), true
	case clock != nil:
		return written + " " + clock[1], true
	case in.span.Reason == record.ByColumn:
		return strconv.Itoa(from), true
	}
	return written, true
}

func (in input) daysTo(day calendar.Date) (int, bool) {
	switch zero := in.scope.dayZero; {
	case day.Day == 0 || zero.Day == 0:
		return 0, false
	case day.Year != 0:
		return zero.DaysTo(day), zero.Year != noYear
	}
	// Without years the count holds only within a record and a few months, and if no leap day could change it.
	within := func(year int) int {
		return calendar.Date{Year: year, Month: in.dayZero.Month, Day: in.dayZero.Day}.DaysTo(calendar.Date{Year: year, Month: day.Month, Day: day.Day})
	}
	const longest = 180
	return within(2000), in.dayZero.Day != 0 && in.dayZero.Year == 0 && in.scope.dayZero.Year == noYear && within(2000) == within(2001) && within(2000) <= longest
}
