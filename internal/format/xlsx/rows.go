package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
	"nanashi/internal/record"
)

// A rowScanner reads the rows of one sheet, up to the last that holds a value.
type rowScanner struct {
	*part
	book   *workbook
	sheet  int
	budget *int64
	merges merges
	places places
	// ahead is the next row that holds a value. Empty rows are made up to reach it.
	ahead    record.Record
	returned int
	// line and column say where the scanner is in the XML.
	line, column int
}

func (s *rowScanner) next() (record.Record, error) {
	for len(s.ahead.Fields) == 0 {
		s.renew()
		token, err := s.token()
		if errors.Is(err, io.EOF) {
			return record.Record{}, io.EOF
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "row" && s.depth == 3 {
			err = s.readRow(start)
		}
		if err != nil {
			return record.Record{}, atCell(s.sheet, s.line, s.column, err)
		}
	}
	if s.returned++; s.returned < s.ahead.Line {
		return record.Record{Sheet: s.sheet, Line: s.returned}, nil
	}
	row := s.ahead
	s.ahead = record.Record{}
	return row, nil
}

func atCell(sheet, row, column int, err error) error {
	return fault.Errorf("at-cell", "sheet %d, row %d, column %d: %w", sheet, max(row, 1), max(column, 1), err)
}

// cellOverhead is what an empty cell or row counts against the limit on size.
const cellOverhead = 16

func (s *rowScanner) readRow(start xml.StartElement) error {
	line := s.line + 1
	if number := attribute(start, "r"); number != "" {
		line, _ = strconv.Atoi(number) // 0, if it is no number, is refused below
	}
	if line <= s.line || line > maxRows {
		return opc.ErrDamaged
	}
	s.line, s.column = line, 0
	row, size := record.Record{Sheet: s.sheet, Line: line}, 0
	err := s.children(func(e xml.StartElement) error {
		if e.Name.Local != "c" {
			return nil
		}
		if err := s.moveTo(attribute(e, "r")); err != nil {
			return err
		}
		field, frame, err := s.readCell(e)
		if err != nil || field.Text == "" {
			return err
		}
		place, ok := s.places.fieldOf(s.column - 1)
		if !ok || s.places.width(place) > 1 {
			return opc.ErrDamaged
		}
		for i := len(row.Fields); i < place; i++ {
			row.Fields, row.Frame = append(row.Fields, record.Field{}), s.places.appendEmpty(row.Frame, i)
		}
		row.Fields, row.Frame = append(row.Fields, field), append(append(row.Frame, frame...), '\n')
		if size += len(field.Text); size > layout.MaxRowBytes {
			return errRowTooLong
		}
		return nil
	})
	if size += s.merges.fill(&row, s.places); size > layout.MaxRowBytes {
		return errRowTooLong
	}
	if len(row.Fields) > 0 {
		*s.budget -= int64(size + cellOverhead*(len(row.Fields)+line-s.returned))
	}
	if *s.budget < 0 {
		return opc.ErrTooLarge
	}
	s.ahead = row
	return err
}

// columnOf counts the column of a reference such as AB12 from 1.
func columnOf(reference string) (column int) {
	for _, letter := range strings.ToUpper(reference) {
		if 'A' <= letter && letter <= 'Z' && column <= layout.MaxColumns {
			column = column*26 + int(letter-'A') + 1
		}
	}
	return column
}

// moveTo goes to the column of a reference, or else to the next.
func (s *rowScanner) moveTo(reference string) error {
	column := columnOf(reference)
	if column == 0 {
		column = s.column + 1
	}
	if column > layout.MaxColumns {
		return fault.Errorf("xlsx-too-many-columns", "the row has more than the limit of %d columns", layout.MaxColumns)
	}
	if column <= s.column {
		return opc.ErrDamaged
	}
	s.column = column
	return nil
}

// readCell returns a cell's value, which for a formula is its last result, and
// its line of the frame.
func (s *rowScanner) readCell(cell xml.StartElement) (field record.Field, frame string, err error) {
	var stored string
	err = s.children(func(e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "v":
			var text []byte
			text, err = s.appendText(nil)
			stored = unescape(string(text))
		case "is":
			stored, err = s.richText()
		}
		return err
	})
	if err != nil || stored == "" {
		return field, "", err
	}
	var format numberFormat
	if style, _ := strconv.Atoi(attribute(cell, "s")); 0 <= style && style < len(s.book.formats) {
		format = s.book.formats[style]
	}
	cellType := byte(textCell)
	field.Text = stored
	switch attribute(cell, "t") {
	case "", "n":
		field, cellType, err = s.book.readNumber(strings.TrimSpace(stored), format)
	case "s":
		field.Text, err = s.book.sharedString(strings.TrimSpace(stored))
	case "b":
		cellType, field.Text = booleanCell, strings.ToUpper(strconv.FormatBool(stored == "1" || stored == "true"))
	case "e":
		cellType = errorCell
	case "d":
		if t, ok := parseISODate(stored); ok {
			cellType, field = dateCell, dateField(t)
			if format.meaning == quantity {
				format = builtinFormat(shortDateFormat)
			}
		}
	}
	if cellType == textCell {
		return field, string(textCell), err
	}
	return field, string(cellType) + format.code, err
}

const shortDateFormat = 14

// parseISODate reads a date as strict workbooks store it.
func parseISODate(stored string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, stored); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
