package pipeline

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// A Held is a file in memory, read into records. Nothing that is done with it touches a disk.
type Held struct {
	Records []record.Record
	// Unreadable lists the records that are left out.
	Unreadable []*format.RecordError
	layout     format.Layout
}

// ErrTooLong refuses a file that has more in it than the caller would hold.
var ErrTooLong = errors.New("the file has too much text to hold")

// Hold reads a file with an extension such as "docx". It stops once fits says no to a record.
func Hold(content []byte, extension, encoding string, fits func(record.Record) bool) (*Held, error) {
	if format.IsStorage(extension) {
		return nil, format.ErrUnsupported
	}
	if err := checkNoSecret(content); err != nil {
		return nil, err
	}
	reader, err := format.Open("held."+extension, bytes.NewReader(content), Input{Encoding: encoding}.formatOptions())
	if err != nil {
		return nil, err
	}
	held, s := &Held{}, &source{stdin: true}
	err = s.readRecords(reader, &column.Planner{Emit: func(rec record.Record) error {
		if !fits(rec) {
			return ErrTooLong
		}
		held.Records = append(held.Records, rec)
		return nil
	}})
	held.layout, held.Unreadable = s.layout, s.bad
	return held, err
}

// Format is the one that the file was read in.
func (h *Held) Format() string { return h.layout.Format }

// Encoding is that of a file of text.
func (h *Held) Encoding() string { return h.layout.Encoding }

// Gzipped reports whether the file is written with gzip around it.
func (h *Held) Gzipped() bool { return h.layout.Gzip }

// Write writes the file in its own format, with the outputs of each record.
func (h *Held) Write(to io.Writer, outputs [][]record.Output) error {
	return WriteFile(to, h.layout, func(emit func(record.Record, []record.Output) error) error {
		for i, rec := range h.Records {
			rec.Fields = slices.Clone(rec.Fields)
			if err := emit(rec, outputs[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
