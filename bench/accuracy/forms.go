package main

import (
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/format/labelled"
	"nanashi/internal/text"
)

// A form is a way in which systems store a note. It gives the new text of each code point.
type form struct {
	name    string
	rewrite func(runes []rune) []string
}

var forms = []form{
	{"as written", each(func(r rune) string { return string(r) })},
	{"wrapped", wrap},
	{"escaped", each(func(r rune) string { return strings.ReplaceAll(string(r), "\n", `\n`) })},
	{"capitals", each(func(r rune) string { return string(unicode.ToUpper(r)) })},
	{"lower case", each(func(r rune) string { return string(unicode.ToLower(r)) })},
}

func each(change func(rune) string) func([]rune) []string {
	return func(runes []rune) []string {
		parts := make([]string, len(runes))
		for i, r := range runes {
			parts[i] = change(r)
		}
		return parts
	}
}

// wrap cuts Japanese after 30 characters, and English at the last space within 60.
func wrap(runes []rune) []string {
	japanese, width := slices.ContainsFunc(runes, text.IsJapanese), 60
	if japanese {
		width = 30
	}
	parts := each(func(r rune) string { return string(r) })(runes)
	start, space := 0, -1
	for i, r := range runes {
		if r == ' ' && !japanese {
			space = i
		}
		switch {
		case r == '\n':
			start = i + 1
		case i-start < width:
		case space >= start:
			parts[space], start = "\n", space+1
		default:
			parts[i-1], start = parts[i-1]+"\n", i
		}
	}
	return parts
}

func (f form) apply(d labelled.Document) labelled.Document {
	parts := f.rewrite([]rune(d.Text))
	offsets := make([]int, len(parts)+1)
	for i, part := range parts {
		offsets[i+1] = offsets[i] + len([]rune(part))
	}
	d.Text, d.Spans = strings.Join(parts, ""), slices.Clone(d.Spans)
	for i, span := range d.Spans {
		d.Spans[i].Start, d.Spans[i].End = offsets[span.Start], offsets[span.End]
	}
	return d
}
