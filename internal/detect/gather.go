package detect

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// NewValue folds an identifier, and reports whether it can be sought. An age cannot,
// since it is no one person's.
func NewValue(written string, label record.Label, stated bool) (record.Value, bool) {
	v := record.Value{Text: strings.TrimSpace(ValueText(written)), Label: label, Stated: stated}
	return v, label.IsIdentifier() && label != record.Age && strings.ContainsFunc(v.Text, text.IsWordy) && utf8.RuneCountInString(v.Text) <= longestValue
}

// Marked returns the values of a record's identifier columns and of the marks in its free text.
func Marked(r record.Record, marks [][]record.Span) (values []record.Value) {
	add := func(written string, label record.Label, stated bool) {
		if v, ok := NewValue(written, label, stated); ok {
			values = append(values, v)
		}
	}
	for i, field := range r.Fields {
		if label := cmp.Or(field.Dropped, record.Label(field.Treatment)); label.IsIdentifier() && !lang.IsPlaceholder(field.Text) {
			add(field.Text, label, true)
		}
		if !field.Treatment.Examined() || i >= len(marks) || len(marks[i]) == 0 {
			continue
		}
		runes := []rune(field.Text)
		for _, mark := range marks[i] {
			if mark.Label.IsIdentifier() && mark.Reason != record.ByRarity && mark.End <= len(runes) {
				add(string(runes[mark.Start:mark.End]), mark.Label, false)
			}
		}
	}
	return values
}

// Guessed returns what the machine confidently found in a record's free text, but for
// what lies inside an identifier of marks.
func Guessed(r record.Record, findings record.Findings, marks [][]record.Span) (values []record.Value) {
	for i, field := range r.Fields[:min(len(r.Fields), len(findings))] {
		if !field.Treatment.Examined() || !slices.ContainsFunc(findings[i], record.Span.IsWorthSeeking) {
			continue
		}
		p := read(field.Text, findings[i])
		unmarked := func(span record.Span) bool {
			if !span.IsWorthSeeking() || i >= len(marks) {
				return span.IsWorthSeeking()
			}
			span.Start, span.End = p.origin.Original(span.Start, span.End)
			return !slices.ContainsFunc(nearby(marks[i], span), func(mark record.Span) bool { return mark.Label.IsIdentifier() && mark.Contains(span) })
		}
		if !slices.ContainsFunc(p.findings, unmarked) {
			continue
		}
		for _, span := range p.settle(nil) {
			if !unmarked(span) {
				continue
			}
			if v, ok := NewValue(string(p.runes[span.Start:span.End]), span.Label, false); ok {
				values = append(values, v)
			}
		}
	}
	return values
}
