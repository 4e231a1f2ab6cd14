package replace

import (
	"maps"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/replace/people"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/text"
)

// A Scope holds the numbering of one subject: within it, one person or facility, and
// equal identifiers, get one replacement. It is not safe for concurrent use.
type Scope struct {
	table     *Table
	tokens    Tokens
	seen      identities
	overrides substitutes
	counters  [labelCount]int32
	cast      *surrogate.Cast
	people    people.Register
	// pseudonyms has one for each of the people, and roles counts those with a role in their tag.
	pseudonyms []pseudonym
	roles      map[people.Role]int32
	// strangers counts the rows without a subject.
	strangers int
	// dayZero is where days count from, once it is known.
	dayZero calendar.Date
	// journal is set if the scope has a mapping.
	journal *journal
	// ownOffset is the date offset of a scope without a subject, or 0 until it is needed.
	ownOffset int16
}

// NewScope starts a numbering. The scopes of one run share their tokens.
func (t *Table) NewScope(tokens Tokens) *Scope { return &Scope{table: t, tokens: tokens} }

// ByStrings has a new scope treat only equal names as one person, as stored releases of the first format did.
func (s *Scope) ByStrings() { s.people.ByStrings = true }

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
	around.who, around.role, around.used, around.usedID = around.mentionAt(around.field, around.span), "", nil, identity{label: indexOf(label)}
	replacement, fixed := s.table.strings.find(keys)
	// An overridden identifier takes its number too, so that the others keep theirs.
	switch {
	case fixed:
	case around.who != nil && !s.people.ByStrings && !s.isColumnID(keys[0]):
		replacement = s.byPerson(keys, original, around)
	default:
		replacement = s.byRule(keys, original, label, around)
	}
	if own, ok := s.overrides.find(keys); ok {
		replacement, fixed = own, true
	}
	if s.journal != nil {
		s.note(around, original, replacement, fixed)
	}
	return replacement
}

func (s *Scope) isColumnID(key string) bool {
	id, _ := s.seen.find(digestOf(key))
	return id.inColumn
}

func (s *Scope) byRule(keys []string, original string, label record.Label, around *surroundings) string {
	digests, id := digestsOf(keys, label), identity{label: indexOf(label)}
	for _, d := range digests {
		if earlier, ok := s.seen.find(d); ok {
			id = earlier
			break
		}
	}
	replacement := s.operate(&id, original, around)
	// A linked token derives from the digest, so no other spelling may take it over.
	if !id.inColumn || id.number != 0 {
		s.remember(id, digests)
	}
	return replacement
}

func digestsOf(keys []string, label record.Label) []digest {
	digests := make([]digest, len(keys))
	for i, key := range keys {
		if label == record.Age {
			key = "age " + key // the age 94 is not the row or room 94
		}
		digests[i] = digestOf(key)
	}
	return digests
}

func (s *Scope) remember(id identity, digests []digest) {
	for _, id.digest = range digests {
		if earlier, _ := s.seen.find(id.digest); earlier.number == 0 && !earlier.inColumn {
			s.seen.put(id)
		}
	}
}

// operate applies the rule of id's label, and numbers id if that needs it.
func (s *Scope) operate(id *identity, original string, around *surroundings) string {
	r := s.table.rules[id.label]
	in := input{surroundings: around, original: original, text: text.FoldString(original), label: id.label.label(), argument: r.argument, inColumn: id.inColumn}
	defer func() { around.used, around.usedID = r.operation, *id }()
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
	in.number, in.digest = int(id.number), id.digest
	replacement, _ := r.apply(in)
	return replacement
}
