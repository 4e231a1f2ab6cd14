package jsonl

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

var jsonNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$`)

// A Writer writes each record as a line.
type Writer struct {
	out  *layout.Lines
	line []byte
}

// NewWriter returns a writer to out.
func NewWriter(out *layout.Lines) *Writer { return &Writer{out: out} }

// Write writes one record.
func (w *Writer) Write(r record.Record) error {
	line, kept, err := render(w.line[:0], r)
	if w.line = line; err != nil || !kept {
		return err
	}
	return w.out.Write(line)
}

// render appends the JSON of r to out, and reports whether it is to be kept.
func render(out []byte, r record.Record) (text []byte, kept bool, err error) {
	shape, escapes, escaped := bytes.Cut(r.Frame, []byte{endOfShape})
	p := printer{shape: shape, fields: r.Fields, out: out}
	if escaped && json.Unmarshal(escapes, &p.escaping) != nil {
		return nil, false, layout.ErrFrame
	}
	p.copy(whitespace)
	kept = len(p.shape) == 0 || p.value()
	p.copy(whitespace)
	if p.broken || len(p.fields) > 0 || len(p.shape) > 0 {
		return nil, false, layout.ErrFrame
	}
	return p.out, kept, nil
}

// A printer fills a shape with fields.
type printer struct {
	shape    []byte
	fields   []record.Field
	escaping escaping
	out      []byte
	broken   bool
}

// skip passes over the characters of set at the start of the shape, and returns them.
func (p *printer) skip(set string) []byte {
	rest := bytes.TrimLeft(p.shape, set)
	skipped := p.shape[:len(p.shape)-len(rest)]
	p.shape = rest
	return skipped
}

func (p *printer) copy(set string) { p.out = append(p.out, p.skip(set)...) }

// peek returns the next byte of the shape, which must have one.
func (p *printer) peek() byte {
	if len(p.shape) == 0 {
		p.broken = true
		return endOfShape
	}
	return p.shape[0]
}

// field consumes a mark and returns its field.
func (p *printer) field() record.Field {
	if len(p.fields) == 0 {
		p.broken = true
		return record.Field{}
	}
	f := p.fields[0]
	p.fields, p.shape = p.fields[1:], p.shape[1:]
	return f
}

// value prints a value, and reports whether it is to be kept.
func (p *printer) value() (kept bool) {
	switch mark := p.peek(); mark {
	case '{', '[':
		p.container(mark)
	case stringMark, numberMark, numbersMark:
		f := p.field()
		if mark == numberMark && jsonNumber.MatchString(f.Text) || mark == numbersMark && json.Valid([]byte("["+f.Text+"]")) {
			p.out = append(p.out, f.Text...)
		} else {
			p.out = p.escaping.appendQuoted(p.out, f.Text)
		}
		return f.Treatment != record.Drop
	case elementsMark:
		// No JSON holds this byte, so it shows the writer where the elements go.
		p.out, p.shape = append(p.out, endOfShape), p.shape[1:]
	case 't', 'f', 'n':
		p.copy("truefalsn")
	default:
		p.broken = true
	}
	return true
}

func (p *printer) container(open byte) {
	p.out, p.shape = append(p.out, open), p.shape[1:]
	p.copy(whitespace)
	keys := layout.Names{}
	var gap []byte // the comma and white space after the previous member
	for written := 0; p.peek() != '}' && p.peek() != ']' && !p.broken; {
		start := len(p.out)
		if written > 0 {
			p.out = append(p.out, gap...)
		}
		keyKept := open == '[' || p.key(keys)
		if p.value() && keyKept {
			written++
		} else {
			p.out = p.out[:start]
		}
		gap = p.skip(whitespace + ",")
	}
	if !p.broken {
		p.out, p.shape = append(append(p.out, gap...), p.shape[0]), p.shape[1:]
	}
}

// key prints a key and its colon, and reports whether it is to be kept.
func (p *printer) key(taken layout.Names) (kept bool) {
	mark, f := p.peek(), p.field()
	key := f.Text
	if kept = f.Treatment != record.Drop; kept && mark == keyMark {
		key = taken.Claim(func(n int) (string, string) {
			if n == 1 {
				return f.Text, f.Text
			}
			numbered := f.Text + "_" + strconv.Itoa(n)
			return numbered, numbered
		})
	}
	p.out = p.escaping.appendQuoted(p.out, key)
	p.copy(whitespace + ":")
	return kept
}
