package output

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"io"
)

// A ThrowawayKey encrypts a temporary file. It is only ever in memory, so the disk keeps nothing of the content.
type ThrowawayKey struct{ block cipher.Block }

// NewThrowawayKey draws a key.
func NewThrowawayKey() ThrowawayKey {
	secret := make([]byte, 32)
	rand.Read(secret)
	block, err := aes.NewCipher(secret)
	if err != nil {
		panic(err) // The size is one that AES takes.
	}
	return ThrowawayKey{block}
}

// Stream returns the key stream of that number. No two texts may be encrypted under one number.
func (k ThrowawayKey) Stream(number int64) cipher.Stream {
	var counter [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[:], uint64(number)) //nolint:gosec // Any distinct bits will do.
	return cipher.NewCTR(k.block, counter[:])
}

// A Sealed is an encrypted temporary file that is written once and then read.
type Sealed struct {
	scratch *Scratch
	key     ThrowawayKey
	writer  io.Writer
	size    int64
}

// NewSealed creates the file as NewScratch does. Defer Discard.
func NewSealed() (*Sealed, error) {
	scratch, err := NewScratch()
	if err != nil {
		return nil, err
	}
	key := NewThrowawayKey()
	return &Sealed{scratch: scratch, key: key, writer: cipher.StreamWriter{S: key.Stream(0), W: scratch}}, nil
}

func (s *Sealed) Write(p []byte) (int, error) {
	n, err := s.writer.Write(p)
	s.size += int64(n)
	return n, err
}

// Size is the number of bytes written.
func (s *Sealed) Size() int64 { return s.size }

// Reader reads what was written, from the start.
func (s *Sealed) Reader() io.Reader {
	return cipher.StreamReader{S: s.key.Stream(0), R: io.NewSectionReader(s.scratch, 0, s.size)}
}

// Discard closes and removes the file.
func (s *Sealed) Discard() { s.scratch.Discard() }
