package detect

import (
	"cmp"
	"math"
	"slices"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// An Index holds a hash of each identifier that Sweep seeks in everybody's text. Its content does
// not depend on the order of adding. Once that is over it may be shared.
type Index struct {
	// base is an index that is sought too, or nil.
	base      *Index
	spellings hashTable[sighting]
	// lengths has, for each hash of a spelling's first two runes, a bit for each length
	// that begins so. It covers the spellings of the index's owners too.
	lengths  []uint64
	distinct int
	days     text.Memo[[]calendar.Date]
}

// NewIndex returns an index over base, which may be nil. One for a small input is
// cheaper to make, and slower to search if it grows after all.
func NewIndex(base *Index, small bool) *Index {
	size := 1 << 16
	if small {
		size = 1 << 9
	}
	return &Index{base: base, lengths: make([]uint64, size)}
}

// A sighting has the ranks that an entry goes by.
type sighting struct {
	// first is twice the lowest, plus 1 if that was of a name's part, which Len leaves out.
	first uint32
	// labelled is that of the value which gave the entry its label.
	labelled uint32
}

// An Owner holds what says more in the text of one subject, or of a record that names
// none, than in other people's: its dates, short values and names.
type Owner struct {
	// Known has the values' text, to spell names in other scripts.
	Known     Known
	index     *Index
	spellings hashTable[struct{}]
	distinct  int
	hasDays   bool
}

// NewOwner returns an owner without identifiers, for use with x.
func (x *Index) NewOwner() *Owner { return &Owner{index: x} }

// A Trust says who calls a value an identifier.
type Trust uint8

// The degrees of trust, from the lowest.
const (
	// ByGuess is the machine's word alone.
	ByGuess Trust = iota
	// ByMark is a mark that a person made or confirmed.
	ByMark
	// ByStatement is an identifier column.
	ByStatement
	// ByList is the identifier dictionary, which holds for every owner.
	ByList
)

// An entry is a label, counted from 1, with a Trust above it.
type entry uint8

func (e entry) label() record.Label { return record.IdentifierLabels[e&15-1] }
func (e entry) trust() Trust        { return Trust(e >> 4) }

func newEntry(label record.Label, trust Trust) entry {
	return entry(slices.Index(record.IdentifierLabels, label)+1) | entry(trust)<<4
}

// or returns the entry of the higher trust, and of two equals that of the first label.
func (e entry) or(other entry) entry {
	if e == 0 || other != 0 && cmp.Or(cmp.Compare(other.trust(), e.trust()), cmp.Compare(e, other)) > 0 {
		return other
	}
	return e
}

func (x *Index) entry(h hash) entry {
	if x == nil {
		return 0
	}
	return entry(x.spellings.get(h)).or(x.base.entry(h))
}

// lengthsAfter returns the lengths of the spellings that may begin with the runes of a hash.
func (x *Index) lengthsAfter(h hash) uint64 {
	if x == nil {
		return 0
	}
	return x.lengths[h&hash(len(x.lengths)-1)] | x.base.lengthsAfter(h)
}

// LastRank is the highest rank. A higher one counts as this.
const LastRank = math.MaxInt32

// Len counts the distinct identifiers.
func (x *Index) Len() int { return x.distinct }

// Add takes in a value from NewValue that a record holds. Of the labels of one spelling,
// that of the highest trust holds, and then that of the lowest rank.
func (x *Index) Add(v record.Value, trust Trust, rank int64) {
	if v.Label == record.Date && len(x.daysOf(v.Text)) > 0 {
		return
	}
	if runes := soughtRunes(v.Text); runes != nil && isPrivate(v, runes, trust) {
		x.register(runes)
	} else {
		x.AddListed(v, trust, rank)
	}
}

// isPrivate reports whether a value is sought in its owner's text alone. The machine's
// short guesses are too often wrong to be sought in everybody's.
func isPrivate(v record.Value, runes []rune, trust Trust) bool {
	return v.Label == record.Date || trust == ByGuess && len(runes) < distinctive && (v.Label != record.Name || len(nameParts(v.Text)) < 2)
}

// AddListed is Add for an entry of a dictionary, which has no owner.
func (x *Index) AddListed(v record.Value, trust Trust, rank int64) {
	runes := soughtRunes(v.Text)
	if runes == nil {
		return
	}
	at := uint32(min(rank, LastRank))
	if trust == ByGuess {
		at = LastRank
	}
	x.note(runes, v.Label, trust, sighting{2 * at, at})
	if v.Label != record.Name || trust == ByGuess {
		return
	}
	// A name's parts are sought in other people's text, though not their other
	// scripts. They have the trust of a guess, since many are ordinary words.
	for _, part := range nameParts(v.Text) {
		if runes := plainRunes(part); len(runes) > 1 {
			x.note(runes, record.Name, ByGuess, sighting{2*at + 1, at})
		}
	}
}

func (x *Index) note(runes []rune, label record.Label, trust Trust, now sighting) {
	h := x.register(runes)
	e := entry(x.spellings.get(h))
	// Until it has an entry, a spelling counts as a part that came last.
	seen := sighting{first: math.MaxUint32}
	if e != 0 {
		seen = x.spellings.extra(h)
	}
	if e == 0 || now.first/2 < seen.first/2 {
		x.distinct += int(seen.first%2) - int(now.first%2)
		seen.first = now.first
	}
	if fresh := newEntry(label, trust); e == 0 || cmp.Or(cmp.Compare(trust, e.trust()), cmp.Compare(seen.labelled, now.labelled), cmp.Compare(e, fresh)) > 0 {
		e, seen.labelled = fresh, now.labelled
	}
	x.spellings.put(h, uint8(e), seen)
}

// Len counts the distinct identifiers that are sought in the owner's text alone.
func (o *Owner) Len() int { return o.distinct }

// Add takes in a value that the index has been given already.
func (o *Owner) Add(v record.Value, trust Trust) {
	if v.Label == record.Date && o.addDay(v.Text, trust) {
		return
	}
	o.Known.Add(v)
	runes := soughtRunes(v.Text)
	if runes == nil || len(runes) >= distinctive && v.Label != record.Name && v.Label != record.Date {
		return
	}
	h := emptyHash
	for _, r := range runes {
		h = h.then(r)
	}
	if o.note(h, v.Label, trust) && isPrivate(v, runes, trust) {
		o.distinct++
	}
}

// note adds an entry or raises its trust, and reports whether it is new.
func (o *Owner) note(h hash, label record.Label, trust Trust) bool {
	old := entry(o.spellings.get(h))
	o.spellings.put(h, uint8(old.or(newEntry(label, trust))), struct{}{})
	return old == 0
}

// Shrink frees what Sweep can build again, which is most of an owner's memory.
func (o *Owner) Shrink() { o.Known.cached = nil }

// soughtRunes returns nil for a letter alone, which is an initial, and as often a grade or a flag.
func soughtRunes(value string) []rune {
	runes := plainRunes(value)
	if len(runes) == 0 || len(runes) == 1 && !text.IsJapanese(runes[0]) {
		return nil
	}
	return runes
}

// distinctive is the length from which a string is an identifier whoever's text it stands in.
const distinctive = 8

// register returns the hash of a spelling, and has Sweep look for one of its length.
func (x *Index) register(runes []rune) hash {
	h := emptyHash
	for i, r := range runes {
		if h = h.then(r); i == min(1, len(runes)-1) {
			x.lengths[h&hash(len(x.lengths)-1)] |= lengthBit(len(runes))
		}
	}
	return h
}

func lengthBit(length int) uint64 { return 1 << min(length-1, 63) }
