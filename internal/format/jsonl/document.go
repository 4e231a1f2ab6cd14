package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// MaxDocumentBytes bounds a JSON file, which is held in memory.
const MaxDocumentBytes = 512 << 20

const (
	// elementsMark stands in the shape of the envelope for the elements of its array.
	elementsMark = 'E'
	// elementMark starts the frame of an element.
	elementMark = ','
)

// A DocumentReader reads a file of one JSON value. It yields the envelope,
// which is all but the elements of the main array, and then each element.
type DocumentReader struct {
	envelope *record.Record
	list     list
	text     []byte
	// line is that of the offset counted.
	line, counted int
}

// A list is an array. Element i, with the white space about it, lies between
// the bytes at bounds[i] and bounds[i+1].
type list struct {
	key     string
	bounds  []int
	objects bool
}

// NewDocumentReader reads decoded text whole.
func NewDocumentReader(text io.Reader, isHeader func(string) bool) (*DocumentReader, error) {
	all, err := io.ReadAll(io.LimitReader(text, MaxDocumentBytes+1))
	if err != nil {
		return nil, err
	}
	if len(all) > MaxDocumentBytes {
		return nil, fault.Errorf("json-too-large", "the file is larger than the limit of %d MiB: convert it to JSON Lines", MaxDocumentBytes>>20)
	}
	if err := validate(all); err != nil {
		return nil, err
	}
	r := &DocumentReader{text: all, line: 1, list: mainList(all)}
	if b := r.list.bounds; len(b) > 0 {
		envelope, err := parseWithin(slices.Concat(all[:b[0]+1], []byte{elementsMark}, all[b[len(b)-1]:]), "", 0)
		if err != nil {
			return nil, err
		}
		if len(all) > layout.MaxRowBytes || !describesSubject(envelope, isHeader) {
			envelope.Heading = !slices.ContainsFunc(envelope.Fields, func(f record.Field) bool { return f.Kind != record.KindKey })
			r.envelope = &envelope
			return r, nil
		}
	}
	whole, err := parseWithin(all, "", 0)
	r.envelope, r.list = &whole, list{}
	return r, err
}

func validate(text []byte) error {
	if json.Valid(text) {
		return nil
	}
	// The library's message quotes the input, so it is not passed on.
	line := 1
	if syntax := new(json.SyntaxError); errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		if strings.Contains(syntax.Error(), "max depth") {
			return errTooDeep
		}
		line += bytes.Count(text[:max(0, min(int(syntax.Offset), len(text))-1)], []byte("\n"))
	}
	return fault.Errorf("json-invalid", "line %d: not valid JSON: pass --format jsonl if the file has one value a line", line)
}

func parseWithin(value []byte, path string, depth int) (record.Record, error) {
	if len(value) > layout.MaxRowBytes {
		return record.Record{}, fault.Errorf("json-record-too-large", "a record is larger than the limit of %d MiB", layout.MaxRowBytes>>20)
	}
	return parse(value, path, depth)
}

// mainList finds the array that valid text is, or else the longest array of
// objects among its members.
func mainList(text []byte) list {
	decoder := json.NewDecoder(bytes.NewReader(text))
	switch open, _ := decoder.Token(); open {
	case json.Delim('['):
		return listAt(text, int(decoder.InputOffset())-1)
	case json.Delim('{'):
	default:
		return list{}
	}
	var longest list
	for decoder.More() {
		key, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		if value[0] != '[' {
			continue
		}
		if l := listAt(text, int(decoder.InputOffset())-len(value)); l.objects && len(l.bounds) > len(longest.bounds) {
			longest = l
			longest.key, _ = key.(string)
		}
	}
	return longest
}

func listAt(text []byte, start int) list {
	decoder := json.NewDecoder(bytes.NewReader(text[start:]))
	_, _ = decoder.Token() // The text is valid.
	l := list{bounds: []int{start}, objects: true}
	var element json.RawMessage
	for decoder.More() && decoder.Decode(&element) == nil {
		end := start + int(decoder.InputOffset())
		if rest := bytes.TrimLeft(text[end:], whitespace); rest[0] == ',' {
			end = len(text) - len(rest)
		}
		l.bounds, l.objects = append(l.bounds, end), l.objects && element[0] == '{'
	}
	if len(l.bounds) == 1 {
		return list{}
	}
	return l
}

var isoDate = regexp.MustCompile(`^\d{4}[-/]\d\d[-/]\d\d`)

// describesSubject reports whether an envelope has a well-known key, other than
// a date's. Then the array may be one patient's visits, in which the name in
// the envelope must be sought, so the file stays one record.
func describesSubject(envelope record.Record, isHeader func(string) bool) bool {
	return slices.ContainsFunc(envelope.Fields, func(f record.Field) bool {
		return f.Kind != record.KindKey && !isoDate.MatchString(f.Text) && slices.ContainsFunc(strings.Split(f.Column, "."), isHeader)
	})
}

// Next returns the next record, or io.EOF.
func (r *DocumentReader) Next() (record.Record, error) {
	if envelope := r.envelope; envelope != nil {
		r.envelope, envelope.Line = nil, 1
		return *envelope, nil
	}
	if len(r.list.bounds) < 2 {
		return record.Record{}, io.EOF
	}
	element := r.text[r.list.bounds[0]+1 : r.list.bounds[1]]
	r.list.bounds = r.list.bounds[1:]
	start := r.list.bounds[0] - len(bytes.TrimLeft(element, whitespace))
	r.line, r.counted = r.line+bytes.Count(r.text[r.counted:start], []byte("\n")), start
	rec, err := parseWithin(element, r.list.key, 1)
	if err != nil {
		return record.Record{}, fault.AtLine(r.line, err)
	}
	rec.Line, rec.Frame = r.line, append([]byte{elementMark}, rec.Frame...)
	return rec, nil
}

// A DocumentWriter writes an envelope around any of its elements. Without the
// envelope, they make a bare array.
type DocumentWriter struct {
	out             io.Writer
	started, filled bool
	// closed says that the envelope has no place for elements, its array being dropped.
	closed bool
	tail   []byte
}

// NewDocumentWriter returns a writer to out.
func NewDocumentWriter(out io.Writer) *DocumentWriter { return &DocumentWriter{out: out} }

// Write writes one record.
func (w *DocumentWriter) Write(r record.Record) error {
	var isElement bool
	r.Frame, isElement = bytes.CutPrefix(r.Frame, []byte{elementMark})
	text, kept, err := render(nil, r)
	switch {
	case err != nil:
		return err
	case !isElement && w.started:
		return layout.ErrFrame
	case !kept || w.closed:
		return nil
	case !isElement:
		var open bool
		text, w.tail, open = bytes.Cut(text, []byte{endOfShape})
		w.closed = !open
	case !w.started:
		text, w.tail = append([]byte("["), text...), []byte("]\n")
	case w.filled:
		text = append([]byte(","), text...)
	}
	w.started, w.filled = true, isElement
	_, err = w.out.Write(text)
	return err
}

// Close completes the value.
func (w *DocumentWriter) Close() error {
	if !w.started {
		w.tail = []byte("[]\n")
	}
	_, err := w.out.Write(w.tail)
	return err
}
