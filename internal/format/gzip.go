package format

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"nanashi/internal/fault"
)

// Past gzipFreeBytes, a gzipped file may unpack to MaxGzipRatio times its size. Tables reach about 20.
const (
	MaxGzipRatio  = 200
	gzipFreeBytes = 32 << 20
)

// IsGzip reports whether a file is named as gzipped.
func IsGzip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gz") }

// unzippedName returns the name of what a file holds: notes.csv for notes.csv.gz.
func unzippedName(name string) string {
	if IsGzip(name) {
		return name[:len(name)-len(".gz")]
	}
	return name
}

// Ext is filepath.Ext, but gives .csv.gz whole.
func Ext(name string) string {
	inner := unzippedName(name)
	return filepath.Ext(inner) + name[len(inner):]
}

func openGzip(name string, r io.Reader, o Options) (Reader, error) {
	if IsGzip(unzippedName(name)) {
		return nil, fault.Errorf("gzip-twice", "it is gzipped twice: unpack it first")
	}
	packed := &tally{Reader: r}
	source := bufio.NewReader(packed)
	content := io.Reader(source)
	// A browser may have unpacked it and kept the name. An error comes again on reading.
	if head, _ := source.Peek(2); string(head) == "\x1F\x8B" {
		unpacked, err := gzip.NewReader(source)
		if err != nil {
			return nil, gzipFault(err)
		}
		content = &unpacking{packed: packed, unpacked: tally{Reader: unpacked}}
	}
	reader, err := Open(unzippedName(name), content, o)
	if err != nil {
		return nil, err
	}
	return gzipReader{reader}, nil
}

type gzipReader struct{ Reader }

func (r gzipReader) Layout() Layout {
	l := r.Reader.Layout()
	l.Gzip = true
	return l
}

type tally struct {
	io.Reader
	bytes int64
}

func (t *tally) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	t.bytes += int64(n)
	return n, err
}

type unpacking struct {
	packed   *tally
	unpacked tally
}

func (u *unpacking) Read(p []byte) (int, error) {
	n, err := u.unpacked.Read(p)
	if u.unpacked.bytes > max(gzipFreeBytes, MaxGzipRatio*u.packed.bytes) {
		return 0, fault.Errorf("gzip-too-large", "it unpacks to more than the limit of %d times its size: unpack it first", MaxGzipRatio)
	}
	return n, gzipFault(err)
}

// gzipFault leaves alone the end of the file, and the errors that come from the source.
func gzipFault(err error) error {
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt ||
		errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Errorf("gzip-damaged", "the gzip file is damaged or incomplete: make or copy it again")
	}
	return err
}

// A gzipWriter's header has no name, comment or time.
type gzipWriter struct {
	Writer
	packed *gzip.Writer
}

func newGzipWriter(w io.Writer, l Layout) (Writer, error) {
	packed := gzip.NewWriter(w)
	l.Gzip = false
	writer, err := NewWriter(packed, l)
	if err != nil {
		return nil, err
	}
	return gzipWriter{writer, packed}, nil
}

func (w gzipWriter) Close() error {
	if err := w.Writer.Close(); err != nil {
		return err
	}
	return w.packed.Close()
}
