package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"nanashi/internal/format"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
)

// Detect calls visit, in input order, with each examined text and its spans, and
// returns the files that it left out. A JSON Lines file is read as documents,
// which keep their ids. Elsewhere the id is path[:sheet]:line:field.
func Detect(ctx context.Context, tools Tools, in Input, visit func(labelled.Document) error) ([]Failure, error) {
	r := newRun(tools, in, findInputs(in.Paths, "", in.Format, in.Encoding))
	r.open = openForDetect
	defer r.finish()
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	err := r.eachRow(ctx, func(row *row) error {
		for i, f := range row.record.Fields {
			d := labelled.Document{Text: f.Text, Spans: row.spans[i]}
			switch {
			case row.source.layout.Format == format.JSONL:
				d.ID = row.record.Frame
			case !f.Treatment.Examined() || strings.TrimSpace(f.Text) == "":
				continue
			default:
				d.ID = placeID(row.source.path, row.record, i)
			}
			if err := visit(d); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r.failures(), nil
}

func placeID(path string, r record.Record, field int) json.RawMessage {
	if r.Sheet > 0 {
		path = fmt.Sprintf("%s:%d", path, r.Sheet)
	}
	id, _ := json.Marshal(fmt.Sprintf("%s:%d:%d", path, r.Line, field+1)) // A string always encodes.
	return id
}

func openForDetect(name string, r io.Reader, o format.Options) (format.Reader, error) {
	if kind, _ := format.Of(name, o.Format); kind != format.JSONL {
		return format.Open(name, r, o)
	}
	decoded, err := charset.NewReader(r, o.Encoding)
	if err != nil {
		return nil, err
	}
	next, stop := iter.Pull2(labelled.ReadTexts(decoded))
	return documentReader{next, stop}, nil
}

// A documentReader yields each document as a record, with its id in the frame.
type documentReader struct {
	next func() (labelled.Document, error, bool)
	stop func()
}

func (r documentReader) Next() (record.Record, error) {
	d, err, more := r.next()
	if !more {
		return record.Record{}, io.EOF
	}
	return record.Record{Fields: []record.Field{{Text: d.Text}}, Frame: d.ID}, err
}

func (r documentReader) Layout() format.Layout { return format.Layout{Format: format.JSONL} }

func (r documentReader) Close() error {
	r.stop()
	return nil
}

// Predict calls visit, in order, with each document and what predict finds
// in its text.
func Predict(ctx context.Context, predict func(context.Context, string) ([]record.Span, error), jobs int, documents iter.Seq2[labelled.Document, error], visit func(gold labelled.Document, predicted []record.Span) error) error {
	type prediction struct {
		gold  labelled.Document
		spans []record.Span
		err   error
	}
	return inBatches(ctx, jobs,
		func(p *prediction) int { return len(p.gold.Text) },
		func(emit func(*prediction) bool) error {
			for d, err := range documents {
				if err != nil || !emit(&prediction{gold: d}) {
					return err
				}
			}
			return nil
		},
		func(p *prediction) { p.spans, p.err = predict(ctx, p.gold.Text) },
		func(p *prediction) error {
			if p.err != nil {
				return p.err
			}
			return visit(p.gold, p.spans)
		})
}
