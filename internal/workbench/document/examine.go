package document

import (
	"context"
	"slices"
	"strings"

	"nanashi"

	"nanashi/internal/format"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/drawing"
)

// Examined is what the review screen needs of a document.
type Examined struct {
	Fields     []record.Field    `json:"fields" nullable:"false"`
	Records    []int             `json:"records" nullable:"false" doc:"The first field of each record, such as a row."`
	Result     review.Result     `json:"result"`
	NearMisses [][]record.Span   `json:"nearMisses" nullable:"false"`
	Omitted    map[string]int    `json:"omitted" doc:"The parts that cannot be examined, and so are not written, by kind."`
	Unreadable []string          `json:"unreadable" nullable:"false" doc:"The records that are left out, each with its place and cause."`
	Copyable   bool              `json:"copyable" doc:"Whether it is also written as plain text."`
	Pages      []drawing.Drawing `json:"pages,omitempty" doc:"Those of a PDF."`
}

// Examine proposes what to hide, the sweep's matches included.
func (d *Document) Examine(ctx context.Context, engine *nanashi.Engine) (Examined, error) {
	proposals, err := engine.Propose(ctx, d.file)
	if err != nil {
		return Examined{}, err
	}
	e := Examined{Fields: slices.Clone(d.whole.Fields), Records: d.starts[:len(proposals)], Omitted: map[string]int{}, Unreadable: []string{}, Copyable: d.isCopyable()}
	e.Pages = drawing.Of(d.file.Records...)
	var doubted review.Result
	for i, p := range proposals {
		rec := d.file.Records[i]
		proposed := review.Result{Spans: p.Spans}.Hiding(review.Result{Spans: p.Matches})
		e.Result.Spans, doubted.Spans = append(e.Result.Spans, proposed.Spans...), append(doubted.Spans, p.NearMisses...)
		for _, kind := range rec.Omitted {
			e.Omitted[kind]++
		}
		for j, field := range rec.Fields {
			if rec.Heading && field.Column == field.Text {
				e.Fields[d.starts[i]+j].Kind = record.KindKey // A header needs no caption.
			}
		}
	}
	e.Result, e.NearMisses = e.Result.Fitted(d.whole), doubted.Fitted(d.whole).Spans
	for _, bad := range d.file.Unreadable {
		e.Unreadable = append(e.Unreadable, bad.Error())
	}
	return e, nil
}

// isCopyable leaves out workbooks and Parquet, whose cells mean little without their grid, and messages, which have their own encodings.
func (d *Document) isCopyable() bool { return d.isProse() || d.isPlain() }

// isProse reports whether the fields, one after another, read as the document does.
func (d *Document) isProse() bool {
	return slices.Contains([]string{format.DOCX, format.PDF}, d.file.Format())
}

// isPlain reports whether the file's bytes are text in one encoding.
func (d *Document) isPlain() bool {
	return !d.file.Gzipped() && slices.Contains([]string{format.Text, format.CSV, format.TSV, format.JSON, format.JSONL, format.FHIR}, d.file.Format())
}

// Occurrences returns, for each field, where a marked string stands as a whole word.
func (d *Document) Occurrences(engine *nanashi.Engine, field int, mark record.Span) ([][]record.Span, error) {
	mark.Score, mark.Reason = 1, record.ByReviewer
	marks, err := review.CleanSpans(d.whole, field, []record.Span{mark})
	if err != nil || len(marks) == 0 {
		return review.Empty(d.whole).Spans, err
	}
	// Only the fields that have the string are worth examining.
	key := text.Key(string([]rune(d.whole.Fields[field].Text)[marks[0].Start:marks[0].End]))
	searched := record.Record{Fields: slices.Clone(d.whole.Fields)}
	for i, f := range searched.Fields {
		if i != field && !strings.Contains(text.Key(f.Text), key) {
			searched.Fields[i].Text = ""
		}
	}
	return review.Result{Spans: engine.Occurrences(searched, field, marks[0])}.Fitted(d.whole).Spans, nil
}
