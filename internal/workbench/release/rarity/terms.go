// Package rarity finds the diseases, drugs, facilities and column values that
// few subjects hold, and marks those that a manager accepted. It does no I/O.
package rarity

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/rareterm"
)

// at returns the rune at i, or 0 outside the text.
func at(runes []rune, i int) rune {
	if i < 0 || i >= len(runes) {
		return 0
	}
	return runes[i]
}

// isAbbreviation is true of ALL and AIDS, which are other words in lower case.
func isAbbreviation(runes []rune) bool {
	const longest = 4
	return len(runes) <= longest && !slices.ContainsFunc(runes, func(r rune) bool { return r < 'A' || r > 'Z' })
}

// isDistinct reports whether a term can be told from the rest of a text. One
// character or a short number is a term only as a chosen column's whole value.
func isDistinct(key string) bool {
	const shortestNumber = 5
	length := utf8.RuneCountInString(key)
	return length >= shortestNumber || length > 1 && strings.ContainsFunc(key, unicode.IsLetter)
}

// An index finds terms in folded text. It is little more than their sorted keys.
type index struct {
	entries []entry
	// begins has a bit for the low half of every first rune.
	begins [1 << 10]uint64
}

type entry struct {
	key string
	// number is the term's position in the list that was indexed.
	number       int32
	abbreviation bool
}

func newIndex(terms []string) *index {
	x := &index{entries: make([]entry, 0, len(terms))}
	for i, term := range terms {
		runes := text.Fold(term).Runes
		if key := rareterm.KeyOf(runes); key != "" {
			first, _ := utf8.DecodeRuneInString(key)
			x.begins[uint16(first)/64] |= 1 << (first % 64)
			x.entries = append(x.entries, entry{key, int32(i), isAbbreviation(runes)})
		}
	}
	slices.SortFunc(x.entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	return x
}

// withPrefix narrows sorted entries to those that begin with prefix.
func withPrefix(entries []entry, prefix []byte) []entry {
	entries = entries[sort.Search(len(entries), func(i int) bool { return entries[i].key >= string(prefix) }):]
	return entries[:sort.Search(len(entries), func(i int) bool {
		key := entries[i].key
		return len(key) < len(prefix) || key[:len(prefix)] != string(prefix)
	})]
}

// find visits every whole-word match of a wanted term, nested ones too. In a
// chosen column, the whole value matches however short it is.
func (x *index) find(runes []rune, chosen bool, wanted func(number int32) bool, found func(number int32, span record.Span)) {
	// A term may be broken over lines, but not spread over a form's blanks.
	const widestGap = 3
	if chosen {
		key := rareterm.KeyOf(runes)
		if same := withPrefix(x.entries, []byte(key)); len(same) > 0 && same[0].key == key && wanted(same[0].number) {
			found(same[0].number, trimmed(runes))
		}
	}
	var prefix []byte
	for start, first := range runes {
		first = unicode.ToLower(first)
		if x.begins[uint16(first)/64]&(1<<(first%64)) == 0 || text.SameRun(at(runes, start-1), first) || rareterm.IsJoiner(runes, start) {
			continue
		}
		prefix = prefix[:0]
		for i, gap, rest := start, 0, x.entries; i < len(runes) && gap <= widestGap && len(rest) > 0; i++ {
			if rareterm.IsJoiner(runes, i) {
				gap++
				continue
			}
			prefix, gap = utf8.AppendRune(prefix, unicode.ToLower(runes[i])), 0
			if rest = withPrefix(rest, prefix); len(rest) == 0 || len(rest[0].key) != len(prefix) {
				continue
			}
			if span := (record.Span{Start: start, End: i + 1}); wanted(rest[0].number) && rest[0].standsAt(runes, span) {
				found(rest[0].number, span)
			}
		}
	}
}

func (e entry) standsAt(runes []rune, span record.Span) bool {
	const longestChance = 4
	word := runes[span.Start:span.End]
	switch {
	case !isDistinct(e.key), e.abbreviation && !isAbbreviation(word):
		return false
	case len(e.key) <= longestChance && len(word) > len(e.key) && slices.Contains(word, ' '):
		return false // "a TP" is not ATP.
	case span.Len() > 2 && !continues(runes, span.Start) && !continues(runes, span.End):
		return true // The usual case, which needs no tokenizer.
	}
	return detect.IsWholeWord(runes, span)
}

// continues reports whether the same script stands on both sides of offset i.
func continues(runes []rune, i int) bool {
	a, b := at(runes, i-1), at(runes, i)
	return text.SameRun(a, b) || text.IsKanji(a) && text.IsKanji(b) || text.IsKatakana(a) && text.IsKatakana(b) || text.IsHiragana(a) && text.IsHiragana(b)
}

// trimmed is the span of a value without the spaces around it.
func trimmed(runes []rune) record.Span {
	span := record.Span{End: len(runes)}
	for span.Len() > 0 && unicode.IsSpace(runes[span.Start]) {
		span.Start++
	}
	for span.Len() > 0 && unicode.IsSpace(runes[span.End-1]) {
		span.End--
	}
	return span
}

// chooser returns a test for the fields of the columns.
func chooser(c rareterm.Columns) func(record.Field) bool {
	keys := make([]string, len(c))
	for i, header := range c {
		keys[i] = text.Key(header)
	}
	return func(f record.Field) bool {
		return len(keys) > 0 && f.Kind != record.KindKey && slices.Contains(keys, text.Key(f.Column))
	}
}

// isWritten reports whether a field's own text reaches the output, outside its spans.
func isWritten(f record.Field) bool {
	return f.Text != "" && (f.Treatment.Examined() || f.Treatment == record.Keep && f.Kind != record.KindTime && f.Kind != record.KindToken)
}
