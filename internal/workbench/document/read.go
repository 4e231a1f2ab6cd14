// Package document has the rules of the page for one document. It keeps nothing, and touches no disk.
//
// The review screen shows one record, so it is given the fields of all the document's records in one list.
package document

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"unicode/utf8"

	"nanashi"

	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/workbench/ingest"
)

// The limits of one document. Every preview reads it again, and a person has to read it once.
const (
	MaxFileBytes     = 5 << 20
	MaxCharacters    = 100_000
	MaxFields        = 5000
	maxUnzippedBytes = 64 << 20
)

// A Source is a pasted text or a file. A file's name may hold identifiers, and is not asked for.
type Source struct {
	Text      string `json:"text,omitempty"`
	File      []byte `json:"file,omitempty" doc:"In place of text."`
	Extension string `json:"extension,omitempty" doc:"That of the file's name, such as docx."`
	Encoding  string `json:"encoding,omitempty" doc:"That of a file of text. The default is utf-8."`
}

// A Document is a source that has been read.
type Document struct {
	file *nanashi.HeldFile
	// whole has the fields of all the records, and starts says where those of each begin, and where the last end.
	whole  record.Record
	starts []int
}

var errTooLong = fault.New(fault.TooLarge, "document-too-long", "a document may have %d characters and %d cells: split it, or use a project or the command line", MaxCharacters, MaxFields)

// Read refuses what is too large before anything is examined.
func Read(s Source) (*Document, error) {
	switch {
	case s.Text != "" && len(s.File) > 0:
		return nil, fault.New(fault.Invalid, "bad-request.text-or-file", "give either text or file")
	case s.Text != "":
		s = Source{File: []byte(s.Text), Extension: "txt"}
	case len(s.File) == 0:
		return nil, fault.New(fault.Invalid, "empty-document", "the document is empty")
	case len(s.File) > MaxFileBytes:
		return nil, fault.New(fault.TooLarge, "file-too-large", "a file may have %d MB: split it, or save it without its pictures", MaxFileBytes>>20)
	case unzipsToTooMuch(s.File):
		return nil, errTooLong
	}
	d, characters := &Document{starts: []int{0}}, 0
	file, err := pipeline.Hold(s.File, s.Extension, s.Encoding, func(rec record.Record) bool {
		for _, field := range rec.Fields {
			characters += utf8.RuneCountInString(field.Text)
			field.Treatment = cmp.Or(field.Treatment, record.FreeText)
			d.whole.Fields = append(d.whole.Fields, field)
		}
		d.starts = append(d.starts, len(d.whole.Fields))
		return characters <= MaxCharacters && max(len(d.whole.Fields), len(d.starts)-1) <= MaxFields
	})
	if err != nil {
		return nil, fileFault(err)
	}
	if d.file = file; characters == 0 {
		return nil, fault.New(fault.Invalid, "empty-document.no-text", "the document has no text")
	}
	return d, nil
}

// unzipsToTooMuch may trust the sizes that a zip declares, since its reader holds each part to them.
func unzipsToTooMuch(content []byte) bool {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return false
	}
	var total uint64
	for _, part := range archive.File {
		total += min(part.UncompressedSize64, maxUnzippedBytes+1)
	}
	return total > maxUnzippedBytes
}

// fileFault adds the page's own refusals to those of an import.
func fileFault(err error) error {
	switch {
	case errors.Is(err, pipeline.ErrTooLong):
		return errTooLong
	case errors.Is(err, pipeline.ErrSecret):
		return fault.New(fault.Invalid, "secret-as-document", "%v", err)
	}
	return ingest.FileFault(err)
}
