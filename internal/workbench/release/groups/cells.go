package groups

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A form says what may stand in a value's place.
type form uint8

const (
	anyText form = iota
	typedText
	typedTime
	typedNumber
	typedAge
)

func formOf(f record.Field) form {
	switch {
	case !f.Typed:
		return anyText
	case f.Kind == record.KindTime:
		return typedTime
	case f.Treatment == record.Treatment(record.Age):
		return typedAge
	case f.Kind == record.KindNumber:
		return typedNumber
	}
	return typedText
}

// A value is a cell, or an item of a history, as the table writes it.
type value struct {
	text string
	form form
}

// CanChoose reports whether a field's column can be part of a plan. Keys, the IDs
// that link typed records and the parts of an SS-MIX2 path have no coarser valid form.
func CanChoose(f record.Field) bool {
	return strings.TrimSpace(f.Column) != "" && f.Treatment != record.Drop && f.Kind != record.KindKey && f.Kind != record.KindToken &&
		(!f.Typed || !strings.HasPrefix(f.Column, "Path: "))
}

// A finder tells which column of a plan a field is in. It is not safe for concurrent use.
type finder struct {
	byKey, byHeader map[string]int
	// facilities is the place of the facilities in free text, or -1.
	facilities int
}

func newFinder(choices []Choice) finder {
	f := finder{map[string]int{}, map[string]int{}, -1}
	for i, c := range choices {
		if c.Facilities {
			f.facilities = i
		} else {
			f.byKey[text.Key(c.Header)] = i
		}
	}
	return f
}

// column returns -1 for a field of no chosen column.
func (f finder) column(field record.Field) int {
	const mostRemembered = 20_000 // JSON keys may be data.
	if !CanChoose(field) {
		return -1
	}
	i, met := f.byHeader[field.Column]
	if met {
		return i
	}
	if i, met = f.byKey[text.Key(field.Column)]; !met {
		i = -1
	}
	if len(f.byHeader) < mostRemembered {
		f.byHeader[field.Column] = i
	}
	return i
}

// isNobodys is true of a typed record that says nothing of any subject, such as a FHIR
// Organization. It is in no group, and stays for those who refer to it.
func (f finder) isNobodys(r record.Record) bool {
	return r.Subject == "" && slices.ContainsFunc(r.Fields, func(field record.Field) bool { return field.Typed }) &&
		!slices.ContainsFunc(r.Fields, func(field record.Field) bool { return f.column(field) >= 0 })
}

// namesFacilities reports whether the facilities in a field of no chosen column are counted.
func (f finder) namesFacilities(field record.Field, o record.Output) bool {
	return f.facilities >= 0 && field.Treatment.Examined() && slices.ContainsFunc(o.Replacements, isFacility)
}

func isFacility(r record.Replacement) bool {
	return r.Span.Label == record.Facility && r.End > r.Start
}

var separators = regexp.MustCompile(`[,，、､;；|｜\t\r\n/／・･]`)

// items splits a cell of a history, and returns the first separator with the spaces after it.
func items(cell string, f form) (found []string, separator string) {
	add := func(item string) {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	// A typed field has its own repetitions, and "N/A" is no pair.
	if f != anyText || lang.IsPlaceholder(cell) {
		add(cell)
		return found, ""
	}
	start := 0
	for _, at := range separators.FindAllStringIndex(cell, -1) {
		before, _ := utf8.DecodeLastRuneInString(cell[:at[0]])
		after, _ := utf8.DecodeRuneInString(cell[at[1]:])
		// Dates and foreign names hold these marks.
		if mark := cell[at[0]:at[1]]; strings.Contains("/／", mark) && text.IsDigit(before) && text.IsDigit(after) ||
			strings.Contains("・･", mark) && (text.IsKatakana(before) || before == 'ー') && text.IsKatakana(after) {
			continue
		}
		add(cell[start:at[0]])
		if start = at[1]; separator == "" {
			separator = cell[at[0] : len(cell)-len(strings.TrimLeft(cell[start:], " \n"))]
		}
	}
	add(cell[start:])
	return found, separator
}
