package ssmix2

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// listedStrays is how many files from outside the standard storage are named.
// An extended storage may hold millions.
const listedStrays = 20

// Messages is an open HL7 file.
type Messages interface {
	Next() (record.Record, error)
	Layout() layout.Layout
}

// A Reader yields a record for each file of a standard storage, and a
// *layout.RecordError for what it leaves out.
type Reader struct {
	open func(io.Reader) (Messages, error)
	next func() (File, bool)
	stop func()
	// files counts all that were met, and strays those with other names.
	files, strays int
}

// NewReader reads the files with open.
func NewReader(files iter.Seq[File], open func(io.Reader) (Messages, error)) *Reader {
	next, stop := iter.Pull(files)
	return &Reader{open: open, next: next, stop: stop}
}

// Layout describes the storage. Each file's own is in its record's frame.
func (r *Reader) Layout() layout.Layout { return layout.Layout{Format: layout.SSMIX2} }

// Close ends the walk.
func (r *Reader) Close() error {
	r.stop()
	return nil
}

// Next returns the next file's record, whose Line is the file's number, or io.EOF.
func (r *Reader) Next() (record.Record, error) {
	for file, more := r.next(); more; file, more = r.next() {
		if layout.IsClutter(path.Base(file.Path)) && file.Open != nil {
			continue
		}
		r.files++
		var rec record.Record
		err := file.Err
		switch {
		case err != nil:
		case IsName(path.Base(file.Path)):
			rec, err = r.read(file)
		default:
			if r.strays++; r.strays > listedStrays {
				continue
			}
			err = fault.Errorf("ssmix2-foreign-file", "not a file of the standard storage")
		}
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		if err != nil {
			return record.Record{}, &layout.RecordError{Line: r.files, File: file.Path, Cause: err}
		}
		return rec, nil
	}
	if r.files == r.strays {
		return record.Record{}, fault.Errorf("ssmix2-empty", "there is no file of an SS-MIX2 standard storage in it")
	}
	if unlisted := r.strays - listedStrays; unlisted > 0 {
		r.files, r.strays = r.files-unlisted, listedStrays
		return record.Record{}, &layout.RecordError{Line: r.files, File: "...", Cause: fault.Errorf("ssmix2-more-foreign-files", "%d more files that are not of the standard storage", unlisted)}
	}
	return record.Record{}, io.EOF
}

func (r *Reader) read(file File) (record.Record, error) {
	name, err := fieldsOf(path.Base(file.Path))
	if err != nil {
		return record.Record{}, err
	}
	rec, shape, err := r.onlyMessage(file)
	if err != nil {
		return rec, err
	}
	spellings := slices.Concat(padLike(name[patientID], rec.Fields, "PID-3 "), padLike(name[orderNumber], rec.Fields, "ORC-2 ", "OBR-2 "))
	head, err := json.Marshal(frame{Layout: shape, Fields: len(rec.Fields)})
	rec.Frame = slices.Concat(head, []byte{'\n'}, rec.Frame)
	rec.Fields = slices.Concat(name, rec.Fields, spellings)
	rec.Line, rec.Subject = r.files, text.Key(name[patientID].Text)
	return rec, err
}

func (r *Reader) onlyMessage(file File) (rec record.Record, shape layout.Layout, err error) {
	content, err := file.Open()
	if err != nil {
		return rec, shape, err
	}
	defer content.Close() //nolint:errcheck // Only read.
	messages, err := r.open(content)
	if err == nil {
		rec, err = messages.Next()
	}
	if errors.Is(err, io.EOF) {
		return rec, shape, fault.Errorf("ssmix2-no-message", "it holds no message")
	} else if err != nil {
		return rec, shape, err
	}
	if _, err := messages.Next(); rec.Heading || !errors.Is(err, io.EOF) {
		return rec, shape, fault.Errorf("ssmix2-several-messages", "it holds more than one message")
	}
	return rec, messages.Layout(), nil
}

// padLike spells an ID in the given columns as the path does, where only leading
// zeros differ, so that both get one token. It returns the message's own
// spellings, which are not written but must still be sought in free text.
func padLike(part record.Field, fields []record.Field, columns ...string) (spellings []record.Field) {
	for i, f := range fields {
		if part.Kind == record.KindToken && f.Kind == record.KindToken && f.Text != part.Text &&
			strings.TrimLeft(f.Text, "0") == strings.TrimLeft(part.Text, "0") &&
			slices.ContainsFunc(columns, func(column string) bool { return strings.HasPrefix(f.Column, column) }) {
			spellings, fields[i].Text = append(spellings, f), part.Text
		}
	}
	return spellings
}

// A frame is the first line of a record's frame. The message's own follows it.
type frame struct {
	Layout layout.Layout `json:"layout"`
	// Fields counts the message's, which come after those of the name.
	Fields int `json:"fields"`
}

// Message returns the content of a record's file, for the HL7 writer.
func Message(r record.Record) (record.Record, layout.Layout, error) {
	var f frame
	head, rest, _ := bytes.Cut(r.Frame, []byte{'\n'})
	if json.Unmarshal(head, &f) != nil || f.Fields < 0 || f.Fields > len(r.Fields)-nameParts {
		return record.Record{}, layout.Layout{}, layout.ErrFrame
	}
	r.Frame, r.Fields = rest, r.Fields[nameParts:nameParts+f.Fields]
	return r, f.Layout, nil
}

// Reframe lets change alter the frame of a record's message, by the outputs of its fields.
func Reframe(r *record.Record, outputs []record.Output, change func(*record.Record, []record.Output) error) error {
	message, _, err := Message(*r)
	if err != nil {
		return err
	}
	head := r.Frame[:len(r.Frame)-len(message.Frame)]
	err = change(&message, outputs[nameParts:nameParts+len(message.Fields)])
	r.Frame = slices.Concat(head, message.Frame)
	return err
}
