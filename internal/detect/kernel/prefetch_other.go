//go:build !amd64 || purego

package kernel

import (
	"runtime"
	"unsafe"
)

// Prefetch brings the numbered entries of a table into the cache. Reading them without branches lets the misses overlap.
func Prefetch[T any](table []T, numbers []uint32) {
	var touched byte
	for _, number := range numbers {
		touched |= *(*byte)(unsafe.Pointer(&table[number]))
	}
	runtime.KeepAlive(touched)
}
