// Package pdf reads a PDF as one record a page, and writes a new PDF from such
// records. A record's one field has the page's visible text in reading order.
// Its frame has only numbers: where that text stands, and the rules and boxes.
package pdf

import (
	"encoding/json"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Page is what a record's frame says. Lengths are in points, from the top left
// corner of the page as it is shown, with y downwards.
type Page struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Rules are drawn in order, under the text.
	Rules []Rule `json:"rules,omitempty"`
	// Images says where the images stood that are left out, for the reviewer. It is not written.
	Images []Rule `json:"images,omitempty"`
	// Runs are in the order of the field. Text that is in no run is there to be
	// read and is not drawn: line ends, tabs, the caption of a cell's column, and
	// the words that a sentence has on the page before or after.
	Runs []Run `json:"runs,omitempty"`
	// Length is the number of code points that the field was read with.
	Length int `json:"length"`
}

// A Rule is a filled rectangle: a line, a side of a box, or a shaded area.
type Rule struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Gray runs from 0, black, to 1, white.
	Gray float64 `json:"gray,omitempty"`
}

// A Stretch is a range of the code points of the field, as it was read.
type Stretch struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// A Run is a stretch of text of one size on one line. In SVG it is
//
//	<text transform="translate(X Y) rotate(Angle)" dominant-baseline="central" font-size=Size textLength=Width>
//
// or, if it is Vertical, the same without the rotation and with writing-mode="vertical-rl".
type Run struct {
	Stretch
	// X and Y are where the line through the middle of the characters starts.
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Size float64 `json:"size"`
	// Width is measured along the line.
	Width float64 `json:"width"`
	// Angle is the direction of the line in degrees, clockwise: 90 runs down the page.
	Angle int `json:"angle,omitempty"`
	// Vertical says that kanji and kana stand upright across the line, as in vertical writing.
	Vertical bool `json:"vertical,omitempty"`
	// Room is how far the line may reach from here before it meets other text, a rule or
	// the margin. It is 0 in a run that goes on from the one before, and moves with it.
	Room float64 `json:"room,omitempty"`
	// Base is the text that the run is the reading (ruby) of. If its line has a replacement, the reading goes.
	Base *Stretch `json:"base,omitempty"`
}

// PageOf returns the page of a record that was read from a PDF. The record's Line is
// the page's number, and the runs' offsets are in the original text of Fields[0].
func PageOf(r record.Record) (Page, error) {
	var p Page
	if json.Unmarshal(r.Frame, &p) != nil || len(r.Fields) != 1 || p.Width <= 0 || p.Height <= 0 {
		return Page{}, layout.ErrFrame
	}
	for _, run := range p.Runs {
		if run.Start < 0 || run.End < run.Start || run.End > p.Length {
			return Page{}, layout.ErrFrame
		}
	}
	return p, nil
}
