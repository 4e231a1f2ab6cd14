// Package grid holds what CSV, TSV and xlsx share: finding the header among
// titles and empty rows, and naming each cell's column.
package grid

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"nanashi/internal/record"
)

const (
	// maxLabelRunes is the length past which a cell is prose and not a header.
	maxLabelRunes = 80
	// maxPreambleRows is how many rows as wide as the table may precede its header.
	maxPreambleRows = 8
)

// valueShape matches what data holds and headers do not: numbers, dates, long
// codes, mail addresses and Japanese sentences.
var valueShape = regexp.MustCompile(`^[-+]?\d[\d\s.,:/-]*$|\d{5}|\d+[-/.年]\d+[-/.月]\d|\w@\w|。`)

// A profile counts the cells of a row by how much they look like a header.
type profile struct {
	filled, known, values int
	opensWithValue        bool
}

func profileOf(row record.Record, isHeader func(string) bool) profile {
	var p profile
	for _, f := range row.Fields {
		text := strings.TrimSpace(f.Text)
		if text == "" {
			continue
		}
		p.filled++
		long := utf8.RuneCountInString(text) > maxLabelRunes
		switch {
		case !long && isHeader(f.Text):
			p.known++
		case long || f.Kind != "" || valueShape.MatchString(width.Fold.String(text)):
			p.values++
			p.opensWithValue = p.opensWithValue || p.filled == 1
		}
	}
	return p
}

// usualWidth is the number of filled cells in a typical row, titles aside.
func usualWidth(rows []profile) int {
	var widths []int
	single := 0
	for _, p := range rows {
		if p.filled > 1 {
			widths = append(widths, p.filled)
		} else {
			single += p.filled
		}
	}
	if len(widths)*4 <= single {
		return 1
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}

// couldBeHeader tells a header from a title, a "printed on, date" line and data.
func (p profile) couldBeHeader(usual int) bool {
	if p.known == 0 {
		return p.values == 0 && p.filled >= min(usual, 2) && p.filled*2 >= usual
	}
	return p.values == 0 || p.known > p.values || p.filled >= usual && !p.opensWithValue
}

// outranks reports whether p is a better header than one above it.
func (p profile) outranks(above profile, usual int) bool {
	if p.known > above.known {
		// A few well-known words, such as 電話, may as well be values.
		wider := p.filled > above.filled || usual == 1
		return p.values == 0 && wider || p.known > 1 && (above.known == 0 || above.values > 0 || p.known*2 >= p.filled)
	}
	if p.known < above.known || p.values > 0 {
		return false
	}
	return above.values > 0 || above.filled < usual && p.filled > above.filled && (p.known > 0 || above.filled*3 <= usual*2)
}

// headerRow returns the index of the header among a table's first rows, or -1.
func headerRow(rows []profile) int {
	usual := usualWidth(rows)
	best, dataRows := -1, 0
	for i, p := range rows {
		// Below rows that look like data, it takes plain evidence to be the header.
		inReach := dataRows == 0 || dataRows <= maxPreambleRows && p.values == 0 && p.known > 1 && p.known*2 >= p.filled ||
			dataRows <= 2 && best < 0 && p.values == 0 && p.known > 0
		switch {
		case inReach && p.couldBeHeader(usual) && (best < 0 || p.outranks(rows[best], usual)):
			best = i
		case p.filled >= usual:
			dataRows++
		}
	}
	return best
}

// A header is the rows first to last, with the name it gives each column.
type header struct {
	first, last int
	names       []string
}

// findHeader finds a header of one or two rows. Without one, last is -1.
func findHeader(rows []record.Record, isHeader func(string) bool) header {
	profiles := make([]profile, len(rows))
	for i, row := range rows {
		profiles[i] = profileOf(row, isHeader)
	}
	at := headerRow(profiles)
	if at < 0 {
		return header{first: -1, last: -1}
	}
	names := texts(rows[at])
	if below := at + 1; below < len(rows) && profiles[below].values == 0 &&
		(profiles[below].known > 0 || cell(texts(rows[below]), 0) == "") && interlock(names, texts(rows[below])) {
		return header{at, below, stack(names, texts(rows[below]), isHeader)}
	}
	if above := at - 1; above >= 0 && profiles[above].values == 0 && profiles[above].filled > 1 &&
		interlock(texts(rows[above]), names) {
		return header{above, at, stack(texts(rows[above]), names, isHeader)}
	}
	return header{at, at, names}
}

// interlock reports whether each row fills a gap in the other, as the two rows
// of a header with merged cells do.
func interlock(upper, lower []string) bool {
	var upperGap, lowerGap bool
	for i := range max(len(upper), len(lower)) {
		up, low := cell(upper, i), cell(lower, i)
		upperGap = upperGap || i > 0 && up == "" && low != ""
		lowerGap = lowerGap || up != "" && low == ""
	}
	return upperGap && lowerGap
}

// stack names each column by its lower header cell, unless that is empty or
// only the group above it is well known (氏名 over 漢字).
func stack(upper, lower []string, isHeader func(string) bool) []string {
	names := make([]string, max(len(upper), len(lower)))
	group := ""
	for i := range names {
		up, low := cell(upper, i), cell(lower, i)
		if up != "" || low == "" {
			group = up
		}
		names[i] = low
		if low == "" || group != "" && !isHeader(low) && isHeader(group) {
			names[i] = group
		}
	}
	return names
}

func texts(row record.Record) []string {
	cells := make([]string, len(row.Fields))
	for i, f := range row.Fields {
		cells[i] = f.Text
	}
	return cells
}

// cell returns cells[i], or "" if that is missing or blank.
func cell(cells []string, i int) string {
	if i >= len(cells) || strings.TrimSpace(cells[i]) == "" {
		return ""
	}
	return cells[i]
}
