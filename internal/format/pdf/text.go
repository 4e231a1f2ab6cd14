package pdf

import (
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/format/column"
)

// A script is the text of a page in the making, with the runs that place it.
type script struct {
	isHeader func(string) bool
	text     []rune
	runs     []Run
	offsets  map[*glyph]int
}

// context adds text that is read but not drawn.
func (s *script) context(text string) { s.text = append(s.text, []rune(text)...) }

// A body is the lines of a page, in the order of reading.
type body struct {
	rows     [][]*line
	readings []*line
	// before and after are the words of a sentence that lie on the pages next to it.
	before, after map[*line]string
}

func bodyOf(flows []*flow) *body {
	b := &body{before: map[*line]string{}, after: map[*line]string{}}
	for _, f := range flows {
		b.readings = append(b.readings, f.takeRuby()...)
		f.linkLines()
		b.rows = append(b.rows, f.paragraphs()...)
	}
	return b
}

func (s *script) writeBody(b *body) {
	var headers []*line
	for _, row := range b.rows {
		if len(row) == 1 {
			headers = nil
		}
		headers = s.writeRow(b, row, headers)
		s.context("\n")
	}
	for _, l := range b.readings {
		first := len(s.runs)
		base := &Stretch{s.offsets[l.base[0]], s.offsets[l.base[0]] + 1}
		for _, g := range l.base {
			base.Start, base.End = min(base.Start, s.offsets[g]), max(base.End, s.offsets[g]+1)
		}
		s.writeLine(l)
		s.context("\n")
		for i := first; i < len(s.runs); i++ {
			s.runs[i].Base = base
		}
	}
}

// writeRow reads a row as a table of Word is read, with "caption: " before a cell that has a
// well-known caption to its left or at the top of its column. It returns the headers of the next row.
func (s *script) writeRow(b *body, row, headers []*line) []*line {
	cells := make([]string, len(row))
	var captions []*line
	for i, l := range row {
		if cells[i] = shortText(l); len(row) > 1 && cells[i] != "" && s.isHeader(cells[i]) {
			captions = append(captions, l)
		}
	}
	isHeader := len(captions) > 1 && 2*len(captions) > len(row)
	boxes := 0
	for i, l := range row {
		isCaption := slices.Contains(captions, l)
		switch {
		case boxes > 0:
			boxes--
		case i > 0 && isLetter(row[i-1]) && isLetter(l) && !isHeader && !isCaption && l.left-row[i-1].right < 2*l.size:
			// A box for each letter.
		case i > 0 && !isCaption && slices.Contains(captions, row[i-1]) && !isHeader:
			if !strings.ContainsRune(":：", row[i-1].end().last()) {
				s.context(":")
			}
			s.context(" ")
			boxes, _, _ = column.Boxes(cells[i-1], cells[i:])
			boxes--
		default:
			if i > 0 {
				s.context("\t")
			}
			if j := slices.IndexFunc(headers, l.isUnder); j >= 0 && !isCaption {
				s.context(shortText(headers[j]) + ": ")
			}
		}
		for ; l != nil; l = l.next {
			s.context(b.before[l])
			s.writeLine(l)
			s.context(b.after[l] + l.joint)
		}
	}
	if isHeader {
		return captions
	}
	return headers
}

func (l *line) isUnder(header *line) bool {
	return l.flow == header.flow && (l.overlaps(header) || l.walled && header.walled && near(l.limit, header.limit, 1))
}

func isLetter(l *line) bool {
	return len(l.glyphs) == 1 && l.next == nil && isWide(l.first()) && unicode.IsLetter(l.first())
}

// shortText returns a cell's text, or "" if that is too long for a caption.
func shortText(l *line) string {
	var text strings.Builder
	for ; l != nil; l = l.next {
		if text.WriteString(l.text()); text.Len() > column.LongestCaption {
			return ""
		}
	}
	return strings.TrimRight(text.String(), ":：")
}

func (l *line) text() string {
	s := script{offsets: map[*glyph]int{}}
	s.writeLine(l)
	return string(s.text)
}

// gaps returns the distance of each glyph from the one before, in ems, and the part of it that all share.
func (l *line) gaps() (gaps []float64, tracking float64) {
	gaps = make([]float64, len(l.glyphs))
	for i := 1; i < len(gaps); i++ {
		before := l.glyphs[i-1]
		gaps[i] = (l.flow.place(l.glyphs[i]).x - l.flow.place(before).x - before.advance) / l.size
	}
	if len(gaps) > 2 {
		tracking = max(0, slices.Sorted(slices.Values(gaps[1:]))[(len(gaps)-2)/2])
	}
	return gaps, tracking
}

