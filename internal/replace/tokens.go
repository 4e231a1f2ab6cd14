package replace

import (
	"fmt"
	"sync"
)

// Tokens numbers the values of ID columns across a whole run or project.
type Tokens interface {
	// Number returns the same number, from 1, for the same value and another for
	// every other. The value is already a text.Key.
	Number(value string) int
}

// NewTokens returns Tokens that are held in memory and numbered in the order
// of asking. They are safe for concurrent use.
func NewTokens() Tokens { return &memoryTokens{numbers: map[digest]int32{}} }

type memoryTokens struct {
	mutex   sync.Mutex
	numbers map[digest]int32
}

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

// columnToken has a form of its own, so that it never equals the tag of an ID
// that is numbered within one subject.
func columnToken(number int32) string { return fmt.Sprintf("[ID-%06d]", number) }
