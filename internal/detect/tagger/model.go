package tagger

import (
	"bytes"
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

//go:embed builtin.model
var builtinFile []byte

// Builtin returns the model embedded in the program.
var Builtin = sync.OnceValue(func() *Model {
	// A gzip stream ends with the size of its content.
	size := binary.LittleEndian.Uint32(builtinFile[len(builtinFile)-4:])
	w, _, err := readWeights(bytes.NewReader(builtinFile), int(size))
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
	maxRowBytes = 256 << 20
)

var (
	magic = [8]byte([]byte("nanashi\x00"))

	errNotModel = errors.New("not a nanashi model, or a damaged one")
	errNewer    = errors.New("the model was made by a newer nanashi")
)

// Load reads a model that Save wrote.
func Load(r io.Reader) (*Model, error) {
	w, additions, err := readWeights(r, 0)
	switch {
	case err != nil:
		return nil, err
	case additions:
		return newModel(Builtin().layers[0], w), nil
	}
	return newModel(w), nil
}

// readWeights makes room for size bytes at once, and for more as they come.
func readWeights(r io.Reader, size int) (w *weights, additions bool, err error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, false, errNotModel
	}
	var h header
	if binary.Read(unzipped, binary.LittleEndian, &h) != nil || h.Magic != magic {
		return nil, false, errNotModel
	}
	if h.Version > fileVersion {
		return nil, false, errNewer
	}
	rows := bytes.NewBuffer(make([]byte, 0, size))
	_, err = rows.ReadFrom(io.LimitReader(unzipped, maxRowBytes))
	w = &weights{transitions: h.Transitions, rows: rows.Bytes()}
	if err != nil || len(w.rows) == maxRowBytes || !w.index() {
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
