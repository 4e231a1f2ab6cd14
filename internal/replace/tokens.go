package replace

import (
	"crypto/rand"
	"fmt"
	"sync"
)

// Tokens holds what a whole run or project shares: the numbers of the values of
// ID columns, and the secret by which typed dates are shifted.
type Tokens interface {
	// Number returns the same number, from 1, for the same value and another for
	// every other. The value is already a text.Key.
	Number(value string) int
	// Secret is random, and never part of any output.
	Secret() string
}

// NewTokens returns Tokens that are held in memory and numbered in the order
// of asking. They are safe for concurrent use.
func NewTokens() Tokens { return &memoryTokens{secret: rand.Text(), numbers: map[digest]int32{}} }

type memoryTokens struct {
	secret  string
	mutex   sync.Mutex
	numbers map[digest]int32
}

func (t *memoryTokens) Secret() string { return t.secret }

func (t *memoryTokens) Number(value string) int {
	d := digestOf(value)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	n, ok := t.numbers[d]
	if !ok {
		n = int32(len(t.numbers) + 1)
		t.numbers[d] = n
	}
	return int(n)
}

// token has a form of its own, so that it never equals the tag of an ID that is
// numbered within one subject.
func (id identity) token() string {
	if id.bare {
		return fmt.Sprintf("ID%06d", id.number)
	}
	return fmt.Sprintf("[ID-%06d]", id.number)
}
