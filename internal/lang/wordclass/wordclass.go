// Package wordclass says which words are used alike, for about 700,000 Japanese
// and English words. It lets the tagger treat a name that it was never trained
// on like those that it was. training/wordclass builds the table.
package wordclass

import (
	_ "embed"
	"encoding/binary"
	"sync"
)

// table holds pairs of little-endian uint32, a word's hash and its Class, in
// order of hash. The words themselves are not stored.
//
//go:embed classes.bin
var table []byte

const (
	entrySize  = 8
	bucketBits = 18
)

// buckets gives the first entry for each value of a hash's top bits.
var buckets = sync.OnceValue(func() []uint32 {
	first := make([]uint32, 1<<bucketBits+1)
	for at := 0; at < len(table); at += entrySize {
		first[binary.LittleEndian.Uint32(table[at:])>>(32-bucketBits)+1]++
	}
	for i := 1; i < len(first); i++ {
		first[i] += first[i-1]
	}
	return first
})

// A Class places a word in a group at three levels of detail. It is 0 for an
// unknown word. Japanese and English groups are numbered separately.
type Class uint32

// Coarse is one of 32 groups, from 1, or 0 for an unknown word.
func (c Class) Coarse() uint32 { return c.group(0, 5) }

// Medium is one of 256 groups.
func (c Class) Medium() uint32 { return c.group(5, 8) }

// Fine is one of 2,048 groups.
func (c Class) Fine() uint32 { return c.group(13, 11) }

// Rarity runs from 1, for the 64 most frequent words, to 15, and rises by one
// as the rank doubles. It is 0 for a word never seen in lower case.
func (c Class) Rarity() uint32 { return uint32(c) >> 24 & 15 }

// CapitalRarity is the Rarity of the word written with a capital.
func (c Class) CapitalRarity() uint32 { return uint32(c) >> 28 }

// Everyday reports whether an English word is frequent, and usually in lower case.
func (c Class) Everyday() bool {
	return c.Rarity() > 0 && c.Rarity() <= 11 && (c.CapitalRarity() == 0 || c.Rarity() <= c.CapitalRarity())
}

func (c Class) group(shift, bits int) uint32 {
	if c == 0 {
		return 0
	}
	return uint32(c)>>shift&(1<<bits-1) + 1
}

// Hash is FNV-1a over runes. Stored models depend on it.
func Hash(word []rune) uint32 {
	hash := uint32(2166136261)
	for _, r := range word {
		hash = (hash ^ uint32(r)) * 16777619
	}
	return hash
}

// Lookup returns the class of a folded word in lower case.
func Lookup(word []rune) Class {
	var class [1]Class
	LookupAll(class[:], []uint32{Hash(word)})
	return class[0]
}

// LookupAll gives the classes of words by their hashes. Most of the time is the wait for memory,
// so it first fetches each word's first entry without a branch, and those waits overlap.
func LookupAll(classes []Class, hashes []uint32) {
	first := buckets()
	for i, hash := range hashes {
		classes[i] = Class(table[min(int(first[hash>>(32-bucketBits)])*entrySize, len(table)-1)])
	}
	for i, hash := range hashes {
		classes[i] = 0
		for at := first[hash>>(32-bucketBits)]; at < first[hash>>(32-bucketBits)+1]; at++ {
			if entry := table[at*entrySize:]; binary.LittleEndian.Uint32(entry) == hash {
				classes[i] = Class(binary.LittleEndian.Uint32(entry[4:]))
				break
			}
		}
	}
}
