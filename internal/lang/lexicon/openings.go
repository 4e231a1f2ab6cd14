package lexicon

import "nanashi/internal/text"

// openings has a bit for the way in which each of some keys begins: with a whole Latin word,
// or with its first two runes. It rules out most places of a text for several tries at once.
type openings [1 << 12]uint64

// openingsOf walks each trie only as far as its keys' openings go.
func openingsOf(tries ...interface{ eachOpening(func(key []rune)) }) *openings {
	o := new(openings)
	for _, t := range tries {
		t.eachOpening(func(key []rune) {
			_, hash := openingAt(key, 0)
			o[hash/64%uint32(len(o))] |= 1 << (hash % 64)
		})
	}
	return o
}

func (t *trie[V]) eachOpening(visit func(key []rune)) {
	var walk func(node int32, key []rune)
	walk = func(node int32, key []rune) {
		last := at(key, len(key)-1)
		complete := len(key) > 1 && (text.IsLatin(key[0]) && !text.IsLatin(last) || !text.IsLatin(key[0]) && !isSpace(last))
		if complete || t.value[node] != 0 {
			visit(key)
		}
		for child := t.children[node]; child < t.children[node+1] && !complete; child++ {
			walk(child, append(key, t.edge[child]))
		}
	}
	walk(0, make([]rune, 0, maxWord))
}

// mayBegin is false only if none of the keys begins at start.
func (o *openings) mayBegin(runes []rune, start int) bool {
	alone, whole := openingAt(runes, start)
	return (o[alone/64%uint32(len(o))]>>(alone%64)|o[whole/64%uint32(len(o))]>>(whole%64))&1 != 0
}

// openingAt hashes the opening at start, and also what a key that ends after one rune would have.
func openingAt(runes []rune, start int) (alone, whole uint32) {
	with := func(hash uint32, r rune) uint32 {
		hash = (hash ^ uint32(text.ToLower(r))) * 0x9E3779B1 //nolint:gosec // A rune is not negative.
		return hash ^ hash>>15
	}
	whole = with(0, runes[start])
	if !text.IsLatin(runes[start]) {
		return with(whole, 0), with(whole, at(runes, skip(runes, start+1, isSpace)))
	}
	for i := start + 1; i < len(runes) && text.IsLatin(runes[i]); i++ {
		whole = with(whole, runes[i])
	}
	return whole, whole
}
