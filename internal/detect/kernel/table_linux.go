package kernel

import (
	"os"
	"syscall"
	"unsafe"
)

// NewTable makes a slice that will be read at random. It asks for huge pages,
// without which most reads of a large table would first wait for its page's address.
func NewTable[T any](length int) []T {
	const hugePage = 2 << 20
	table := make([]T, length)
	start := unsafe.Pointer(unsafe.SliceData(table))
	if memory := unsafe.Slice((*byte)(start), uintptr(length)*unsafe.Sizeof(table[0])); len(memory) >= 2*hugePage {
		toPage := -uintptr(start) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(memory[toPage:], syscall.MADV_HUGEPAGE) // A refusal costs only speed.
	}
	return table
}
