//go:build !purego

package kernel

import "unsafe"

// Prefetch starts to bring the numbered entries of a table into the cache, and does not wait for them.
func Prefetch[T any](table []T, numbers []uint32) {
	if len(numbers) > 0 {
		prefetch(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]), numbers)
	}
}

//go:noescape
func prefetch(table unsafe.Pointer, size uintptr, numbers []uint32)
