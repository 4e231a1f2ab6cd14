// Package layout holds what every format shares: the description of a file's
// shape, the limits, and the errors that callers tell apart.
package layout

import (
	"errors"

	"nanashi/internal/fault"
)

// The formats, as Layout.Format names them.
const (
	Text  = "text"
	CSV   = "csv"
	TSV   = "tsv"
	JSONL = "jsonl"
	XLSX  = "xlsx"
	DOCX  = "docx"
	JSON  = "json"
	PDF   = "pdf"
	HL7   = "hl7"
	HTML  = "html"
	// XML is CDA too.
	XML  = "xml"
	FHIR = "fhir"
	EML  = "eml"
	MBOX = "mbox"
	// Parquet has its schema in its heading record.
	Parquet = "parquet"
	// SSMIX2 is a tree of HL7 files.
	SSMIX2 = "ssmix2"
)

// A Layout is what a writer must know to write a file of the same shape. It
// holds no text of the source.
type Layout struct {
	Format   string `json:"format"`
	Encoding string `json:"encoding,omitempty"`
	BOM      bool   `json:"bom,omitempty"`
	// LineEnd is that of the first line. Each record keeps its own in its frame.
	LineEnd   string `json:"lineEnd,omitempty"`
	Separator string `json:"separator,omitempty"`
	// SeparatorLine is Excel's opening "sep=;" line, with its line end.
	SeparatorLine string `json:"separatorLine,omitempty"`
	// Date1904 says that a workbook counts days from 1904.
	Date1904 bool `json:"date1904,omitempty"`
	// Gzip says that the file is gzipped.
	Gzip bool `json:"gzip,omitempty"`
}

// Limits that more than one format applies.
const (
	// MaxRowBytes bounds a row or a JSON line, measured in UTF-8.
	MaxRowBytes = 16 << 20
	// MaxColumns is as many as Excel has.
	MaxColumns = 16384
)

// ErrUnsupported marks a kind of file that cannot be read.
var ErrUnsupported = errors.New("unsupported kind of file")

// A RecordError is a message or resource that cannot be read, while the rest of
// its file can. Next may be called again after it.
type RecordError struct {
	Line int
	// Page says that Line is the number of a page.
	Page bool
	// File is set for a file of a tree: its path below the root.
	File string
	// Cause holds no content.
	Cause error
}

func (e *RecordError) Error() string { return e.Fault().Error() }

// Fault returns the error for a page to word.
func (e *RecordError) Fault() *fault.Error {
	if e.File != "" {
		return fault.Of(fault.Errorf("in-file", "%q: %v", e.File, e.Cause))
	}
	if e.Page {
		return fault.Of(fault.Errorf("at-page", "page %d: %v", e.Line, e.Cause))
	}
	return fault.Of(fault.AtLine(e.Line, e.Cause))
}

// ErrFrame marks a record whose fields are not those that its reader gave it.
var ErrFrame = fault.Errorf("frame-mismatch", "the record's fields do not match its frame")

// IsDocument reports whether the whole file is one text, and so about one subject.
func (l Layout) IsDocument() bool {
	return l.Format == Text || l.Format == DOCX || l.Format == HTML || l.Format == PDF
}
