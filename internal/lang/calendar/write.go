package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// An edit puts text in the place of a part.
type edit struct {
	part
	text string
}

// Dates returns each date of w. One without a year is taken to lie close to near, which may be zero.
func (w *Written) Dates(near Date) []Date {
	if guess, _ := w.Anchor(); guess.Year != 0 && !w.Fits(w.Date().near(near).Year) {
		near = guess
	}
	dates := make([]Date, len(w.entries))
	for i, e := range w.entries {
		near = e.near(near)
		dates[i] = near
	}
	return dates
}

// Shift writes w again with its dates and weekdays moved by days. Dates says what
// near is for. It reports false if
// some of the text was not understood, or if nothing that is written would change.
func (w *Written) Shift(days int, near Date) (string, bool) {
	if w.partial {
		return "", false
	}
	moved := w.Dates(near)
	edits := w.weekdayEdits(days)
	for i := range moved {
		if moved[i].Day = cmp.Or(moved[i].Day, w.periodDay()); eraOf(moved[i].Add(days)) < 0 {
			return "", false
		}
		moved[i] = moved[i].Add(days)
	}
	if w.periodDay() != 0 {
		edits = append(edits, w.periodEdit(moved[0].Day))
	}
	var changed bool
	for i, e := range w.entries {
		to := moved[i]
		changed = changed || !e.year.absent() || to.Month != e.Month || to.Day != e.Day
		edits = append(edits, w.yearEdits(e, to)...)
		switch {
		case !e.month.absent():
			edits = append(edits, edit{e.month, w.monthText(e, to.Month)})
			if !e.day.absent() {
				edits = append(edits, edit{e.day, w.dayText(e, to.Day)})
			}
		case !e.day.absent():
			edits = append(edits, edit{e.day, w.bareDayText(i, moved)})
		}
	}
	if !changed {
		return "", false
	}
	return w.edited(edits), true
}

// ShiftWeekday moves a weekday that stands alone. It reports false for any other text.
func ShiftWeekday(s string, days int) (string, bool) {
	w, dated := Parse(s, Habits{})
	if dated || w == nil || w.partial || len(w.weekdays) != 1 {
		return "", false
	}
	return w.edited(w.weekdayEdits(days)), true
}

func (w *Written) weekdayEdits(days int) (edits []edit) {
	for _, p := range w.weekdays {
		edits = append(edits, edit{p, w.weekdayText(p, days)})
	}
	for _, p := range w.holidays {
		edits = append(edits, edit{p, ""})
	}
	return edits
}

// source returns the code points of the original that p came from, and what
// else they hold once folded: the brackets of ㈮.
func (w *Written) source(p part) (start, end int, before, after string) {
	first := utf8.RuneCountInString(w.lower[:p.start])
	last := first + utf8.RuneCountInString(w.at(p))
	start, end = w.folded.Original(first, last)
	return start, end, string(w.folded.Runes[w.folded.Index(start):first]), string(w.folded.Runes[last:w.folded.Index(end)])
}

func (w *Written) originalAt(p part) string {
	if p.start >= p.end {
		return ""
	}
	start, end, _, _ := w.source(p)
	return string([]rune(w.original)[start:end])
}

func (w *Written) edited(edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	original := []rune(w.original)
	var out strings.Builder
	var read int
	for _, e := range edits {
		start, end, before, after := w.source(e.part)
		out.WriteString(string(original[read:max(read, start)]) + before + e.text + after)
		read = end
	}
	return out.String() + string(original[read:])
}

