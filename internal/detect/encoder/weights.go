package encoder

import (
	_ "embed"
	"encoding/binary"
	"math"
	"strings"
	"sync"

	"nanashi/internal/detect/kernel"
)

// file is a row of sections, each a little-endian uint32 length and its bytes, in
// the order that load reads them. training/encoder/export.py writes it.
//
//go:embed encoder.bin
var file []byte

type model struct {
	vocabulary vocabulary
	// embeddings has a signed byte for each piece and dimension, and a scale for each piece.
	embeddings      []byte
	embeddingScales []float32
	// positions has a row for each place, then as many for a piece that opens a line.
	positions []float32
	norm      norm
	layers    []layer
	heads     *kernel.Matrix
}

type norm struct{ gain, bias []float32 }

type layer struct {
	// attend gives queries, keys and values side by side.
	attend, gather, widen, narrow *kernel.Matrix
	attentionNorm, outputNorm     norm
}

var load = sync.OnceValue(func() *model {
	r := sections(file)
	m := &model{
		vocabulary: newVocabulary(strings.Split(string(r.bytes()), "\n"), r.floats()),
		embeddings: r.bytes(), embeddingScales: r.floats(), positions: r.floats(),
		norm: r.norm(), heads: r.matrix(),
	}
	for len(r) > 0 {
		m.layers = append(m.layers, layer{r.matrix(), r.matrix(), r.matrix(), r.matrix(), r.norm(), r.norm()})
	}
	return m
})

type sections []byte

func (s *sections) bytes() []byte {
	end := 4 + int(binary.LittleEndian.Uint32(*s))
	section := (*s)[4:end]
	*s = (*s)[end:]
	return section
}

func (s *sections) floats() []float32 {
	section := s.bytes()
	values := make([]float32, len(section)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(section[4*i:]))
	}
	return values
}

func (s *sections) norm() norm { return norm{s.floats(), s.floats()} }

func (s *sections) matrix() *kernel.Matrix {
	return kernel.NewMatrix(s.bytes(), s.floats(), s.floats())
}
