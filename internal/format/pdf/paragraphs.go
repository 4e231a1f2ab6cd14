package pdf

import (
	"slices"
	"strings"
	"unicode"
)

// longLine is a length in ems from which a line is prose, and not the cell of a table.
const longLine = 12

// linkLines finds the line that each line goes on with, so that a word cut by a margin is read whole.
func (f *flow) linkLines() {
	painted := slices.Concat(f.rows...)
	sortBy(painted, func(l *line) float64 { return float64(l.painted) })
	for i, l := range painted {
		if i+1 == len(painted) {
			break
		}
		next, around := painted[i+1], painted[max(0, i-8):min(len(painted), i+9)]
		opensRow := i+2 < len(painted) && painted[i+2].row == next.row
		switch stacked := f.areStacked(l, next); {
		case stacked && f.isFull(l, next, around) && (!opensRow || l.ems() >= longLine || near(l.left, next.left, l.size) && l.walled):
			l.link(next, jointOf(l, next))
		case stacked && !opensRow && (l.previous != nil || l.ems() >= longLine || l.walled):
			l.link(next, "\n")
		case next.left > l.right && next.row < l.row && l.ems() >= longLine && l.previous != nil: // The top of the next column.
			if l.link(next, "\n"); f.isFull(l, next, around) {
				l.joint = jointOf(l, next)
			}
		}
	}
	// Some programs paint columns row by row, or a page from the bottom up.
	for i, row := range f.rows {
		around := slices.Concat(f.rows[max(0, i-4):min(len(f.rows), i+5)]...)
		for _, l := range row {
			if l.next != nil || l.ems() < longLine {
				continue
			}
			j := slices.IndexFunc(around, func(next *line) bool { return f.areStacked(l, next) })
			if j >= 0 && around[j].previous == nil && near(l.left, around[j].left, 1.5*l.size) && f.isFull(l, around[j], around) && jointOf(l, around[j]) != "\n" && !around[j].leadsTo(l) {
				l.link(around[j], jointOf(l, around[j]))
			}
		}
	}
}

func (l *line) link(next *line, joint string) { l.next, l.joint, next.previous = next, joint, l }

func (l *line) leadsTo(other *line) bool {
	for l != nil && l != other {
		l = l.next
	}
	return l != nil
}

func (f *flow) areStacked(l, next *line) bool {
	return next.row > l.row && next.y-l.y < 3*l.size && near(l.size, next.size, 0.3*l.size) &&
		(l.overlaps(next) || next.right < l.right && l.right > f.right-2*l.size && len(f.rows[next.row]) == 1) && !f.hasFloorBetween(l, next)
}

// isFull reports whether the first word of the next line would not have fitted on l.
func (f *flow) isFull(l, next *line, around []*line) bool {
	need := 2 * l.size // A character, and a comma that may not start a line.
	if !isJapanese(next.first()) {
		need = l.size
		for i, g := range next.glyphs {
			if i > 0 && (g.spaced || g.apart) || isJapanese(g.char) {
				break
			}
			need += g.advance
		}
	}
	if l.walled {
		const padding = 6
		return l.right+need > l.limit-padding
	}
	margin, level := l.right, 0
	for _, other := range around {
		if other.overlaps(l) && near(other.left, l.left, 4*l.size) && near(other.y, l.y, 4*l.size) && other.right <= l.limit {
			margin = max(margin, other.right)
		}
	}
	for _, other := range around {
		if other != l && near(other.right, margin, l.size) && other.overlaps(l) {
			level++
		}
	}
	// The longest line of a list is not at a margin: something else must show that there is one.
	isCell := l.limit < f.area.right && l.limit-margin < 4*l.size && (l.ems() > longLine/2 || isJapanese(l.last()) && isJapanese(next.first()))
	isProse := l.ems() >= longLine && (level > 1 || margin > f.right-2*l.size || !strings.ContainsAny(l.letters(), ":："))
	return (isCell || isProse) && (l.right+need > margin || l.previous != nil && l.previous.joint != "\n" && l.right+need > l.previous.right && l.overlaps(l.previous))
}

// jointOf returns what is read between a full line and the next.
func jointOf(l, next *line) string {
	last, first := l.last(), next.first()
	caption, _, hasColon := strings.Cut(strings.ReplaceAll(next.letters(), "：", ":"), ":")
	opensCaption := hasColon && len([]rune(caption)) <= 8 && strings.ContainsAny(l.letters(), ":：") && !unicode.IsDigit(first) && l.previous == nil
	switch {
	case strings.ContainsRune("。！？", last) || strings.ContainsRune("【■□●○◆◇▼★•", first) || opensCaption:
		return "\n"
	case isJapanese(last) || isJapanese(first) || strings.ContainsRune("-/@", last):
		return ""
	case unicode.IsDigit(last) && unicode.IsDigit(first) && l.walled && l.ems() < longLine:
		return "\n" // Two values of a cell.
	}
	return " "
}

// paragraphs returns the first lines of the paragraphs and cells, row by row.
func (f *flow) paragraphs() (rows [][]*line) {
	heads := slices.DeleteFunc(slices.Concat(f.rows...), func(l *line) bool { return l.previous != nil })
	sortBy(heads, func(l *line) float64 { return float64(l.painted) })
	rows = make([][]*line, len(f.rows))
	row := 0
	for i, l := range heads {
		// The cells of a table's row start at different heights if some have more lines.
		if i == 0 || !heads[i-1].standsBeside(l) {
			row = l.row
		}
		rows[row] = append(rows[row], l)
	}
	for _, row := range rows {
		sortBy(row, func(l *line) float64 { return l.left })
	}
	return slices.DeleteFunc(rows, func(row []*line) bool { return len(row) == 0 })
}

// end returns the last line of the paragraph that l starts.
func (l *line) end() *line {
	for l.next != nil {
		l = l.next
	}
	return l
}

func (l *line) standsBeside(right *line) bool {
	return l.right <= right.left && l.y-l.size/2 <= right.end().y && right.y-right.size/2 <= l.end().y
}
