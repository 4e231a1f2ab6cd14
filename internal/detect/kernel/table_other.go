//go:build !linux

package kernel

// NewTable makes a slice that will be read at random.
func NewTable[T any](length int) []T { return make([]T, length) }
