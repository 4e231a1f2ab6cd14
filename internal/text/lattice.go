package text

import (
	"math"
	"sync"
	"unicode/utf8"

	"github.com/ikawaha/kagome-dict/dict"
)

// longestUnknown is where kagome cuts a run of one script that the dictionary lacks.
const longestUnknown = 1024

// A node is a word that may stand at a place, with the cheapest way to get there.
type node struct {
	start, end int32
	// previous is the word before it on that way, and rival the last one before it with the same end, or 0.
	previous, rival int32
	cost            int32
	left, right     int16
	kind            WordKind
}

// A lattice chooses the same words as kagome's tokenizer. That measures a run of one
// script anew for each of a dozen words at each of its characters, which is quadratic.
type lattice struct {
	*dictionary
	// nodes has a stand-in for none, the start of the text, and then the words.
	nodes []node
	// ending has the last node that ends at each place.
	ending []int32
}

const startNode = 1

var lattices = sync.Pool{New: func() any { return new(lattice) }}

// cheapestWords returns the words of runes, with the spaces.
func (d *dictionary) cheapestWords(runes []rune) []Word {
	l := lattices.Get().(*lattice) //nolint:errcheck,forcetypeassert // The pool holds nothing else.
	defer lattices.Put(l)
	l.dictionary, l.nodes = d, append(l.nodes[:0], node{}, node{})
	l.ending = append(append(l.ending[:0], startNode), make([]int32, len(runes))...)
	l.fill(runes)

	last, _ := l.cheapestBefore(len(runes), 0)
	count := 0
	for i := last; i != startNode; i = l.nodes[i].previous {
		count++
	}
	words := make([]Word, count)
	for i := last; i != startNode; i = l.nodes[i].previous {
		n := l.nodes[i]
		count--
		words[count] = Word{Start: int(n.start), End: int(n.end), Tag: int(n.left), Kind: n.kind}
	}
	return words
}

func (l *lattice) fill(runes []rune) {
	s, start, runEnd := string(runes), -1, 0
	for at, r := range s {
		if start++; l.ending[start] == 0 {
			continue
		}
		listed := false
		l.eachPrefix(s[at:], func(length, first, last int) {
			listed = true
			for id := first; id <= last; id++ {
				l.link(l.nodeAt(start, l.Morphs[id], l.kinds[id]), start+length)
			}
		})
		script := l.CharacterCategory(r)
		if listed && !l.InvokeList[script] {
			continue
		}
		end := start + 1
		if l.GroupList[script] {
			runEnd = max(runEnd, end)
			for runEnd < len(runes) && l.CharacterCategory(runes[runEnd]) == script {
				runEnd++
			}
			end = min(runEnd, start+longestUnknown)
		}
		first := l.UnkDict.Index[int32(script)]
		for _, morph := range l.UnkDict.Morphs[first : first+l.UnkDict.IndexDup[int32(script)]+1] {
			n := l.nodeAt(start, morph, 0)
			if end-1 > start && runes[end-1] != utf8.RuneError {
				l.link(n, end-1)
			}
			l.link(n, end)
		}
	}
}

func (l *lattice) nodeAt(start int, m dict.Morph, kind WordKind) node {
	previous, cost := l.cheapestBefore(start, m.LeftID)
	return node{start: int32(start), previous: previous, cost: cost + int32(m.Weight), left: m.LeftID, right: m.RightID, kind: kind} //nolint:gosec // A window is short.
}

func (l *lattice) link(n node, end int) {
	n.end, n.rival = int32(end), l.ending[end]                       //nolint:gosec // A window is short.
	l.ending[end], l.nodes = int32(len(l.nodes)), append(l.nodes, n) //nolint:gosec // A window is short.
}

// cheapestBefore returns the best node for a word at a place to follow. Of equals, it is the first.
func (l *lattice) cheapestBefore(place int, left int16) (best, cost int32) {
	cost = math.MaxInt32
	for i := l.ending[place]; i != 0; i = l.nodes[i].rival {
		n := &l.nodes[i]
		if c := n.cost + int32(l.Connection.At(int(n.right), int(left))); c <= cost {
			best, cost = i, c
		}
	}
	return best, cost
}
