package pattern

import (
	"slices"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

// words is a word list that can be matched forwards or backwards from any
// position, in any letter case. A Latin word never matches inside another.
type words struct {
	forward, backward trie
	// openings has a bit for the first three runes of each word, or for all of a shorter one.
	openings [openingBits / 64]uint64
}

const openingBits = 1 << 12

// An opening has the hashes of the first one, two and three runes at a place.
type opening [3]uint16

func (s *scan) openingAt(i int) (o opening) {
	var hash uint32
	for n := range o {
		hash = (hash + uint32(trieKey(s.at(i+n)))) * 0x9E3779B1 //nolint:gosec // A rune is not negative.
		o[n] = uint16(hash>>20) % openingBits
	}
	return o
}

type trie struct {
	// filter has a bit for the low byte of each edge, which rules out most characters without a search.
	filter [4]uint64
	edges  []rune
	next   []*trie
	word   bool
}

func (t *trie) child(r rune) *trie {
	if t.filter[uint8(r)/64]>>(uint8(r)%64)&1 != 0 {
		for i, edge := range t.edges {
			if edge == r {
				return t.next[i]
			}
		}
	}
	return nil
}

// list compiles one of the language's word lists. A space in a word also matches an underscore.
func list(name string) *words {
	w := &words{}
	for _, word := range lang.Words(name) {
		runes := text.Fold(word).Runes
		w.forward.insert(runes)
		bit := (&scan{runes: runes}).openingAt(0)[min(len(runes), len(opening{}))-1]
		w.openings[bit/64] |= 1 << (bit % 64)
		slices.Reverse(runes)
		w.backward.insert(runes)
	}
	return w
}

func (t *trie) insert(word []rune) {
	for _, r := range word {
		r = trieKey(r)
		if t.child(r) == nil {
			t.filter[uint8(r)/64] |= 1 << (uint8(r) % 64)
			t.edges, t.next = append(t.edges, r), append(t.next, &trie{})
		}
		t = t.child(r)
	}
	t.word = true
}

func trieKey(r rune) rune {
	if r == '_' {
		return ' '
	}
	return toLower(r)
}

// longest returns the length of the longest word read from i in steps of 1 or -1.
func (t *trie) longest(s *scan, i, step int) int {
	length := 0
	for n := 1; ; n, i = n+1, i+step {
		if t = t.child(trieKey(s.at(i))); t == nil {
			return length
		}
		if t.word && !s.insideWord(min(i, i+step)) {
			length = n
		}
	}
}

// insideWord reports whether i and i+1 belong to one Latin word. The capital
// of patientId begins a new one.
func (s *scan) insideWord(i int) bool {
	a, b := s.at(i), s.at(i+1)
	if isLower(a) && isUpper(b) && isLower(s.at(i-1)) {
		return false
	}
	return text.IsLatin(a) && text.IsLatin(b)
}

// end returns the end of the longest word that begins at i, or i. Many lists are asked
// about one place in turn, and nearly all are ruled out by its opening.
func (w *words) end(s *scan, i int) int {
	if s.opened != i {
		s.opened, s.opening = i, s.openingAt(i)
	}
	has := func(bit uint16) uint64 { return w.openings[bit%openingBits/64] >> (bit % 64) }
	if (has(s.opening[0])|has(s.opening[1])|has(s.opening[2]))&1 == 0 {
		return i
	}
	return i + w.forward.longest(s, i, 1)
}

// start returns the start of the longest word that ends at i, or i.
func (w *words) start(s *scan, i int) int { return i - w.backward.longest(s, i-1, -1) }

// follows reports whether a word begins at i, or after spaces.
func (w *words) follows(s *scan, i int) bool {
	i = s.over(i, " ")
	return w.end(s, i) > i
}

// precedes reports whether a word ends at i, or before the marks and particles
// that stand between a caption and its value.
func (w *words) precedes(s *scan, i int) bool {
	const longestGap = 12
	for limit := i - longestGap; i > limit; {
		if w.start(s, i) < i {
			return true
		}
		before := s.gapStart(i)
		if before == i {
			break
		}
		i = before
	}
	return false
}

// gapStart steps back over one mark or particle of the kind that follows a caption.
func (s *scan) gapStart(i int) int {
	switch s.at(i - 1) {
	case ' ', '\t', ':', '=', '(', ')', '[', ']', '【', '】', '「', '『', '"', '\'', '>', '→', '-', '_', '|', '*', 'は', 'が', '第':
		return i - 1
	case '\n':
		if s.at(i-2) == ':' {
			return i - 1
		}
	case '、':
		if s.at(i-2) == '号' {
			return i - 1
		}
	case '.':
		if abbreviations.start(s, i-1) < i-1 {
			return i - 1
		}
	}
	return copulas.start(s, i)
}

var (
	copulas       = list("copulas")
	abbreviations = list("abbreviations")
)

// within reports whether a word begins in the stretch from start to end.
func (w *words) within(s *scan, start, end int) bool {
	for i := max(start, 0); i < end; i++ {
		if !s.insideWord(i-1) && w.end(s, i) > i {
			return true
		}
	}
	return false
}

// near reports whether a word stands in the same sentence, at most reach
// characters before i.
func (w *words) near(s *scan, i, reach int) bool {
	return w.within(s, s.skipBack(i, reach, func(r rune) bool { return r != '\n' && r != '。' }), i)
}
