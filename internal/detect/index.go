package detect

import (
	"math"
	"slices"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// An Index holds a hash of each identifier that Sweep seeks in everybody's text.
// The zero value is ready. It is not safe for concurrent use.
type Index struct {
	spellings hashTable[sighting]
	// lengths has, for each hash of a spelling's first two runes, a bit for each length
	// that begins so. It covers the spellings of the index's owners too.
	lengths  [1 << 16]uint64
	distinct int
	// days has what recent dates stand for.
	days map[string][]calendar.Date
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
	index     *Index
	spellings hashTable[struct{}]
	// names keeps their text, to spell them in other scripts. search is nil until Sweep needs it.
	names    []record.Value
	search   *search
	distinct int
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

func newEntry(label record.Label, trust Trust) uint8 {
	return uint8(slices.Index(record.IdentifierLabels, label)+1) | uint8(trust)<<4
}

// LastRank is the highest rank. A higher one counts as this.
const LastRank = math.MaxInt32

// Len counts the distinct identifiers.
func (x *Index) Len() int { return x.distinct }

// Add takes in a value from NewValue. The owner, who takes it in too, is nil for an entry
// of a dictionary. Of the labels of one spelling, that of the highest trust holds, then
// that of the lowest rank, then the first. So owners may come in any order.
func (x *Index) Add(owner *Owner, v record.Value, trust Trust, rank int64) {
	var runes []rune
	if owner != nil {
		runes = owner.take(v, trust)
	} else {
		runes = soughtRunes(v.Text)
	}
	if runes == nil {
		return
	}
	at := uint32(min(rank, LastRank))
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
	e := x.spellings.get(h)
	// Until it has an entry, a spelling counts as a part that came last.
	seen := sighting{first: math.MaxUint32}
	if e != 0 {
		seen = x.spellings.extra(h)
	}
	if e == 0 || now.first/2 < seen.first/2 {
		x.distinct += int(seen.first%2) - int(now.first%2)
		seen.first = now.first
	}
	if old := entry(e).trust(); e == 0 || trust > old || trust == old && now.labelled < seen.labelled {
		e, seen.labelled = newEntry(label, trust), now.labelled
	}
	x.spellings.put(h, e, seen)
}

// Len counts the distinct identifiers that are sought in the owner's text alone.
func (o *Owner) Len() int { return o.distinct }

// Add takes in a value that the index has been given already.
func (o *Owner) Add(v record.Value, trust Trust) { o.take(v, trust) }

// take returns the spelling that is to be sought in other people's text too, or nil.
func (o *Owner) take(v record.Value, trust Trust) []rune {
	if v.Label == record.Date && o.addDay(v.Text, trust) {
		return nil
	}
	runes := soughtRunes(v.Text)
	short := len(runes) < distinctive
	if runes == nil || !short && v.Label != record.Name && v.Label != record.Date {
		return runes
	}
	changed, fresh := o.note(o.index.register(runes), v.Label, trust)
	if !changed {
		return nil
	}
	if v.Label == record.Name {
		o.names, o.search = append(o.names, v), nil
	}
	// The machine's short guesses are too often wrong to be sought in everybody's text.
	private := v.Label == record.Date || trust == ByGuess && short && (v.Label != record.Name || len(nameParts(v.Text)) < 2)
	if !private {
		return runes
	}
	if fresh {
		o.distinct++
	}
	return nil
}

// note adds an entry or raises its trust, and reports whether it did either and whether the entry is new.
func (o *Owner) note(h hash, label record.Label, trust Trust) (changed, fresh bool) {
	old := entry(o.spellings.get(h))
	if old != 0 && old.trust() >= trust {
		return false, false
	}
	o.spellings.put(h, newEntry(label, trust), struct{}{})
	return true, old == 0
}

// Shrink frees what Sweep can build again, which is most of an owner's memory.
func (o *Owner) Shrink() { o.search = nil }

// nameSearch returns nil if the owner has no names.
func (o *Owner) nameSearch() *search {
	if o.search == nil && len(o.names) > 0 {
		latestFirst := slices.Clone(o.names)
		slices.Reverse(latestFirst)
		o.search = newSearch(latestFirst)
	}
	return o.search
}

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
			x.lengths[uint16(h)] |= lengthBit(len(runes))
		}
	}
	return h
}

func lengthBit(length int) uint64 { return 1 << min(length-1, 63) }
