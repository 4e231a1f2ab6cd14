package hl7

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Writer writes each record as a message, in the character set that it came in.
type Writer struct {
	out    io.Writer
	finish func() error
	// unended says that the last message had no final line end.
	unended           bool
	messages, batches int
}

// NewWriter returns a writer of a file with the layout l.
func NewWriter(w io.Writer, l layout.Layout) (*Writer, error) {
	if isUTF16(l.Encoding) {
		text, err := charset.NewWriter(w, l.Encoding, l.BOM)
		if err != nil {
			return nil, err
		}
		return &Writer{out: text, finish: text.Close}, nil
	}
	out := bufio.NewWriter(w)
	var err error
	if l.BOM {
		_, err = out.WriteString(utf8BOM)
	}
	return &Writer{out: out, finish: out.Flush}, err
}

// Close completes the file. It does not close the destination.
func (w *Writer) Close() error { return w.finish() }

// Write writes one message, or one header or trailer of a batch.
func (w *Writer) Write(r record.Record) error {
	var f frame
	if json.Unmarshal(r.Frame, &f) != nil || !f.Delimiters.valid() || len(f.Shape) < len("MSH") {
		return layout.ErrFrame
	}
	var message []byte
	if w.unended {
		message = append(message, '\r')
	}
	message, err := f.fill(message, r.Fields, w.count(strings.TrimLeft(f.Shape, leaders)))
	if err != nil {
		return err
	}
	w.unended = strings.IndexByte(lineEnds, f.Shape[len(f.Shape)-1]) < 0
	if message, err = encode(message, f.Encoding); err != nil {
		return err
	}
	_, err = w.out.Write(message)
	return err
}

// count takes note of a record, and returns the count that it states if it is a trailer.
func (w *Writer) count(shape string) (n int) {
	switch shape[:min(len(shape), 3)] {
	case "MSH":
		w.messages++
	case "FHS":
		w.messages, w.batches = 0, 0
	case "BHS":
		w.messages = 0
		w.batches++
	case "BTS":
		n, w.messages = w.messages, 0
	case "FTS":
		// Messages without a batch header are one batch.
		n, w.batches = max(w.batches, 1), 0
	}
	return n
}

// fill appends the shape, with the fields in place of its marks.
func (f frame) fill(out []byte, fields []record.Field, count int) ([]byte, error) {
	var rest string
	var s style
	var lines []string
	next := 0
	for _, b := range []byte(f.Shape) {
		switch b {
		case countMark:
			out = strconv.AppendInt(out, int64(count), 10)
		case lineMark:
			// A replacement may have joined two lines, which leaves the last segment empty.
			if len(lines) > 0 {
				out, lines = f.Delimiters.appendEscaped(out, lines[0], style{}), lines[1:]
			}
		case restMark:
			out = f.Delimiters.appendEscaped(out, rest, s)
		case valueMark, firstMark, unwrittenMark:
			if next == len(fields) {
				return nil, layout.ErrFrame
			}
			s = f.Styles[next]
			value, err := s.value(fields[next])
			if err != nil {
				return nil, err
			}
			next++
			if s.Lines > 0 {
				lines = strings.SplitN(value, "\n", s.Lines)
				value, lines = lines[0], lines[1:]
			}
			if b == firstMark {
				value, rest, _ = strings.Cut(value, " ")
			}
			if b != unwrittenMark {
				out = f.Delimiters.appendEscaped(out, value, s)
			}
		default:
			out = append(out, b)
		}
	}
	if next != len(fields) {
		return nil, layout.ErrFrame
	}
	return out, nil
}

// value returns what is to be written for a field, before escaping.
func (s style) value(f record.Field) (string, error) {
	switch {
	case f.Treatment == record.Drop, s.Numeric && strings.Trim(f.Text, "0123456789 -.") != "":
		return "", nil
	case s.Base64 != "":
		data, err := encode([]byte(f.Text), s.Base64)
		return base64.StdEncoding.EncodeToString(data), err
	}
	return f.Text, nil
}
