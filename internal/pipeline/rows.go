package pipeline

import (
	"context"
	"io"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

// AnonymizeRows is Anonymize for a table that is no file. Its rows come from next until io.EOF, and
// their columns are settled as those of a file are. Then emit gets each with its replacements in place.
func AnonymizeRows(ctx context.Context, tools Tools, in Input, out Output, next func() (record.Record, error), emit func(record.Record) error) error {
	table := &source{path: "the table", stdin: true}
	r := newRun(tools, in, &inputs{sources: []*source{table}})
	defer r.finish()
	r.open = func(string, io.Reader, format.Options) (format.Reader, error) { return rowReader(next), nil }
	err := r.eachRecord(ctx, out, func(row *row) error {
		outputs, err := r.outputsOf(row)
		if err != nil {
			return err
		}
		row.record.Put(outputs)
		return emit(row.record)
	})
	if err != nil {
		return err
	}
	if table.err != nil {
		return table.err
	}
	return r.saveMapping()
}

type rowReader func() (record.Record, error)

func (next rowReader) Next() (record.Record, error) { return next() }
func (rowReader) Layout() format.Layout             { return format.Layout{} }
func (rowReader) Close() error                      { return nil }
