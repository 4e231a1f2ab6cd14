// Package mail reads and writes Internet mail, alone (.eml) or in a mailbox (.mbox). A message
// is a record, with all its parts and attachments, and its thread is its subject.
package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"regexp"
	"sync"

	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The limits of one message.
const (
	// MaxMessageBytes bounds it as it is stored, and also the text of all its parts.
	MaxMessageBytes = 64 << 20
	maxHeaderBytes  = 1 << 20
	maxParts        = 1000
	maxDepth        = 30
	// maxFields bounds its values, among them the cells of attached tables.
	maxFields = 100_000
)

// A Reader yields a record for each message.
type Reader struct {
	source  *bufio.Reader
	layout  layout.Layout
	named   string
	formats Formats
	// line is the number of the next line, and start that of the next message. It is 0 after the last.
	line, start int
	// threads has the thread of each reply so far, for mailers that name only the message they answer.
	threads map[[sha256.Size]byte]string
}

// NewReader reads a mailbox if r starts as one, and else one message. The encoding, which may be
// empty, is that of the text that declares none or is not in the one it declares.
func NewReader(r io.Reader, encoding string, formats Formats) (*Reader, error) {
	reader := &Reader{source: bufio.NewReaderSize(r, 64<<10), formats: formats, line: 1, threads: map[[sha256.Size]byte]string{}}
	if encoding != "" {
		var err error
		if reader.named, err = charset.Canonical(encoding); err != nil {
			return nil, err
		}
	}
	head, err := reader.source.Peek(reader.source.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	content := bytes.TrimLeft(bytes.TrimPrefix(head, []byte(utf8BOM)), "\r\n")
	skipped := head[:len(head)-len(content)]
	reader.layout = layout.Layout{Format: layout.EML, LineEnd: cmp.Or(layout.FirstLineEnd(string(content)), "\r\n")}
	reader.line += bytes.Count(skipped, []byte("\n"))
	if reader.start = reader.line; len(content) == 0 && err != nil {
		reader.start = 0
	}
	isMailbox := bytes.HasPrefix(content, []byte("From ")) && !startsHeader(content)
	if len(content) > 0 && !isMailbox && !startsHeader(content) {
		return nil, errNotMail()
	} else if reader.layout.LineEnd == "\r" {
		return nil, errLineEnds()
	}
	if _, err := reader.source.Discard(len(skipped)); err != nil || !isMailbox {
		return reader, err
	}
	reader.layout.Format = layout.MBOX
	_, err = reader.appendLine(nil)
	return reader, err
}

// Layout returns what a Writer needs.
func (r *Reader) Layout() layout.Layout { return r.layout }

// Close does nothing, as the reader has no resources of its own.
func (r *Reader) Close() error { return nil }

// Next returns the next message, a *layout.RecordError for one that cannot be read, or io.EOF.
func (r *Reader) Next() (record.Record, error) {
	line := r.start
	if line == 0 {
		return record.Record{}, io.EOF
	}
	raw, err := r.readMessage()
	if err != nil {
		return record.Record{}, err
	}
	p := &parser{named: r.named, formats: r.formats}
	err = p.parse(raw)
	// One that cannot be read still leads from its replies to their thread.
	if p.record.Line, p.record.Subject = line, r.threadOf(p.ids); err != nil {
		return record.Record{}, &layout.RecordError{Line: line, Cause: err}
	}
	return p.record, nil
}

// threadOf returns the key of the ID of the thread's first message, as far as that is known.
func (r *Reader) threadOf(ids map[string]string) string {
	own := text.Key(ids["Message-ID"])
	first := text.Key(cmp.Or(ids["References"], ids["In-Reply-To"]))
	if first == "" {
		return own
	}
	first = cmp.Or(r.threads[sha256.Sum256([]byte(first))], first)
	if own != "" {
		r.threads[sha256.Sum256([]byte(own))] = first
	}
	return first
}

// separator is stricter than "From ", since some programs do not quote the lines that start so.
var separator = lazily(`^From (?:\S.* (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*(?:\d:\d\d.* \d{4}|\d{4} +\d+:\d\d).*|-|\S+@\S+|MAILER-DAEMON)\s*$`)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// readMessage reads up to the next message. Of one that is too long it keeps only enough to show that.
func (r *Reader) readMessage() (raw []byte, err error) {
	r.start = 0
	if r.layout.Format == layout.EML {
		return io.ReadAll(io.LimitReader(r.source, MaxMessageBytes+1))
	}
	for {
		start := min(len(raw), MaxMessageBytes+1)
		if raw, err = r.appendLine(raw[:start]); err != nil {
			return nil, err
		}
		line := raw[start:]
		isFrom := bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From "))
		switch {
		case isFrom && line[0] == '>':
			raw = append(raw[:start], line[1:]...)
		case isFrom && separator().Match(line):
			r.start = r.line - 1
			fallthrough
		case len(line) == 0:
			// The empty line before a separator is not the message's.
			if raw = raw[:start]; start <= MaxMessageBytes && bytes.HasSuffix(withoutLineEnd(raw), []byte("\n")) {
				raw = withoutLineEnd(raw)
			}
			return raw, nil
		}
	}
}

// appendLine appends a line with its end, but not much more of it than a message can hold.
func (r *Reader) appendLine(out []byte) ([]byte, error) {
	r.line++
	for start := len(out); ; {
		piece, err := r.source.ReadSlice('\n')
		if len(out) == start || len(out) <= MaxMessageBytes {
			out = append(out, piece...)
		}
		if err == nil || errors.Is(err, io.EOF) {
			return out, nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
}

func withoutLineEnd(line []byte) []byte {
	if line, ended := bytes.CutSuffix(line, []byte("\n")); ended {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return line
}
