package training

import (
	"math/rand/v2"
	"slices"
	"unicode"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A small site gets swapRounds copies of each document, and a large one, which
// shows enough names by itself, no more than maxSwapped characters of copies.
const swapRounds, maxSwapped = 2, 60_000

// swapped returns copies of the documents with their names exchanged for others
// of the site, so that the model learns where a name stands and not only which.
func swapped(documents []labelled.Document) []labelled.Document {
	names, seen := map[spelling][][]rune{}, map[string]bool{}
	var named []labelled.Document
	for _, d := range documents {
		runes, hasName := []rune(d.Text), false
		for _, span := range d.Spans {
			if span.Label != record.Name {
				continue
			}
			hasName = true
			if name := runes[span.Start:span.End]; !seen[string(name)] {
				seen[string(name)] = true
				names[spellingOf(name)] = append(names[spellingOf(name)], slices.Clone(name))
			}
		}
		if hasName {
			named = append(named, d)
		}
	}
	random, room := rand.New(rand.NewPCG(1, 1)), maxSwapped
	var copies []labelled.Document
	for range swapRounds {
		for _, i := range random.Perm(len(named)) {
			if size := len([]rune(named[i].Text)); size <= room {
				room -= size
				copies = append(copies, rename(named[i], func(name []rune) []rune {
					alike := names[spellingOf(name)]
					return alike[random.IntN(len(alike))]
				}))
			}
		}
	}
	return copies
}

// A spelling is shared by names that can stand in each other's place.
type spelling struct{ kanji, katakana, hiragana, upper, lower, parts, long bool }

func spellingOf(name []rune) spelling {
	has := func(is func(rune) bool) bool { return slices.ContainsFunc(name, is) }
	return spelling{
		has(text.IsKanji), has(text.IsKatakana), has(text.IsHiragana), has(unicode.IsUpper), has(unicode.IsLower),
		has(unicode.IsSpace), has(text.IsKanji) && len(name) > 3,
	}
}

// rename replaces each name of d. Of spans that overlap, the first is kept.
func rename(d labelled.Document, other func(name []rune) []rune) labelled.Document {
	runes, spans := []rune(d.Text), slices.Clone(d.Spans)
	record.SortSpans(spans)
	var renamed []rune
	kept, read := spans[:0], 0
	for _, span := range spans {
		if span.Start < read {
			continue
		}
		renamed = append(renamed, runes[read:span.Start]...)
		value := runes[span.Start:span.End]
		if read = span.End; span.Label == record.Name {
			value = other(value)
		}
		kept = append(kept, record.Span{Start: len(renamed), End: len(renamed) + len(value), Label: span.Label})
		renamed = append(renamed, value...)
	}
	return labelled.Document{Text: string(append(renamed, runes[read:]...)), Spans: kept}
}
