// Package drawing tells the review screen how to draw a PDF's page. A drawing has only
// numbers: its text is that of the record's field.
package drawing

import (
	"nanashi/internal/format/pdf"
	"nanashi/internal/record"
)

// A Drawing is one page. Lengths are in points from its top left corner.
type Drawing struct {
	Field  int         `json:"field" doc:"The field whose text the runs are parts of."`
	Number int         `json:"number"`
	Width  float64     `json:"width"`
	Height float64     `json:"height"`
	Rules  []DrawnArea `json:"rules" nullable:"false"`
	Images []DrawnArea `json:"images" nullable:"false" doc:"Where images stood. They are left out."`
	Runs   []DrawnRun  `json:"runs" nullable:"false"`
}

// A DrawnArea is a rectangle.
type DrawnArea struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Gray   float64 `json:"gray,omitempty" doc:"From 0, black, to 1, white."`
}

// A DrawnRun is a range of the field on one line, which starts at X and Y in the middle of the characters.
type DrawnRun struct {
	Start    int     `json:"start"`
	End      int     `json:"end"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Size     float64 `json:"size"`
	Width    float64 `json:"width" doc:"Along the line."`
	Angle    int     `json:"angle,omitempty" doc:"Of the line, in degrees clockwise."`
	Vertical bool    `json:"vertical,omitempty"`
}

// Of returns the pages among some records, whose fields are counted in one list.
func Of(records ...record.Record) (pages []Drawing) {
	field := 0
	for _, rec := range records {
		if page, err := pdf.PageOf(rec); err == nil { // Other formats have none.
			d := Drawing{Field: field, Number: rec.Line, Width: page.Width, Height: page.Height, Rules: areas(page.Rules), Images: areas(page.Images), Runs: []DrawnRun{}}
			for _, r := range page.Runs {
				d.Runs = append(d.Runs, DrawnRun{r.Start, r.End, r.X, r.Y, r.Size, r.Width, r.Angle, r.Vertical})
			}
			pages = append(pages, d)
		}
		field += len(rec.Fields)
	}
	return pages
}

func areas(rules []pdf.Rule) []DrawnArea {
	all := make([]DrawnArea, len(rules))
	for i, rule := range rules {
		all[i] = DrawnArea(rule)
	}
	return all
}
