package hl7

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"nanashi/internal/record"
)

var segmentLine = regexp.MustCompile(`^[A-Z][A-Z\d]{2}\|`)

// Sniff reports whether the start of a file is all HL7 segments, with the usual delimiters.
func Sniff(head []byte) bool {
	lines := bytes.FieldsFunc(bytes.TrimPrefix(head, []byte(utf8BOM)), func(r rune) bool { return r < ' ' && r != '\t' && r != 0x1B })
	for i, line := range lines {
		// The last line may be cut short.
		if !segmentLine.Match(line) && (i < len(lines)-1 || len(line) > len("MSH")) {
			return false
		}
	}
	return len(lines) > 0 && startsRecord(lines[0])
}

// Locate returns the values of one segment that are identifiers by their type, in code points.
// It is for a message that is pasted into other text, and takes the usual delimiters.
func Locate(segment string) (spans []record.Span) {
	name, rest, _ := strings.Cut(segment, "|")
	types, at := segments[name], len(name)+1
	if len(types) > 0 && strings.HasPrefix(rest, "^~") {
		types = types[1:] // The first field of a header is the separator itself.
	}
	var walk func(value string, types []string, separators string)
	walk = func(value string, types []string, separators string) {
		for i, part := range strings.Split(value, separators[:1]) {
			kind := ""
			if i < len(types) {
				kind = types[i]
			}
			for repetition := range strings.SplitSeq(part, "~") {
				if inner := composites[kind]; inner != nil && len(separators) > 1 {
					walk(repetition, inner, separators[1:])
					continue
				}
				for composites[kind] != nil {
					kind = composites[kind][0]
				}
				end := at + utf8.RuneCountInString(repetition)
				treatment, _ := treat(kind, repetition)
				if label, ok := treatment.Label(); ok && !isBlank(repetition) && kind != "" && kind != "-" {
					spans = append(spans, record.Span{Start: at, End: end, Label: label})
				}
				at = end + 1
			}
		}
	}
	walk(rest, types, "|^&")
	return spans
}