// like gives s, which is in lower case, the width and letter case of p.
func (w *Written) like(p part, s string) string {
	model := w.originalAt(p)
	switch first, _ := utf8.DecodeRuneInString(model); {
	case model == strings.ToUpper(model) && model != strings.ToLower(model):
		s = strings.ToUpper(s)
	case unicode.IsUpper(first):
		s = capitalised(s)
	}
	if strings.ContainsFunc(model, func(r rune) bool { return r >= '０' && r <= 'ｚ' }) {
		return width.Widen.String(s)
	}
	return s
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (w *Written) yearEdits(e entry, to Date) []edit {
	var edits []edit
	index := eraOf(to)
	inEra := to.Year - eras[index].First.Year() + 1
	for _, p := range [][2]part{{e.era, e.year}, {e.otherEra, e.otherYear}} {
		era, year := p[0], p[1]
		switch {
		case year.absent():
		case !era.absent():
			edits = append(edits, edit{era, w.eraText(era, index)}, edit{year, w.eraYearText(e, era, year, inEra)})
		case year == e.year && e.impliedEra && index < len(eras)-1:
			edits = append(edits, edit{year, eras[index].Names[fullName] + w.eraYearText(e, era, year, inEra)})
		case year == e.year && e.impliedEra, year == e.otherYear && e.era.absent() && yearNumber(w.at(year)) < 100:
			edits = append(edits, edit{year, w.eraYearText(e, era, year, inEra)})
		default:
			edits = append(edits, edit{year, w.yearText(year, to.Year)})
		}
	}
	return edits
}

func (w *Written) eraText(p part, index int) string {
	was, spelling := eraNamed(w.at(p))
	switch {
	case spelling < 0:
		return w.like(p, strconv.Itoa(index+1))
	case w.originalAt(p) == eras[was].Names[ligature]:
		spelling = ligature
	}
	return w.like(p, eras[index].Names[spelling])
}

func (w *Written) eraYearText(e entry, era, year part, n int) string {
	s := w.at(year)
	spelled := !era.absent() && w.at(era)[0] >= utf8.RuneSelf && strings.Contains(w.at(e.part), "年")
	padded := s[0] == '0' || e.family == compact
	switch {
	case n == 1 && (s == "元" || spelled && !padded && yearNumber(s) != 1):
		return "元"
	case s == "元" && (isKanjiNumber(w.at(e.month)) || isKanjiNumber(w.at(e.otherYear))):
		return inKanji(n, false)
	case s == "元":
		return w.like(cmp.Or(e.month, year), strconv.Itoa(n))
	}
	return w.numberText(year, n, padded || len(s) == 2 && w.padding(e) > 0)
}

func (w *Written) yearText(p part, year int) string {
	s := w.at(p)
	short := yearNumber(s) < 100
	switch {
	case isLetters(s):
		return w.like(p, spokenYear(year, short))
	case short:
		return w.numberText(p, year%100, true)
	}
	return w.numberText(p, year, false)
}

func (w *Written) numberText(p part, n int, padded bool) string {
	switch s := w.at(p); {
	case !isDigits(s) && isKanjiNumber(s):
		byDigit := utf8.RuneCountInString(s) > 1 && !strings.ContainsAny(s, "十百千")
		return inKanji(n, byDigit)
	case padded:
		return w.like(p, fmt.Sprintf("%02d", n))
	}
	return w.like(p, strconv.Itoa(n))
}

// padding is 1 if e pads its month or day with a zero, -1 if it does not, and 0
// if neither shows it.
func (w *Written) padding(e entry) int { return cmp.Or(w.paddingOf(e.month), w.paddingOf(e.day)) }

func (w *Written) paddingOf(p part) int {
	switch s := w.at(p); {
	case !isDigits(s) || number(s) >= 10:
		return 0
	case s[0] == '0':
		return 1
	}
	return -1
}

// pads decides for the month or day p. Where nothing shows the writer's habit,
// a date of digits with a four-digit year is padded.
func (w *Written) pads(e entry, p part) bool {
	votes := cmp.Or(w.paddingOf(p), w.padding(e), w.padding(w.entries[0]))
	long := len(w.at(e.year)) == 4
	// An ISO date stays one whatever its neighbours do, or a spreadsheet would take it for text.
	if iso := long && e.family == hyphenated && e.order == fixed; !iso {
		votes = cmp.Or(votes, w.habits.padded[e.family])
	}
	runTogether := e.day.end == e.month.start && e.month.end == e.year.start
	return e.family == compact || votes > 0 || votes == 0 && (long && e.family != worded && e.family != dotted || runTogether)
}

func (w *Written) monthText(e entry, month int) string {
	s := w.at(e.month)
	switch {
	case isLetters(s):
		name := monthNames[month-1]
		// May is whole, unless it stands as abbreviations do: 15-May-24, 15MAY24.
		tight := e.month.end < e.end && !strings.ContainsAny(w.lower[e.month.end:e.month.end+1], " ,") ||
			e.month.start > e.start && w.lower[e.month.start-1] != ' '
		if !slices.Contains(monthNames, s) || s == "may" && tight {
			name = name[:3]
		}
		return w.like(e.month, name)
	case number(s) == 0:
		return kanaMonths[month-1]
	}
	return w.numberText(e.month, month, w.pads(e, e.month))
}

func (w *Written) dayText(e entry, day int) string {
	s := w.at(e.day)
	ending := strings.TrimLeft(s, "0123456789")
	switch {
	case isLetters(s):
		return w.like(e.day, ordinals[day-1])
	case slices.Contains(kanaDays, s):
		return kanaDays[day-1]
	case number(s) == 0: // 末日
		return w.numberText(e.month, day, false) + "日"
	case isLetters(ending):
		return w.like(e.day, strconv.Itoa(day)+ordinalEnding(day))
	case isDigits(s) && ending != "": // 5か, 3にち
		if strings.HasSuffix(kanaDays[day-1], "か") {
			return w.like(e.day, strconv.Itoa(day)) + "か"
		}
		return w.like(e.day, strconv.Itoa(day)) + "にち"
	}
	return w.numberText(e.day, day, w.pads(e, e.day))
}

// bareDayText writes the day of entry i, with a month if it no longer shares its neighbour's.
func (w *Written) bareDayText(i int, moved []Date) string {
	text, neighbour := w.dayText(w.entries[i], moved[i].Day), i-1
	if i+1 < len(moved) && w.entries[i+1].opening == w.entries[i].day {
		neighbour = i + 1
	}
	if moved[neighbour].Month == moved[i].Month {
		return text
	}
	for w.entries[neighbour].month.absent() {
		neighbour--
	}
	model := w.entries[neighbour]
	month := w.monthText(model, moved[i].Month)
	if model.day.start < model.month.start {
		return text + w.originalAt(part{model.day.end, model.month.start}) + month
	}
	return month + w.originalAt(part{model.month.end, model.day.start}) + text
}

func (w *Written) weekdayText(p part, days int) string {
	s := w.at(p)
	n := ((weekdayValue(s)+days)%7 + 7) % 7
	switch {
	case !isLetters(s):
		return weekdayKanji[n]
	case slices.Contains(weekdayNames, s):
		return w.like(p, weekdayNames[n])
	}
	return w.like(p, weekdayNames[n][:3])
}
