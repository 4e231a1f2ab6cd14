package encoder

import (
	"slices"
	"unicode"

	"nanashi/internal/text"
)

// unknownID is the last of the special pieces with which the vocabulary begins.
const unknownID = 3

// space is how the vocabulary writes the space before a word.
const space = '▁'

// A vocabulary is a unigram model: text is cut into its likeliest pieces.
type vocabulary struct {
	// next leads from a piece's beginning, by one more rune, to a longer one. The empty beginning is 0.
	next         map[edge]beginning
	unknownScore float32
}

type edge struct {
	from int32
	by   rune
}

// A beginning has an id, and its score, if it is a whole piece.
type beginning struct {
	number, id int32
	score      float32
}

func newVocabulary(pieces []string, scores []float32) vocabulary {
	v := vocabulary{make(map[edge]beginning, 3*len(pieces)/2), slices.Min(scores) - 10}
	for id := unknownID + 1; id < len(pieces); id++ {
		var last edge
		var b beginning
		for _, r := range pieces[id] {
			last = edge{b.number, r}
			if b = v.next[last]; b.number == 0 {
				b.number = int32(len(v.next) + 1)
				v.next[last] = b
			}
		}
		v.next[last] = beginning{b.number, int32(id), scores[id]}
	}
	return v
}

// cut returns the pieces of runes, without scores. A piece's range leaves out
// the space that it begins with, and a lone space is dropped.
func (v *vocabulary) cut(runes []rune) []Piece {
	spelled := append([]rune{space}, runes...)
	shouting := isShouting(runes)
	for i, r := range spelled {
		if unicode.IsSpace(r) {
			spelled[i] = space
		} else if shouting && r < unicode.MaxASCII {
			spelled[i] = unicode.ToLower(r)
		}
	}
	steps := v.likeliest(spelled)
	var pieces []Piece
	for end := len(spelled); end > 0; end = steps[end].from {
		step := steps[end]
		p := Piece{Start: step.from - 1, End: end - 1, id: step.id}
		if spelled[step.from] == space {
			p.Start++
		}
		switch last := len(pieces) - 1; {
		case p.Start == p.End:
		case p.id == unknownID && last >= 0 && pieces[last].id == unknownID && pieces[last].Start == p.End:
			pieces[last].Start = p.Start
		default:
			pieces = append(pieces, p)
		}
	}
	slices.Reverse(pieces)
	end := 0
	for i, p := range pieces {
		pieces[i].opensLine, end = slices.Contains(runes[end:p.Start], '\n'), p.End
	}
	return pieces
}

// A step is the last piece of the best way to reach a position.
type step struct {
	from  int
	id    int32
	total float64
}

func (v *vocabulary) likeliest(runes []rune) []step {
	steps := make([]step, len(runes)+1)
	offer := func(from, to int, id int32, score float32) {
		if total := steps[from].total + float64(score); steps[to].id == 0 || total > steps[to].total {
			steps[to] = step{from, id, total}
		}
	}
	for from := range runes {
		offer(from, from+1, unknownID, v.unknownScore)
		var b beginning
		for to := from; to < len(runes); to++ {
			if b = v.next[edge{b.number, runes[to]}]; b.number == 0 {
				break
			}
			if b.id != 0 {
				offer(from, to+1, b.id, b.score)
			}
		}
	}
	return steps
}

// isShouting reports whether runes are English in capitals, which would fall
// into many meaningless pieces and so is read in lower case.
func isShouting(runes []rune) bool {
	var upper, lower int
	for _, r := range runes {
		switch {
		case r >= 'A' && r <= 'Z':
			upper++
		case r >= 'a' && r <= 'z':
			lower++
		case text.IsJapanese(r):
			return false
		}
	}
	return upper > 20 && upper > 3*lower
}
