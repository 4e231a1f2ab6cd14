package replace

import (
	"sync"

	"nanashi/internal/replace/surrogate"
)

// Tokens holds what a whole run or project shares: the numbers of the values of
// ID columns, and the key.
type Tokens interface {
	// Number returns the same number, from 1, for the same value and another for
	// every other. The value is already a text.Key.
	Number(value string) int
	Key() Key
	// Real holds the identifiers that no surrogate may equal, besides those that its own scope has met.
	Real() *surrogate.Real
}

// NewTokens returns Tokens that are held in memory and numbered in the order
// of asking. They are safe for concurrent use.
func NewTokens() Tokens { return NewKeyedTokens(NewKey(Numbered)) }

// NewKeyedTokens is NewTokens with a given key.
func NewKeyedTokens(key Key) Tokens { return &memoryTokens{key: key, numbers: map[digest]int32{}} }

type memoryTokens struct {
	key     Key
	real    surrogate.Real
	mutex   sync.Mutex
	numbers map[digest]int32
}

func (t *memoryTokens) Key() Key { return t.key }

func (t *memoryTokens) Real() *surrogate.Real { return &t.real }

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
