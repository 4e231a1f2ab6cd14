package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"nanashi"

	"nanashi/internal/format/column"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// kindOpaque marks a value that has no text, such as bytes.
const kindOpaque record.Kind = "opaque"

// anonymizeFrame reads rows, each a list of values. A value has the number of its column, the path to it
// within a nested cell, its kind and its text. It writes the headers and then each row as a list of texts,
// with null for what is dropped.
func anonymizeFrame(ctx context.Context, engine *nanashi.Engine, r pipeRequest, nextRow func() ([]byte, error), out *json.Encoder) error {
	rows, err := frameRows(r, nextRow)
	if err != nil {
		return err
	}
	return engine.AnonymizeRows(ctx, rows, func(row nanashi.Row) error {
		texts := make([]*string, len(row.Fields))
		for i := range row.Fields {
			if row.Fields[i].Treatment != record.Drop {
				texts[i] = &row.Fields[i].Text
			}
		}
		return out.Encode(texts)
	})
}

// planFrame reads the same rows, and only settles their columns.
func planFrame(r pipeRequest, nextRow func() ([]byte, error)) (*nanashi.Plan, error) {
	rows, err := frameRows(r, nextRow)
	if err != nil {
		return nil, err
	}
	return rows.Settle()
}

func frameRows(r pipeRequest, nextRow func() ([]byte, error)) (nanashi.Rows, error) {
	rules, err := column.ParseRules(r.Columns, r.Subject)
	if err != nil {
		return nanashi.Rows{}, err
	}
	if len(r.Headers) > layout.MaxColumns {
		return nanashi.Rows{}, fmt.Errorf("the frame has more than the limit of %d columns", layout.MaxColumns)
	}
	heading := nanashi.Row{Heading: true}
	names := make([]string, len(r.Headers))
	for i, header := range r.Headers {
		if names[i] = header; strings.TrimSpace(header) == "" {
			names[i] = "#" + strconv.Itoa(i+1)
		}
		heading.Fields = append(heading.Fields, nanashi.Field{Column: names[i], Text: header})
	}
	// A misspelt rule need not wait for the long work. One with a dot may name a path that a later row has.
	for _, header := range rules.Unmatched(names) {
		if !strings.Contains(header, ".") {
			return nanashi.Rows{}, fmt.Errorf("columns or subject: no column has the header %q", header)
		}
	}
	number := -1
	next := func() (nanashi.Row, error) {
		if number++; number == 0 {
			return heading, nil
		}
		line, err := nextRow()
		if err != nil {
			return nanashi.Row{}, err
		}
		fields, err := frameFields(line, names, rules)
		if err != nil {
			err = fmt.Errorf("row %d: %w", number, err)
		}
		return nanashi.Row{Line: number, Fields: fields}, err
	}
	return nanashi.Rows{Next: next, Columns: r.Columns, Subject: r.Subject, Plan: r.Plan}, nil
}

func frameFields(line []byte, names []string, rules column.Rules) ([]nanashi.Field, error) {
	if len(line) > layout.MaxRowBytes {
		return nil, fmt.Errorf("it is longer than the limit of %d MiB", layout.MaxRowBytes>>20)
	}
	var values [][4]string
	if json.Unmarshal(line, &values) != nil {
		return nil, errPipeRequest
	}
	fields := make([]nanashi.Field, len(values))
	for i, value := range values {
		at, err := strconv.Atoi(value[0])
		if err != nil || at < 0 || at >= len(names) {
			return nil, errPipeRequest
		}
		f := nanashi.Field{Column: names[at] + value[1], Kind: record.Kind(value[2]), Text: value[3]}
		if f.Kind == kindOpaque {
			if chosen := rules.Chosen(f.Column); chosen != record.Keep && chosen != record.Drop {
				return nil, fmt.Errorf("column %d holds bytes or objects, which cannot be examined: convert it to text, or keep or drop it", at+1)
			}
			f.Kind = ""
		}
		fields[i] = f
	}
	return fields, nil
}
