package calendar

import (
	"strconv"
	"strings"
)

// tidy is the folded text of p in upper case, without gaps.
func (w *Written) tidy(p part) string { return strings.ToUpper(gaps.Replace(w.at(p))) }

var gaps = strings.NewReplacer(" ", "", "の", "")

// firstWithMonth passes over the 7 of 7-9 March.
func (w *Written) firstWithMonth() entry {
	if len(w.entries) > 1 && !w.entries[1].opening.absent() {
		return w.entries[1]
	}
	return w.entries[0]
}

// YearMonth returns the year and month of the first date as they were written,
// or the month if that is all. It reports false where the month is missing or
// could as well be the day.
func (w *Written) YearMonth() (string, bool) {
	e := w.firstWithMonth()
	month := w.at(e.month)
	switch {
	case month == "", e.family == compact && e.order != fixed:
		return "", false
	case isLetters(month) && e.Year != 0 && (e.year.absent() || len(w.at(e.year)) == 4):
		return capitalised(month) + " " + strconv.Itoa(e.Year), true
	case isLetters(month):
		return capitalised(month), true
	case e.year.absent():
		if e.family != worded && !w.habits.Japanese {
			return "", false
		}
		if number(month) == 0 {
			return month + "がつ", true
		}
		return month + "月", true
	case e.year.start > e.month.start:
		separator := strings.TrimLeft(w.tidy(part{e.start, e.year.start}), "0123456789")
		if i := strings.IndexAny(separator, "0123456789"); i >= 0 {
			separator = separator[:i]
		}
		return month + separator + w.at(e.year), true
	case e.family == worded || strings.Contains(w.at(e.part), "年"):
		return w.tidy(part{e.start, e.month.end}) + "月", true
	}
	return w.tidy(part{e.start, e.month.end}), true
}

// Year returns the year of the first date: in its era, if it was written so, and
// otherwise with four digits. It reports false if there is none.
func (w *Written) Year() (string, bool) {
	e := w.firstWithMonth()
	var mark string
	if strings.Contains(w.at(e.part), "年") || w.habits.Japanese && !e.era.absent() {
		mark = "年"
	}
	switch {
	case e.Year == 0:
		return "", false
	case !e.era.absent() && !isDigits(w.at(e.era)):
		// In a year of two eras, the era's name would tell the months.
		index := eraOf(Date{Year: e.Year})
		inEra := e.Year - eras[index].First.Year() + 1
		return w.eraText(e.era, index) + w.eraYearText(e, e.era, e.year, inEra) + mark, true
	case yearNumber(w.at(e.year)) >= 100:
		return w.originalAt(e.year) + mark, true
	}
	return strconv.Itoa(e.Year) + mark, true
}
