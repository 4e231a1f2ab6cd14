package fhir

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Writer writes resources, and entries into the envelope before them.
type Writer struct {
	out io.Writer
	printer
	// envelope is the open one, of which members, and entries of them, are written.
	envelope         *value
	members, entries int
}

// NewWriter returns a writer of decoded text.
func NewWriter(out io.Writer, l layout.Layout) *Writer {
	return &Writer{out: out, printer: printer{lineEnd: cmp.Or(l.LineEnd, "\n")}}
}

// Write writes one record.
func (w *Writer) Write(r record.Record) error {
	var fr frame
	if json.Unmarshal(r.Frame, &fr) != nil || fr.Part == entryPart && w.envelope == nil {
		return layout.ErrFrame
	}
	f := filler{fields: r.Fields}
	v := f.fill(fr.Shape)
	if f.err != nil || v == nil {
		return f.err
	}
	if fr.Part == entryPart {
		w.entry(v)
		return w.flush()
	}
	w.closeEnvelope()
	if w.indent = fr.Indent; fr.Part == envelopePart {
		w.openEnvelope(v)
	} else {
		w.print(v, 0)
		w.WriteString(w.lineEnd)
	}
	return w.flush()
}

// Close completes the last Bundle. It does not close the destination.
func (w *Writer) Close() error {
	w.closeEnvelope()
	return w.flush()
}

func (w *Writer) flush() error {
	_, err := w.WriteTo(w.out)
	return err
}

func isEntries(v *value) bool { return v.kind == entriesKind }

// openEnvelope writes the members before the entries, and keeps the others.
func (w *Writer) openEnvelope(v *value) {
	w.envelope, w.members, w.entries = v, 0, 0
	if isEntries(v) {
		w.WriteByte('[')
		return
	}
	w.WriteByte('{')
	before := max(slices.IndexFunc(v.items, isEntries), 0)
	w.writeMembers(v.items[:before])
	v.items = slices.DeleteFunc(v.items[before:], isEntries)
}

func (w *Writer) writeMembers(members []*value) {
	for _, member := range members {
		w.member(objectKind, w.members, member.key, 1)
		w.print(member, 1)
		w.members++
	}
}

func (w *Writer) entry(v *value) {
	depth := 1
	if !isEntries(w.envelope) {
		if depth++; w.entries == 0 {
			w.member(objectKind, w.members, "entry", 1)
			w.WriteByte('[')
			w.members++
		}
	}
	w.member(arrayKind, w.entries, "", depth)
	w.print(v, depth)
	w.entries++
}

func (w *Writer) closeEnvelope() {
	if w.envelope == nil {
		return
	}
	end := "]"
	if !isEntries(w.envelope) {
		if end = "}"; w.entries > 0 {
			w.newLine(1)
			w.WriteByte(']')
		}
		w.writeMembers(w.envelope.items)
	}
	w.newLine(0)
	w.WriteString(end + w.lineEnd)
	w.envelope = nil
}
