package mail

import (
	"cmp"
	"errors"
	"io"
	"path"
	"strings"

	"nanashi/internal/format/charset"
	"nanashi/internal/format/column"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// Formats reads and writes what is attached, in the formats that this package cannot import.
type Formats interface {
	// Read gives the records of a file to use. It fails with layout.ErrUnsupported unless the
	// extension, which has its dot, is that of a format other than mail.
	Read(extension string, content []byte, encoding string, use func(l layout.Layout, next func() (record.Record, error)) error) error
	Write(to io.Writer, l layout.Layout, records []record.Record) error
}

// mediaTypes pairs extensions with media types. Other files are written as application/octet-stream.
var mediaTypes = [...][2]string{
	{".txt", plainType}, {".html", htmlType}, {".htm", htmlType}, {".csv", "text/csv"}, {".tsv", "text/tab-separated-values"},
	{".md", "text/markdown"}, {".xml", "application/xml"}, {".xml", "text/xml"}, {".json", "application/json"},
	{".pdf", "application/pdf"}, {".eml", messageType}, {".eml", "message/global"},
	{".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
	{".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
}

func (p *parser) fileName(e entity) (string, error) {
	_, ofType := e.field("content-type")
	_, ofDisposition := e.field("content-disposition")
	raw, declared := ofDisposition.joined("filename")
	if raw == "" {
		raw, declared = ofType.joined("name")
	}
	name, err := p.rawText(raw, ofType["charset"])
	if declared != "" {
		name, err = p.decode([]byte(raw), declared)
	}
	if err != nil {
		return "", err
	}
	name, err = p.headerText(name)
	return strings.TrimSpace(name), err
}

func (p *parser) attachment(e entity, mediaType string, ps parameters, name string) (attached *part, err error) {
	extension, writtenType := strings.ToLower(path.Ext(name)), "application/octet-stream"
	stem := strings.TrimSuffix(name, path.Ext(name))
	for _, known := range mediaTypes {
		if known[1] == mediaType && (extension == "" || known[0] == ".eml") && extension != known[0] {
			extension, stem = known[0], name
		}
	}
	for _, known := range mediaTypes {
		if known[0] == extension {
			writtenType = known[1]
			break
		}
	}
	if len(extension) < 2 || strings.HasPrefix(mediaType, "image/") {
		return nil, layout.ErrUnsupported
	}
	content, err := e.content()
	if err != nil {
		return nil, err
	}
	written := p.attachedName(stem)
	if writtenType == messageType {
		attached, err = p.message(content)
	} else {
		attached = &part{Type: writtenType}
		attached.File, err = p.file("attachment", extension, content, ps["charset"])
	}
	if err == nil && name != "" || writtenType != messageType {
		// A format has taken the extension for its own, so it is no text of the source.
		attached.Name = append(written, piece{Fixed: extension})
	}
	return attached, err
}

func (p *parser) attachedName(stem string) phrase {
	if stem == "" {
		return phrase{{Fixed: "attachment"}}
	}
	return phrase{p.add(record.Field{Column: "file name", Text: stem, Kind: record.KindFileName})}
}

func omittedAs(mediaType string, err error) string {
	switch {
	case !errors.Is(err, layout.ErrUnsupported):
		return "unreadable attachment"
	case strings.HasPrefix(mediaType, "image/"):
		return "image"
	case strings.HasSuffix(mediaType, "-signature"):
		return "signature"
	}
	return "attachment"
}

// html reads a body in the character set of its header, whatever the page itself says.
func (p *parser) html(content []byte, declared string) (*part, error) {
	page, err := p.decode(content, declared)
	if err == nil {
		content = []byte(utf8BOM + page)
	} else if !declaresNothing(declared) {
		return nil, err
	}
	f, err := p.file("HTML", ".html", content, "")
	if err != nil {
		return nil, err
	}
	f.Layout.BOM = f.Layout.BOM && f.Layout.Encoding != charset.UTF8
	return &part{Type: htmlType, File: f}, nil
}

// file adds the fields of all the records of a file, with the treatments that they would have on their own.
func (p *parser) file(caption, extension string, content []byte, declared string) (f *file, err error) {
	encoding := p.named
	if name, unknown := charset.Canonical(declared); !declaresNothing(declared) {
		// Text is checked as a body is. What no format could write back becomes UTF-8.
		decoded, err := decodeAs(content, declared)
		if err == nil && unknown == nil && name != charset.ISO2022JP {
			encoding = name
		} else if err == nil {
			content, encoding = []byte(utf8BOM+decoded), charset.UTF8
		}
	}
	f = new(file)
	planner := &column.Planner{Emit: func(r record.Record) error {
		start := len(p.record.Fields)
		for _, field := range r.Fields {
			p.add(inMessage(field, r.Heading, caption))
		}
		f.Records = append(f.Records, fileRecord{start, len(p.record.Fields), r.Line, r.Sheet, r.Heading, r.Frame})
		p.record.Omitted = append(p.record.Omitted, r.Omitted...)
		if p.textBytes += len(r.Frame) + recordBytes; p.isFull() {
			return errTooLarge()
		}
		return nil
	}}
	return f, p.formats.Read(extension, content, encoding, func(l layout.Layout, next func() (record.Record, error)) error {
		f.Layout = l
		return planner.Read(next)
	})
}

// recordBytes is what even an empty row counts towards the limit.
const recordBytes = 64

// inMessage makes a file's field one of the message. Its dates then move with the message's. Only a
// well-known header stays its caption, since reports quote the captions of typed fields.
func inMessage(f record.Field, isHeading bool, caption string) record.Field {
	if (isHeading || f.Kind == record.KindKey) && f.Treatment.Examined() && column.NamesField(f.Text) {
		f.Treatment = record.Keep
	}
	if isHeading || !f.Typed && !column.NamesField(f.Column) {
		f.Column = ""
	}
	f.Column, f.Subject = cmp.Or(f.Column, caption), ""
	return f
}
