// Package famous knows well-known organisations and places by their English names.
// A match is only evidence for the tagger: many of the names are other words too.
package famous

import (
	_ "embed"
	"strings"
	"sync"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/text"
)

// The lists are model-written, a name to a line.
var (
	//go:embed organisations.txt
	organisations string
	//go:embed places.txt
	places string
)

// Kinds says what a name is known as.
type Kinds uint8

// The kinds, which may be combined.
const (
	Organisation Kinds = 1 << iota
	Place
)

// beginnings has the chained hash of each name's first word, its first two, and so on. The whole name has kinds.
var beginnings = sync.OnceValue(func() map[uint64]Kinds {
	all := make(map[uint64]Kinds, 2*strings.Count(organisations+places, "\n"))
	for kind, list := range map[Kinds]string{Organisation: organisations, Place: places} {
		for name := range strings.Lines(strings.ToLower(list)) {
			var key uint64
			runes := []rune(name)
			for _, word := range text.Words(runes) {
				key = chain(key, wordclass.Hash(runes[word.Start:word.End]))
				all[key] |= 0
			}
			all[key] |= kind
		}
	}
	return all
})

func chain(key uint64, word uint32) uint64 { return key*0x9E3779B97F4A7C15 + uint64(word) }

// Longest returns how many words the longest name has with which a text begins. word gives
// the wordclass.Hash of the text's nth word in lower case, where each mark is a word.
func Longest(word func(n int) uint32) (length int, kinds Kinds) {
	all := beginnings()
	for n, key := 0, uint64(0); ; n++ {
		key = chain(key, word(n))
		found, ok := all[key]
		if !ok {
			return length, kinds
		}
		if found != 0 {
			length, kinds = n+1, found
		}
	}
}
