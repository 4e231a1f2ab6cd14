package pdf

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"fmt"
)

// A file writes PDF's numbered objects, and the table of where they are.
type file struct {
	out     *bufio.Writer
	length  int
	offsets []int
}

// printf leaves any error to the Flush in finish.
func (f *file) printf(format string, args ...any) {
	n, _ := fmt.Fprintf(f.out, format, args...)
	f.length += n
}

// reserve returns the number of an object that is written later.
func (f *file) reserve() int {
	f.offsets = append(f.offsets, 0)
	return len(f.offsets)
}

func (f *file) put(number int, content string) int {
	f.offsets[number-1] = f.length
	f.printf("%d 0 obj\n%s\nendobj\n", number, content)
	return number
}

func (f *file) add(content string) int { return f.put(f.reserve(), content) }

func (f *file) addStream(content []byte) int {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write(content) // A Buffer does not fail.
	_ = packer.Close()
	return f.add(fmt.Sprintf("<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream", packed.Len(), packed.Bytes()))
}

func (f *file) finish(catalog int) error {
	table := f.length
	f.printf("xref\n0 %d\n0000000000 65535 f \n", len(f.offsets)+1)
	for _, offset := range f.offsets {
		f.printf("%010d 00000 n \n", offset)
	}
	f.printf("trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n", len(f.offsets)+1, catalog, table)
	return f.out.Flush()
}
