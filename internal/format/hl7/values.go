package hl7

import (
	"cmp"
	"strings"
)

// field reads a whole HL7 field, with its repetitions.
func (p *parser) field(kind, raw string) {
	d := p.Delimiters
	switch {
	case kind == "count":
		p.shape = append(p.shape, countMark)
	case kind != "RP" && p.isAttachment(raw):
		p.repetitions("ED", raw)
	case kind == "TX", kind == "result":
		// Senders seldom escape the delimiters of a text, and each repetition is a line.
		var s style
		for _, delimiter := range []string{d.component(), d.subcomponent(), string(d[5:])} {
			if strings.Contains(raw, delimiter) {
				s.Bare += delimiter
			}
		}
		if s.Repeats = strings.Contains(raw, d.repetition()); s.Repeats && keptForms[kind] != nil && keptForms[kind].MatchString(raw) {
			s.Repeats, s.Bare = false, s.Bare+d.repetition() // a range such as 3.5~5.0
		} else {
			raw = strings.ReplaceAll(raw, d.repetition(), "\n")
		}
		p.simple(kind, raw, s)
	default:
		p.repetitions(kind, raw)
	}
}

func (p *parser) repetitions(kind, raw string) {
	d := p.Delimiters
	for i, repetition := range strings.Split(raw, d.repetition()) {
		if i > 0 {
			p.shape = append(p.shape, d.repetition()...)
		}
		switch {
		case repetition == "":
		case kind == "ED":
			p.attachment(strings.Split(repetition, d.component()))
		case kind == "RP":
			p.omit("link")
		default:
			p.composite(kind, repetition, d.component()+d.subcomponent())
		}
	}
}

// composite reads a value that the first of the separators divides.
func (p *parser) composite(kind, raw, separators string) {
	if raw == "" {
		return
	}
	if separators == "" {
		for composites[kind] != nil {
			kind = composites[kind][0]
		}
		p.simple(cmp.Or(simpleCoded[kind], kind), raw, style{})
		return
	}
	parts := strings.Split(raw, separators[:1])
	types, further := componentTypes(kind, parts)
	joined := -1
	for i, part := range parts {
		if i > 0 {
			p.shape = append(p.shape, separators[0])
		}
		switch inner := cmp.Or(at(types, i), further); {
		case i == joined:
			p.shape = append(p.shape, restMark)
		case (inner == "FN" || inner == "area") && p.pair(inner, part, at(parts, i+1), separators[1:]):
			joined = i + 1
		default:
			p.composite(inner, part, separators[1:])
		}
	}
}

// simpleCoded is the type of a coded value that has no room for components.
var simpleCoded = map[string]string{"CWE": "code", "TERM": "code", "UNIT": "unit"}

// componentTypes returns the types of the first parts of a value, and that of any further ones.
func componentTypes(kind string, parts []string) (types []string, further string) {
	_, isIdentifier := labels[kind]
	switch {
	case composites[kind] != nil:
		return composites[kind], "-"
	case (simpleCoded[kind] != "" || kind == "-") && isPerson(parts):
		return composites["XCN"], "-"
	case simpleCoded[kind] != "", (kind == "-" || kind == "code") && len(parts) > 2 && standardSystem.MatchString(parts[2]):
		return codedTypes(kind, parts), "-"
	case isIdentifier, kind == "id", kind == "NA", kind == "code", kind == "kept", kind == "check":
		return nil, kind
	}
	return []string{kind}, "-"
}

// pair makes one field of a family and a given name, or of an area code and a
// number, so that they are sought and replaced as a whole. It reports whether it did.
func (p *parser) pair(kind, first, second, subcomponent string) bool {
	further := ""
	if subcomponent != "" {
		if i := strings.Index(first, subcomponent); i >= 0 {
			first, further = first[:i], first[i:]
		}
	}
	s := style{Numeric: kind == "area"}
	if strings.Contains(second, p.Delimiters.subcomponent()) {
		return false
	}
	first, second = p.unescape(first, &style{}), p.unescape(second, &style{})
	if isBlank(first) || isBlank(second) || strings.Contains(first, " ") {
		return false
	}
	if s.Numeric {
		p.add(unwrittenMark, "local", second, style{})
		p.add(firstMark, kind, first+" "+second, s)
	} else {
		p.add(firstMark, "name", first+" "+second, s)
	}
	p.composite(kind, further, subcomponent)
	return true
}

// simple reads a value without parts.
func (p *parser) simple(kind, raw string, s style) {
	if isBlank(raw) {
		p.shape = append(p.shape, raw...)
		return
	}
	// Padding stays in the frame, so that a padded date is still a date.
	start := len(raw) - len(strings.TrimLeft(raw, " "))
	end := len(strings.TrimRight(raw, " "))
	p.shape = append(p.shape, raw[:start]...)
	s.Numeric = kind == "area" || kind == "local" || kind == "extension"
	switch value := p.unescape(raw[start:end], &s); {
	case kind == "check" || value == "":
		// A check digit tells of the old ID, and is wrong for the new one.
	case holdsEncodedData(value), strings.Contains(value, `{\rtf`):
		p.omit("attachment")
	default:
		p.add(valueMark, kind, value, s)
	}
	p.shape = append(p.shape, raw[end:]...)
}
