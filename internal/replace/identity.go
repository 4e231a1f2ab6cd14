package replace

import (
	"crypto/sha256"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A digest stands for a key in memory, where it is smaller than the text. It
// reaches the output only through an HMAC, in linked tokens, and so must not change.
type digest [12]byte

func digestOf(key string) digest {
	sum := sha256.Sum256([]byte(key))
	return digest(sum[:len(digest{})])
}

// keysOf returns the forms by which an identifier equals another: its key and,
// for a phone number, that without punctuation.
func keysOf(original string, label record.Label) []string {
	key := text.Key(original)
	if label == record.Phone {
		bare := strings.Map(func(r rune) rune {
			if unicode.IsPunct(r) {
				return -1
			}
			return r
		}, key)
		if bare != key && bare != "" {
			return []string{key, bare}
		}
	}
	return []string{key}
}

// substitutes holds fixed replacements by the key of their original.
type substitutes map[string]string

func (s *substitutes) add(original, replacement string) error {
	var label record.Label
	if phoneShape.MatchString(text.Key(original)) {
		label = record.Phone
	}
	keys, replacementKeys := keysOf(original, label), keysOf(replacement, label)
	if strings.Contains(replacementKeys[len(replacementKeys)-1], keys[len(keys)-1]) {
		return fault.Errorf("replacement-holds-original", "the replacement contains its own original")
	}
	if *s == nil {
		*s = substitutes{}
	}
	for _, key := range keys {
		(*s)[key] = replacement
	}
	return nil
}

func (s substitutes) find(keys []string) (string, bool) {
	for _, key := range keys {
		if replacement, ok := s[key]; ok {
			return replacement, true
		}
	}
	return "", false
}

// An identity is what a scope remembers of an identifier.
type identity struct {
	digest digest
	// number is 0 until an operation needs one.
	number int32
	// label is the one that the identifier was first met under.
	label labelIndex
	// inColumn says that the identifier has the token of an ID column, and number is that token's.
	inColumn bool
	// bare says that the token was last that of a record.KindToken field.
	bare bool
}

// identities is a list while it is short, as it is for most subjects, because
// a map costs several times as much memory.
type identities struct {
	list  []identity
	index map[digest]int32
}

const longestUnindexed = 32

func (ids *identities) find(d digest) (identity, bool) {
	if i := ids.position(d); i >= 0 {
		return ids.list[i], true
	}
	return identity{}, false
}

func (ids *identities) position(d digest) int {
	if ids.index == nil {
		return slices.IndexFunc(ids.list, func(id identity) bool { return id.digest == d })
	}
	if i, ok := ids.index[d]; ok {
		return int(i)
	}
	return -1
}

func (ids *identities) put(id identity) {
	if i := ids.position(id.digest); i >= 0 {
		ids.list[i] = id
		return
	}
	ids.list = append(ids.list, id)
	if len(ids.list) <= longestUnindexed {
		return
	}
	if ids.index == nil {
		ids.index = map[digest]int32{}
	}
	for i := len(ids.index); i < len(ids.list); i++ {
		ids.index[ids.list[i].digest] = int32(i)
	}
}
