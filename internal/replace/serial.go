package replace

import (
	"regexp"
	"strconv"
	"time"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

// A serial is a date held as a number: days as Excel counts them, or seconds or their parts since 1970.
type serial struct {
	count, perDay int64
	epoch         time.Time
	// fraction is what follows the whole number, and stays.
	fraction string
}

var serialShape = regexp.MustCompile(`^([1-7]\d{4}|-?[1-9]\d{8,12}|[12]\d{15}|[12]\d{18})(\.\d+)?$`)

// serialOf reads the whole of a date column's cell. In free text such a number is no date.
func (in input) serialOf() (serial, bool) {
	m := serialShape.FindStringSubmatch(in.text)
	if m == nil || in.span.Reason != record.ByColumn {
		return serial{}, false
	}
	if _, written := calendar.Read(in.text, in.japanese); written && len(m[1]) == len("200601021504") {
		return serial{}, false
	}
	count, err := strconv.ParseInt(m[1], 10, 64)
	s := serial{count: count, perDay: 24 * 60 * 60, epoch: time.Unix(0, 0).UTC(), fraction: m[2]}
	switch size := max(count, -count); {
	case size < 1e5:
		s.perDay, s.epoch = 1, time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	case size > 1e18:
		s.perDay *= 1e9
	case size > 1e15:
		s.perDay *= 1e6
	case size > 1e10:
		s.perDay *= 1e3
	}
	return s, err == nil
}

func (s serial) date() calendar.Date {
	days := s.count / s.perDay
	if s.count%s.perDay < 0 {
		days--
	}
	return calendar.DateOf(s.epoch.AddDate(0, 0, int(days)))
}

func (s serial) shifted(days int) string {
	return strconv.FormatInt(s.count+int64(days)*s.perDay, 10) + s.fraction
}
