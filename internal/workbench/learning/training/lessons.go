package training

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// longestLesson is in code points. A longer mark is a passage, which does not recur.
const longestLesson = 100

// Lessons returns what people added to a record's candidates or resized, as far as
// it is worth seeking in other records. A date or an age says nothing of another
// record, and a removed candidate teaches nothing: the string may be a name elsewhere.
func Lessons(r record.Record, candidates, result review.Result) (identifiers, protected []lexicon.Entry) {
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
			if seen[entry] || !recurs(entry) {
				continue
			}
			if seen[entry] = true; span.Label.IsProtected() {
				protected = append(protected, entry)
			} else {
				identifiers = append(identifiers, entry)
			}
		}
	}
	return identifiers, protected
}

func recurs(e lexicon.Entry) bool {
	return e.Label != record.Date && e.Label != record.Age && utf8.RuneCountInString(e.Term) <= longestLesson &&
		strings.ContainsFunc(e.Term, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
