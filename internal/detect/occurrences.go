package detect

import (
	"slices"
	"unicode"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Occurrences returns, for each field, where the string that a person marked in
// one of them stands as a whole word, the mark itself included. It is the same
// string after folding, not its other scripts. An everyday word in another letter
// case, or a single character in a compound, counts only where the context suggests a name.
func Occurrences(r record.Record, findings record.Findings, field int, mark record.Span) [][]record.Span {
	written := ValueText(string([]rune(r.Fields[field].Text)[mark.Start:mark.End]))
	sought := spelling{runes: []rune(text.Key(written)), label: mark.Label, marked: written}
	spans := make([][]record.Span, len(r.Fields))
	for i, f := range r.Fields {
		if !f.Treatment.Examined() || len(sought.runes) == 0 || len(sought.runes) > longestValue {
			continue
		}
		p := read(f.Text, findings[i])
		spans[i] = p.unfold(p.occurrences(sought, mark))
	}
	spans[field] = append(without(spans[field], []record.Span{mark}), mark)
	record.SortSpans(spans[field])
	return spans
}

func (p *passage) occurrences(sought spelling, mark record.Span) []record.Span {
	var found []record.Span
	for i := 0; i < len(p.runes); i++ {
		end, ok := p.matchKey(sought.runes, i)
		if span := (record.Span{Start: i, End: end, Label: mark.Label, Score: mark.Score, Reason: mark.Reason}); ok && p.isOccurrence(span, sought) {
			found = append(found, span)
			i = end - 1
		}
	}
	return found
}

// matchKey ignores letter case and a space or two inside the string.
func (p *passage) matchKey(key []rune, at int) (end int, ok bool) {
	const widestGap = 2
	for i, want := range key {
		for gap := 0; i > 0 && gap < widestGap && unicode.IsSpace(p.at(at)); gap++ {
			at++
		}
		if unicode.ToLower(p.at(at)) != want {
			return 0, false
		}
		at++
	}
	return at, true
}

func (p *passage) isOccurrence(span record.Span, sought spelling) bool {
	key := sought.runes
	inTerm := func(term record.Span) bool {
		return term.Label.IsProtected() && term.Len() > span.Len() && p.isWholeTerm(term) && p.protects(term, span)
	}
	switch {
	case span.Label.IsProtected():
		return len(key) > 1 && p.isWholeWord(span) && p.isWholeTerm(span)
	case slices.ContainsFunc(nearby(p.findings, span), inTerm):
		return false
	case text.IsDigit(key[0]) && slices.ContainsFunc(key, text.IsJapanese):
		return p.isWholeWord(span) // 3月5日 and 94歳 are short, but no bare numbers.
	}
	return p.isWholeWord(span) && len(p.appendMatch(nil, span.Start, span.End, sought)) > 0
}
