package calendar

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/text"
)

// longestText is the size in bytes beyond which a text is no date.
const longestText = 400

// Written is a date, or a range or list of dates, with the way it was written.
type Written struct {
	original string
	folded   text.Folded
	// lower is the folded text in lower case, which parts point into.
	lower    string
	habits   Habits
	entries  []entry
	weekdays []part
	// holidays are marks that would be untrue of another day, and tell the real one.
	holidays []part
	// period is the 上旬 of 7月上旬.
	period part
	// lone says that a day is read without a month.
	lone bool
	// partial says that some of the text was not understood.
	partial bool
}

// A part is a range of bytes of Written.lower.
type part struct{ start, end int }

func (p part) absent() bool { return p.end == 0 }

// An entry is one date. Its Date includes what it takes from its neighbours.
type entry struct {
	Date
	part
	era, year, otherEra, otherYear, month, day part
	// opening is the 7 of 7-9 March.
	opening part
	order   order
	family  family
	// impliedEra says that the year counts in the present era without naming it.
	impliedEra bool
}

func (w *Written) at(p part) string { return w.lower[p.start:p.end] }

// Date returns the first date.
func (w *Written) Date() Date { return w.entries[0].Date }

// OpensWithDay reports whether the first date has its day before its month.
func (w *Written) OpensWithDay() bool {
	e := w.firstWithMonth()
	return !e.day.absent() && e.day.start < e.month.start
}

// Parse reads the date that s begins with, and whatever leans on it.
func Parse(s string, h Habits) (*Written, bool) { return parse(s, h, false) }

func parse(s string, h Habits, lone bool) (*Written, bool) {
	if len(s) > longestText {
		return nil, false
	}
	w := &Written{original: s, folded: text.Fold(s), habits: h, lone: lone}
	w.lower = strings.Map(unicode.ToLower, string(w.folded.Runes))
	for i := 0; i < len(w.lower); {
		next := w.step(i)
		if next == i {
			w.partial = true
			if next += len(leadingWord.FindString(w.lower[i:])); next == i || w.entries != nil {
				break
			}
		}
		i = next
	}
	return w, w.entries != nil
}

// step reads one thing at i and returns its end, or i if there is none.
func (w *Written) step(i int) int {
	rest := w.lower[i:]
	if w.entries == nil {
		if e, ok := w.best(i); ok {
			return w.add(e)
		}
	}
	if m := weekday.FindStringSubmatchIndex(rest); m != nil {
		w.addWeekday(i, m)
		return i + m[1]
	}
	if m := period.FindStringSubmatchIndex(rest); m != nil {
		w.period = part{i + max(m[2], m[4]), i + max(m[3], m[5])}
		return i + m[1]
	}
	if n := len(neutral.FindString(rest)); n > 0 {
		return i + n
	}
	if n := len(link.FindString(rest)); n > 0 && w.entries != nil && !w.lone && !neutral.MatchString(rest[n:]) {
		if e, ok := w.following(i + n); ok {
			return w.add(e)
		}
	}
	return i + len(punctuation.FindString(rest))
}

func (w *Written) addWeekday(i int, m []int) {
	if m[6] >= 0 {
		w.holidays = append(w.holidays, part{i + m[6], i + m[7]})
		return
	}
	w.weekdays = append(w.weekdays, part{i + max(m[2], m[4]), i + max(m[3], m[5])})
	for _, h := range holiday.FindAllStringSubmatchIndex(w.lower[i:i+m[1]], -1) {
		w.holidays = append(w.holidays, part{i + max(h[2], h[4]), i + max(h[3], h[5])})
	}
}

// best returns the longest reading at i and, of those, the likeliest.
func (w *Written) best(i int) (best entry, found bool) {
	if w.lone {
		return w.match(loneDay(), i)
	}
	for _, f := range forms() {
		e, ok := w.match(f, i)
		switch {
		case !ok:
		case e.end == best.end && best.family == compact && best.Day == 0 && e.order == yearFirst:
			return entry{}, false // 201204 is as likely a month as a day.
		case e.end > best.end, e.end == best.end && w.habits.rank(e) < w.habits.rank(best):
			best, found = e, true
		}
		if best.end == len(w.lower) && best.order == fixed && best.Day != 0 {
			break
		}
	}
	return best, found
}

// following reads a later date of a range or list, which may be a bare day.
func (w *Written) following(i int) (entry, bool) {
	previous := w.entries[len(w.entries)-1]
	e, ok := w.best(i)
	if bare, isBare := w.match(bareDay(), i); isBare && bare.end > e.end && previous.Day != 0 {
		e, ok = bare, true
		e.Month, e.family = previous.Month, previous.family
		if e.Day < previous.Day {
			e.Month = e.Month%12 + 1
		}
	}
	if e.Year == 0 && previous.Year != 0 {
		if e.Year = previous.Year; e.Month < previous.Month {
			e.Year++
		}
	}
	return e, ok && e.exists()
}

