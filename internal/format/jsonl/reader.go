// Package jsonl reads and writes JSON Lines and JSON. Every key, string and number is a
// field; order, spacing and escapes are kept in the frame.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

const (
	// MaxDepth bounds the nesting of objects and arrays.
	MaxDepth = 200
	// maxPathBytes bounds a line's key paths together, since each repeats its parents.
	maxPathBytes = 64 << 20
	// MaxValues bounds the keys and values of a line, each of which takes some hundred bytes of memory.
	MaxValues = 250_000
	// From packFrom values on, the small numbers of an array count as one for each packBytes.
	packFrom, packBytes = 50_000, 64 << 10
)

// A frame is the line with these marks in place of its fields, followed by
// endOfShape and the escaping if that is not the usual one.
const (
	stringMark      = '"'
	numberMark      = '0'
	numbersMark     = 'N'
	keyMark         = 'K'
	repeatedKeyMark = 'R' // the source itself has the key twice
	endOfShape      = 0
)

const whitespace = " \t\r\n"

var errTooDeep = fault.Errorf("json-too-deep", "JSON is nested deeper than the limit of %d", MaxDepth)

// A Reader yields a record for each line. A blank line is a Heading record.
type Reader struct {
	lines    *bufio.Scanner
	pending  bool // lines holds a line that Next has not returned
	searched int  // bytes of the coming line known to hold no line end
	line     int
}

// NewReader returns a reader of decoded text, and completes l.
func NewReader(text io.Reader, l *layout.Layout) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(text)}
	r.lines.Buffer(make([]byte, 64<<10), layout.MaxRowBytes)
	r.lines.Split(r.splitLine)
	r.pending = r.lines.Scan()
	l.LineEnd = layout.FirstLineEnd(r.lines.Text())
	return r, r.err()
}

// splitLine is bufio.ScanLines, but keeps the line end and accepts a lone CR.
func (r *Reader) splitLine(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if i := bytes.IndexAny(data[r.searched:], "\r\n"); i >= 0 {
		end = r.searched + i
	}
	if len(data) == 0 || !atEOF && (end == len(data) || end == len(data)-1 && data[end] == '\r') {
		r.searched = end
		return 0, nil, nil
	}
	r.searched = 0
	end += len(layout.FirstLineEnd(string(data[end:min(end+2, len(data))])))
	return end, data[:end], nil
}

func (r *Reader) err() error {
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return fault.Errorf("jsonl-long-line", "line %d: the line is longer than the limit of %d MiB", r.line+1, layout.MaxRowBytes>>20)
	}
	return r.lines.Err()
}

// Next returns the next record, or io.EOF.
func (r *Reader) Next() (record.Record, error) {
	found := r.pending || r.lines.Scan()
	r.pending = false
	// The scanner also yields the part of a line before a failed read.
	if err := r.err(); err != nil {
		return record.Record{}, err
	}
	if !found {
		return record.Record{}, io.EOF
	}
	r.line++
	rec, err := parseLine(r.lines.Bytes())
	if err != nil {
		return record.Record{}, fault.AtLine(r.line, err)
	}
	rec.Line = r.line
	return rec, nil
}

var notANumber = regexp.MustCompile(`[:,\[]\s*(?:NaN|-?Infinity)\s*[,}\]]`)

func parseLine(line []byte) (record.Record, error) {
	if len(bytes.Trim(line, whitespace)) == 0 {
		return record.Record{Heading: true, Frame: bytes.Clone(line)}, nil
	}
	if !json.Valid(line) {
		// The library's message quotes the input, so it is not passed on.
		if err := json.Unmarshal(line, new(json.RawMessage)); strings.Contains(fmt.Sprint(err), "max depth") {
			return record.Record{}, errTooDeep
		}
		if notANumber.Match(line) {
			return record.Record{}, fault.Errorf("jsonl-nan", "not valid JSON: it holds NaN or Infinity, as Python writes a missing number; export those as null")
		}
		return record.Record{}, fault.Errorf("jsonl-invalid", "not valid JSON: each line must hold one whole value")
	}
	return parse(line, "", 0)
}

