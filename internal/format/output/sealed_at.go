package output

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
)

// ReadAt reads what was written, from any place.
func (s *Sealed) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.scratch.ReadAt(p, offset)
	var counter, skipped [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[8:], uint64(offset/aes.BlockSize)) //nolint:gosec // Nothing is read at a negative offset.
	if n > 0 {
		stream := cipher.NewCTR(s.key.block, counter[:])
		stream.XORKeyStream(skipped[:], skipped[:offset%aes.BlockSize])
		stream.XORKeyStream(p[:n], p[:n])
	}
	return n, err
}
