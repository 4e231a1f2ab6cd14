package pdf

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A flow is the text of a page that runs in one direction. Its coordinates are
// turned so that lines run to the right and follow one another downwards.
type flow struct {
	angle int
	area  box
	// walls stand across the lines, from left to right, and floors lie along them, from top to bottom.
	walls, floors []box
	rows          [][]*line
	// left and right are the edges of all its text.
	left, right float64
}

// A line is glyphs that stand together: a line of a paragraph or of a cell.
type line struct {
	flow           *flow
	glyphs         []*glyph
	left, right, y float64
	size           float64
	row, painted   int
	// limit is where the next wall or text of the row begins, and walled says that it is a wall.
	limit  float64
	walled bool
	// next is the line that its paragraph or column goes on with, after joint.
	next, previous *line
	joint          string
	// base is what it is the reading of.
	base []*glyph
}

func (f *flow) place(g *glyph) point { return g.at.turned(-f.angle) }

func (l *line) first() rune { return l.glyphs[0].char }
func (l *line) last() rune  { return l.glyphs[len(l.glyphs)-1].char }

// ems is the length of the line in characters of its size.
func (l *line) ems() float64 { return (l.right - l.left) / l.size }

func (l *line) overlaps(o *line) bool { return l.left < o.right && o.left < l.right }

// letters is the text without spaces.
func (l *line) letters() string {
	var text strings.Builder
	for _, g := range l.glyphs {
		text.WriteRune(g.char)
	}
	return text.String()
}

// flowsOf sorts glyphs into lines. The direction with most text comes first.
func flowsOf(glyphs []*glyph, rules []Rule, area box) (flows []*flow) {
	byAngle := map[int][]*glyph{}
	for _, g := range glyphs {
		if byAngle[g.angle] == nil {
			flows = append(flows, &flow{angle: g.angle, area: area.turned(-g.angle)})
		}
		byAngle[g.angle] = append(byAngle[g.angle], g)
	}
	sortBy(flows, func(f *flow) float64 { return -float64(len(byAngle[f.angle])) })
	for _, f := range flows {
		f.takeRules(rules)
		f.makeRows(f.fragments(byAngle[f.angle]))
	}
	return flows
}

func (f *flow) takeRules(rules []Rule) {
	if f.angle%90 != 0 {
		return
	}
	for _, r := range rules {
		switch b := r.box().turned(-f.angle); {
		case b.short() > 2*thickestLine:
		case b.height() > b.width():
			f.walls = append(f.walls, b)
		default:
			f.floors = append(f.floors, b)
		}
	}
	sortBy(f.walls, func(b box) float64 { return b.left })
	sortBy(f.floors, func(b box) float64 { return b.top })
}

// wallBetween returns the first wall that crosses the height y between two places.
func (f *flow) wallBetween(left, right, y float64) (x float64, found bool) {
	for _, wall := range f.walls[sort.Search(len(f.walls), func(i int) bool { return f.walls[i].left >= left }):] {
		if wall.left > right {
			break
		}
		if wall.top < y && y < wall.bottom {
			return wall.left, true
		}
	}
	return 0, false
}

// hasFloorBetween reports whether a rule parts two lines. An underline does not.
func (f *flow) hasFloorBetween(above, below *line) bool {
	for _, floor := range f.floors[sort.Search(len(f.floors), func(i int) bool { return f.floors[i].top >= above.y }):] {
		if floor.top > below.y {
			break
		}
		if floor.left < above.left-0.5 && floor.right > above.right-above.size {
			return true
		}
	}
	return false
}

// fragments joins the glyphs that are painted one after another.
func (f *flow) fragments(glyphs []*glyph) (fragments []*line) {
	var l *line
	for i, g := range glyphs {
		at := f.place(g)
		next := &line{flow: f, glyphs: []*glyph{g}, left: at.x, right: at.x + g.advance, y: at.y, size: g.size, painted: i}
		if l != nil && near(l.y, next.y, 0.45*max(l.size, next.size)) && next.left > l.right-0.8*l.size && f.touch(l, next) {
			l.take(next)
			continue
		}
		l = next
		fragments = append(fragments, l)
	}
	return fragments
}

// touch reports whether no more than a space parts two lines of a row.
func (f *flow) touch(l, next *line) bool {
	if next.left-l.right > 1.3*max(l.size, next.size) {
		return false
	}
	_, walled := f.wallBetween(l.right-l.glyphs[len(l.glyphs)-1].advance/2, next.left+next.glyphs[0].advance/2, l.y)
	return !walled
}

