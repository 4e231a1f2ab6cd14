package delimited

import (
	"bytes"
	"errors"
	"io"

	"nanashi/internal/fault"
	"nanashi/internal/format/grid"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

const readBytes = 256 << 10

// NewReader returns the rows of decoded CSV or TSV text, and completes l.
func NewReader(text io.Reader, l *layout.Layout, isHeader func(string) bool) (*grid.Table, error) {
	s := &scanner{text: text, line: 1, separator: ','}
	if l.Format == layout.TSV {
		s.separator = '\t'
	}
	if err := s.fill(); err != nil {
		return nil, err
	}
	l.LineEnd = layout.FirstLineEnd(string(s.data))
	if m := separatorLine.FindSubmatch(s.data); m != nil {
		s.separator = (string(m[1]) + string(m[2]))[0]
		l.SeparatorLine = string(m[0])
		s.advance(len(m[0]))
	} else {
		s.separator = findSeparator(s.data, s.atEOF, s.separator, isHeader)
	}
	l.Separator = string(s.separator)
	return grid.NewTable(s.next, isHeader)
}

// A scanner splits text into rows.
type scanner struct {
	text      io.Reader
	separator byte
	data      []byte // read but not yet parsed
	atEOF     bool
	line      int
}

func (s *scanner) next() (record.Record, error) {
	for len(s.data) > 0 || !s.atEOF {
		row, n := parseRow(s.data, s.separator, s.atEOF)
		switch {
		case len(row.Fields) > layout.MaxColumns:
			return record.Record{}, fault.Errorf("csv-too-many-columns", "line %d: the row has more than the limit of %d columns", s.line, layout.MaxColumns)
		case n > layout.MaxRowBytes || n == 0 && len(s.data) > layout.MaxRowBytes:
			return record.Record{}, fault.Errorf("csv-long-row", "line %d: the row is longer than the limit of %d MiB: is a quote left open?",
				s.line, layout.MaxRowBytes>>20)
		case n > 0:
			row.Line = s.line
			s.advance(n)
			return row, nil
		}
		if err := s.fill(); err != nil {
			return record.Record{}, err
		}
	}
	return record.Record{}, io.EOF
}

func (s *scanner) advance(n int) {
	count := func(lineEnd string) int { return bytes.Count(s.data[:n], []byte(lineEnd)) }
	s.line += count("\n") + count("\r") - count("\r\n")
	s.data = s.data[n:]
}

// fill at least doubles the data, so that parsing a long row again stays linear.
func (s *scanner) fill() error {
	want := int64(max(readBytes, len(s.data)))
	buffer := bytes.NewBuffer(s.data)
	_, err := io.CopyN(buffer, s.text, want)
	s.data = buffer.Bytes()
	if s.atEOF = errors.Is(err, io.EOF); s.atEOF {
		return nil
	}
	return err
}
