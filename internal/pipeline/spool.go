package pipeline

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"nanashi/internal/format/output"
)

// A spool keeps encoded records on disk between the two passes. Its entries
// point to each other, so that it needs no index in memory. One goroutine may
// write while others read what was flushed. The records are encrypted with a key
// that is only ever in memory, so the disk keeps nothing of them.
type spool struct {
	file   *output.Scratch
	key    output.ThrowawayKey
	writer *bufio.Writer
	size   int64
}

// An entry starts with three numbers: its attachment, its link and its length.
const entryHeader = 3 * 8

// noEntry is the offset of no entry.
const noEntry = -1

type entry struct {
	offset int64
	// attachment is an entry that was added later. Link is the previous record
	// of the same subject or, in an attachment, the subject's last.
	attachment, link int64
	body             []byte
}

func (e entry) end() int64 { return e.offset + entryHeader + int64(len(e.body)) }

func newSpool() (*spool, error) {
	file, err := output.NewScratch()
	if err != nil {
		return nil, err
	}
	// Every access names its offset, since they would share the file's own.
	return &spool{file: file, key: output.NewThrowawayKey(), writer: bufio.NewWriterSize(io.NewOffsetWriter(file, 0), 256<<10)}, nil
}

// append overwrites body.
func (s *spool) append(body []byte, link int64) error {
	s.key.Stream(s.size).XORKeyStream(body, body)
	header := appendNumbers(s.writer.AvailableBuffer(), noEntry, link, int64(len(body)))
	_, _ = s.writer.Write(header) // The next call repeats the error.
	_, err := s.writer.Write(body)
	s.size += entryHeader + int64(len(body))
	return spoolError(err)
}

// attach appends body as the attachment of an entry that was flushed.
func (s *spool) attach(to entry, body []byte, link int64) error {
	if _, err := s.file.WriteAt(appendNumbers(nil, s.size), to.offset); err != nil {
		return spoolError(err)
	}
	return s.append(body, link)
}

func (s *spool) flush() error { return spoolError(s.writer.Flush()) }

func (s *spool) at(offset int64) (entry, error) {
	return s.readEntry(io.NewSectionReader(s.file, offset, math.MaxInt64-offset), offset)
}

// chain visits the entry at offset and those that it links to, until visit
// returns false.
func (s *spool) chain(offset int64, visit func(entry) bool) error {
	for offset != noEntry {
		e, err := s.at(offset)
		if err != nil || !visit(e) {
			return err
		}
		offset = e.link
	}
	return nil
}

// scan visits the entries from start to end, until visit returns false.
func (s *spool) scan(start, end int64, visit func(entry) bool) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(s.file, start, end-start), int(min(end-start, 256<<10)))
	for start < end {
		e, err := s.readEntry(reader, start)
		if err != nil || !visit(e) {
			return err
		}
		start = e.end()
	}
	return nil
}

func (s *spool) readEntry(r io.Reader, offset int64) (entry, error) {
	var header [entryHeader]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return entry{}, spoolError(err)
	}
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(header[8*i:])) } //nolint:gosec // It was signed.
	e := entry{offset: offset, attachment: number(0), link: number(1), body: make([]byte, number(2))}
	_, err := io.ReadFull(r, e.body)
	s.key.Stream(offset).XORKeyStream(e.body, e.body)
	return e, spoolError(err)
}

func appendNumbers(to []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		to = binary.LittleEndian.AppendUint64(to, uint64(n)) //nolint:gosec // It is read back as signed.
	}
	return to
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the temporary file failed (TMPDIR, or TMP on Windows, chooses its folder): %w", err)
}
