// Package calendar reads dates as people write them, in Japanese and English,
// and writes other dates in the same form.
package calendar

import (
	"cmp"
	"time"
)

// A Date is a day, a month or a year of the Gregorian calendar. A part that was
// not written is 0.
type Date struct{ Year, Month, Day int }

// Read returns the date that text holds, or the first of a range. It reports
// false if text holds anything but dates, weekdays and times of day.
func Read(text string, japanese bool) (Date, bool) {
	w, ok := Parse(text, Habits{Japanese: japanese, Today: time.Now()})
	if !ok || w.partial {
		return Date{}, false
	}
	return w.Date(), true
}

// Time returns the first moment of d, in UTC.
func (d Date) Time() time.Time {
	return time.Date(d.Year, time.Month(max(d.Month, 1)), max(d.Day, 1), 0, 0, 0, 0, time.UTC)
}

// DateOf returns the day of t.
func DateOf(t time.Time) Date { return Date{t.Year(), int(t.Month()), t.Day()} }

// DayIn returns that day of the month which lies so many months from d's, or zero if there is none.
func (d Date) DayIn(months, day int) Date {
	c := DateOf(Date{d.Year, d.Month, 1}.Time().AddDate(0, months, 0))
	if c.Day = day; !c.exists() {
		return Date{}
	}
	return c
}

// DaysTo returns how many days later other is.
func (d Date) DaysTo(other Date) int { return int(other.Time().Sub(d.Time()).Hours() / 24) }

// exists takes a date without a year to lie in a leap year.
func (d Date) exists() bool {
	d.Year, d.Month = cmp.Or(d.Year, 2000), cmp.Or(d.Month, 1)
	return d.Month <= 12 && (d.Day == 0 || DateOf(d.Time()) == d)
}

// lastDay returns the last day of a month or a year.
func (d Date) lastDay() Date {
	if d.Day != 0 {
		return d
	}
	return DateOf(Date{d.Year, cmp.Or(d.Month, 12), 1}.Time().AddDate(0, 1, -1))
}

// commonYear has no leap day within a year of it.
const commonYear = 2022

// near gives a date without a year the one that brings it closest to other.
func (d Date) near(other Date) Date {
	if d.Year != 0 {
		return d
	}
	if other.Year == 0 {
		other = Date{commonYear, d.Month, 1}
	}
	distance := func(c Date) time.Duration { return c.Time().Sub(other.Time()).Abs() }
	var best Date
	for year := other.Year - 4; year <= other.Year+4; year++ {
		if c := (Date{year, d.Month, d.Day}); c.exists() && (best.Year == 0 || distance(c) < distance(best)) {
			best = c
		}
	}
	return best
}

// Add moves a date that has a year. A month or a year alone moves by the days
// rounded to its unit, and by one at least.
func (d Date) Add(days int) Date {
	inUnits := func(perYear int) int {
		return cmp.Compare(days, 0) * max(1, (max(days, -days)*perYear+365/2)/365)
	}
	switch {
	case d.Month == 0:
		return Date{Year: d.Year + inUnits(1)}
	case d.Day == 0:
		moved := DateOf(d.Time().AddDate(0, inUnits(12), 0))
		return Date{moved.Year, moved.Month, 0}
	}
	return DateOf(d.Time().AddDate(0, 0, days))
}
