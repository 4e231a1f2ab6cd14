package lexicon

import (
	"cmp"
	"slices"

	"nanashi/internal/text"
)

type item[V comparable] struct {
	key   []rune
	value V
	rank  int // of equal keys, the lowest rank is kept
}

// A trie keeps its nodes in breadth-first order, so that the children of a node
// are a sorted stretch of one slice and a node takes twelve bytes.
type trie[V comparable] struct {
	edge     []rune  // the rune that leads to each node
	children []int32 // node n has the children children[n] to children[n+1]
	value    []int32 // 1 + an index into values, or 0 where no key ends
	values   []V
	// begins has a bit for the low half of every first rune, which rules out
	// most positions of a text without a search.
	begins [1 << 10]uint64
}

// newTrie reorders items.
func newTrie[V comparable](items []item[V]) *trie[V] {
	items = slices.DeleteFunc(items, func(it item[V]) bool { return len(it.key) == 0 })
	slices.SortFunc(items, func(a, b item[V]) int {
		return cmp.Or(slices.Compare(a.key, b.key), a.rank-b.rank)
	})
	t := &trie[V]{edge: []rune{0}}
	numbers := map[V]int32{}
	type stretch struct{ from, to int }
	level := []stretch{{0, len(items)}}
	var next []stretch
	for depth := 0; len(level) > 0; depth++ {
		for _, s := range level {
			var number int32
			if s.from < s.to && len(items[s.from].key) == depth {
				v := items[s.from].value
				if numbers[v] == 0 {
					t.values = append(t.values, v)
					numbers[v] = int32(len(t.values))
				}
				number = numbers[v]
			}
			t.value = append(t.value, number)
			t.children = append(t.children, int32(len(t.edge)))
			for i := s.from; i < s.to; i++ {
				key := items[i].key
				switch {
				case len(key) == depth:
				case i > s.from && len(items[i-1].key) > depth && items[i-1].key[depth] == key[depth]:
					next[len(next)-1].to++
				default:
					t.edge = append(t.edge, key[depth])
					next = append(next, stretch{i, i + 1})
				}
			}
		}
		level, next = next, level[:0]
	}
	t.children = append(t.children, int32(len(t.edge)))
	for _, r := range t.edge[t.children[0]:t.children[1]] {
		t.begins[uint16(r)/64] |= 1 << (r % 64)
	}
	return t
}

// child returns 0, the root, when there is no such edge.
func (t *trie[V]) child(node int32, r rune) int32 {
	at := t.children[node]
	count := t.children[node+1] - at
	// A binary search without branches, which the processor would guess wrong half the time.
	for ; count > 1; count -= count / 2 {
		at += count / 2 &^ ((r - t.edge[at+count/2]) >> 31)
	}
	if count == 1 && t.edge[at] == r {
		return at
	}
	return 0
}

// match calls found for each key that the text has at start, the shortest first.
func (t *trie[V]) match(runes []rune, start int, found func(end int, value V)) {
	if r := text.ToLower(at(runes, start)); t.begins[uint16(r)/64]&(1<<(r%64)) == 0 || isSpace(r) || splitsWord(runes, start) {
		return
	}
	var node int32
	for i := start; i < len(runes); i++ {
		r := runes[i]
		if isSpace(r) {
			after := skip(runes, i, isSpace)
			counts := spaceCounts(runes[i-1], at(runes, after))
			i, r = after-1, ' '
			if !counts {
				continue
			}
		}
		if node = t.child(node, text.ToLower(r)); node == 0 {
			return
		}
		if number := t.value[node]; number != 0 && !splitsWord(runes, i+1) {
			found(i+1, t.values[number-1])
		}
	}
}

// longest returns the longest key at start; end is 0 when there is none.
func (t *trie[V]) longest(runes []rune, start int) (end int, value V) {
	t.match(runes, start, func(e int, v V) { end, value = e, v })
	return end, value
}

// has reports whether any key begins at start.
func (t *trie[V]) has(runes []rune, start int) bool {
	end, _ := t.longest(runes, start)
	return end > 0
}
