package batch

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"

	"nanashi/internal/output"
)

// A spool keeps encoded records on disk between the two passes. Each entry
// points to the previous entry of its subject, so that a subject's records can
// be gathered without an index in memory.
type spool struct {
	file   *output.Scratch
	writer *bufio.Writer
	size   int64
}

// An entry starts with the length of its body and the offset of the previous one.
const entryHeader = 4 + 8

// noEntry is the offset before a subject's first entry.
const noEntry = -1

type entry struct {
	offset, previous int64
	body             []byte
}

func (e entry) end() int64 { return e.offset + entryHeader + int64(len(e.body)) }

func newSpool() (*spool, error) {
	file, err := output.NewScratch()
	if err != nil {
		return nil, err
	}
	return &spool{file: file, writer: bufio.NewWriterSize(file, 256<<10)}, nil
}

func (s *spool) append(body []byte, previous int64) error {
	header := binary.LittleEndian.AppendUint32(s.writer.AvailableBuffer(), uint32(len(body))) //nolint:gosec // Formats limit a record's size.
	header = binary.LittleEndian.AppendUint64(header, uint64(previous))                       //nolint:gosec // Read back as signed.
	_, _ = s.writer.Write(header)                                                             // The next call repeats the error.
	_, err := s.writer.Write(body)
	s.size += entryHeader + int64(len(body))
	return spoolError(err)
}

func (s *spool) flush() error { return spoolError(s.writer.Flush()) }

// at reads one entry. It is safe for concurrent use.
func (s *spool) at(offset int64) (entry, error) {
	return readEntry(io.NewSectionReader(s.file, offset, s.size-offset), offset)
}

// scan visits the entries from start to end, until visit returns false.
func (s *spool) scan(start, end int64, visit func(entry) bool) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(s.file, start, end-start), int(min(end-start, 256<<10)))
	for start < end {
		e, err := readEntry(reader, start)
		if err != nil || !visit(e) {
			return err
		}
		start = e.end()
	}
	return nil
}

func readEntry(r io.Reader, offset int64) (entry, error) {
	var header [entryHeader]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return entry{}, spoolError(err)
	}
	e := entry{
		offset:   offset,
		previous: int64(binary.LittleEndian.Uint64(header[4:])), //nolint:gosec // Written from a signed value.
		body:     make([]byte, binary.LittleEndian.Uint32(header[:])),
	}
	_, err := io.ReadFull(r, e.body)
	return e, spoolError(err)
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the temporary file failed (TMPDIR, or TMP on Windows, chooses its folder): %w", err)
}
