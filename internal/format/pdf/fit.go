package pdf

import (
	"slices"
	"strings"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A fitted run has the text that is written, and the place and width that it is given.
type fitted struct {
	Run
	text []rune
}

// fit lays a record's text, with its replacements, back on its page.
func fit(page Page, r record.Record) (rules []Rule, runs []fitted, err error) {
	text, ok := layout.NewEditedText(r, 0, page.Length)
	if !ok {
		return nil, nil, layout.ErrFrame
	}
	rules = slices.Clone(page.Rules)
	var moved []Stretch
	for rest := page.Runs; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Room == 0 {
			n++
		}
		line := rest[:n]
		rest = rest[n:]
		// Left behind, a reading would stand over another word, and show how far its own has moved.
		if base := line[0].Base; base != nil && slices.ContainsFunc(moved, func(m Stretch) bool { return m.Start < base.End && base.Start < m.End }) {
			continue
		}
		var placed []fitted
		for _, run := range line {
			placed = append(placed, fitted{run, []rune(strings.Map(printable, text.Between(run.Start, run.End)))})
		}
		if text.Touches(line[0].Start, line[n-1].End) {
			reflow(placed, text)
			moved = append(moved, Stretch{line[0].Start, line[n-1].End})
			rules = slices.DeleteFunc(rules, func(r Rule) bool { return decorates(r, line) })
		} else {
			for i := range placed {
				const widest = 1.25
				placed[i].Width = min(placed[i].Width, widest*placed[i].naturalWidth())
			}
		}
		runs = append(runs, slices.DeleteFunc(placed, func(f fitted) bool { return len(f.text) == 0 || f.Size <= 0 })...)
	}
	return rules, runs, nil
}

func (f fitted) naturalWidth() float64 { return widthOf(f.text) * f.Size }

func (r Run) start() point { return point{r.X, r.Y}.turned(-r.Angle) }

// reflow sets a line again from its start, so that no gap tells how wide an original
// was. The line is narrowed if it would run into what follows.
func reflow(line []fitted, text *layout.EditedText) {
	gaps, length := make([]float64, len(line)), 0.0
	for i, f := range line {
		if i > 0 && len(f.text) > 0 {
			before := line[i-1]
			gaps[i] = max(0, f.start().x-before.start().x-before.Width)
			if text.Touches(before.End-1, f.Start+1) {
				gaps[i] = min(gaps[i], 0.3*f.Size)
			}
		}
		length += gaps[i] + f.naturalWidth()
	}
	scale, x := min(1, line[0].Room/length), line[0].start().x
	for i := range line {
		f := &line[i]
		x += gaps[i] * scale
		at := point{x, f.start().y}.turned(f.Angle)
		f.X, f.Y, f.Width = at.x, at.y, f.naturalWidth()*scale
		// Much narrower letters are easier to read if they are also lower.
		const narrowest = 0.6
		f.Size *= max(0.5, min(1, scale/narrowest))
		x += f.Width
	}
}

// decorates reports whether a rule is an underline or a highlight within a line, which has the width of the original.
func decorates(r Rule, line []Run) bool {
	first, last := line[0], line[len(line)-1]
	start, slack := first.start(), 0.15*first.Size
	b := r.box().turned(-first.Angle)
	if b.short() > thickestLine && r.Gray < 0.5 {
		return b.left < start.x+first.Room && b.right > start.x && b.top < start.y && start.y < b.bottom // It would cover the moved text.
	}
	if b.bottom < start.y && !first.Vertical {
		return false // It belongs to the line above.
	}
	return b.left > start.x-slack && b.right < last.start().x+last.Width+slack && b.top > start.y-first.Size && b.bottom < start.y+first.Size
}
