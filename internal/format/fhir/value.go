package fhir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"nanashi/internal/fault"
)

// MaxDepth bounds the nesting of JSON and of a narrative.
const MaxDepth = 200

var (
	errNotJSON = fault.Errorf("fhir-not-json", "not valid JSON")
	errTooDeep = fault.Errorf("json-too-deep", "JSON is nested deeper than the limit of %d", MaxDepth)
)

type kind int

const (
	stringKind kind = iota
	numberKind
	literalKind // true, false or null
	objectKind
	arrayKind
	entriesKind // the place of the entries in an envelope
)

// A value is JSON with the order of its keys and the digits of its numbers.
type value struct {
	key   string
	kind  kind
	text  string
	items []*value
	// offset is about where the value starts in its document.
	offset int
	// inside indexes a resource's contained resources, once one is sought.
	inside map[string]target
}

// get returns a member of an object, or nil. Like str and list, it accepts nil.
func (v *value) get(key string) *value {
	if v != nil && v.kind == objectKind {
		for _, member := range v.items {
			if member.key == key {
				return member
			}
		}
	}
	return nil
}

func (v *value) str(key string) string {
	if member := v.get(key); member != nil {
		return member.text
	}
	return ""
}

// list returns the items of an array, or any other value alone.
func (v *value) list() []*value {
	switch {
	case v == nil:
		return nil
	case v.kind == arrayKind:
		return v.items
	}
	return []*value{v}
}

func (v *value) first() *value {
	if items := v.list(); len(items) > 0 {
		return items[0]
	}
	return v
}

// parse reads one whole value. Its errors do not quote the data, as the library's do.
func parse(data []byte) (*value, error) {
	// Each value takes a hundred bytes of memory. No real resource is made of tiny ones alone.
	const alwaysRead, fewestBytesEach = 250_000, 12
	if values := bytes.Count(data, []byte(",")); values > alwaysRead+len(data)/fewestBytesEach {
		return nil, fault.Errorf("fhir-too-many-values", "the resource has more than %d values, of under %d bytes each: that is not FHIR as systems write it", alwaysRead, fewestBytesEach)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	v, err := parseValue(decoder, 1)
	if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errNotJSON
	}
	return v, nil
}

func parseValue(decoder *json.Decoder, depth int) (*value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, errNotJSON
	}
	v := &value{offset: int(decoder.InputOffset())}
	switch token := token.(type) {
	case string:
		v.text = token
	case json.Number:
		v.kind, v.text = numberKind, token.String()
	case bool:
		v.kind, v.text = literalKind, fmt.Sprint(token)
	case json.Delim:
		if v.kind = arrayKind; token == '{' {
			v.kind = objectKind
		}
		return v, parseItems(decoder, v, depth)
	default:
		v.kind, v.text = literalKind, "null"
	}
	return v, nil
}

func parseItems(decoder *json.Decoder, v *value, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	for decoder.More() {
		var key string
		if v.kind == objectKind {
			token, err := decoder.Token()
			if err != nil {
				return errNotJSON
			}
			key, _ = token.(string)
		}
		item, err := parseValue(decoder, depth+1)
		if err != nil {
			return err
		}
		item.key = key
		v.items = append(v.items, item)
	}
	if _, err := decoder.Token(); err != nil {
		return errNotJSON
	}
	return nil
}

// A printer writes values, on one line if it has no indent.
type printer struct {
	bytes.Buffer
	indent, lineEnd string
}

func (p *printer) newLine(depth int) {
	if p.indent != "" {
		p.WriteString(p.lineEnd + strings.Repeat(p.indent, depth))
	}
}

func (p *printer) quote(text string) {
	encoder := json.NewEncoder(p)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string into a buffer cannot fail
	p.Truncate(p.Len() - len("\n"))
}

// member starts the nth item of an object or array, which is at depth.
func (p *printer) member(parent kind, n int, key string, depth int) {
	if n > 0 {
		p.WriteByte(',')
	}
	p.newLine(depth)
	if parent == objectKind {
		p.quote(key)
		p.WriteByte(':')
		if p.indent != "" {
			p.WriteByte(' ')
		}
	}
}

func (p *printer) print(v *value, depth int) {
	switch v.kind {
	case stringKind:
		p.quote(v.text)
	case objectKind, arrayKind:
		brackets := "[]"
		if v.kind == objectKind {
			brackets = "{}"
		}
		p.WriteByte(brackets[0])
		for n, item := range v.items {
			p.member(v.kind, n, item.key, depth+1)
			p.print(item, depth+1)
		}
		p.newLine(depth)
		p.WriteByte(brackets[1])
	default:
		p.WriteString(v.text)
	}
}
