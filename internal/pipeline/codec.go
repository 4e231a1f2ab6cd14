package pipeline

import (
	"encoding/binary"
	"math"

	"nanashi/internal/record"
)

// encode packs a record, its findings and its detect.Values for the spool. Gob cannot be read from
// the middle of a file, and JSON would make it several times as large and slow.
func encode(r record.Record, findings record.Findings, values []record.Value) []byte {
	var head encoder
	for _, v := range values {
		head.text(v.Text)
		head.text(string(v.Label))
		head.flag(v.Stated)
	}
	e := make(encoder, 0, len(head)+r.Size()+64)
	e.text(string(head))
	e.text(r.Subject)
	e.number(r.Line)
	e.number(r.Sheet)
	e.flag(r.Heading)
	e.text(string(r.Frame))
	e.number(len(r.Omitted))
	for _, kind := range r.Omitted {
		e.text(kind)
	}
	e.number(len(r.Fields))
	for i, f := range r.Fields {
		e.text(f.Column)
		e.text(f.Text)
		e.text(string(f.Kind))
		e.text(string(f.Treatment))
		e.text(string(f.Dropped))
		e.flag(f.Typed)
		e.text(f.Subject)
		e.number(len(findings[i]))
		for _, s := range findings[i] {
			e.number(s.Start)
			e.number(s.End)
			e.text(string(s.Label))
			e.text(string(s.Reason))
			e = binary.LittleEndian.AppendUint64(e, math.Float64bits(s.Score))
		}
	}
	return e
}

func decodeValues(body []byte) (values []record.Value) {
	d := decoder{body}
	for d.body = d.take(d.number()); len(d.body) > 0; {
		values = append(values, record.Value{Text: d.text(), Label: record.Label(d.text()), Stated: d.number() == 1})
	}
	return values
}

func decodeSubject(body []byte) string {
	d := decoder{body}
	d.take(d.number())
	return d.text()
}

func decode(body []byte) (record.Record, record.Findings) {
	d := decoder{body}
	d.take(d.number())
	r := record.Record{Subject: d.text(), Line: d.number(), Sheet: d.number(), Heading: d.number() == 1}
	if frame := d.text(); frame != "" {
		r.Frame = []byte(frame)
	}
	for range d.number() {
		r.Omitted = append(r.Omitted, d.text())
	}
	r.Fields = make([]record.Field, d.number())
	findings := make(record.Findings, len(r.Fields))
	for i := range r.Fields {
		r.Fields[i] = record.Field{
			Column: d.text(), Text: d.text(), Kind: record.Kind(d.text()), Treatment: record.Treatment(d.text()),
			Dropped: record.Label(d.text()), Typed: d.number() == 1, Subject: d.text(),
		}
		for range d.number() {
			findings[i] = append(findings[i], record.Span{
				Start: d.number(), End: d.number(), Label: record.Label(d.text()), Reason: record.Reason(d.text()), Score: d.score(),
			})
		}
	}
	return r, findings
}

// encodeSpans packs spans as the findings of an empty record.
func encodeSpans(spans [][]record.Span) []byte {
	return encode(record.Record{Fields: make([]record.Field, len(spans))}, spans, nil)
}

type encoder []byte

func (e *encoder) number(n int) { *e = binary.AppendVarint(*e, int64(n)) }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) text(s string) {
	e.number(len(s))
	*e = append(*e, s...)
}

// A decoder trusts its input, which this process wrote.
type decoder struct{ body []byte }

func (d *decoder) take(n int) []byte {
	taken := d.body[:n]
	d.body = d.body[n:]
	return taken
}

func (d *decoder) number() int {
	n, width := binary.Varint(d.body)
	d.take(width)
	return int(n)
}

func (d *decoder) text() string { return string(d.take(d.number())) }

func (d *decoder) score() float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(d.take(8)))
}
