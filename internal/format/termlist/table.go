package termlist

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

const maxUnzippedBytes = 256 << 20

var (
	zipSignature = []byte("PK\x03\x04")

	errNoHeader   = errors.New("no column has the header")
	errDamagedZip = fault.Errorf("terms-zip-damaged", "the zip file is damaged or has a password")
)

// unpack returns the table in a file, which may be a workbook or zipped, and its format.
func unpack(file []byte) (io.Reader, string, error) {
	if !bytes.HasPrefix(file, zipSignature) {
		return bytes.NewReader(file), format.CSV, nil
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, "", errDamagedZip
	}
	var tables []*zip.File
	for _, f := range archive.File {
		if f.Name == "[Content_Types].xml" {
			return bytes.NewReader(file), format.XLSX, nil
		}
		// macOS adds a hidden twin of each file.
		if slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(path.Ext(f.Name))) && !strings.HasPrefix(path.Base(f.Name), ".") {
			tables = append(tables, f)
		}
	}
	if len(tables) != 1 {
		return nil, "", fault.Errorf("terms-zip-several", "the zip file holds %d CSV or text files: unpack it and import one", len(tables))
	}
	// The zip reader yields no more than the declared size.
	if tables[0].UncompressedSize64 > maxUnzippedBytes {
		return nil, "", fault.Errorf("terms-zip-too-large", "the zipped file is larger than %d MB: split it", maxUnzippedBytes>>20)
	}
	table, err := tables[0].Open()
	if err != nil {
		return nil, "", errDamagedZip
	}
	return table, format.CSV, nil
}

// eachRow visits every row of a table, titles and headers too.
func eachRow(file []byte, encoding string, isHeader func(string) bool, visit func(record.Record) error) error {
	table, kind, err := unpack(file)
	if err != nil {
		return err
	}
	rows, err := format.Open("", table, format.Options{Format: kind, Encoding: encoding, IsHeader: isHeader})
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // Only read.
	for sheet := 0; ; {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if row.Sheet != sheet {
			sheet = row.Sheet
			continue // A sheet's first record is its name.
		}
		if err := visit(row); err != nil {
			return fault.AtLine(row.Line, err)
		}
	}
}

// cell returns the text in a column, counted from 1, or "" if the row has none.
func cell(row record.Record, number int) string {
	if number < 1 || number > len(row.Fields) {
		return ""
	}
	return strings.TrimSpace(row.Fields[number-1].Text)
}

// eachValue visits the cells under the given headers, row by row. The first
// header must exist, in each sheet that is read.
func eachValue(file []byte, encoding string, headers []string, visit func(cells []string) error) error {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = text.Key(header)
	}
	var numbers []int // of the headers' columns, once the sheet's header is found
	sheet, found, header := 0, false, ""
	isHeader := func(s string) bool { return slices.Contains(keys, text.Key(s)) }
	err := eachRow(file, encoding, isHeader, func(row record.Record) (err error) {
		if row.Sheet != sheet {
			sheet, numbers = row.Sheet, nil
		}
		if numbers == nil {
			if numbers, err = findColumns(row, keys); numbers != nil {
				found, header = true, cell(row, numbers[0])
			}
			return err
		}
		if cell(row, numbers[0]) == header {
			return nil
		}
		cells := make([]string, len(numbers))
		for i, number := range numbers {
			cells[i] = cell(row, number)
		}
		return visit(cells)
	})
	if err == nil && !found {
		return fault.Errorf("terms-header-missing", "%w %q", errNoHeader, headers[0])
	}
	return err
}

// findColumns returns the number of each key's column, or nil if the row lacks the first.
func findColumns(row record.Record, keys []string) ([]int, error) {
	numbers := make([]int, len(keys))
	for i, field := range row.Fields {
		k := slices.Index(keys, text.Key(field.Text))
		if k == 0 && numbers[0] != 0 {
			return nil, fault.Errorf("terms-same-header", "columns %d and %d have the same header: name one by its number", numbers[0], i+1)
		}
		if k >= 0 {
			numbers[k] = i + 1
		}
	}
	if numbers[0] == 0 {
		return nil, nil
	}
	return numbers, nil
}

func readColumn(file []byte, s Source) ([]lexicon.Entry, error) {
	var c collection
	number, err := strconv.Atoi(text.Key(s.Column))
	if err != nil {
		err = eachValue(file, s.Encoding, []string{s.Column}, func(cells []string) error { return c.add(s.Label, cells[0]) })
		if errors.Is(err, errNoHeader) {
			// Unlike a published list's, this header is the caller's text.
			err = fault.Errorf("terms-unknown-header", "%w that was given: check its spelling, or give the column's number", errNoHeader)
		}
		return c.entries, err
	}
	// A first row of names looks like a header, so only a well-known header is left out, with what is above it.
	var above []string
	err = eachRow(file, s.Encoding, column.IsHeader, func(row record.Record) error {
		switch value := cell(row, number); {
		case row.Heading && column.IsHeader(value):
			above = nil
		case row.Heading:
			above = append(above, value)
		default:
			values := append(above, value)
			above = nil
			return c.add(s.Label, values...)
		}
		return nil
	})
	if err == nil {
		err = c.add(s.Label, above...)
	}
	if err == nil && len(c.entries) == 0 {
		err = fault.Errorf("terms-empty-column", "column %d is empty or missing; columns count from 1", number)
	}
	return c.entries, err
}
