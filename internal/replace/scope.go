package replace

import (
	"maps"

	"nanashi/internal/record"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/text"
)

// A Scope holds the numbering of one subject: within it, equal identifiers get
// equal replacements. It is not safe for concurrent use.
type Scope struct {
	table     *Table
	tokens    Tokens
	seen      identities
	overrides substitutes
	counters  [labelCount]int32
	cast      *surrogate.Cast
	// ownOffset is the date offset of a scope without a subject, or 0 until it is needed.
	ownOffset int16
}

// NewScope starts a numbering. The scopes of one run share their tokens.
func (t *Table) NewScope(tokens Tokens) *Scope { return &Scope{table: t, tokens: tokens} }

// Override sets the replacement of an identifier and its equals, ahead of the
// table but not of an ID column's token. It refuses a replacement that contains
// the original.
func (s *Scope) Override(original, replacement string) error {
	return s.overrides.add(original, replacement)
}

// SaveOverrides returns a function that takes back the overrides that are set from now on.
func (s *Scope) SaveOverrides() (restore func()) {
	saved := maps.Clone(s.overrides)
	return func() { s.overrides = saved }
}

// meetColumnID gives a value of an ID column its token, and remembers it for
// the free text.
func (s *Scope) meetColumnID(value string, bare bool) string {
	key := text.Key(value)
	d := digestOf(key)
	id, _ := s.seen.find(d)
	if !id.inColumn {
		id = identity{digest: d, label: indexOf(record.ID), inColumn: true}
		if s.tokenKind() != Linked {
			id.number = int32(s.tokens.Number(key))
		}
	}
	id.bare = bare
	s.seen.put(id)
	return s.token(id)
}

func (s *Scope) replace(original string, label record.Label, around *surroundings) string {
	keys := keysOf(original, label)
	replacement, fixed := s.table.strings.find(keys)
	if !fixed {
		// An overridden identifier takes its number too, so that the others keep theirs.
		replacement = s.byRule(s.numberingKeys(keys, original, label, around), original, label, around)
	}
	if own, ok := s.overrides.find(keys); ok {
		return own
	}
	return replacement
}

func (s *Scope) byRule(keys []string, original string, label record.Label, around *surroundings) string {
	digests := make([]digest, len(keys))
	id, met := identity{label: indexOf(label)}, false
	for i, key := range keys {
		if label == record.Age {
			key = "age " + key // the age 94 is not the row or room 94
		}
		digests[i] = digestOf(key)
		if earlier, ok := s.seen.find(digests[i]); ok && !met {
			id, met = earlier, true
		}
	}
	replacement := s.operate(&id, original, around)
	if id.inColumn && id.number == 0 {
		return replacement // A linked token derives from the digest, so no other spelling may take it over.
	}
	for _, id.digest = range digests {
		if earlier, _ := s.seen.find(id.digest); earlier.number == 0 && !earlier.inColumn {
			s.seen.put(id)
		}
	}
	return replacement
}

// operate applies the rule of id's label, and numbers id if that needs it.
func (s *Scope) operate(id *identity, original string, around *surroundings) string {
	r := s.table.rules[id.label]
	in := input{surroundings: around, original: original, text: string(text.Fold(original).Runes), label: id.label.label(), argument: r.argument, inColumn: id.inColumn}
	if around.span.IsDoubtfulNumber(original) {
		r.operation = tagOperation
	}
	if !r.numbered {
		if replacement, ok := r.apply(in); ok {
			return replacement
		}
		r.operation = tagOperation
	}
	if id.inColumn {
		return s.token(*id)
	}
	if id.number == 0 {
		s.counters[r.sequence]++
		id.number = s.counters[r.sequence]
	}
	in.number = int(id.number)
	replacement, _ := r.apply(in)
	return replacement
}