func (s *script) writeLine(l *line) {
	gaps, tracking := l.gaps()
	var run *Run
	for i, g := range l.glyphs {
		at := l.flow.place(g)
		if i > 0 && isSpaceBetween(l.glyphs[i-1], g, gaps[i], tracking) && !l.isEvenlySpread(gaps, i) {
			s.context(" ")
		}
		if i == 0 || gaps[i] > 0.7 || gaps[i] > 0.35 && !g.spaced || !near(g.size, run.Size, 0.05*g.size) || !near(at.y, l.flow.place(l.glyphs[i-1]).y, 0.15*g.size) {
			s.runs = append(s.runs, Run{Stretch: Stretch{Start: len(s.text)}, X: rounded(g.at.x), Y: rounded(g.at.y), Size: rounded(g.size), Angle: g.angle})
			if run = &s.runs[len(s.runs)-1]; i == 0 {
				run.Room = rounded(l.room())
			}
		}
		s.offsets[g] = len(s.text)
		s.text = append(s.text, g.char)
		run.End, run.Vertical = len(s.text), run.Vertical || g.vertical
		run.Width = rounded(max(run.Width, at.x+g.advance-point{run.X, run.Y}.turned(-g.angle).x))
	}
}

// isEvenlySpread reports whether a glyph is among three kanji or kana with the same gaps.
func (l *line) isEvenlySpread(gaps []float64, i int) bool {
	even := func(last int) bool {
		return last >= 2 && last < len(gaps) && near(gaps[last-1], gaps[last], 0.05) &&
			!slices.ContainsFunc(l.glyphs[last-2:last+1], func(g *glyph) bool { return !isWide(g.char) || !unicode.IsLetter(g.char) })
	}
	return !l.glyphs[i].spaced && (even(i) || even(i+1))
}

// isSpaceBetween tells a space from letter-spacing, which must not cut a name.
func isSpaceBetween(before, g *glyph, gap, tracking float64) bool {
	switch {
	case g.spaced && gap > 0.05:
		return true
	case unicode.IsDigit(before.char) && unicode.IsDigit(g.char) && gap > 0.5:
		return true
	case isWide(before.char) || isWide(g.char):
		return gap > tracking+0.45
	}
	return gap > tracking+0.4 || g.apart && gap > tracking+0.15
}

// room is the length that the line may take when a replacement makes it longer.
func (l *line) room() float64 {
	const padding = 2
	limit := l.limit - padding
	if l.limit == l.flow.area.right {
		limit = max(l.flow.right, min(l.flow.area.right-(l.flow.left-l.flow.area.left), limit))
	} else if !l.walled {
		limit = l.limit - l.size/2
	}
	// The rest of a full line's row may be another column, with lines at other heights.
	if l.next != nil && l.joint != "\n" && !l.walled {
		limit = min(limit, l.right+l.size)
	}
	return max(limit, l.right, l.left+1) - l.left
}

// carry lets a sentence that runs from one page to the next be read whole on both.
func carry(from, to *body) {
	last, first := from.edge(to, true), to.edge(from, false)
	if last == nil || first == nil || last.ems() < longLine || !near(last.size, first.size, 0.1*last.size) || !last.flow.isFull(last, first, slices.Concat(last.flow.rows...)) {
		return
	}
	if joint := jointOf(last, first); joint != "\n" && last.last() != '.' {
		from.after[last], to.before[first] = joint+first.text(), last.text()+joint
	}
}

// edge returns the first or last line, but for page numbers and what the other page repeats.
func (b *body) edge(other *body, last bool) *line {
	rows := slices.Clone(b.rows)
	rows = slices.DeleteFunc(rows, func(row []*line) bool { return row[0].flow != b.rows[0][0].flow })
	if last {
		slices.Reverse(rows)
	}
	words := func(l *line) string {
		return strings.Join(strings.FieldsFunc(l.letters(), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	const mostRunningRows = 4
	others := slices.Concat(other.rows...)
	for _, row := range rows[:min(len(rows), mostRunningRows)] {
		l := row[0]
		if last {
			l = row[len(row)-1].end()
		}
		if words(l) != "" && !slices.ContainsFunc(others, func(o *line) bool { return near(o.y, l.y, 1) && words(o) == words(l) }) {
			return l
		}
	}
	return nil
}
