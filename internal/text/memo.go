package text

import (
	"strings"
	"sync"
)

// A Memo remembers what was worked out for short strings that recur, and starts again
// when it is full. The zero value is ready, and safe for concurrent use.
type Memo[T any] struct {
	mutex  sync.Mutex
	values map[string]T
}

// Get returns the value for a key, which it works out if need be.
func (m *Memo[T]) Get(key string, work func() T) T {
	const mostKept, longest = 20_000, 400
	m.mutex.Lock()
	value, found := m.values[key]
	m.mutex.Unlock()
	if found {
		return value
	}
	if value = work(); len(key) <= longest {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if m.values == nil || len(m.values) == mostKept {
			m.values = map[string]T{}
		}
		m.values[strings.Clone(key)] = value
	}
	return value
}
