package pipeline

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"sync"

	"nanashi/internal/format/output"
)

// A spool keeps encoded records between the passes. Its entries point to each other, so that
// it needs no index in memory. One goroutine may write while others read. The records are
// encrypted with a key that is only ever in memory, so the disk keeps nothing of them.
type spool struct {
	// file is nil if all stays in memory.
	file *output.Scratch
	key  output.ThrowawayKey
	size int64

	mutex sync.RWMutex
	// tail is what follows the flushed bytes of the file.
	tail    []byte
	flushed int64
}

const longestTail = 256 << 10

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

func newSpool(inMemory bool) (s *spool, err error) {
	if s = (&spool{key: output.NewThrowawayKey()}); !inMemory {
		s.file, err = output.NewScratch()
	}
	return s, err
}

// append overwrites body.
func (s *spool) append(body []byte, link int64) (err error) {
	s.key.Stream(s.size).XORKeyStream(body, body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.tail = append(appendNumbers(s.tail, noEntry, link, int64(len(body))), body...)
	if s.size = s.flushed + int64(len(s.tail)); s.file != nil && len(s.tail) > longestTail {
		_, err = s.file.WriteAt(s.tail, s.flushed)
		s.tail, s.flushed = make([]byte, 0, longestTail+longestTail/8), s.size
	}
	return spoolError(err)
}

// attach appends body as the attachment of an entry.
func (s *spool) attach(to entry, body []byte, link int64) (err error) {
	pointer := appendNumbers(nil, s.size)
	s.mutex.Lock()
	if to.offset >= s.flushed {
		copy(s.tail[to.offset-s.flushed:], pointer)
	} else {
		_, err = s.file.WriteAt(pointer, to.offset)
	}
	s.mutex.Unlock()
	if err != nil {
		return spoolError(err)
	}
	return s.append(body, link)
}

// ReadAt needs all of p to have been written.
func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	s.mutex.RLock()
	inFile := int(min(max(s.flushed-offset, 0), int64(len(p))))
	n = copy(p[inFile:], s.tail[max(offset-s.flushed, 0):])
	s.mutex.RUnlock()
	if inFile > 0 {
		if read, err := s.file.ReadAt(p[:inFile], offset); err != nil {
			return read, err // With a full count, io.ReadFull would drop the error.
		}
	}
	return inFile + n, nil
}

func (s *spool) at(offset int64) (entry, error) {
	return s.readEntry(io.NewSectionReader(s, offset, math.MaxInt64-offset), offset)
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
	reader := bufio.NewReaderSize(io.NewSectionReader(s, start, end-start), int(min(end-start, 256<<10)))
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