// parse makes a record of a valid value that stands at that path and depth.
func parse(value []byte, path string, depth int) (record.Record, error) {
	p := parser{rest: value}
	if err := p.value(path, depth); err != nil {
		return record.Record{}, err
	}
	if p.escaping.Forms != nil || p.escaping.Exceptions != nil || p.escaping.UpperHex {
		escapes, err := json.Marshal(&p.escaping)
		if err != nil {
			return record.Record{}, err
		}
		p.shape = append(append(p.shape, endOfShape), escapes...)
	}
	return record.Record{Fields: p.fields, Frame: p.shape}, nil
}

// A parser splits valid JSON into fields and shape.
type parser struct {
	rest      []byte
	fields    []record.Field
	shape     []byte
	escaping  escaping
	pathBytes int
}

// copy moves n bytes of structure, and the white space after them, to the shape.
func (p *parser) copy(n int) {
	rest := bytes.TrimLeft(p.rest[n:], whitespace)
	p.shape = append(p.shape, p.rest[:len(p.rest)-len(rest)]...)
	p.rest = rest
}

// take moves a field, n bytes long in the line, to the fields.
func (p *parser) take(f record.Field, mark byte, n int) {
	p.fields = append(p.fields, f)
	p.shape = append(p.shape, mark)
	p.rest = p.rest[n:]
	p.copy(0)
}

func (p *parser) value(path string, depth int) error {
	p.copy(0)
	switch p.rest[0] {
	case '{', '[':
		return p.container(path, depth+1)
	case '"':
		text, n := p.escaping.unquote(p.rest)
		p.take(record.Field{Column: path, Text: text}, stringMark, n)
	case 't', 'n':
		p.copy(len("true"))
	case elementsMark:
		p.copy(1)
	case 'f':
		p.copy(len("false"))
	default:
		n := len(p.rest) - len(bytes.TrimLeft(p.rest, "0123456789+-.eE"))
		p.take(record.Field{Column: path, Text: string(p.rest[:n]), Kind: record.KindNumber}, numberMark, n)
	}
	return nil
}

func (p *parser) container(path string, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	isObject := p.rest[0] == '{'
	keys := map[string]bool{}
	for p.copy(1); p.rest[0] != '}' && p.rest[0] != ']'; {
		inner := path
		if isObject {
			if inner = p.key(path, keys); p.pathBytes > maxPathBytes {
				return fault.Errorf("jsonl-long-paths", "the key paths are longer, together, than the limit of %d MiB", maxPathBytes>>20)
			}
		}
		if len(p.fields) > MaxValues {
			return fault.Errorf("jsonl-too-many-values", "the line has more keys and values than the limit of %d: split it", MaxValues)
		}
		if n := p.smallNumbers(isObject); n > 0 {
			p.take(record.Field{Column: path, Text: string(p.rest[:n]), Kind: record.KindNumbers}, numbersMark, n)
		} else if err := p.value(inner, depth); err != nil {
			return err
		}
		if p.rest[0] == ',' {
			p.copy(1)
		}
	}
	p.copy(1)
	return nil
}

// smallNumbers returns the length of the numbers to pack, with the commas between them, or 0.
// A number of six digits or more may be an ID.
func (p *parser) smallNumbers(inObject bool) (length int) {
	for start := 0; !inObject && len(p.fields) >= packFrom && start < packBytes; {
		unsigned := bytes.TrimPrefix(p.rest[start:], []byte("-"))
		if whole := len(unsigned) - len(bytes.TrimLeft(unsigned, "0123456789")); whole == 0 || whole > 5 {
			break
		}
		rest := bytes.TrimLeft(unsigned, "0123456789+-.eE")
		length, start = len(p.rest)-len(rest), len(p.rest)-len(bytes.TrimLeft(rest, whitespace+","))
	}
	return length
}

// key reads a key and its colon, and returns the path that it ends.
func (p *parser) key(parent string, earlier map[string]bool) string {
	key, n := p.escaping.unquote(p.rest)
	path, mark := key, byte(keyMark)
	if parent != "" {
		path = parent + "." + key
	}
	if earlier[key] {
		mark = repeatedKeyMark
	}
	earlier[key] = true
	p.pathBytes += len(path)
	p.take(record.Field{Column: path, Text: key, Kind: record.KindKey}, mark, n)
	p.copy(1)
	return path
}
