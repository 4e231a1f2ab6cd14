// Package lexicon finds listed terms in folded text: those of a user's lists,
// and the built-in clinical terms that a name model would mistake for a person,
// a place or a facility.
//
// Every function takes text.Fold(s).Runes, gives offsets into that slice, is
// safe for concurrent use and takes time linear in the text.
package lexicon

import (
	"slices"
	"unicode"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// An Entry is a term and the label that its matches get.
type Entry struct {
	Term  string
	Label record.Label
}

// A Lexicon is an immutable set of terms.
type Lexicon struct{ terms *trie[record.Label] }

// New folds and indexes entries. Of equal terms, the first gives the label.
func New(entries []Entry) *Lexicon {
	items := make([]item[record.Label], len(entries))
	for i, e := range entries {
		items[i] = item[record.Label]{keyOf(e.Term), e.Label, i}
	}
	return &Lexicon{newTrie(items)}
}

// Find returns every match, overlapping ones too, in the order of
// record.SortSpans and with only Start, End and Label set.
//
// Letter case is ignored. A run of spaces matches any run of spaces within a
// line, and is optional beside a Japanese character. A match never splits a run
// of Latin letters or of digits; the caller checks Japanese word boundaries.
// A nil Lexicon finds nothing.
func (l *Lexicon) Find(runes []rune) []record.Span {
	if l == nil {
		return nil
	}
	var spans []record.Span
	for start := range runes {
		first := len(spans)
		l.terms.match(runes, start, func(end int, label record.Label) {
			spans = append(spans, record.Span{Start: start, End: end, Label: label})
		})
		slices.Reverse(spans[first:])
	}
	return spans
}

// keyOf spells a term as trie.match reads text.
func keyOf(term string) []rune {
	runes := text.Fold(term).Runes
	key := runes[:0]
	spaced := false
	for _, r := range runes {
		if unicode.IsSpace(r) {
			spaced = len(key) > 0
			continue
		}
		if spaced && spaceCounts(key[len(key)-1], r) {
			key = append(key, ' ')
		}
		key, spaced = append(key, text.ToLower(r)), false
	}
	return key
}

func spaceCounts(before, after rune) bool {
	return !text.IsJapanese(before) && !text.IsJapanese(after)
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' }

// at returns the rune at i, or 0 outside the text.
func at(runes []rune, i int) rune {
	if i < 0 || i >= len(runes) {
		return 0
	}
	return runes[i]
}

// skip returns the first offset from i whose rune is not in the class.
func skip(runes []rune, i int, in func(rune) bool) int {
	for i < len(runes) && in(runes[i]) {
		i++
	}
	return i
}

// splits reports whether offset i lies inside a run of the class.
func splits(runes []rune, i int, in func(rune) bool) bool {
	return i > 0 && i < len(runes) && in(runes[i-1]) && in(runes[i])
}

func splitsWord(runes []rune, i int) bool {
	return splits(runes, i, text.IsLatin) || splits(runes, i, text.IsDigit)
}