// add appends e, and gives its year to the dates before it that have none.
func (w *Written) add(e entry) int {
	if !e.opening.absent() {
		first := entry{Date: Date{0, e.Month, number(w.at(e.opening))}, part: e.opening, day: e.opening}
		if first.Day > e.Day {
			first.Month = (e.Month+10)%12 + 1
		}
		w.partial = w.partial || first.Day == 0 || !first.exists()
		w.entries = append(w.entries, first)
	}
	w.entries = append(w.entries, e)
	for i := len(w.entries) - 2; i >= 0 && e.Year != 0 && w.entries[i].Year == 0; i-- {
		earlier, later := &w.entries[i], w.entries[i+1]
		if earlier.Year = later.Year; earlier.Month > later.Month {
			earlier.Year--
		}
	}
	return e.end
}

func (w *Written) match(f form, i int) (entry, bool) {
	m := f.pattern.FindStringSubmatchIndex(w.lower[i:])
	if m == nil {
		return entry{}, false
	}
	e := entry{part: part{i, i + m[1]}, order: f.order}
	last, rest := w.lower[e.end-1:], w.lower[e.end:]
	if isDigits(last) && goesOn.MatchString(rest) || isLetters(last) && isLetters(rest) {
		return entry{}, false
	}
	var separator part
	for group, name := range f.pattern.SubexpNames() {
		if name == "" || m[2*group] < 0 {
			continue
		}
		p := part{i + m[2*group], i + m[2*group+1]}
		if name == "s" && !separator.absent() && w.at(p) != w.at(separator) {
			return entry{}, false
		}
		*[...]*part{&e.era, &e.year, &e.otherEra, &e.otherYear, &e.month, &e.day, &e.opening, &separator}[strings.Index("eyfzmdhs", name)] = p
	}
	e.family = w.familyOf(e)
	if !w.evaluate(&e) {
		return entry{}, false
	}
	return e, true
}

func (w *Written) familyOf(e entry) family {
	switch s := w.at(e.part); {
	case !isDigits(w.at(e.month)) || strings.Contains(s, "月"):
		return worded
	case e.year.end == e.month.start && !e.year.absent(), e.month.end == e.day.start, e.month.end == e.year.start:
		return compact
	case strings.Contains(s, "/"):
		return slashed
	case strings.ContainsAny(s, ".・"):
		return dotted
	case strings.ContainsAny(s, "-_ "):
		return hyphenated
	}
	return worded
}

// evaluate sets e's date from its parts, and reports whether there is such a date.
func (w *Written) evaluate(e *entry) bool {
	e.Month = monthValue(w.at(e.month))
	if !e.year.absent() {
		if e.Year = w.yearValue(e); e.Year < 1800 || e.Year > 2199 {
			return false
		}
	}
	e.Day = dayValue(w.at(e.day), e.Date)
	return (e.Month > 0) != e.month.absent() && (e.Day > 0) != e.day.absent() && e.exists()
}

func (w *Written) yearValue(e *entry) int {
	s := w.at(e.year)
	n := yearNumber(s)
	present := eras[len(eras)-1].First.Year() - 1
	switch {
	case !e.era.absent():
		if n == 0 || n > longestEra {
			return 0
		}
		index, _ := eraNamed(w.at(e.era))
		return eras[index].First.Year() + n - 1
	case n >= 100:
		return n
	case e.Month == 0, s == "元":
		return 0 // 3年 is a duration.
	case w.habits.Japanese && n > 0 && present+n <= w.habits.Today.Year()+1 && (len(s) == 1 || strings.Contains(w.at(e.part), "年")):
		e.impliedEra = true
		return present + n
	case len(s) == 1:
		return 0
	}
	return w.habits.fullYear(n)
}

func yearNumber(s string) int {
	switch {
	case s == "元":
		return 1
	case isLetters(s):
		return spokenNumber(s)
	}
	return number(s)
}

func monthValue(s string) int {
	switch {
	case isLetters(s):
		return abbreviated(monthNames, s) + 1
	case s == "なな":
		return 7
	}
	return cmp.Or(slices.Index(kanaMonths, s)+1, number(s))
}

func dayValue(s string, in Date) int {
	switch s {
	case "末", "末日", "晦日":
		return Date{cmp.Or(in.Year, commonYear), in.Month, 0}.lastDay().Day
	case "元日", "元旦", "朔日":
		return 1
	}
	return cmp.Or(number(s), slices.Index(kanaDays, s)+1, slices.Index(ordinals, strings.ReplaceAll(s, " ", "-"))+1)
}

func weekdayValue(s string) int {
	if isLetters(s) {
		return abbreviated(weekdayNames, s)
	}
	return slices.Index(weekdayKanji, s)
}

// Fits reports whether the first date exists in year, on the weekday written with it if there is one.
func (w *Written) Fits(year int) bool {
	d := Date{year, w.Date().Month, w.Date().Day}
	return d.exists() && (len(w.weekdays) < len(w.entries) || int(d.Time().Weekday()) == weekdayValue(w.at(w.weekdays[0])))
}

// Anchor returns a whole date from which others may take their year: w's own,
// or, with certain false, the latest on which w's day fell on its weekday.
func (w *Written) Anchor() (d Date, certain bool) {
	d = w.Date()
	if d.Day != 0 && d.Year != 0 {
		return d, true
	}
	if d.Day != 0 && len(w.weekdays) >= len(w.entries) {
		// Any day falls on every weekday within 28 years.
		for d.Year = w.habits.Today.Year() + 1; d.Year > w.habits.Today.Year()-28; d.Year-- {
			if w.Fits(d.Year) {
				return d, false
			}
		}
	}
	return Date{}, false
}
