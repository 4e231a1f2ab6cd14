// Package learning says what a decision teaches, and when a trained model may be used.
// It does no I/O: flagging and training do the work.
package learning

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// longestLearnedTerm is in code points. A longer mark is a passage, which does not recur.
const longestLearnedTerm = 100

// LearnedTerms returns what people added to a record's candidates or resized, as far as
// it is worth seeking in other records. A date or an age says nothing of another
// record, and a removed candidate teaches nothing: the string may be a name elsewhere.
func LearnedTerms(r record.Record, candidates, result review.Result) (learned []lexicon.Entry) {
	type mark struct {
		start, end int
		protected  bool
	}
	markOf := func(s record.Span) mark { return mark{s.Start, s.End, s.Label.IsProtected()} }
	candidates, seen := candidates.Fitted(r), map[lexicon.Entry]bool{}
	for i, spans := range result.Fitted(r).Spans {
		proposed := map[mark]bool{}
		for _, span := range candidates.Spans[i] {
			proposed[markOf(span)] = true
		}
		runes := []rune(r.Fields[i].Text)
		for _, span := range slices.DeleteFunc(spans, func(s record.Span) bool { return proposed[markOf(s)] }) {
			entry := lexicon.Entry{Term: strings.Join(strings.Fields(string(runes[span.Start:span.End])), " "), Label: span.Label}
			if !seen[entry] && recurs(entry) {
				seen[entry], learned = true, append(learned, entry)
			}
		}
	}
	return learned
}

func recurs(e lexicon.Entry) bool {
	return e.Label != record.Date && e.Label != record.Age && utf8.RuneCountInString(e.Term) <= longestLearnedTerm &&
		strings.ContainsFunc(e.Term, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Seen returns the learned identifiers among candidates that a result leaves unmarked. A person
// has looked at each of them, so none is flagged.
func Seen(candidates, result review.Result) (seen []review.Mention) {
	type bounds struct{ field, start, end int }
	marked := map[bounds]bool{}
	for field, spans := range result.Spans {
		for _, span := range spans {
			marked[bounds{field, span.Start, span.End}] = span.Label.IsIdentifier()
		}
	}
	for field, spans := range candidates.Spans {
		for _, span := range spans {
			if span.Reason == record.ByLearned && !marked[bounds{field, span.Start, span.End}] {
				seen = append(seen, review.Mention{Field: field, Span: span})
			}
		}
	}
	return seen
}
