package calendar

import (
	"strconv"
	"strings"
	"sync"
)

var loneDay = sync.OnceValue(func() form {
	return form{anchored(kanjiDay + `|(?P<d>` + digitDay + `|` + strings.ReplaceAll(anyOf(ordinals), "-", "[- ]") + `)`), fixed}
})

// ParseDay reads a day without its month, such as 19日(金) or 9th. Only context can complete it.
func ParseDay(s string, h Habits) (*Written, bool) {
	w, ok := parse(s, h, true)
	return w, ok && !w.partial
}

// IsBareNumber reports whether w is a day without any mark, which could as well be a month.
func (w *Written) IsBareNumber() bool { return strings.Trim(w.lower, "0123456789") == "" }

// FallsOn reports whether d has the weekday that is written with the day, if one is.
func (w *Written) FallsOn(d Date) bool {
	return len(w.weekdays) == 0 || int(d.Time().Weekday()) == weekdayValue(w.at(w.weekdays[0]))
}

// WriteDay writes a day from ParseDay as the day to, which lies days after it.
func (w *Written) WriteDay(to Date, days int, withMonth bool) string {
	e := w.entries[0]
	day := w.dayText(e, to.Day)
	switch name := capitalised(monthNames[to.Month-1]); {
	case !withMonth:
	case strings.HasSuffix(w.at(e.part), "日"):
		day = w.numberText(e.day, to.Month, false) + "月" + day
	case !w.IsBareNumber() && strings.ContainsFunc(w.at(e.day), func(r rune) bool { return r > '9' }):
		day += " of " + name
	case w.habits.Japanese:
		day = w.like(e.day, strconv.Itoa(to.Month)+"/") + day
	default:
		day += " " + name
	}
	return w.edited(append(w.weekdayEdits(days), edit{e.day, day}))
}
