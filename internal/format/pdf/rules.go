package pdf

import (
	"math"
	"slices"
)

// thickestLine parts lines from shaded areas, in points.
const thickestLine = 1.6

func (r Rule) box() box { return box{r.X, r.Y, r.X + r.Width, r.Y + r.Height} }

func ruleOf(b box, gray float64) Rule {
	return Rule{rounded(b.left), rounded(b.top), rounded(b.width()), rounded(b.height()), rounded(gray)}
}

// plainRules returns the lines and boxes that are safe to draw again. Small and
// crowded ones are left out, since bar codes, QR codes and outlined letters are made of them.
func (s *source) plainRules(text sights) (rules []Rule) {
	const shortestLine, shortestBar, palestShade = 6, 100, 0.85
	small := map[int]bool{}
	for _, o := range s.objects {
		if o.kind == textObject || o.bounds.area() == 0 && len(o.boxes) == 0 || o.paint.alpha == 0 {
			continue
		}
		if o.kind == imageObject {
			s.omitted[omittedImage] = true
		} else if o.drawing || o.kind == shadingObject {
			s.omitted[omittedDrawing] = true
		}
		for _, b := range o.boxes {
			b = b.within(o.clip)
			gray := 1 - o.paint.alpha*(1-o.paint.gray())
			if b.area() == 0 || b.long() < 1 || gray > 0.99 && b.short() > thickestLine {
				continue // Nothing, the joint of two lines, or the paper.
			}
			isLine, inside := b.short() <= thickestLine, text.in(b)
			small[len(rules)] = b.long() < shortestLine || !isLine && len(inside) == 0 && b.long() < shortestBar && (gray < palestShade || b.short() < shortestLine)
			if !isLine && slices.ContainsFunc(inside, (*sight).shows) {
				gray = max(gray, palestShade) // All text is written in black.
			}
			rules = append(rules, ruleOf(b, gray))
		}
	}
	upright, level := bars(rules, 0), bars(rules, 90)
	var plain []Rule
	for i, r := range rules {
		if small[i] || upright[i] || level[i] {
			s.omitted[omittedDrawing] = true
		} else {
			plain = append(plain, r)
		}
	}
	return append(plain, s.ticks(text)...)
}

// ticks fills each check box that has a mark drawn in it. Left empty, it would say the opposite.
func (s *source) ticks(text sights) (filled []Rule) {
	const smallest, largest = 4, 24
	var squares, marks []box
	for _, o := range s.objects {
		if b := o.bounds; o.kind == textObject || b.short() < smallest || b.long() > largest {
			continue
		} else if o.drawing || o.kind == imageObject {
			marks = append(marks, b)
		} else if len(o.boxes) >= 4 && near(b.width(), b.height(), 1) {
			squares = append(squares, b)
		}
	}
	isTicked := func(inner box) bool {
		return s.ctx.Err() == nil && slices.ContainsFunc(marks, func(mark box) bool { return mark.within(inner).area() > inner.area()/2 })
	}
	for _, g := range text {
		if (g.char == '□' || g.char == '☐') && isTicked(boxOf(g.centre).grown(0.2*g.size)) {
			g.char = '■'
		}
	}
	for _, square := range squares {
		if inner := square.grown(-square.short() / 4); isTicked(inner) {
			filled = append(filled, ruleOf(inner, 0))
		}
	}
	return filled
}

// bars tells which rules stand in a close row that runs in that direction.
func bars(rules []Rule, angle int) map[int]bool {
	const fewestBars, widestStep = 6, 8
	type bar struct {
		index int
		left  float64
	}
	rows := map[float64][]bar{}
	for i, r := range rules {
		if b := r.box().turned(-angle); b.height() > b.width() {
			rows[math.Round(b.top)] = append(rows[math.Round(b.top)], bar{i, b.left})
		}
	}
	barred := map[int]bool{}
	for _, row := range rows {
		sortBy(row, func(b bar) float64 { return b.left })
		for start := 0; start < len(row); {
			end, distinct := start+1, 1
			for ; end < len(row) && row[end].left-row[end-1].left < widestStep; end++ {
				if row[end].left-row[end-1].left > 0.3 {
					distinct++
				}
			}
			for ; start < end; start++ {
				barred[row[start].index] = distinct >= fewestBars
			}
		}
	}
	return barred
}
