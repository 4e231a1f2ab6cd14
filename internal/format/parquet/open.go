package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/output"
)

// errDamaged stands in for the library's errors, which quote names and values.
var (
	errDamaged   = fault.Errorf("parquet-damaged", "the Parquet file is damaged or incomplete: write or copy it again")
	errEncrypted = fault.Errorf("parquet-encrypted", "the Parquet file is encrypted: write it again without encryption")
)

// guard is deferred around the library, which panics on some damaged input.
func guard(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

// A source remembers a failure to read, which is then not taken for damage.
type source struct {
	*io.SectionReader
	failure error
	copied  *output.Sealed
}

// sourceOf gives the random access that Parquet needs: to file itself if it allows that, or else to a private copy of stream.
func sourceOf(file, stream io.Reader) (*source, error) {
	if f, ok := file.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if size, err := f.Seek(0, io.SeekEnd); err == nil {
			return &source{SectionReader: io.NewSectionReader(f, 0, size)}, nil
		}
	}
	copied, err := output.NewSealed()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(copied, stream); err != nil {
		copied.Discard()
		return nil, err
	}
	return &source{SectionReader: io.NewSectionReader(copied, 0, copied.Size()), copied: copied}, nil
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.SectionReader.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		s.failure = err
	}
	return n, err
}

// cause says why the library has failed.
func (s *source) cause() error { return cmp.Or(s.failure, errDamaged) }

func (s *source) close() {
	if s.copied != nil {
		s.copied.Discard()
		s.copied = nil
	}
}

func (s *source) open() (*pq.File, error) {
	var head [4]byte
	var tail [8]byte
	_, headErr := s.ReadAt(head[:], 0)
	_, tailErr := s.ReadAt(tail[:], s.Size()-int64(len(tail)))
	switch {
	case s.failure != nil:
		return nil, s.failure
	case string(head[:]) == "PARE":
		return nil, errEncrypted
	case headErr != nil || string(head[:]) != Signature:
		return nil, fault.Errorf("not-parquet", "%w (not Parquet): name its real format with --format", layout.ErrUnsupported)
	case tailErr != nil || string(tail[4:]) != Signature:
		return nil, errDamaged
	case binary.LittleEndian.Uint32(tail[:]) > MaxFooterBytes:
		return nil, fault.Errorf("parquet-large-footer", "the file's description of itself is larger than the limit of %d MiB: write it with larger row groups", MaxFooterBytes>>20)
	}
	file, err := pq.OpenFile(s, s.Size(), pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
	if err != nil {
		return nil, s.cause()
	}
	return file, nil
}

// checkPages reads the headers of a column's pages, since the library allocates whatever they ask for.
func (s *source) checkPages(chunk *format.ColumnChunk) error {
	if chunk.FilePath != "" {
		return fault.Errorf("parquet-summary", "it only lists other Parquet files: name those, or their folder")
	}
	start := chunk.MetaData.DataPageOffset
	if dictionary := chunk.MetaData.DictionaryPageOffset; dictionary > 0 {
		start = dictionary
	}
	buffer := bufio.NewReaderSize(nil, 256)
	for end := start + chunk.MetaData.TotalCompressedSize; start < end; {
		var header format.PageHeader
		buffer.Reset(io.NewSectionReader(s, start, end-start))
		reader := new(thrift.CompactProtocol).NewReader(buffer)
		if thrift.NewDecoder(reader).Decode(&header) != nil || header.CompressedPageSize < 0 {
			return s.cause()
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
		if max(header.UncompressedPageSize, header.CompressedPageSize) > MaxPageBytes || values > MaxPageBytes/8 {
			return fault.Errorf("parquet-large-page", "a page is larger than the limit of %d MiB: write the file with smaller row groups", MaxPageBytes>>20)
		}
		start += int64(reader.BytesRead()) + int64(header.CompressedPageSize)
	}
	return nil
}
