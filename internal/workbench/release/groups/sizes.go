package groups

import (
	"hash/maphash"
	"slices"
)

// classes holds a hash for each value of a column: equal where the recipient sees
// the same, and 0 where they see nothing.
type classes []uint64

func (d *Data) classesOf(at int, written []string) classes {
	hashes := make(classes, len(written))
	for i, text := range written {
		if text != "" || d.columns[at].values[i].form == anyText {
			hashes[i] = mix(uint64(at), maphash.String(d.seed, text))
		}
	}
	return hashes
}

// mix adds a hash to a sequence of them, with the finaliser of SplitMix64.
func mix(sequence, next uint64) uint64 {
	h := sequence*0x9E3779B97F4A7C15 + next
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	return h ^ h>>31
}

// groupSizes returns the size of each subject's group, and 0 for those who are out.
// Signatures are compared by 64-bit hashes under a random seed.
func (d *Data) groupSizes(columns []classes, out []bool) []int32 {
	facts := make([]uint64, len(d.facts))
	for i, fact := range d.facts {
		for _, a := range fact {
			if class := columns[a.column][a.value]; class != 0 {
				facts[i] = mix(facts[i], class)
			}
		}
	}
	signatures, sizes := make([]uint64, len(d.records)), map[uint64]int32{}
	var held []uint64
	for s, rest := 0, d.holdings; s < len(signatures); s++ {
		for held = held[:0]; len(rest) > 0 && int(rest[0].subject) == s; rest = rest[1:] {
			if fact := facts[rest[0].fact]; fact != 0 {
				held = append(held, fact)
			}
		}
		if out != nil && out[s] {
			continue
		}
		slices.Sort(held)
		for _, fact := range slices.Compact(held) {
			signatures[s] = mix(signatures[s], fact)
		}
		sizes[signatures[s]]++
	}
	result := make([]int32, len(signatures))
	for s, signature := range signatures {
		if out == nil || !out[s] {
			result[s] = sizes[signature]
		}
	}
	return result
}

// Sizes describes the groups of a set of subjects.
type Sizes struct {
	Subjects int `json:"subjects"`
	Groups   int `json:"groups"`
	// Smallest is 0 if there is no subject.
	Smallest int      `json:"smallest"`
	Buckets  []Bucket `json:"buckets" nullable:"false"`
}

// A Bucket counts the groups of From to To subjects. The last has no To. None straddles k.
type Bucket struct {
	From     int `json:"from"`
	To       int `json:"to,omitempty"`
	Groups   int `json:"groups"`
	Subjects int `json:"subjects"`
}

func describe(groupSizes []int32, k int) (s Sizes) {
	starts := slices.Compact([]int{1, 2, min(3, k), k, 2 * k, 4 * k, 20 * k})
	for i, from := range starts {
		if s.Buckets = append(s.Buckets, Bucket{From: from}); i > 0 {
			s.Buckets[i-1].To = from - 1
		}
	}
	subjects := map[int]int{}
	for _, size := range groupSizes {
		if size > 0 {
			subjects[int(size)]++
		}
	}
	for size, n := range subjects {
		after, _ := slices.BinarySearch(starts, size+1)
		bucket := &s.Buckets[after-1]
		bucket.Subjects, bucket.Groups = bucket.Subjects+n, bucket.Groups+n/size
		s.Subjects, s.Groups = s.Subjects+n, s.Groups+n/size
		if s.Smallest == 0 || size < s.Smallest {
			s.Smallest = size
		}
	}
	return s
}
