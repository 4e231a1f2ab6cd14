package docx

import (
	"archive/zip"
	"encoding/json"
	"encoding/xml"
	"io"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
	"nanashi/internal/record"
)

// A Writer writes one record as a document.
type Writer struct {
	out     io.Writer
	written bool
}

// NewWriter returns a writer to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Write writes the document. It needs r.Edits for each field that has changed.
func (w *Writer) Write(r record.Record) error {
	if w.written {
		return fault.Errorf("docx-one-record", "a Word document holds one record")
	}
	w.written = true
	var f frame
	if json.Unmarshal(r.Frame, &f) != nil || len(f.Lengths) != len(r.Fields) || len(f.Parts) == 0 {
		return layout.ErrFrame
	}
	texts := make([]*layout.EditedText, len(r.Fields))
	for i := range r.Fields {
		var ok bool
		if texts[i], ok = layout.NewEditedText(r, i, f.Lengths[i]); !ok {
			return layout.ErrFrame
		}
	}
	fill(f.Parts, texts)
	return w.pack(f.Parts)
}

// Close writes an empty document if there was no record.
func (w *Writer) Close() error {
	if w.written {
		return nil
	}
	w.written = true
	return w.pack([]*part{{Tail: "<w:document" + namespaces + "><w:body><w:p/></w:body></w:document>"}})
}

// fill makes the Tail of each part its whole content.
func fill(parts []*part, texts []*layout.EditedText) {
	for _, p := range parts {
		var content strings.Builder
		for _, s := range p.Slots {
			content.WriteString(s.Markup)
			if s.Base == nil || !texts[s.Base.Field].Touches(s.Base.Start, s.Base.End) {
				content.WriteString(escape(texts[s.Field].Between(s.Start, s.End)))
			}
		}
		p.Tail = content.String() + p.Tail
	}
}

func partID(index int) string { return "rId" + strconv.Itoa(index) }

func (w *Writer) pack(parts []*part) error {
	type file struct{ name, content string }
	const main = "word/document.xml"
	var types, links strings.Builder
	types.WriteString(opc.ContentType(main, "wordprocessingml.document.main"))
	files := []file{{main, parts[0].Tail}}
	taken := layout.Names{}
	for i, p := range parts[1:] {
		name := taken.Claim(func(n int) (string, string) {
			name := p.Kind + ".xml"
			if n > 1 {
				name = p.Kind + strconv.Itoa(n) + ".xml"
			}
			return name, name
		})
		types.WriteString(opc.ContentType("word/"+name, "wordprocessingml."+p.Kind))
		links.WriteString(opc.LinkTo(partID(i+1), p.Kind, name))
		files = append(files, file{"word/" + name, p.Tail})
	}
	archive := zip.NewWriter(w.out)
	for _, f := range append([]file{
		{"[Content_Types].xml", opc.ContentTypes(types.String())},
		{"_rels/.rels", opc.LinkList(opc.LinkTo("rId1", "officeDocument", main))},
		{"word/_rels/document.xml.rels", opc.LinkList(links.String())},
	}, files...) {
		out, err := archive.Create(f.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(out, opc.XMLHeader+f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder does not fail.
	return escaped.String()
}
