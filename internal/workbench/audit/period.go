package audit

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"nanashi/internal/fault"
	"nanashi/internal/lang/calendar"
)

// A Period runs from From to just before Until, in Unix milliseconds. Zero leaves an end open.
type Period struct{ From, Until int64 }

// ParsePeriod reads the ends of a period as people type them, either of which may be
// empty. It includes the whole of the last year, month, day, minute or second.
func ParsePeriod(from, to string, zone *time.Location) (p Period, err error) {
	first, err := spanOf(from, zone)
	if err != nil {
		return p, err
	}
	last, err := spanOf(to, zone)
	if p = (Period{first.From, last.Until}); err == nil && p.Until != 0 && p.Until <= p.From {
		err = fault.New(fault.Invalid, "backward-period", "the period ends before it starts")
	}
	return p, err
}

var (
	timeOfDay = regexp.MustCompile(`[T\s]*([01]?\d|2[0-3])[:時]([0-5]\d)分?(?::?([0-5]\d)秒?)?$`)
	bareYear  = regexp.MustCompile(`^\d{4}$`)
	// unclear matches what the calendar would pass over or guess at: another
	// spelling of the time, a range, and a date that may start with its day or its month.
	unclear = regexp.MustCompile(`(?i)[:時~〜]|から|午[前後]|\d\s*[ap]\.?m|\s(?:to|-)\s|\d{4}.*\d{4}|(?:[-/.]\d+){3}|^(?:0?\d|1[0-2])[-/.]\d\d?[-/.]`)
	compact = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)

	errBadDate = fault.New(fault.Invalid, "bad-date", "write one date with its year first, such as 2026-04-01, 2026/4 or 令和8年4月1日, and any time as 14:30")
)

// spanOf returns the time that a date stands for.
func spanOf(typed string, zone *time.Location) (Period, error) {
	if typed = strings.TrimSpace(norm.NFKC.String(typed)); typed == "" {
		return Period{}, nil
	}
	start, err := time.Parse(time.RFC3339, typed)
	end := start.Add(time.Second)
	if err != nil {
		clock := timeOfDay.FindStringSubmatch(typed)
		if clock != nil {
			typed = strings.TrimSuffix(typed, clock[0])
		}
		typed = bareYear.ReplaceAllString(compact.ReplaceAllString(typed, "$1-$2-$3"), "${0}年")
		date, ok := calendar.Read(typed, true)
		if !ok || unclear.MatchString(typed) || date.Year == 0 || clock != nil && date.Day == 0 {
			return Period{}, errBadDate
		}
		start, end = bounds(date, clock, zone)
	}
	if start.UnixMilli() <= 0 {
		return Period{}, errBadDate
	}
	return Period{start.UnixMilli(), end.UnixMilli()}, nil
}

// bounds takes the match of timeOfDay, if there was one.
func bounds(date calendar.Date, clock []string, zone *time.Location) (start, end time.Time) {
	start = time.Date(date.Year, time.Month(cmp.Or(date.Month, 1)), cmp.Or(date.Day, 1), 0, 0, 0, 0, zone)
	switch {
	case date.Month == 0:
		return start, start.AddDate(1, 0, 0)
	case date.Day == 0:
		return start, start.AddDate(0, 1, 0)
	case clock == nil:
		return start, start.AddDate(0, 0, 1)
	}
	part := func(i int) int { n, _ := strconv.Atoi(clock[i]); return n } // Seconds may be missing.
	start = time.Date(date.Year, time.Month(date.Month), date.Day, part(1), part(2), part(3), 0, zone)
	if clock[3] == "" {
		return start, start.Add(time.Minute)
	}
	return start, start.Add(time.Second)
}
