package replace

import (
	"sync"

	"nanashi/internal/replace/surrogate"
	"nanashi/internal/text"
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
func NewKeyedTokens(key Key) *MemoryTokens {
	return &MemoryTokens{key: key, numbers: map[digest]int32{}}
}

// MemoryTokens are the Tokens of one run.
type MemoryTokens struct {
	key     Key
	real    surrogate.Real
	mutex   sync.Mutex
	numbers map[digest]int32
	last    int32
}

func (t *MemoryTokens) Key() Key { return t.key }

func (t *MemoryTokens) Real() *surrogate.Real { return &t.real }

func (t *MemoryTokens) Number(value string) int {
	d := digestOf(value)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	n, ok := t.numbers[d]
	if !ok {
		t.last++
		n, t.numbers[d] = t.last, t.last
	}
	return int(n)
}

// Recall takes over the number that an earlier run gave to an ID column's value.
func (t *MemoryTokens) Recall(value string, number int) {
	n := int32(number) //nolint:gosec // The mapping has checked it.
	t.numbers[digestOf(text.Key(value))], t.last = n, max(t.last, n)
}
