package surrogate

import (
	"hash/fnv"
	"iter"
	"maps"
	"slices"

	"nanashi/internal/record"
)

// Watch has r note which would-be surrogates it rules out. It is then no longer safe for concurrent use.
func (r *Real) Watch() { r.avoided = map[uint64]bool{} }

// Avoided returns hashes of what a watched set has ruled out, and never nil.
func (r *Real) Avoided() []uint64 {
	return append([]uint64{}, slices.Sorted(maps.Keys(r.avoided))...)
}

// Replay returns a set that gives the same surrogates again, whatever has become real since.
func Replay(avoided []uint64) *Real {
	r := &Real{avoided: map[uint64]bool{}, replaying: true}
	for _, hash := range avoided {
		r.avoided[hash] = true
	}
	return r
}

// Without returns what Avoided returned, less the hashes of some identifiers, which could be guessed from them.
func Without(avoided []uint64, identifiers iter.Seq2[string, record.Label]) []uint64 {
	if len(avoided) == 0 {
		return avoided
	}
	gone := map[uint64]bool{}
	for identifier, label := range identifiers {
		for _, key := range keysOf(label, identifier) {
			gone[lastingHash(key)] = true
		}
	}
	return slices.DeleteFunc(avoided, func(hash uint64) bool { return gone[hash] })
}

// lastingHash is the same in every process, which a slot is not.
func lastingHash(key string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(key))
	return hash.Sum64()
}
