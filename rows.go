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
	// Plan is for a table that is anonymized in parts: see [Rows.Settle]. It must not be in two calls at once.
	Plan *Plan
}

// A Plan holds the treatment of each column. It survives a trip through JSON.
type Plan = column.Plan

// Settle returns the plan that these rows would get. A part of their table may have too few values to judge by.
func (rows Rows) Settle() (*Plan, error) {
	rules, err := column.ParseRules(rows.Columns, rows.Subject)
	if err != nil {
		return nil, err
	}
	planner := column.Planner{Rules: rules, Emit: func(Row) error { return nil }}
	if err := planner.Read(rows.Next); err != nil || len(planner.Plans) == 0 {
		return nil, err
	}
	return planner.Plans[0], nil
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
	return pipeline.AnonymizeRows(ctx, e.tools, pipeline.Input{Rules: rules, Plan: rows.Plan, Jobs: e.jobs}, e.output, next, visit)
}
