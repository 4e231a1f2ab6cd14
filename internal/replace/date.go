package replace

import (
	"time"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

var (
	yearMonthOperation = &operation{name: "year-month", only: record.Date, apply: yearMonth}
	yearOperation      = &operation{name: "year", only: record.Date, apply: yearAlone}
)

// written reads the date in hand from source, which is its text, or from the number that holds it.
func (in input) written(source string) (*calendar.Written, bool) {
	if s, ok := in.serialOf(); ok {
		source = s.date().Time().Format(time.DateOnly)
	}
	return calendar.Parse(source, in.habits(in.field, in.span))
}

// yearMonth keeps a date's year and month as they were written. Under a standard,
// those that may tell an age of lang.AgeLimit or more go.
func yearMonth(in input) (string, bool) {
	w, ok := in.written(in.text)
	if !ok {
		return "", false
	}
	if d := w.Date(); in.scope.table.standard != "" && in.tellsHighAge(calendar.Date{Year: d.Year, Month: d.Month}) {
		return "", false
	}
	return w.YearMonth()
}

// yearAlone keeps a date's year, unless someone born in it could have reached lang.AgeLimit.
func yearAlone(in input) (string, bool) {
	w, ok := in.written(in.original)
	if !ok || in.tellsHighAge(calendar.Date{Year: w.Date().Year}) {
		return "", false
	}
	return w.Year()
}
