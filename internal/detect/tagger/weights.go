package tagger

import (
	"encoding/binary"
	"math"
	"slices"

	"nanashi/internal/detect/kernel"
)

// weightStep is the value of one step of a stored weight.
const weightStep = 1.0 / 32

// weights is a sparse table from features to scores.
type weights struct {
	transitions transitions
	// rows is the stored form. It holds, feature after feature in order of hash:
	// the hash, the number of weights, and a state and a signed byte for each.
	rows []byte
	// slots has the same features in the same order, each at its home or as soon
	// after it as there was room. The last slots are empty.
	slots []slot
	homes uint64
	wide  []kernel.ByteRow
}

// A slot holds a rare feature's few weights itself, to save a trip to memory.
type slot struct {
	feature uint32
	// wide numbers the feature's wide row from 1, if it has one.
	wide  uint32
	pairs [4]struct {
		state  uint8
		weight int8
	}
}

const (
	rowHeader = 5
	// nearSlots are compared at once, and nearly every feature lies among those from its home.
	nearSlots = 4
)

// eachRow visits the stored rows, and reports whether they are well formed.
func (w *weights) eachRow(visit func(feature uint32, pairs []byte)) bool {
	for rest := w.rows; len(rest) > 0; {
		if len(rest) < rowHeader || len(rest) < rowHeader+2*int(rest[rowHeader-1]) {
			return false
		}
		end := rowHeader + 2*int(rest[rowHeader-1])
		visit(binary.LittleEndian.Uint32(rest), rest[rowHeader:end])
		rest = rest[end:]
	}
	return true
}

// index builds slots, and reports whether rows is well formed.
func (w *weights) index() bool {
	var count, wide int
	var last uint32
	ordered := true
	if !w.eachRow(func(feature uint32, pairs []byte) {
		if count++; !fitsSlot(pairs) {
			wide++
		}
		ordered, last = ordered && feature > last, feature
	}) || !ordered {
		return false
	}
	w.homes = uint64(count*3/2 + 1)
	var free uint32
	w.eachRow(func(feature uint32, _ []byte) { free = max(free, w.home(feature)) + 1 })
	w.slots, w.wide = kernel.NewTable[slot](max(int(free), int(w.homes))+nearSlots), kernel.NewTable[kernel.ByteRow](wide)[:0]
	// Unused pairs add 0 to states all over, since additions to one would wait for each other.
	for i := range w.slots {
		for j := range w.slots[i].pairs {
			w.slots[i].pairs[j].state = uint8(i*len(w.slots[i].pairs) + j)
		}
	}
	free = 0
	return w.eachRow(func(feature uint32, pairs []byte) {
		free = max(free, w.home(feature)) + 1
		s := &w.slots[free-1]
		s.feature = feature
		if fitsSlot(pairs) {
			for i := range len(pairs) / 2 {
				s.pairs[i].state, s.pairs[i].weight = pairs[2*i], int8(pairs[2*i+1])
			}
			return
		}
		var row kernel.ByteRow
		for i := 0; i < len(pairs); i += 2 {
			row[pairs[i]%stateCount] = pairs[i+1]
		}
		w.wide = append(w.wide, row)
		s.wide = uint32(len(w.wide))
	})
}

func fitsSlot(pairs []byte) bool { return len(pairs) <= 2*len(slot{}.pairs) }

// home is the first slot to try for a feature.
func (w *weights) home(feature uint32) uint32 { return uint32(uint64(feature) * w.homes >> 32) }

// Most of the time of a look-up is the wait for memory. So a batch of units goes through
// each step together, and each step sends for what the next will read.
const batchSize = 8

// A tally holds one unit's features, up to 255, and what has been found of their weights.
type tally struct {
	features featureList
	sums     [stateCount]int32
	// numbers holds slots at first, and then wideCount wide rows.
	numbers   [256]uint32
	wideCount uint8
}

// prefetch sends for the slots that addScores will read.
func (w *weights) prefetch(t *tally) {
	homes := t.numbers[:len(t.features)]
	for i, feature := range t.features {
		homes[i] = w.home(feature)
	}
	kernel.Prefetch(w.slots, homes)
}

// addScores adds the weights of each unit of a batch to its scores.
func (w *weights) addScores(scores []vector, batch []tally) {
	for i := range batch {
		w.readSlots(&batch[i])
	}
	for i := range batch {
		t := &batch[i]
		kernel.AddBytes((*[stateCount]float32)(&scores[i]), &t.sums, w.wide, t.numbers[:t.wideCount], weightStep)
	}
}

// readSlots sums the weights that the slots hold, and sends for the wide rows.
// It counts where it could branch, since nothing foretells which features are listed.
func (w *weights) readSlots(t *tally) {
	slots := w.slots
	var found, wide uint8
	for _, feature := range t.features {
		// Less 1, the 0 of an empty slot comes after every feature.
		at := w.home(feature)
		near := (*[nearSlots]slot)(slots[at:])
		at += bit(near[0].feature-1 < feature-1) + bit(near[1].feature-1 < feature-1) + bit(near[2].feature-1 < feature-1) + bit(near[3].feature-1 < feature-1)
		for slots[at].feature-1 < feature-1 {
			at++
		}
		t.numbers[found] = at
		found += uint8(bit(slots[at].feature == feature))
	}
	for _, at := range t.numbers[:found] {
		s := &slots[at]
		t.sums[s.pairs[0].state%stateCount] += int32(s.pairs[0].weight)
		t.sums[s.pairs[1].state%stateCount] += int32(s.pairs[1].weight)
		t.sums[s.pairs[2].state%stateCount] += int32(s.pairs[2].weight)
		t.sums[s.pairs[3].state%stateCount] += int32(s.pairs[3].weight)
		t.numbers[wide] = s.wide - 1
		wide += uint8(bit(s.wide != 0))
	}
	t.wideCount = wide
	kernel.Prefetch(w.wide, t.numbers[:wide])
}

// appendRow stores a feature's weights, leaving out those smaller than least.
// A feature whose weights are all small is left out too: a small table is a fast one.
func (w *weights) appendRow(feature uint32, values *vector, least float32) {
	if max(slices.Max(values[:]), -slices.Min(values[:])) < 2.2*least {
		return
	}
	start := len(w.rows)
	w.rows = append(binary.LittleEndian.AppendUint32(w.rows, feature), 0)
	for s, value := range values {
		if value >= least || value <= -least {
			steps := max(-127, min(127, math.Round(float64(value/weightStep))))
			w.rows = append(w.rows, byte(s), byte(int8(steps)))
			w.rows[start+rowHeader-1]++
		}
	}
}
