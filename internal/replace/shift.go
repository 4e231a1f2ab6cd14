package replace

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"strings"
	"time"

	"nanashi/internal/lang/calendar"
)

const (
	longestShift = 365
	// openEnd is the year of a period that has no end. Shifted, it would give the offset away.
	openEnd = "9999"

	hour     = `(?:[01]\d|2[0-4])`
	minute   = `[0-5]\d`
	second   = `(?:[0-5]\d|60)`
	zone     = `(?:Z|[-+]` + hour + `(?::?` + minute + `)?)?`
	isoClock = hour + `:` + minute + `(?::` + second + `(?:[.,]\d{1,9})?)?`
	// hl7Clock also takes thousandths without a point, as SS-MIX2 writes them.
	hl7Clock = hour + `(?:` + minute + `(?:` + second + `(?:\.\d{1,9}|\d{1,4})?)?)?`
)

var (
	// timeForms match a date, which moves, and then what follows it, which stays.
	timeForms = []struct {
		pattern *regexp.Regexp
		layout  string
	}{
		{regexp.MustCompile(`^(\d{4}-\d\d-\d\d)((?:[T ](?:` + isoClock + `|` + hour + `))?` + zone + `)$`), "2006-01-02"},
		{regexp.MustCompile(`^(\d{4}-\d\d)()$`), "2006-01"},
		{regexp.MustCompile(`^(\d{8})((?:T?` + hl7Clock + `)?` + zone + `)$`), "20060102"},
		{regexp.MustCompile(`^(\d{6})((?:[-+]\d{4})?)$`), "200601"},
		{regexp.MustCompile(`^(\d{4})((?:[-+]\d{4})?)$`), "2006"},
	}
	clockAlone = regexp.MustCompile(`^` + isoClock + zone + `$`)
)

// daysBack is a subject's offset, from 1 to longestShift. Dates move back, so
// that none that is past comes to lie in the future.
func daysBack(secret, subject string) int {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(subject))
	return 1 + int(binary.BigEndian.Uint32(mac.Sum(nil))%longestShift)
}

// shiftTime moves a value of record.KindTime back, in its own form. The result is
// empty if the value cannot be read, or if as a birth date it would tell an age
// of lang.AgeLimit or more.
func shiftTime(value string, days int, tellsHighAge func(calendar.Date) bool) string {
	return rewriteTime(value, func(date time.Time, layout, rest string) string {
		if tellsHighAge(calendar.DateOf(date)) {
			return ""
		}
		return moveBack(date, layout, days).Format(layout) + rest
	})
}

// rewriteTime reads a value of record.KindTime for rewrite, which gets what follows the date
// as rest. A time of day and an open end stay, and what cannot be read becomes empty.
func rewriteTime(value string, rewrite func(date time.Time, layout, rest string) string) string {
	if clockAlone.MatchString(value) {
		return value
	}
	for _, form := range timeForms {
		m := form.pattern.FindStringSubmatch(value)
		if m == nil {
			continue
		}
		switch date, err := time.Parse(form.layout, m[1]); {
		case err != nil:
			return ""
		case strings.HasPrefix(value, openEnd):
			return value
		default:
			return rewrite(date, form.layout, m[2])
		}
	}
	return ""
}

// moveBack rounds the offset to the date's precision, which keeps intervals exact.
func moveBack(date time.Time, layout string, days int) time.Time {
	inUnits := func(perYear int) int { return (days*perYear + longestShift/2) / longestShift }
	switch layout {
	case "2006":
		return date.AddDate(-inUnits(1), 0, 0)
	case "2006-01", "200601":
		return date.AddDate(0, -inUnits(12), 0)
	}
	return date.AddDate(0, 0, -days)
}
