package surrogate

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// A slot is the hash of something that is remembered. It never reaches the output.
type slot uint64

// A topic keeps apart the slots of equal strings.
type topic uint8

const (
	aboutKanji topic = iota
	aboutKana
	aboutSound
	aboutInitials
	aboutPlace
	aboutShape
	aboutTaken
	aboutDrawn
	aboutReal
	aboutAdded
)

var slotSeed = maphash.MakeSeed()

func slotOf(about topic, qualifier uint32, key string) slot {
	return slot(maphash.String(slotSeed, key) + (uint64(about)<<32|uint64(qualifier))*0x9E3779B97F4A7C15)
}

// A memory holds a number for each slot. The first few hundred, which are all
// that most subjects have, are in a sorted list at a third of a map's size.
type memory struct {
	list []entry
	more map[slot]uint32
}

// An entry has its slot in halves, so that it needs no padding.
type entry struct{ high, low, value uint32 }

func (m *memory) position(at slot) (int, bool) {
	return slices.BinarySearchFunc(m.list, at, func(e entry, at slot) int { return cmp.Compare(slot(e.high)<<32|slot(e.low), at) })
}

func (m *memory) find(at slot) (uint32, bool) {
	if i, ok := m.position(at); ok {
		return m.list[i].value, true
	}
	value, ok := m.more[at]
	return value, ok
}

// value is 0 for a slot that is not remembered.
func (m *memory) value(at slot) uint32 {
	value, _ := m.find(at)
	return value
}

func (m *memory) remembers(at slot) bool {
	_, ok := m.find(at)
	return ok
}

func (m *memory) set(at slot, value uint32) {
	const longestList = 512
	switch i, ok := m.position(at); {
	case ok:
		m.list[i].value = value
	case len(m.list) < longestList:
		if len(m.list) == cap(m.list) { // Doubling would leave much of it empty.
			m.list = append(make([]entry, 0, len(m.list)+8), m.list...)
		}
		m.list = slices.Insert(m.list, i, entry{uint32(at >> 32), uint32(at), value})
	case m.more == nil:
		m.more = map[slot]uint32{at: value}
	default:
		m.more[at] = value
	}
}

// remember keeps the first value of a slot.
func (m *memory) remember(at slot, value uint32) {
	if !m.remembers(at) {
		m.set(at, value)
	}
}

// mark adds bits to the value of a slot.
func (m *memory) mark(at slot, bits uint32) { m.set(at, m.value(at)|bits) }
