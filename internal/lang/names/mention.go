package names

import (
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Mention is an identifier in its place in a record.
type Mention struct {
	Label record.Label
	Text  string
	// Index numbers its field, and Span and Line are its place there.
	Index, Line int
	Span        record.Span
	// Field is set if the identifier is the whole of one.
	Field *record.Field
	// Before and After are the text around an identifier in free text.
	Before, After string
	// Follows says that Before reaches back to the previous mention.
	Follows bool
}

// MentionsOf lists the identifier columns of a record and the identifiers among its spans, in order.
func MentionsOf(r record.Record, spans [][]record.Span) []Mention {
	const context = 24
	var mentions []Mention
	for i, f := range r.Fields {
		if label, whole := f.Treatment.Label(); whole {
			if value := strings.TrimSpace(f.Text); value != "" {
				mentions = append(mentions, Mention{Label: label, Text: value, Index: i, Field: &r.Fields[i]})
			}
			continue
		}
		if !f.Treatment.Examined() || i >= len(spans) || len(spans[i]) == 0 {
			continue
		}
		runes, end, line := []rune(f.Text), 0, 0
		for _, span := range spans[i] {
			if !span.Label.IsIdentifier() || span.Start < end || span.Start >= min(span.End, len(runes)) {
				continue
			}
			for _, r := range runes[end:span.Start] {
				if r == '\n' {
					line++
				}
			}
			from := max(end, span.Start-context)
			m := Mention{Label: span.Label, Index: i, Line: line, Span: span, Before: text.FoldString(string(runes[from:span.Start])), Follows: from == end && end > 0}
			end = min(span.End, len(runes))
			m.Text, _ = text.Bare(string(runes[span.Start:end]))
			m.After = string(runes[end:min(end+context, len(runes))])
			mentions = append(mentions, m)
		}
	}
	return mentions
}
