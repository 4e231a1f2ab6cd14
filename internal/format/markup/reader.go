// Package markup reads HTML and XML, CDA documents among them. Only white space
// and markup of a known vocabulary reach a record's frame; text, values and
// unknown names go to its fields, and all else is left out and listed.
package markup

import (
	"io"

	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// ReadHTML returns the record of a page or fragment that is decoded already, as a mail's part is.
// encoding is the one in which it will be written, and which its meta element is made to declare.
func ReadHTML(text io.Reader, encoding string) (record.Record, error) {
	encoding, err := charset.Canonical(encoding)
	if err != nil {
		return record.Record{}, err
	}
	root, err := parseHTML(text)
	if err != nil {
		return record.Record{}, err
	}
	b := newBuilder(&file{encoding: encoding, prefixes: map[string]string{}}, htmlDialect, 1)
	b.flow(root.children, b.story("Body"))
	return b.record()
}

// A Reader yields the one record of a page, or those of an XML file.
type Reader struct {
	layout layout.Layout
	next   func() (record.Record, error)
}

// NewReader reads a file whose format is layout.HTML or layout.XML. encoding is for one that declares none.
func NewReader(source io.Reader, format, encoding string) (*Reader, error) {
	r := &Reader{layout: layout.Layout{Format: format}}
	text, err := decode(source, encoding, &r.layout)
	if err != nil {
		return nil, err
	}
	if format == layout.XML {
		export, err := openXML(text, r.layout.Encoding)
		if err != nil {
			return nil, err
		}
		r.next = export.next
		return r, nil
	}
	page, err := ReadHTML(text, r.layout.Encoding)
	if err != nil {
		return nil, err
	}
	r.next = func() (record.Record, error) {
		r.next = func() (record.Record, error) { return record.Record{}, io.EOF }
		return page, nil
	}
	return r, nil
}

// Next returns the next record, or io.EOF after the last.
func (r *Reader) Next() (record.Record, error) { return r.next() }

// Layout describes the file.
func (r *Reader) Layout() layout.Layout { return r.layout }

// Close does nothing.
func (r *Reader) Close() error { return nil }
