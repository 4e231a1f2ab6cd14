// Package plain reads and writes a text file as one record of one field.
package plain

import (
	"io"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// MaxBytes bounds a text file, measured in UTF-8.
const MaxBytes = 64 << 20

// A Reader yields the one record of a text file.
type Reader struct {
	text string
	done bool
}

// NewReader reads all of the decoded text, and completes l.
func NewReader(text io.Reader, l *layout.Layout) (*Reader, error) {
	var all strings.Builder
	if _, err := io.Copy(&all, io.LimitReader(text, MaxBytes+1)); err != nil {
		return nil, err
	}
	if all.Len() > MaxBytes {
		return nil, fault.Errorf("text-too-long", "the text is longer than the limit of %d MiB: split it into several files", MaxBytes>>20)
	}
	l.LineEnd = layout.FirstLineEnd(all.String())
	return &Reader{text: all.String()}, nil
}

// Next returns the record, and then io.EOF.
func (r *Reader) Next() (record.Record, error) {
	if r.done {
		return record.Record{}, io.EOF
	}
	r.done = true
	return record.Record{Line: 1, Fields: []record.Field{{Text: r.text}}}, nil
}

// A Writer writes the text of records as it stands.
type Writer struct{ out *layout.Lines }

// NewWriter returns a writer to out.
func NewWriter(out *layout.Lines) *Writer { return &Writer{out} }

// Write writes one record.
func (w *Writer) Write(r record.Record) error {
	if len(r.Fields) != 1 {
		return layout.ErrFrame
	}
	if r.Fields[0].Treatment == record.Drop {
		return nil
	}
	return w.out.Write([]byte(r.Fields[0].Text))
}
