package tagger

import (
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
)

// A Model is the built-in weights, alone or with a site's additions. It is safe
// for concurrent use.
type Model struct {
	layers []*weights
	// chain has the transitions of all the layers, and builtinChain those of the first.
	chain, builtinChain *chain
	fast                bool
	blend               *Blend
	// heard takes the place of the encoder for the windows that it holds.
	heard map[string][]Opinion
}

func newModel(layers ...*weights) *Model {
	return &Model{blend: &BuiltinBlend, layers: layers, chain: newChain(sumTransitions(layers)), builtinChain: newChain(&layers[0].transitions)}
}

func sumTransitions(layers []*weights) *transitions {
	sum := new(transitions)
	for _, layer := range layers {
		for j := range sum {
			for from := range stateCount {
				for to := range stateCount {
					sum[j][from][to] += layer.transitions[j][from][to]
				}
			}
		}
	}
	return sum
}

// builtinFile is the content of a model file. Unzipped, it can be used where it lies.
//
//go:embed builtin.bin
var builtinFile []byte

// Builtin returns the model embedded in the program.
var Builtin = sync.OnceValue(func() *Model {
	w, _, err := parseWeights(builtinFile)
	if err != nil {
		panic(err) // the file is embedded
	}
	return newModel(w)
})

// String tells apart the models that find different things. nil is the built-in one.
func (m *Model) String() string {
	name := "the built-in model"
	if m != nil && m.layers[len(m.layers)-1] != Builtin().layers[0] {
		sum := sha256.New()
		_ = m.Save(sum) // Hashing cannot fail.
		name = fmt.Sprintf("the model %x", sum.Sum(nil)[:8])
	}
	if m.IsFast() {
		return name + " (fast)"
	}
	return name
}

// A model file is a gzip stream of a header and the rows.
type header struct {
	Magic   [8]byte
	Version uint16
	// Additions is set if the weights are added to the built-in ones.
	Additions   bool
	Transitions transitions
}

const (
	fileVersion = 1
	maxBytes    = 256 << 20
)

var (
	magic = [8]byte([]byte("nanashi\x00"))

	errNotModel = errors.New("not a nanashi model, or a damaged one")
	errNewer    = errors.New("the model was made by a newer nanashi")
)

// Load reads a model that Save wrote.
func Load(r io.Reader) (*Model, error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, errNotModel
	}
	content, err := io.ReadAll(io.LimitReader(unzipped, maxBytes))
	if err != nil || len(content) == maxBytes {
		return nil, errNotModel
	}
	w, additions, err := parseWeights(content)
	switch {
	case err != nil:
		return nil, err
	case additions:
		return newModel(Builtin().layers[0], w), nil
	}
	return newModel(w), nil
}

// parseWeights keeps content, and does not change it.
func parseWeights(content []byte) (w *weights, additions bool, err error) {
	var h header
	size, err := binary.Decode(content, binary.LittleEndian, &h)
	if err != nil || h.Magic != magic {
		return nil, false, errNotModel
	}
	if h.Version > fileVersion {
		return nil, false, errNewer
	}
	if w = (&weights{transitions: h.Transitions, rows: content[size:]}); !w.index() {
		return nil, false, errNotModel
	}
	return w, h.Additions, nil
}

// Save writes the weights that training made: of an adapted model, only the additions.
func (m *Model) Save(w io.Writer) error {
	top := m.layers[len(m.layers)-1]
	zipped := gzip.NewWriter(w)
	h := header{Magic: magic, Version: fileVersion, Additions: len(m.layers) > 1, Transitions: top.transitions}
	if err := binary.Write(zipped, binary.LittleEndian, &h); err != nil {
		return err
	}
	if _, err := zipped.Write(top.rows); err != nil {
		return err
	}
	return zipped.Close()
}
