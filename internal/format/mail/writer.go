package mail

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Writer writes each record as a new message, with its text in UTF-8.
type Writer struct {
	out     io.Writer
	layout  layout.Layout
	formats Formats
	written bool
}

// NewWriter returns a writer of a file with the layout l.
func NewWriter(w io.Writer, l layout.Layout, formats Formats) *Writer {
	return &Writer{out: w, layout: l, formats: formats}
}

// Close does nothing, as each message is complete.
func (w *Writer) Close() error { return nil }

// Write writes one message.
func (w *Writer) Write(r record.Record) error {
	isMailbox := w.layout.Format == layout.MBOX
	if w.written && !isMailbox {
		return fault.Errorf("mail-one-record", "an .eml file holds one message")
	}
	w.written = true
	var message part
	if json.Unmarshal(r.Frame, &message) != nil || message.Type != messageType {
		return layout.ErrFrame
	}
	c := &composer{record: r, formats: w.formats}
	if isMailbox {
		c.out.WriteString("From MAILER-DAEMON " + c.sent(&message).UTC().Format(time.ANSIC) + "\n")
	}
	if c.message(&message); c.err != nil {
		return c.err
	}
	if isMailbox && !bytes.HasSuffix(c.out.Bytes(), []byte("\n")) {
		c.out.WriteByte('\n')
	}
	if isMailbox {
		c.out.WriteByte('\n')
	}
	_, err := w.out.Write(bytes.ReplaceAll(c.out.Bytes(), []byte("\n"), []byte(cmp.Or(w.layout.LineEnd, "\r\n"))))
	return err
}

// A composer writes one message, with LF for line ends.
type composer struct {
	record     record.Record
	formats    Formats
	out        bytes.Buffer
	boundaries int
	err        error
}

func (c *composer) text(p phrase) string {
	var all strings.Builder
	for _, piece := range p {
		if all.WriteString(piece.Fixed); piece.Field < 0 || piece.Field > len(c.record.Fields) {
			c.err = layout.ErrFrame
		} else if piece.Field > 0 && c.record.Fields[piece.Field-1].Treatment != record.Drop {
			all.WriteString(c.record.Fields[piece.Field-1].Text)
		}
	}
	return all.String()
}

// sent returns the time for a mailbox's separator, which must have one.
func (c *composer) sent(message *part) time.Time {
	for _, h := range message.Headers {
		if h.Name != "Date" {
			continue
		} else if moment, err := time.Parse(time.RFC3339, c.text(h.Value)); err == nil {
			return moment
		}
	}
	return time.Unix(0, 0)
}

func (c *composer) message(m *part) {
	for _, h := range m.Headers {
		c.header(h)
	}
	c.line("MIME-Version", "1.0")
	c.part(cmp.Or(m.Body, &part{Type: plainType}))
}

const boundaryStem = "=_nanashi_"

func (c *composer) part(p *part) {
	if p.Attached {
		c.out.WriteString(strings.Join(append([]string{"Content-Disposition: attachment"}, fileNameWords(c.text(p.Name))...), ";\n ") + "\n")
	}
	switch {
	case p.Type == messageType:
		c.out.WriteString("Content-Type: " + messageType + "\nContent-Transfer-Encoding: 8bit\n\n")
		c.message(p)
	case p.Parts != nil:
		c.boundaries++
		boundary := boundaryStem + strconv.Itoa(c.boundaries) + "_"
		c.out.WriteString("Content-Type: " + p.Type + `; boundary="` + boundary + "\"\nContent-Transfer-Encoding: 8bit\n")
		for _, inner := range p.Parts {
			c.out.WriteString("\n--" + boundary + "\n")
			c.part(cmp.Or(inner, &part{Type: plainType}))
		}
		c.out.WriteString("\n--" + boundary + "--\n")
	case p.File == nil:
		c.content(p.Type, charset.UTF8, []byte(c.text(p.Text)), true)
	default:
		var content bytes.Buffer
		c.err = cmp.Or(c.err, c.file(&content, p.File))
		c.content(p.Type, p.File.Layout.Encoding, content.Bytes(), !p.Attached)
	}
}

func (c *composer) file(to io.Writer, f *file) error {
	records := make([]record.Record, len(f.Records))
	for i, r := range f.Records {
		var err error
		if records[i], err = r.of(c.record); err != nil {
			return err
		}
	}
	return c.formats.Write(to, f.Layout, records)
}

// of returns the file's record with its share of the message's fields.
func (r fileRecord) of(message record.Record) (record.Record, error) {
	if r.Start < 0 || r.Start > r.End || r.End > len(message.Fields) {
		return record.Record{}, layout.ErrFrame
	}
	own := record.Record{Line: r.Line, Sheet: r.Sheet, Heading: r.Heading, Frame: r.Frame, Fields: message.Fields[r.Start:r.End]}
	if r.End <= len(message.Edits) {
		own.Edits = message.Edits[r.Start:r.End]
	}
	return own, nil
}

func (c *composer) content(mediaType, encoding string, content []byte, isBody bool) {
	if encoding == charset.CP932 {
		encoding = "ms932" // Under the name Shift_JIS, some programs refuse ① and 髙.
	}
	if strings.HasPrefix(mediaType, "text/") && encoding != "" {
		mediaType += "; charset=" + encoding
	}
	c.line("Content-Type", mediaType)
	if isBody && encoding == charset.UTF8 {
		if content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")); canStandBare(content) {
			c.out.WriteString("Content-Transfer-Encoding: 8bit\n\n")
			c.out.Write(content)
			return
		}
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	c.out.WriteString("Content-Transfer-Encoding: base64\n\n")
	const bytesInLine = 57
	for line := range slices.Chunk(content, bytesInLine) {
		c.out.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
}

// canStandBare reports whether no line of text is too long for mail, or could pass for a boundary or
// a mailbox's separator. Programs disagree on how to quote the last, so no such line is ever written.
func canStandBare(text []byte) bool {
	const longest = 998
	for line := range bytes.Lines(text) {
		if len(line) > longest || bytes.ContainsAny(line, "\r\x00") || bytes.HasPrefix(line, []byte("--"+boundaryStem)) ||
			bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
			return false
		}
	}
	return true
}

// Reframe lets reframe change each record of each attachment, as it would that of a file on its own.
func Reframe(r *record.Record, outputs []record.Output, reframe func(format string, r *record.Record, outputs []record.Output) error) error {
	var message part
	if json.Unmarshal(r.Frame, &message) != nil || len(outputs) != len(r.Fields) {
		return layout.ErrFrame
	}
	for parts := []*part{&message}; len(parts) > 0; parts = parts[1:] {
		p := parts[0]
		if p == nil {
			continue
		} else if parts = append(append(parts, p.Body), p.Parts...); p.File == nil {
			continue
		}
		for i, inFile := range p.File.Records {
			own, err := inFile.of(*r)
			if err == nil {
				err = reframe(p.File.Layout.Format, &own, outputs[inFile.Start:inFile.End])
			}
			if p.File.Records[i].Frame = own.Frame; err != nil {
				return err
			}
		}
	}
	var err error
	r.Frame, err = json.Marshal(message)
	return err
}
