package surrogate

import (
	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Real is the set of identifiers that no surrogate may equal. It holds hashes
// of eight bytes and no text. The zero value is empty. Once it is filled it is
// safe for concurrent use.
type Real struct {
	// Base is a set that counts too, or nil.
	Base  *Real
	slots map[slot]struct{}
	// avoided is nil unless the set is watched or replaying.
	avoided   map[uint64]bool
	replaying bool
}

// Add adds an identifier and, for a name, its parts in every script.
func (r *Real) Add(label record.Label, identifier string) {
	if label == record.Date || label == record.Age {
		return
	}
	if r.slots == nil {
		r.slots = map[slot]struct{}{}
	}
	if label == record.Name {
		// Names recur, and are costly to read.
		added := slotOf(aboutAdded, 0, identifier)
		if _, ok := r.slots[added]; ok {
			return
		}
		r.slots[added] = struct{}{}
	}
	for _, key := range keysOf(label, identifier) {
		r.slots[slotOf(aboutReal, 0, key)] = struct{}{}
	}
}

// holds is has for a key that is no would-be surrogate, and so must not be noted.
func (r *Real) holds(key string) bool {
	if r == nil {
		return false
	}
	_, ok := r.slots[slotOf(aboutReal, 0, key)]
	return ok || r.Base.holds(key)
}

func (r *Real) has(key string) bool {
	if r == nil {
		return false
	}
	if r.replaying {
		return r.avoided[lastingHash(key)]
	}
	ok := r.holds(key)
	if ok && r.avoided != nil {
		r.avoided[lastingHash(key)] = true
	}
	return ok
}

// keysOf returns the forms in which an identifier is real.
func keysOf(label record.Label, identifier string) []string {
	keys := []string{names.Bare(identifier)}
	switch label {
	case record.Name:
		keys = append(keys, names.ReadName(identifier, names.Unsure, new(Cast)).Keys()...)
	case record.Phone:
		if _, national := splitPhone(text.FoldString(identifier)); national != keys[0] {
			keys = append(keys, national)
		}
	}
	return keys
}
