package replace

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/lang/calendar"
)

// How far a day without a month may lie from the date that settles it.
const (
	daysAround = 14
	// farthestLean is in code points: a date further back is of another story.
	farthestLean = 400
)

var listLink = regexp.MustCompile(`^(?i)(?:[ ,、・&~/-]|and|or|to|the)+$`)

// settleByNext completes the head of a list whose last member names the month: 2, 9 and 16 October; 4~6月.
func (a *surroundings) settleByNext(m *mention, next mention) {
	const longestLink = 12
	if !m.lone || m.relation != nil || next.field != m.field || next.first.Month == 0 || next.span.Start-m.span.End > longestLink ||
		!listLink.MatchString(a.folded(m.field, m.span.End, next.span.Start)) {
		return
	}
	switch n := m.written.Date().Day; {
	case next.first.Day == 0 && m.written.IsBareNumber() && n <= 12:
		m.first = calendar.Date{Year: next.first.Year, Month: n}
	case next.first.Day != 0 && (next.lone || next.written.OpensWithDay()):
		months := 0
		if n >= next.first.Day {
			months = -1
		}
		m.first, m.leansOn = next.first.DayIn(months, n), next.first
	}
	m.last = m.first
}

// mayLean reports whether mention i may go by mention j.
func (t *timeline) mayLean(i, j int) bool {
	a, b := t.mentions[min(i, j)], t.mentions[max(i, j)]
	return a.field == b.field && b.span.Start-a.span.End < farthestLean && (a.note == b.note || !t.mentions[i].lone)
}

// before returns the last mention of the same field before mention i that names a month.
func (t *timeline) before(i int) (mention, bool) {
	for j := i - 1; j >= 0 && t.mayLean(i, j); j-- {
		if t.mentions[j].last.Month != 0 {
			return t.mentions[j], true
		}
	}
	return mention{}, false
}

// after returns the next mention of the same field that is written with a month and a day.
func (t *timeline) after(i int) (mention, bool) {
	for j := i + 1; j < len(t.mentions) && t.mayLean(i, j); j++ {
		if m := t.mentions[j]; !m.lone && m.relation == nil && m.first.Day != 0 {
			return m, true
		}
	}
	return mention{}, false
}

var namesYear = regexp.MustCompile(`[\d元X]年|\b(?:19|20)\d\d\b`)

// origins returns the dates from which the word of mention i may count. If there are
// several, a result holds only if they agree on it.
func (a *surroundings) origins(i int) (dates []calendar.Date) {
	m := a.timeline.mentions[i]
	if previous, hasPrevious := a.timeline.before(i); !m.relation.fromWriting {
		// A year alone is no span, but 同年 would count from it.
		if hasPrevious && !namesYear.MatchString(a.folded(m.field, previous.span.End, m.span.Start)) {
			return []calendar.Date{previous.last}
		}
		return nil
	}
	if m.entry.Day != 0 {
		return []calendar.Date{m.entry}
	}
	// The last whole date may stand before 昨年7月 or the like, and still be the day of writing.
	for j := i - 1; j >= 0 && a.timeline.mayLean(i, j); j-- {
		if earlier := a.timeline.mentions[j]; earlier.relation == nil && earlier.last.Day != 0 {
			dates = append(dates, earlier.last)
			break
		}
	}
	if next, ok := a.timeline.after(i); ok {
		dates = append(dates, next.first)
	}
	// A date with its year may be of the patient's history, unless it is among the last.
	if latest := a.timeline.latest; slices.ContainsFunc(dates, func(d calendar.Date) bool { return latest.Day != 0 && d.DaysTo(latest) > 6*daysAround }) {
		return nil
	}
	return dates
}

// agreed returns the result that all the dates give, or the zero value.
func agreed[T comparable](dates []calendar.Date, result func(calendar.Date) T) (all T) {
	for i, date := range dates {
		if one := result(date); i == 0 {
			all = one
		} else if one != all {
			var none T
			return none
		}
	}
	return all
}

// settleDay returns the date that the lone day of mention i means, or zero if the text leaves
// that open, and the date before it if a reader would go by that.
func (a *surroundings) settleDay(i int) (date, leansOn calendar.Date) {
	m := a.timeline.mentions[i]
	day := m.written.Date().Day
	previous, hasPrevious := a.timeline.before(i)
	var between string
	if hasPrevious {
		between = a.folded(m.field, previous.span.End, m.span.Start)
	}
	near := func(d calendar.Date) calendar.Date { return nearestDay(d, day) }
	switch {
	case m.relation != nil:
		date = agreed(a.origins(i), func(d calendar.Date) calendar.Date { return d.DayIn(m.steps, day) })
	case hasPrevious && previous.last.Day == 0 && (ownsDay.MatchString(between) || m.heads && m.entry.Day == 0):
		date = previous.last.DayIn(0, day) // 8月に入って4日, or a diary under the name of its month.
	case m.written.IsBareNumber() && (!hasPrevious || !listLink.MatchString(between)):
	case m.heads && m.entry.Day != 0:
		date = near(m.entry)
	case hasPrevious && previous.last.Day != 0 && !previous.heads && !endsSentence.MatchString(between):
		// A story goes forwards: 4/3入院、25日退院.
		if date = near(previous.last); day >= previous.last.Day || strings.HasSuffix(between, "翌") {
			date = nextDay(previous.last, day)
		}
	default:
		date = agreed(a.neighbours(i, between), near)
	}
	if date.Day == 0 || a.timeline.fallback.Year != 0 && !m.written.FallsOn(date) {
		return calendar.Date{}, calendar.Date{}
	}
	return date, previous.last
}

var (
	endsSentence = regexp.MustCompile(`[。\n]|\. `)
	ownsDay      = regexp.MustCompile(`^(?:[ のは、]|に入っ?て|になって|から|,? on the )*$`)
)

// neighbours returns the dates that must agree on the month of a day in a sentence without one.
// Nearly any date has such a day within two weeks, so one that merely stands nearby proves nothing.
func (a *surroundings) neighbours(i int, between string) (dates []calendar.Date) {
	m := a.timeline.mentions[i]
	previous, hasPrevious := a.timeline.before(i)
	sameLine := hasPrevious && !strings.Contains(between, "\n")
	if sameLine && previous.last.Day == 0 && m.entry.Month != previous.last.Month {
		return nil // The story may have moved to that month.
	}
	if m.entry.Day != 0 {
		if dates = append(dates, m.entry); previous.last.Day != 0 {
			dates = append(dates, previous.last)
		}
		return dates
	}
	if sameLine && previous.last.Day != 0 {
		return []calendar.Date{previous.last}
	}
	return nil
}

// nearestDay returns the date with that day within daysAround of d, or zero.
func nearestDay(d calendar.Date, day int) calendar.Date {
	for months := -1; months <= 1 && d.Day != 0; months++ {
		if c := d.DayIn(months, day); c.Day != 0 && max(d.DaysTo(c), c.DaysTo(d)) <= daysAround {
			return c
		}
	}
	return calendar.Date{}
}

// nextDay returns the first date with that day from d on.
func nextDay(d calendar.Date, day int) calendar.Date {
	if day >= d.Day {
		return d.DayIn(0, day)
	}
	return d.DayIn(1, day)
}
