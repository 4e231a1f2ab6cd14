// Package encoder runs the fine-tuned transformer, whose pretraining lets it judge
// words that the corpus never had. training/encoder makes its weights.
package encoder

import (
	"sync"

	"nanashi/internal/detect/kernel"
)

const (
	// States is the number of the tagger's states, each of which gets a score.
	States = 32

	hidden = 384
	// longest is the most pieces that see each other, and the most in one pass.
	longest = kernel.MostPlaces
)

// A Piece is a part of a word, or a short word, with its scores.
type Piece struct {
	Start, End int
	id         int32
	opensLine  bool
	// scores is for a unit that starts inside the piece or with it, then for one that ends so.
	scores []float32
}

// Opening returns the scores of a unit whose first rune is at start, within p.
func (p *Piece) Opening(start int) *[States]float32 { return p.head(0, start == p.Start) }

// Closing returns the scores to add for a unit that ends at end, within p.
func (p *Piece) Closing(end int) *[States]float32 { return p.head(2, end == p.End) }

func (p *Piece) head(number int, atEdge bool) *[States]float32 {
	if atEdge {
		number++
	}
	return (*[States]float32)(p.scores[number*States:])
}

// Read returns the scored pieces of each folded text, which cover all but its spaces. Short texts
// share a pass, so that the weights are fetched once for them, but each is read alone.
// It is safe for concurrent use.
func Read(texts ...[]rune) [][]Piece {
	m := load()
	pass := passes.Get().(*pass)
	defer passes.Put(pass)
	pieces := make([][]Piece, len(texts))
	var chunks [][]Piece
	var rows int
	for i, runes := range texts {
		pieces[i] = m.vocabulary.cut(runes)
		for rest := pieces[i]; len(rest) > 0; {
			n := chunkLength(runes, rest)
			if rows+n > longest {
				pass.run(m, chunks, rows)
				chunks, rows = chunks[:0], 0
			}
			chunks, rows, rest = append(chunks, rest[:n]), rows+n, rest[n:]
		}
	}
	if rows > 0 {
		pass.run(m, chunks, rows)
	}
	return pieces
}

// chunkLength cuts where a line or sentence ends, if there is one in the second half of the room.
func chunkLength(runes []rune, pieces []Piece) int {
	const room = longest - 2 // As in training, where the teacher needs two more.
	if len(pieces) <= room {
		return len(pieces)
	}
	for i := room; i > room/2; i-- {
		if last := runes[pieces[i-1].End-1]; pieces[i].opensLine || last == '。' || last == '.' {
			return i
		}
	}
	return room
}

// A pass holds the working memory for some chunks: a row for each piece.
type pass struct {
	x, y [longest * hidden]float32
	// The last chunk's last tile may reach past the others' rows.
	attended  [(longest + kernel.TileRows) * hidden]float32
	wide      [longest * 4 * hidden]float32
	attention kernel.Attention
	scratch   kernel.Scratch
}

var passes = sync.Pool{New: func() any { return new(pass) }}

func (p *pass) run(m *model, chunks [][]Piece, n int) {
	rows := kernel.RoundUp(n, kernel.TileRows)
	x, y, attended := p.x[:rows*hidden], p.y[:rows*hidden], p.attended[:rows*hidden]
	clear(x)
	clear(attended)
	rest := x
	for _, chunk := range chunks {
		for place, piece := range chunk {
			m.embed(rest[:hidden], place, piece)
			rest = rest[hidden:]
		}
	}

	for _, l := range m.layers {
		l.attend.Apply(p.wide[:], x, &p.scratch)
		first := 0
		for _, chunk := range chunks {
			p.attention.Attend(p.attended[first*hidden:], p.wide[first*3*hidden:], hidden, len(chunk))
			first += len(chunk)
		}
		l.gather.Apply(y, attended, &p.scratch)
		l.attentionNorm.apply(x[:n*hidden], y)
		wide := p.wide[:rows*l.widen.Outputs()]
		l.widen.Apply(wide, x, &p.scratch)
		kernel.GELU(wide)
		l.narrow.Apply(y, wide, &p.scratch)
		l.outputNorm.apply(x[:n*hidden], y)
	}
	scores := make([]float32, rows*m.heads.Outputs())
	m.heads.Apply(scores, x, &p.scratch)
	for _, chunk := range chunks {
		for i := range chunk {
			chunk[i].scores, scores = scores, scores[m.heads.Outputs():]
		}
	}
}

func (m *model) embed(row []float32, place int, piece Piece) {
	for i, value := range m.embeddings[int(piece.id)*hidden:][:hidden] {
		row[i] = float32(int8(value)) * m.embeddingScales[piece.id]
	}
	if piece.opensLine {
		place += longest
	}
	m.norm.apply(row, m.positions[place*hidden:])
}

func (n norm) apply(x, residual []float32) {
	for at := 0; at < len(x); at += hidden {
		kernel.AddNorm(x[at:at+hidden], residual[at:], n.gain, n.bias)
	}
}
