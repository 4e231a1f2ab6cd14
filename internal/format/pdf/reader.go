package pdf

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Reader yields a record for each page.
type Reader struct{ pages []result }

// A result is a page's record, or why it has none.
type result struct {
	record record.Record
	err    error
}

// NewReader reads the whole file, so that pdfium's memory is held no longer than needed.
func NewReader(file io.Reader, isHeader func(string) bool) (*Reader, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxBytes {
		return nil, errTooLarge()
	}
	if !isWhole(content) {
		return nil, errDamaged()
	}
	l, err := newLibrary()
	if err != nil {
		return nil, err
	}
	defer l.close()
	ctx, cancel := context.WithTimeout(context.Background(), maxTime)
	defer cancel()
	d := document{library: l, isHeader: isHeader, subject: layout.FileSubject(content)}
	if err := l.inTime(ctx, func() error { return d.open(content) }); err != nil {
		return nil, err
	}
	return d.readPages(ctx)
}

// isWhole reports whether the file has an end. pdfium would read what is left of one that was cut short.
func isWhole(content []byte) bool {
	const tail = 4096
	content = bytes.TrimRight(content, "\x00")
	return bytes.Contains(content[max(0, len(content)-tail):], []byte("%%EOF"))
}

// Next returns the next page, or io.EOF after the last. For a page that cannot be
// examined it returns a *layout.RecordError, and may be called again.
func (r *Reader) Next() (record.Record, error) {
	if len(r.pages) == 0 {
		return record.Record{}, io.EOF
	}
	page := r.pages[0]
	r.pages = r.pages[1:]
	return page.record, page.err
}

// Layout describes the file.
func (r *Reader) Layout() layout.Layout { return layout.Layout{Format: layout.PDF} }

// Close does nothing, since the file has been read whole.
func (r *Reader) Close() error { return nil }

// inTime runs a step of the reading, and fails if pdfium did or the time ran out.
func (l *library) inTime(ctx context.Context, step func() error) error {
	ctx, cancel := context.WithTimeout(ctx, maxPageTime)
	defer cancel()
	l.ctx = ctx
	switch err := step(); {
	case ctx.Err() != nil:
		return errTooSlow()
	case l.err != nil:
		return errDamaged()
	default:
		return err
	}
}

type document struct {
	*library
	isHeader       func(string) bool
	file, pages    uint64
	subject        string
	hasAttachments bool
}

func (d *document) open(content []byte) error {
	const needsPassword, needsCertificate = 4, 5
	buffer := d.handle("malloc", uint64(len(content)))
	if buffer == 0 || !d.memory.Write(uint32(buffer), content) {
		return errDamaged()
	}
	if d.file = d.handle("FPDF_LoadMemDocument", buffer, uint64(len(content)), 0); d.file == 0 {
		if cause := d.number("FPDF_GetLastError"); cause == needsPassword || cause == needsCertificate {
			return errLocked()
		}
		return errDamaged()
	}
	if d.pages = d.count("FPDF_GetPageCount", d.file); d.pages == 0 {
		return errDamaged()
	} else if d.pages > maxPages {
		return errTooLarge()
	}
	d.hasAttachments = d.succeeds("FPDFDoc_GetAttachmentCount", d.file)
	return nil
}

// A sheet is a page that has been read, and waits for the first words of the next.
type sheet struct {
	number  int
	page    Page
	body    *body
	omitted map[string]bool
}

func (d *document) readPages(ctx context.Context) (*Reader, error) {
	r := &Reader{}
	var waiting *sheet
	for i := range d.pages {
		var next *sheet
		var refusal error
		if err := d.inTime(ctx, func() error { next, refusal = d.readPage(i); return nil }); err != nil {
			return nil, err
		}
		if waiting != nil {
			if next != nil {
				carry(waiting.body, next.body)
			}
			r.pages = append(r.pages, d.finish(waiting))
		}
		if waiting = next; refusal != nil {
			r.pages = append(r.pages, result{err: &layout.RecordError{Line: int(i) + 1, Page: true, Cause: refusal}})
		}
	}
	if waiting != nil {
		r.pages = append(r.pages, d.finish(waiting))
	}
	return r, nil
}

func (d *document) readPage(index uint64) (*sheet, error) {
	s := &source{library: d.library, page: d.handle("FPDF_LoadPage", d.file, index), omitted: map[string]bool{}}
	if s.page == 0 {
		return nil, errDamaged()
	}
	defer s.call("FPDF_ClosePage", s.page)
	if s.measure(); s.area.short() < 1 {
		return nil, errDamaged()
	}
	s.listObjects()
	glyphs := s.readGlyphs()
	if s.tooComplex {
		return nil, errTooComplex()
	}
	markVertical(glyphs)
	glyphs, all := s.visible(glyphs)
	if !s.settleCharacters(glyphs) {
		return nil, errGarbled()
	}
	page := Page{Width: rounded(s.area.right), Height: rounded(s.area.bottom), Rules: s.plainRules(all), Images: s.imagePlaces()}
	if s.isScan(len(glyphs)) {
		return nil, errScanned()
	}
	if d.hasAttachments {
		s.omitted[omittedAttachment], d.hasAttachments = true, false
	}
	return &sheet{int(index) + 1, page, bodyOf(flowsOf(glyphs, page.Rules, s.area)), s.omitted}, nil
}

// isScan reports whether the page is pictures or outlines, with no more text than a fax's header or a stamp.
func (s *source) isScan(glyphs int) bool {
	const stamp, manyOutlines = 100, 100
	pictured, outlines := 0.0, 0
	for _, o := range s.objects {
		if o.kind == imageObject {
			pictured += o.bounds.area()
		} else if o.drawing {
			outlines++
		}
	}
	return glyphs == 0 && (pictured > 0 || outlines > 0) || glyphs < stamp && (pictured > s.area.area()/2 || outlines > manyOutlines)
}

func (d *document) finish(s *sheet) result {
	text := script{isHeader: d.isHeader, offsets: map[*glyph]int{}}
	text.writeBody(s.body)
	s.page.Runs, s.page.Length = text.runs, len(text.text)
	frame, err := json.Marshal(s.page)
	field := record.Field{Column: "Body", Text: string(text.text), Treatment: record.FreeText, Typed: true}
	return result{record.Record{Line: s.number, Subject: d.subject, Fields: []record.Field{field}, Frame: frame, Omitted: slices.Sorted(maps.Keys(s.omitted))}, err}
}