func (l *line) take(next *line) {
	l.glyphs, l.right, l.painted = append(l.glyphs, next.glyphs...), max(l.right, next.right), min(l.painted, next.painted)
	if next.size > l.size {
		l.size, l.y = next.size, next.y
	}
}

// makeRows joins fragments by where they stand, since a form may be painted in any order.
func (f *flow) makeRows(fragments []*line) {
	sortBy(fragments, func(l *line) float64 { return l.y })
	f.left, f.right = math.Inf(1), math.Inf(-1)
	for len(fragments) > 0 {
		top, n := fragments[0], 1
		for n < len(fragments) && fragments[n].y-top.y < 0.45*min(top.size, fragments[n].size) {
			n++
		}
		sortBy(fragments[:n], func(l *line) float64 { return l.left })
		row := f.joinSpread(f.joinRow(fragments[:n]))
		for i, l := range row {
			f.left, f.right = min(f.left, l.left), max(f.right, l.right)
			l.row, l.limit = len(f.rows), f.area.right
			if i+1 < len(row) {
				l.limit = row[i+1].left
			}
			if x, found := f.wallBetween(l.right-l.size/2, l.limit, l.y); found {
				l.limit, l.walled = x, true
			}
		}
		f.rows, fragments = append(f.rows, row), fragments[n:]
	}
}

func (f *flow) joinRow(fragments []*line) (row []*line) {
	for _, next := range fragments {
		if len(row) == 0 {
			row = append(row, next)
			continue
		}
		switch l := row[len(row)-1]; {
		case next.left < l.right-0.8*l.size || next.left < l.left+0.1*l.size:
			if !f.interleave(l, next) {
				row = append(row, next)
			}
		case f.touch(l, next):
			l.take(next)
		default:
			row = append(row, next)
		}
	}
	return row
}

// joinSpread joins letters that are spread far apart, as names and captions often are.
func (f *flow) joinSpread(lines []*line) (row []*line) {
	const widestGap = 6
	spread := false
	for i, next := range lines {
		if i > 0 && isLetter(next) {
			l := row[len(row)-1]
			gap := next.left - l.right
			// The first letter may stand close to its caption.
			even := i+1 < len(lines) && isLetter(lines[i+1]) && near(lines[i+1].left-next.right, gap, 0.1*l.size)
			if _, walled := f.wallBetween(l.right-l.size/2, next.left+l.size/2, l.y); !walled && gap < widestGap*l.size && (spread || even && isWide(l.last())) {
				l.take(next)
				spread = true
				continue
			}
		}
		row, spread = append(row, next), isLetter(next)
	}
	return row
}

// interleave takes in text that fills the blanks of a line, as in 年　月　日, or that is
// printed over it again for boldness. It refuses text that only runs into the line.
func (f *flow) interleave(l, next *line) bool {
	glyphs := slices.Clone(l.glyphs)
	for _, g := range next.glyphs {
		centre := func(g *glyph) float64 { return f.place(g).x + g.advance/2 }
		i := sort.Search(len(glyphs), func(i int) bool { return centre(glyphs[i]) > centre(g)-0.3*g.advance })
		if i == len(glyphs) || centre(glyphs[i]) > centre(g)+0.3*g.advance {
			if glyphs = slices.Insert(glyphs, i, g); i+1 < len(glyphs) {
				glyphs[i+1].spaced = false // The blank is filled.
			}
		} else if glyphs[i].char != g.char {
			return false
		}
	}
	l.glyphs, l.right = glyphs, max(l.right, next.right)
	return true
}

// takeRuby takes out of the rows the small kana that stand just above other text.
func (f *flow) takeRuby() (readings []*line) {
	const rowsBelow = 3
	for i, row := range f.rows {
		f.rows[i] = slices.DeleteFunc(row, func(l *line) bool {
			if strings.ContainsFunc(l.letters(), func(r rune) bool {
				return !unicode.In(r, unicode.Hiragana, unicode.Katakana) && !strings.ContainsRune("ー・ｰﾞﾟ", r)
			}) {
				return false
			}
			for _, below := range slices.Concat(f.rows[i+1 : min(len(f.rows), i+1+rowsBelow)]...) {
				if l.size > 0.7*below.size || below.y-l.y > 1.3*below.size {
					continue
				}
				for _, g := range below.glyphs {
					if x := f.place(g).x; x+0.7*g.advance > l.left && x+0.3*g.advance < l.right {
						l.base = append(l.base, g)
					}
				}
			}
			if l.base != nil {
				readings = append(readings, l)
			}
			return l.base != nil
		})
	}
	return readings
}
