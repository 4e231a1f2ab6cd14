// Package delimited reads and writes CSV and TSV. Unlike encoding/csv it keeps
// each cell's quoting and every line end, so that a row is written as it was read.
package delimited

import (
	"bytes"
	"strings"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A row's frame is one of these for each cell, and then its line end.
const (
	bare   = 'b'
	quoted = 'q'
	// stray marks a cell that opens with a quote but breaks the quoting rules.
	// Its quotes are part of its text.
	stray = 's'
)

// parseRow parses the row at the start of data and returns its length in bytes,
// or 0 if more data is needed. It stops one cell past the limit on columns.
func parseRow(data []byte, separator byte, atEOF bool) (row record.Record, n int) {
	for {
		style, size, ok := scanCell(data[n:], separator, atEOF)
		if !ok {
			return record.Record{}, 0
		}
		text := string(data[n : n+size])
		if style == quoted {
			text = strings.ReplaceAll(text[1:size-1], `""`, `"`)
		}
		row.Fields = append(row.Fields, record.Field{Text: text})
		row.Frame = append(row.Frame, style)
		n += size
		if n == len(data) || len(row.Fields) > layout.MaxColumns {
			return row, n
		}
		if data[n] != separator {
			break
		}
		n++
	}
	if data[n] == '\r' && n+1 == len(data) && !atEOF {
		return record.Record{}, 0
	}
	lineEnd := layout.FirstLineEnd(string(data[n:min(n+2, len(data))]))
	row.Frame = append(row.Frame, lineEnd...)
	return row, n + len(lineEnd)
}

// scanCell measures the cell at the start of data. It is not ok if more data is needed.
func scanCell(data []byte, separator byte, atEOF bool) (style byte, size int, ok bool) {
	if !bytes.HasPrefix(bytes.TrimLeft(data, " "), []byte(`"`)) {
		for size < len(data) && !endsCell(data[size], separator) {
			size++
		}
		return bare, size, size < len(data) || atEOF
	}
	if data[0] == '"' {
		size = closingQuote(data) + 1
		switch {
		case (size == 0 || size == len(data)) && !atEOF:
			return 0, 0, false
		case size == len(data) || size > 0 && endsCell(data[size], separator):
			return quoted, size, true
		}
	}
	size, ok = scanStray(data, separator, atEOF)
	return stray, size, ok
}

// closingQuote returns the index of the quote that closes data[0], or -1.
func closingQuote(data []byte) int {
	for i := 1; ; i += 2 {
		next := bytes.IndexByte(data[i:], '"')
		if next < 0 {
			return -1
		}
		i += next
		if i+1 == len(data) || data[i+1] != '"' {
			return i
		}
	}
}

// scanStray ends a cell at the first separator outside a pair of quotes or, if
// the line's quotes do not pair up, at the first separator.
func scanStray(data []byte, separator byte, atEOF bool) (size int, ok bool) {
	first, inside := -1, false
	for ; size < len(data) && data[size] != '\r' && data[size] != '\n'; size++ {
		switch c := data[size]; {
		case c == '"':
			inside = !inside
		case c == separator && !inside:
			return size, true
		case c == separator && first < 0:
			first = size
		}
	}
	ok = size < len(data) || atEOF
	if inside && first >= 0 {
		return first, ok
	}
	return size, ok
}

func endsCell(c, separator byte) bool { return c == separator || c == '\n' || c == '\r' }
