package grid

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/record"
)

// The header is sought within this much of a table.
const (
	sampleRows  = 100
	sampleBytes = 1 << 20
)

// A Table gives rows their Heading mark and fields their Column.
type Table struct {
	// ColumnOf counts a field's column from 0. It may be replaced where some columns have no field.
	ColumnOf func(field int) int

	next   func() (record.Record, error)
	sample []record.Record
	header header
	index  int
}

// NewTable reads ahead from next, which ends with io.EOF, to find the header.
// isHeader says that a cell is a well-known column header.
func NewTable(next func() (record.Record, error), isHeader func(string) bool) (*Table, error) {
	t := &Table{next: next, ColumnOf: func(field int) int { return field }}
	for rows, size := 0, 0; rows < sampleRows && size < sampleBytes; {
		row, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		t.sample = append(t.sample, row)
		if !isEmpty(row) {
			rows++
		}
		for _, f := range row.Fields {
			size += len(f.Text) + 8
		}
		size += 8
	}
	t.header = findHeader(t.sample, isHeader)
	return t, nil
}

// Next returns the next row, or io.EOF.
func (t *Table) Next() (record.Record, error) {
	var row record.Record
	if len(t.sample) > 0 {
		row, t.sample[0] = t.sample[0], record.Record{}
		t.sample = t.sample[1:]
	} else {
		var err error
		if row, err = t.next(); err != nil {
			return row, err
		}
	}
	row.Heading = t.index <= t.header.last || isEmpty(row) || t.repeatsHeader(row)
	if t.index >= t.header.first {
		for i := range row.Fields {
			if row.Fields[i].Column = cell(t.header.names, i); row.Fields[i].Column == "" {
				row.Fields[i].Column = "#" + strconv.Itoa(t.ColumnOf(i)+1)
			}
		}
	}
	t.index++
	return row, nil
}

// repeatsHeader finds the header again where pages or files were joined.
func (t *Table) repeatsHeader(row record.Record) bool {
	return len(row.Fields) > 1 &&
		slices.EqualFunc(row.Fields, t.header.names, func(f record.Field, name string) bool { return f.Text == name })
}

func isEmpty(row record.Record) bool {
	return !slices.ContainsFunc(row.Fields, func(f record.Field) bool { return strings.TrimSpace(f.Text) != "" })
}
