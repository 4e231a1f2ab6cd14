package reveal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/text"
)

// dates is what a subject's rows say of its calendar.
type dates struct {
	// back has each offset, and zero each day 0. There are several if days count from a column.
	back, zero []int32
	// shifted leads from each shifted date, with and without its year, to the fullest that is known of it.
	shifted map[calendar.Date]calendar.Date
	last    calendar.Date
	habits  calendar.Habits
}

func (s *Subject) calendar() *dates {
	if s.dates != nil {
		return s.dates
	}
	d := &dates{shifted: map[calendar.Date]calendar.Date{}, habits: calendar.Habits{Today: time.Now()}}
	for _, e := range s.entries {
		switch e.how { //nolint:exhaustive // The others are no dates.
		case counted:
			d.zero = append(d.zero, e.days)
		case shifted:
			d.back = append(d.back, e.days)
			d.learn(e.replacement)
		}
	}
	slices.Sort(d.back)
	slices.Sort(d.zero)
	d.back, d.zero, s.dates = slices.Compact(d.back), slices.Compact(d.zero), d
	return d
}

func (d *dates) learn(written string) {
	habits := d.habits
	habits.Japanese = !strings.ContainsFunc(written, text.IsLatin)
	w, ok := calendar.Parse(written, habits)
	if !ok {
		return
	}
	d.habits.Learn(w)
	day := w.Date()
	if noYear := (calendar.Date{Month: day.Month, Day: day.Day}); d.shifted[noYear].Year == 0 {
		d.shifted[noYear] = day
	}
	if d.shifted[day] = cmp.Or(d.shifted[day], day); day.Year > d.last.Year && day.Day != 0 {
		d.last = day
	}
}

// knows reports whether the mapping has a shifted date, and returns a date near it that has a year.
func (d *dates) knows(day calendar.Date) (near calendar.Date, known bool) {
	if near, known = d.shifted[day]; !known {
		near, known = d.shifted[calendar.Date{Month: day.Month, Day: day.Day}]
		known = known && near.Year == 0
	}
	if near.Year == 0 {
		near = d.last
	}
	return near, known
}

// dateSpans returns what the rules take for dates, which leaves out measurements and ratios.
func (l *line) dateSpans() []record.Span {
	if l.dates == nil {
		l.dates = []record.Span{}
		if slices.ContainsFunc(l.runes, func(r rune) bool { return text.IsDigit(r) || r == '月' }) {
			l.dates = append(l.dates, slices.DeleteFunc(pattern.Find(l.runes), func(s record.Span) bool { return s.Label != record.Date })...)
		}
	}
	return l.dates
}

// likelyDate is the score below which the rules take a date's shape for a ratio, as in MMSE 10/30.
const likelyDate = 0.5

// standsAsDate is stands for a shifted date, which 3日 is not in 3日間.
func (l *line) standsAsDate(f find, span record.Span) (ok, doubtful bool) {
	written := string(l.runes[f.start:f.end])
	_, err := strconv.Atoi(written)
	isNumber := err == nil
	switch {
	case f.entries[0].how == counted:
		return !isNumber, false
	case l.isWhole(f) && (l.label == record.Date || !l.isKept && !isNumber):
		return true, false
	case l.isKept, text.SameRun(l.runes[f.end-1], at(l.runes, f.end)), continuesNumber(l.runes, f.start-1, -1), continuesNumber(l.runes, f.end, 1):
		return false, false
	}
	spans := l.dateSpans()
	if i, _ := slices.BinarySearchFunc(spans, span.Start+1, func(s record.Span, start int) int { return s.End - start }); i < len(spans) && spans[i].Overlaps(span) {
		return true, spans[i].Score < likelyDate
	}
	// The model finds dates that the rules do not.
	day, _ := calendar.Read(written, l.japanese)
	namesDay := day.Day != 0 && (day.Year != 0 || strings.ContainsFunc(written, unicode.IsLetter))
	return (namesDay || strings.ContainsAny(written, "月(") && strings.ContainsFunc(written, text.IsDigit)) && !pattern.IsFinding(l.runes, span), false
}

// findDates returns the dates of a line, each with the weekday or range that must move with it.
func (l *line) findDates() (finds []find) {
	var read int
	for _, span := range l.dateSpans() {
		if span.Score < likelyDate || span.Start < read {
			continue
		}
		start, end := calendar.Widen(l.runes, span.Start, span.End, calendar.Habits{Japanese: l.japanese, Today: time.Now()}, true, func(start, _ int) bool { return start >= read })
		finds, read = append(finds, find{start: start, end: end, doubtful: span.Score < record.Sure}), end
	}
	return finds
}

// unshift moves a date forward, in its own form. It gives nothing for what is to stay unremarked.
func (s *Subject) unshift(written string, japanese, doubtful bool) (original string, why Why) {
	d := s.calendar()
	habits := d.habits
	habits.Japanese = japanese
	w, ok := calendar.Parse(written, habits)
	if len(d.back) == 0 || ok && w.Date().Month == 0 {
		return "", ""
	} else if !ok {
		return "", Doubtful
	}
	near, known := d.knows(w.Date())
	original, ok = w.Shift(int(d.back[0]), near)
	switch {
	case len(d.back) > 1:
		return "", SeveralOriginals
	case !ok || doubtful && !known:
		return "", Doubtful
	case !known:
		return original, DateNotInMapping
	}
	return original, ""
}

// unshiftTime is unshift for a typed date of HL7 or FHIR.
func (s *Subject) unshiftTime(value string) (original string, why Why) {
	d := s.calendar()
	for _, e := range s.find(keyOf(value)) {
		if e.how != shifted || e.replacement != value {
			continue
		} else if original != "" && original != e.original {
			return "", SeveralOriginals
		}
		original = e.original
	}
	switch {
	case original != "" || len(d.back) == 0:
		return original, ""
	case len(d.back) > 1:
		return "", SeveralOriginals
	}
	if original = replace.UnshiftTime(value, int(d.back[0])); original == value || original == "" {
		return "", ""
	}
	return original, DateNotInMapping
}

// wroteDays returns the dates of columns that became a number.
func (s *Subject) wroteDays(number string) (entries []*entry) {
	for _, e := range s.find(keyOf(number)) {
		if e.how == counted && e.replacement == number {
			entries = append(entries, e)
		}
	}
	return entries
}

// countedDay returns the date that lies a number of days from day 0, as the records wrote it if they did.
func (s *Subject) countedDay(number string, inColumn bool) (original string, why Why) {
	days, err := strconv.ParseInt(number, 10, 17)
	zero := s.calendar().zero
	forms := slices.Concat(s.find(tagMark+dayWord+number), s.wroteDays(number))
	if len(forms) > 0 {
		// Without a year, each record has a day 0 of its own.
		if slices.ContainsFunc(forms, func(e *entry) bool {
			return e.days != forms[0].days || e.days == 0 && names.Bare(e.original) != names.Bare(forms[0].original)
		}) {
			return "", SeveralOriginals
		}
		if last := forms[len(forms)-1]; inColumn && last.replacement == number {
			return last.original, ""
		}
		return forms[0].original, ""
	}
	switch {
	case len(zero) > 1:
		return "", SeveralOriginals
	case err != nil || len(zero) == 0 || zero[0] == 0:
		return "", Unknown
	}
	return replace.DayZero(int(zero[0]) + int(days)).Time().Format(time.DateOnly), DateNotInMapping
}
