package nanashi

import (
	"context"
	"fmt"
	"slices"

	"nanashi/internal/format/column"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
)

// A Row has Fields, and is marked as a Heading if they are the headers of a table.
type Row = record.Record

// A Field is the Text of a cell, with the header of its Column.
type Field = record.Field

// Rows is a table that is no file, such as the result of a query.
type Rows struct {
	// Next returns each row in turn, and then io.EOF.
	Next func() (Row, error)
	// Columns and Subject are as in [Input].
	Columns []string
	Subject string
}

// AnonymizeRows treats columns and subjects as those of a file. It reads all the rows, and then calls visit with
// each in order. A field of a dropped column has the Treatment "drop", and the caller must leave it out.
func (e *Engine) AnonymizeRows(ctx context.Context, rows Rows, visit func(Row) error) error {
	rules, err := column.ParseRules(rows.Columns, rows.Subject)
	if err != nil {
		return err
	}
	next := func() (Row, error) {
		row, err := rows.Next()
		if slices.ContainsFunc(row.Fields, func(f Field) bool { return !isText(f.Text) }) {
			return Row{}, fmt.Errorf("row %d: %w", row.Line, ErrNotUTF8)
		}
		return row, err
	}
	return pipeline.AnonymizeRows(ctx, e.tools, pipeline.Input{Rules: rules, Jobs: e.jobs}, e.output, next, visit)
}
