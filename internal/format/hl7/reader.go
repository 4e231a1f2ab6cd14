// Package hl7 reads and writes HL7 version 2 messages. A message is a record, and
// each of its values a field, treated by its data type.
package hl7

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// MaxMessageBytes bounds a message, with its attachments.
const MaxMessageBytes = 64 << 20

const (
	// lineEnds end a segment: CR, LF, MLLP's end of block and DOS's end of file.
	lineEnds = "\r\n\x1C\x1A"
	// leaders may stand before a message: MLLP's start of block, and white space.
	leaders = "\x0B \t" + lineEnds
)

var errNotHL7 = fault.Errorf("not-hl7", "not HL7 v2: no line starts with an MSH segment")

// A Reader yields a record for each message, and a Heading record for each header
// and trailer of a batch.
type Reader struct {
	source *bufio.Reader
	layout layout.Layout
	// named is the encoding that the user named, if any.
	named string
	// declared is the encoding of the last message, if it declared one.
	declared string
	// delimiters are those of the last header, which its trailer shares.
	delimiters delimiters
	// ahead holds what has been read of the next record, from the line numbered aheadLine.
	ahead     []byte
	aheadLine int
	line      int
	started   bool
}

// NewReader reads messages from r. The encoding, which may be empty, is that of
// the messages that declare none or are not in the one they declare.
func NewReader(r io.Reader, encoding string) (*Reader, error) {
	name, err := charset.Canonical(encoding)
	if err != nil {
		return nil, err
	}
	reader := &Reader{source: bufio.NewReader(r), delimiters: usualDelimiters, line: 1, aheadLine: 1}
	reader.layout = layout.Layout{Format: layout.HL7, Encoding: name}
	if encoding != "" {
		reader.named = name
	}
	head, err := reader.source.Peek(len(utf8BOM))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch start := string(head); {
	case start == utf8BOM:
		reader.layout.Encoding, reader.layout.BOM = charset.UTF8, true
		_, err = reader.source.Discard(len(utf8BOM))
		return reader, err
	case isUTF16(name), strings.HasPrefix(start, "\xFF\xFE"), strings.HasPrefix(start, "\xFE\xFF"):
		text, err := charset.NewReader(reader.source, name)
		if err != nil {
			return nil, err
		}
		reader.source, reader.layout.Encoding, reader.layout.BOM = bufio.NewReader(text), text.Encoding, text.BOM
	}
	return reader, nil
}

// Layout returns what a Writer needs.
func (r *Reader) Layout() layout.Layout { return r.layout }

// Close does nothing, as the reader has no resources of its own.
func (r *Reader) Close() error { return nil }

// Next returns the next record, a *layout.RecordError for one that cannot be
// read, or io.EOF.
func (r *Reader) Next() (record.Record, error) {
	line := r.aheadLine
	raw, err := r.readRecord()
	if err != nil {
		return record.Record{}, err
	}
	if len(skipLeaders(raw)) == 0 {
		return record.Record{}, io.EOF
	}
	if r.started = r.started || startsRecord(raw); !r.started && r.ahead == nil {
		return record.Record{}, errNotHL7
	}
	rec, err := r.parse(raw)
	if err != nil {
		return record.Record{}, &layout.RecordError{Line: line, Cause: err}
	}
	rec.Line = line
	return rec, nil
}

// readRecord returns the lines up to the next one that starts a record.
func (r *Reader) readRecord() ([]byte, error) {
	raw, first := r.ahead, r.aheadLine
	r.ahead = nil
	hasContent := len(raw) > 0
	for start := len(raw); ; start = len(raw) {
		r.aheadLine = r.line
		var err error
		if raw, err = r.appendLine(raw); err != nil {
			return nil, err
		}
		switch line := raw[start:]; {
		case len(line) == 0:
			return raw, nil
		case hasContent && startsRecord(line):
			r.ahead = bytes.Clone(line)
			return raw[:start], nil
		case len(raw) > MaxMessageBytes:
			return nil, fault.Errorf("hl7-long-message", "line %d: the message is longer than the limit of %d MiB", first, MaxMessageBytes>>20)
		default:
			hasContent = hasContent || len(skipLeaders(line)) > 0
		}
	}
}

