package replace

import (
	"slices"
	"strings"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

var shiftOperation = &operation{name: "shift", only: record.Date, apply: shiftDate}

// shiftDate moves a written date back by the subject's offset, in its own form.
func shiftDate(in input) (string, bool) {
	if in.timeline == nil || in.span.Label != record.Date {
		return "", false
	}
	if weekday, ok := calendar.ShiftWeekday(in.original, -in.daysBack); ok {
		return weekday, true
	}
	if s, ok := in.serialOf(); ok {
		return s.shifted(-in.daysBack), !in.tellsHighAge(s.date())
	}
	i, found := search(in.timeline.mentions, in.field, in.span.Start)
	if !found { // A birth date.
		w, ok := calendar.Parse(in.original, in.habits(in.field, in.span))
		if !ok || in.tellsHighAge(w.Date()) {
			return "", false
		}
		return w.Shift(-in.daysBack, in.timeline.nearest(in.field, in.span.Start))
	}
	switch m := in.timeline.mentions[i]; {
	case m.lone:
		return in.shiftDay(m)
	case in.tellsHighAge(m.written.Date()), m.first.Day == 0 && m.written.Date().Year == 0 && !in.timeline.hasDay:
		return "", false
	case m.relation != nil:
		return in.shiftRelated(m, in.origins(i))
	default:
		return m.written.Shift(-in.daysBack, in.timeline.nearest(in.field, in.span.Start))
	}
}

// shiftDay moves a day that was written without its month. It names the month
// unless a reader would take the right one from the date beside it.
func (in input) shiftDay(m mention) (string, bool) {
	if m.first.Month == 0 {
		return "", false
	}
	to, beside := m.first.Add(-in.daysBack), m.leansOn
	if m.first.Day == 0 {
		return m.written.WriteDay(calendar.Date{Month: to.Month, Day: to.Month}, 0, false), true // The 4 of 4~6月.
	}
	if beside.Day != 0 {
		beside = beside.Add(-in.daysBack)
	}
	inSameMonth := beside.Day != 0 && beside.Month == to.Month
	switch {
	case to.Month == m.first.Month && to.Day == m.first.Day:
		return "", false
	case m.relation == nil:
		return m.written.WriteDay(to, -in.daysBack, !inSameMonth), true
	case inSameMonth && m.steps == 0 && !m.relation.fromWriting:
		return m.with(m.written.WriteDay(to, -in.daysBack, false), 0)
	}
	return m.written.WriteDay(to, -in.daysBack, true), true
}

// shiftRelated moves a date such as 昨年10月, whose word changes if only it or its origin crosses the new year.
func (in input) shiftRelated(m mention, origins []calendar.Date) (string, bool) {
	return nonEmpty(agreed(origins, func(origin calendar.Date) string {
		date := calendar.Date{Year: origin.Year + m.steps, Month: m.first.Month, Day: m.first.Day}
		shifted, ok := m.written.Shift(-in.daysBack, date)
		if !ok {
			return ""
		}
		shifted, _ = m.with(shifted, date.Add(-in.daysBack).Year-origin.Add(-in.daysBack).Year)
		return shifted
	}))
}

func nonEmpty(s string) (string, bool) { return s, s != "" }

// offset returns the days by which r's dates move back. Records without a
// subject may be about different people, so each scope of them has its own
// offset, lest one known date give all away. Typed dates keep their shared one.
func (s *Scope) offset(r record.Record, secret string) int {
	typed := func(f record.Field) bool { return f.Kind == record.KindTime }
	// With a mapping they have one too, or it could not be undone, unless Trace has kept their own.
	if r.Subject != "" || s.journal != nil && s.ownOffset == 0 || slices.ContainsFunc(r.Fields, typed) {
		return daysBack(secret, r.Subject)
	}
	if s.ownOffset == 0 {
		var content strings.Builder
		for _, f := range r.Fields {
			content.WriteString("\x00" + f.Text)
		}
		s.ownOffset = int16(daysBack(secret, content.String()))
	}
	return int(s.ownOffset)
}
