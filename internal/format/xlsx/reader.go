package xlsx

import (
	"errors"
	"io"

	"nanashi/internal/format/grid"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
	"nanashi/internal/record"
)

// A Reader yields, for each sheet, a Heading record with its name and then its rows.
type Reader struct {
	// JoinGaps gives a single field to many neighbouring columns that are empty all the way down.
	JoinGaps bool

	book     *workbook
	isHeader func(string) bool
	scanner  *rowScanner // of the current sheet
	table    *grid.Table // nil between sheets
	// budget is what is left of opc.MaxUnzippedBytes for the cells.
	budget int64
}

// NewReader opens the workbook in file, whose first bytes may have been read
// into stream already.
func NewReader(file, stream io.Reader, isHeader func(string) bool) (*Reader, error) {
	parts, err := opc.Open(file, stream)
	if err != nil {
		return nil, err
	}
	book, err := openWorkbook(parts)
	if err != nil {
		return nil, err
	}
	return &Reader{book: book, isHeader: isHeader, budget: opc.MaxUnzippedBytes}, nil
}

// Layout describes the workbook.
func (r *Reader) Layout() layout.Layout {
	return layout.Layout{Format: layout.XLSX, Date1904: r.book.from1904}
}

// Next returns the next record, or io.EOF.
func (r *Reader) Next() (record.Record, error) {
	if r.table != nil {
		if row, err := r.table.Next(); !errors.Is(err, io.EOF) {
			return row, err
		}
		if err := r.Close(); err != nil {
			return record.Record{}, err
		}
	}
	done := 0
	if r.scanner != nil {
		done = r.scanner.sheet
	}
	if done == len(r.book.sheets) {
		return record.Record{}, io.EOF
	}
	next := r.book.sheets[done]
	var columns usage
	merged, err := r.book.readMerges(next.part, columns.note)
	if err != nil {
		return record.Record{}, err
	}
	content, err := r.book.open(next.part)
	if err != nil {
		return record.Record{}, err
	}
	r.scanner = &rowScanner{part: content, book: r.book, sheet: done + 1, budget: &r.budget, merges: merged}
	if r.JoinGaps {
		r.scanner.places = columns.places()
	}
	if r.table, err = grid.NewTable(r.scanner.next, r.isHeader); err != nil {
		return record.Record{}, errors.Join(err, content.Close())
	}
	r.table.ColumnOf = r.scanner.places.columnOf
	return record.Record{
		Line: 1, Sheet: done + 1, Heading: true,
		Fields: []record.Field{{Text: next.name}}, Frame: []byte(sheetFrame),
	}, nil
}

// Close releases the sheet that is being read.
func (r *Reader) Close() error {
	if r.table == nil {
		return nil
	}
	r.table = nil
	return r.scanner.Close()
}