// appendLine reads a line with all its line ends. It also stops before a header
// in mid-line, which is what joining files without a final line end gives.
func (r *Reader) appendLine(out []byte) ([]byte, error) {
	const header = "MSH" + string(usualDelimiters)
	start, ended := len(out), false
	for inText := false; len(out)-start <= MaxMessageBytes; {
		b, err := r.source.ReadByte()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		isEnd := b < ' ' && strings.IndexByte(lineEnds, b) >= 0
		if ended && !isEnd {
			return out, r.source.UnreadByte()
		}
		if inText && (b == 'M' || b == utf8BOM[0]) {
			if err := r.source.UnreadByte(); err != nil {
				return nil, err
			}
			// A failed read shows again at the next byte.
			if next, _ := r.source.Peek(len(utf8BOM + header)); bytes.HasPrefix(bytes.TrimPrefix(next, []byte(utf8BOM)), []byte(header)) {
				return out, nil
			}
			if _, err := r.source.Discard(1); err != nil {
				return nil, err
			}
		}
		var previous byte
		if len(out) > start {
			previous = out[len(out)-1]
		}
		if b == '\r' && previous != 0x1C || b == '\n' && previous != '\r' {
			r.line++
		}
		out, ended, inText = append(out, b), isEnd, inText || ' ' < b && b < 0x7F
	}
	return out, nil
}

func skipLeaders(raw []byte) []byte { return bytes.TrimLeft(raw, leaders+utf8BOM) }

func startsRecord(line []byte) bool {
	line = skipLeaders(line)
	if len(line) < 3 {
		return false
	}
	name := string(line[:3])
	if len(line) == 3 || strings.IndexByte(lineEnds, line[3]) >= 0 {
		return isTrailer(name)
	}
	return isDelimiter(line[3]) && (isTrailer(name) || isHeader(name) && (line[3] == '|' || len(line) > 4 && isDelimiter(line[4])))
}

func isHeader(name string) bool  { return name == "MSH" || name == "BHS" || name == "FHS" }
func isTrailer(name string) bool { return name == "BTS" || name == "FTS" }

func (r *Reader) parse(raw []byte) (record.Record, error) {
	if !startsRecord(raw) {
		return record.Record{}, fault.Errorf("hl7-no-msh", "the text does not start with an MSH segment")
	}
	body := skipLeaders(raw)
	leader := string(raw[:len(raw)-len(body)])
	name, d := string(body[:3]), r.delimiters
	if isHeader(name) {
		declared, _, _ := bytes.Cut(body[4:min(len(body), 11)], body[3:4])
		if d = delimiters(string(body[3:4]) + strings.TrimRight(string(declared), lineEnds)); !d.valid() {
			return record.Record{}, fault.Errorf("hl7-delimiters", "%s-2 does not declare four distinct delimiters", name)
		}
		r.delimiters = d
	}
	message, encoding, err := r.decode(body, d, r.layout.BOM || strings.Contains(leader, utf8BOM))
	if err != nil {
		return record.Record{}, err
	}
	p := &parser{frame: frame{Encoding: encoding, Delimiters: d}}
	if strings.Contains(leader, "\x0B") {
		p.shape = append(p.shape, '\x0B')
	}
	return p.parse(message, name != "MSH")
}

// decode turns a message into text before it is split, since the bytes of a kanji
// can be those of a delimiter.
func (r *Reader) decode(body []byte, d delimiters, marked bool) (message, encoding string, err error) {
	// The headers and trailers of a batch declare no character set, and follow its messages.
	switch name := string(body[:3]); {
	case name == "MSH":
		r.declared = declaredEncoding(body, d)
	case isHeader(name):
		coming, _ := r.source.Peek(r.source.Size()) // a failed read shows again at the next byte
		_, header, _ := bytes.Cut(slices.Concat(r.ahead, coming), []byte("MSH"+d.field()))
		r.declared = declaredEncoding(slices.Concat([]byte("MSH"+d.field()), header), d)
	}
	// An editor that adds a byte order mark does not update MSH-18.
	if encoding = charset.UTF8; !isUTF16(r.layout.Encoding) && (!marked || bytes.IndexByte(body, esc) >= 0) {
		encoding = cmp.Or(r.declared, r.named, charset.UTF8)
	}
	message, err = decode(body, encoding)
	if err != nil && r.named != "" && !isUTF16(r.named) {
		encoding = r.named
		message, err = decode(body, encoding)
	}
	if bad := new(charset.Error); errors.As(err, &bad) {
		err = fault.Errorf("hl7-not-text", "the message is not %s text: %s", bad.Encoding, cmp.Or(charset.JISX0213Advice(body), bad.Advice))
	}
	return message, encoding, err
}
