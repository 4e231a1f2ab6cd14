// Package labelled reads, writes and scores labelled documents: JSON Lines as
// doccano exports them, with offsets in Unicode code points.
package labelled

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// MaxLineBytes is the longest line that is read.
const MaxLineBytes = 64 << 20

// A Document is a text with its labelled spans.
type Document struct {
	// ID is the document's id as it was written, or else its line number.
	ID    json.RawMessage
	Text  string
	Spans []record.Span
}

// Read yields the documents of r in order. An error names the line, never its
// content, and ends the sequence.
func Read(r io.Reader) iter.Seq2[Document, error] { return read(r, true) }

// ReadTexts is like Read, but ignores any labels.
func ReadTexts(r io.Reader) iter.Seq2[Document, error] { return read(r, false) }

func read(r io.Reader, withSpans bool) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, MaxLineBytes)
		number := 1
		for ; lines.Scan(); number++ {
			line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
			if len(line) == 0 {
				continue
			}
			d, err := parse(line, number, withSpans)
			if err != nil {
				yield(Document{}, fault.AtLine(number, err))
				return
			}
			if !yield(d, nil) {
				return
			}
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(Document{}, fault.Errorf("labels-long-line", "line %d: longer than the limit of %d MB", number, MaxLineBytes>>20))
		case err != nil:
			yield(Document{}, fault.AtLine(number, err))
		}
	}
}

// parse passes on none of the decoder's errors, since they quote the input.
func parse(line []byte, number int, withSpans bool) (Document, error) {
	if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
		return Document{}, fault.Errorf("labels-not-utf8", "not UTF-8 text")
	}
	var raw struct {
		ID, Label, Labels json.RawMessage
		Text              *string
	}
	if json.Unmarshal(line, &raw) != nil || raw.Text == nil {
		return Document{}, fault.Errorf("labels-no-text", `not a JSON object with a "text" string`)
	}
	d := Document{ID: raw.ID, Text: *raw.Text}
	if isAbsent(d.ID) {
		d.ID = strconv.AppendInt(nil, int64(number), 10)
	}
	if isAbsent(raw.Label) {
		raw.Label = raw.Labels
	}
	if !withSpans || isAbsent(raw.Label) {
		return d, nil
	}
	var err error
	d.Spans, err = parseSpans(raw.Label, utf8.RuneCountInString(d.Text))
	return d, err
}

func isAbsent(value json.RawMessage) bool { return value == nil || string(value) == "null" }

func parseSpans(list json.RawMessage, length int) ([]record.Span, error) {
	var triples [][]json.RawMessage
	if json.Unmarshal(list, &triples) != nil {
		return nil, fault.Errorf("labels-no-list", `"label" is not a list of [start, end, "LABEL"]`)
	}
	spans := make([]record.Span, len(triples))
	for i, triple := range triples {
		s := &spans[i]
		var name string
		if len(triple) < 3 || errors.Join(
			json.Unmarshal(triple[0], &s.Start), json.Unmarshal(triple[1], &s.End), json.Unmarshal(triple[2], &name),
		) != nil {
			return nil, fault.Errorf("labels-bad-span", `span %d is not [start, end, "LABEL"]`, i+1)
		}
		if s.Start < 0 || s.Start >= s.End || s.End > length {
			return nil, fault.Errorf("labels-span-outside", "span %d is empty or lies outside the text's %d code points", i+1, length)
		}
		var known bool
		if s.Label, known = record.ParseLabel(name); strings.EqualFold(name, string(record.Ignore)) {
			s.Label = record.Ignore
		} else if !known {
			return nil, fault.Errorf("labels-unknown-label", "span %d has an unknown label; the labels are %v, %v and %s",
				i+1, record.IdentifierLabels, record.ProtectedLabels, record.Ignore)
		}
	}
	record.SortSpans(spans)
	return spans, nil
}

// Write writes d as one line.
func Write(w io.Writer, d Document) error {
	triples := make([][3]any, len(d.Spans))
	for i, s := range d.Spans {
		triples[i] = [3]any{s.Start, s.End, s.Label}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		ID    json.RawMessage `json:"id"`
		Text  string          `json:"text"`
		Label [][3]any        `json:"label"`
	}{d.ID, d.Text, triples})
}
