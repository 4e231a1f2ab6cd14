package detect

import (
	"slices"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// In place of a year, a day's hash has one of these.
const (
	noYear  = 0
	anyYear = -1
)

// readDays returns the days that a date may stand for: 11/12/13 is one in Japanese and another in English.
func readDays(written string) (days []calendar.Date) {
	for _, japanese := range []bool{true, false} {
		if d, ok := calendar.Read(written, japanese); ok && d.Month != 0 && d.Day != 0 && !slices.Contains(days, d) {
			days = append(days, d)
		}
		if len(written) > len("11/12/13") && len(days) > 0 && days[0].Year != noYear {
			break
		}
	}
	return days
}

// daysOf is readDays for dates that recur.
func (x *Index) daysOf(written string) []calendar.Date {
	return x.days.Get(written, func() []calendar.Date { return readDays(written) })
}

func dayHash(d calendar.Date, year int) hash {
	return emptyHash.then(-1).then(rune(year)).then(rune(d.Month)).then(rune(d.Day))
}

// addDay reports whether a date names a day. Any other is sought as it is written.
func (o *Owner) addDay(written string, trust Trust) bool {
	days := o.index.daysOf(written)
	o.hasDays = o.hasDays || len(days) > 0
	for i, d := range days {
		if o.note(dayHash(d, d.Year), record.Date, trust) && i == 0 {
			o.distinct++
		}
		o.note(dayHash(d, anyYear), record.Date, trust)
	}
	return len(days) > 0
}

// holdsDay reports whether a date could be one of the owner's days.
func (o *Owner) holdsDay(d calendar.Date) bool {
	if d.Year == noYear {
		return o.spellings.get(dayHash(d, anyYear)) != 0
	}
	return o.spellings.get(dayHash(d, d.Year)) != 0 || o.spellings.get(dayHash(d, noYear)) != 0
}

// days finds the owner's days in any spelling. The rules and the model have said what
// has the shape of a date, and without a year it must be one that they would mask:
// 4/5 is also a muscle grade.
func (s *sweep) days() (found []record.Span) {
	if !s.owner.hasDays {
		return nil
	}
	shapes := s.findings
	if s.kept && slices.ContainsFunc(s.runes, text.IsDigit) && len(s.runes) > 5 {
		shapes = pattern.Find(s.runes)
	}
	for _, span := range shapes {
		if span.Label != record.Date || !s.isExposed(span) {
			continue
		}
		isOwn := func(d calendar.Date) bool {
			return s.owner.holdsDay(d) && (d.Year != noYear || !s.kept && isCandidate(span) && !s.isLookAlike(span))
		}
		if slices.ContainsFunc(readDays(string(s.runes[span.Start:span.End])), isOwn) {
			found = append(found, record.Span{Start: span.Start, End: span.End, Label: record.Date, Reason: record.BySubject})
		}
	}
	return found
}
