// Package format turns files into records and back. It knows nothing of detection.
//
// A writer sees only a Layout and records, never the source, and every piece of
// source text in a record is a Field.Text. So nothing unexamined can get out,
// and any subset of the data rows can be written, given all the Heading records.
package format

import (
	"bufio"
	"errors"
	"io"
	"path/filepath"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/delimited"
	"nanashi/internal/format/docx"
	"nanashi/internal/format/fhir"
	"nanashi/internal/format/hl7"
	"nanashi/internal/format/jsonl"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/mail"
	"nanashi/internal/format/markup"
	"nanashi/internal/format/parquet"
	"nanashi/internal/format/pdf"
	"nanashi/internal/format/plain"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/format/xlsx"
	"nanashi/internal/record"
)

// ErrUnsupported is wrapped by the error for a kind of file that cannot be read.
var ErrUnsupported = layout.ErrUnsupported

// A Layout is what a writer must know to write a file of the same shape.
type Layout = layout.Layout

// Options say how to read a file.
type Options struct {
	// Format is text, csv, tsv, jsonl or xlsx. If empty, the extension decides.
	Format string
	// Encoding is that of a text format. If empty, it is UTF-8.
	Encoding string
	// IsHeader, which may be nil, says that a cell is a well-known column header.
	IsHeader func(cell string) bool
	// JoinGaps allows one field for a sheet's many empty columns. A field's index is then not its column.
	JoinGaps bool
}

// A Reader yields the records of a file in order.
type Reader interface {
	// Next returns the next record, or io.EOF after the last.
	Next() (record.Record, error)
	// Layout is complete as soon as the reader is open.
	Layout() Layout
	// Close releases the reader's own resources, not the source.
	Close() error
}

// A Writer writes records, leaving out the fields that are to be dropped.
type Writer interface {
	Write(record.Record) error
	// Close completes the file. It does not close the destination.
	Close() error
}

// Open reads the file of that name from r. Its errors, and those of the reader,
// hold neither the name nor any content.
func Open(name string, r io.Reader, o Options) (Reader, error) {
	format, err := Of(name, o.Format)
	if err != nil {
		return nil, err
	}
	if IsGzip(name) {
		return openGzip(name, r, o)
	}
	if format == SSMIX2 {
		return openZippedStorage(r, o)
	}
	if format == Text && ssmix2.IsName(filepath.Base(name)) {
		return nil, ErrStorage
	}
	if o.IsHeader == nil {
		o.IsHeader = func(string) bool { return false }
	}
	source := bufio.NewReader(r)
	head, err := source.Peek(signatureBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := checkSignature(head, format); err != nil {
		return nil, err
	}
	if format == Text {
		const enough = 2048
		if start, _ := source.Peek(enough); hl7.Sniff(start) { // An error comes again on reading.
			format = HL7
		}
	}
	if format == PDF {
		pages, err := pdf.NewReader(source, o.IsHeader)
		if err != nil {
			return nil, err
		}
		return pages, nil
	}
	if format == DOCX {
		document, err := docx.NewReader(r, source, o.IsHeader)
		if err != nil {
			return nil, err
		}
		return document, nil
	}
	if format == Parquet {
		table, err := parquet.NewReader(r, source)
		if err != nil {
			return nil, err
		}
		return table, nil
	}
	if format == XLSX {
		workbook, err := xlsx.NewReader(r, source, o.IsHeader)
		if err != nil {
			return nil, err
		}
		workbook.JoinGaps = o.JoinGaps
		return workbook, nil
	}
	if format == EML || format == MBOX {
		return mail.NewReader(source, o.Encoding, attachments{o.IsHeader})
	}
	if format == HL7 {
		return hl7.NewReader(source, o.Encoding)
	}
	if format == HTML || format == XML {
		page, err := markup.NewReader(source, format, o.Encoding)
		if err != nil {
			return nil, err
		}
		return page, nil
	}
	text, err := charset.NewReader(source, o.Encoding)
	if err != nil {
		return nil, err
	}
	format, decoded := sniff(format, text)
	reader := &textReader{layout: Layout{Format: format, Encoding: text.Encoding, BOM: text.BOM}}
	switch format {
	case FHIR:
		reader.records, err = fhir.NewReader(decoded, &reader.layout)
	case CSV, TSV:
		reader.records, err = delimited.NewReader(decoded, &reader.layout, o.IsHeader)
	case JSON:
		reader.records, err = jsonl.NewDocumentReader(decoded, o.IsHeader)
	case JSONL:
		reader.records, err = jsonl.NewReader(decoded, &reader.layout)
	default:
		reader.records, err = plain.NewReader(decoded, &reader.layout)
	}
	if err != nil {
		return nil, err
	}
	return reader, nil
}

// sniff tells FHIR from other JSON, whose reader would let attachments through unread.
func sniff(format string, text io.Reader) (string, io.Reader) {
	if format != JSONL && format != JSON {
		return format, text
	}
	isFHIR, whole := fhir.Sniff(text)
	if isFHIR {
		return FHIR, whole
	}
	return format, whole
}

type textReader struct {
	records interface{ Next() (record.Record, error) }
	layout  Layout
}

func (r *textReader) Next() (record.Record, error) { return r.records.Next() }
func (r *textReader) Layout() Layout               { return r.layout }
func (r *textReader) Close() error                 { return nil }

// NewWriter returns a writer of a file with the layout l.
func NewWriter(w io.Writer, l Layout) (Writer, error) {
	if l.Gzip {
		return newGzipWriter(w, l)
	}
	if l.Format == Parquet {
		return parquet.NewWriter(w), nil
	}
	if l.Format == PDF {
		return pdf.NewWriter(w), nil
	}
	if l.Format == DOCX {
		return docx.NewWriter(w), nil
	}
	if l.Format == XLSX {
		return xlsx.NewWriter(w, l), nil
	}
	if l.Format == EML || l.Format == MBOX {
		return mail.NewWriter(w, l, attachments{}), nil
	}
	if l.Format == HL7 {
		return hl7.NewWriter(w, l)
	}
	text, err := charset.NewWriter(w, l.Encoding, l.BOM)
	if err != nil {
		return nil, err
	}
	writer := &textWriter{Closer: text}
	lines := layout.NewLines(text, l)
	switch l.Format {
	case FHIR:
		writer.records = fhir.NewWriter(text, l)
	case CSV, TSV:
		writer.records, err = delimited.NewWriter(lines, l)
	case JSON:
		writer.records = jsonl.NewDocumentWriter(text)
	case HTML, XML:
		writer.records = markup.NewWriter(text, l)
	case JSONL:
		writer.records = jsonl.NewWriter(lines)
	case Text:
		writer.records = plain.NewWriter(lines)
	default:
		err = fault.Errorf("no-such-writer", "unknown format %q", l.Format)
	}
	if err != nil {
		return nil, err
	}
	return writer, nil
}

type textWriter struct {
	records interface{ Write(record.Record) error }
	io.Closer
}

func (w *textWriter) Write(r record.Record) error { return w.records.Write(r) }

func (w *textWriter) Close() error {
	if records, ok := w.records.(io.Closer); ok {
		if err := records.Close(); err != nil {
			return err
		}
	}
	return w.Closer.Close()
}
