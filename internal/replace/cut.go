package replace

import (
	"strings"
	"time"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

// How many digits of a date are left when it is cut.
const (
	yearDigits  = len("2006")
	monthDigits = len("200601")
)

// typedDateDigits says how far typed dates are cut, or 0 if they are shifted. Beside true
// years or months in the text, shifted dates would give away their offset, and so the days.
func (t *Table) typedDateDigits() int {
	switch {
	case t.standard == SafeHarbor, t.uses(record.Date, yearOperation):
		return yearDigits
	case t.uses(record.Date, yearMonthOperation):
		return monthDigits
	}
	return 0
}

// cutTime is shiftTime for a table that keeps the true year, or year and month. An ISO
// time of day may be a FHIR instant, which must be whole: it becomes the period's first moment.
func cutTime(value string, digits int, tellsHighAge func(calendar.Date) bool) string {
	return rewriteTime(value, func(date time.Time, written, rest string) string {
		layout, month := written[:yearDigits], time.January
		if digits == monthDigits {
			layout, month = strings.TrimSuffix(strings.TrimSuffix(written, "02"), "-"), date.Month()
		}
		// The age is judged from what is left, or its absence would tell the day.
		start := time.Date(date.Year(), month, 1, 0, 0, 0, 0, time.UTC)
		switch {
		case tellsHighAge(calendar.DateOf(start)):
			return ""
		case written == time.DateOnly && rest != "":
			return start.Format(time.RFC3339)
		}
		return start.Format(layout)
	})
}
