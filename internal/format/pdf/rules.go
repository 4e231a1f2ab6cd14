package pdf

import (
	"math"
	"slices"
)

// thickestLine parts lines from shaded areas, in points.
const thickestLine = 1.6

func (r Rule) box() box { return box{r.X, r.Y, r.X + r.Width, r.Y + r.Height} }

// plainRules returns the lines and boxes that are safe to draw again. Small and
// crowded ones are left out, since bar codes, QR codes and outlined letters are made of them.
func (s *source) plainRules(text sights) (rules []Rule) {
	const shortestLine, shortestBar, palestShade = 6, 100, 0.85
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
			if b.area() == 0 || b.long() < 1 || gray > 0.99 {
				continue // Nothing, the joint of two lines, or the paper.
			}
			isLine, inside := b.short() <= thickestLine, text.in(b)
			if b.long() < shortestLine || !isLine && len(inside) == 0 && b.long() < shortestBar && (gray < palestShade || b.short() < shortestLine) {
				s.omitted[omittedDrawing] = true
				continue
			}
			if !isLine && slices.ContainsFunc(inside, (*sight).shows) {
				gray = max(gray, palestShade) // All text is written in black.
			}
			rules = append(rules, Rule{rounded(b.left), rounded(b.top), rounded(b.width()), rounded(b.height()), rounded(gray)})
		}
	}
	plain := withoutBars(withoutBars(rules, 0), 90)
	if len(plain) < len(rules) {
		s.omitted[omittedDrawing] = true
	}
	return plain
}

// withoutBars leaves out each row of close bars that runs in that direction.
func withoutBars(rules []Rule, angle int) []Rule {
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
	var kept []Rule
	for i, r := range rules {
		if !barred[i] {
			kept = append(kept, r)
		}
	}
	return kept
}
