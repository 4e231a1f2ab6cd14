package tagger

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
)

// weightStep is the value of one step of a stored weight.
const weightStep = 1.0 / 32

// weights is a sparse table from features to scores.
type weights struct {
	transitions transitions
	// rows is the stored form. It holds, feature after feature in order of hash:
	// the hash, the number of weights, and a state and a signed byte for each.
	rows []byte
	// slots is an open-addressed table of the same features.
	slots []slot
	wide  []wideRow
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

// A wideRow has a byte for each state's weight, raised by wideBias, so that
// rows can be added four states at a time.
type wideRow [stateCount / 8]uint64

const (
	rowHeader = 5
	wideBias  = 128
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
	if !w.eachRow(func(_ uint32, pairs []byte) {
		if count++; !fitsSlot(pairs) {
			wide++
		}
	}) {
		return false
	}
	w.slots, w.wide = make([]slot, count*2+1), make([]wideRow, 0, wide)
	// Unused pairs add 0 to states all over, since additions to one would wait for each other.
	for i := range w.slots {
		for j := range w.slots[i].pairs {
			w.slots[i].pairs[j].state = uint8(i*len(w.slots[i].pairs) + j)
		}
	}
	return w.eachRow(func(feature uint32, pairs []byte) {
		s := w.find(feature)
		s.feature = feature
		if fitsSlot(pairs) {
			for i := range len(pairs) / 2 {
				s.pairs[i].state, s.pairs[i].weight = pairs[2*i], int8(pairs[2*i+1])
			}
			return
		}
		row := wideRow(slices.Repeat([]uint64{wideBias * 0x0101010101010101}, len(wideRow{})))
		for i := 0; i < len(pairs); i += 2 {
			state := pairs[i] % stateCount
			row[state/8] ^= uint64(pairs[i+1]) << (state % 8 * 8)
		}
		w.wide = append(w.wide, row)
		s.wide = uint32(len(w.wide))
	})
}

func fitsSlot(pairs []byte) bool { return len(pairs) <= 2*len(slot{}.pairs) }

// home is the first slot to try for a feature.
func (w *weights) home(feature uint32) int { return int(uint64(feature) * uint64(len(w.slots)) >> 32) }

// find returns the slot of a feature, or the empty one where it would go.
func (w *weights) find(feature uint32) *slot {
	for i := w.home(feature); ; i++ {
		if i == len(w.slots) {
			i = 0
		}
		if s := &w.slots[i]; s.feature == feature || s.feature == 0 {
			return s
		}
	}
}

// addScores adds the weights of up to 255 features to scores.
func (w *weights) addScores(scores *vector, features []uint32) {
	// A first look at every slot, without branches, lets the cache misses overlap.
	var touched uint32
	for _, feature := range features {
		touched |= w.slots[w.home(feature)].feature
	}
	if touched == 0 {
		return
	}
	var sums [stateCount]int32
	var wide [256]uint32
	var count uint8
	for _, feature := range features {
		s := w.find(feature)
		for _, pair := range &s.pairs {
			sums[pair.state%stateCount] += int32(pair.weight)
		}
		wide[count] = s.wide
		count += uint8(min(s.wide, 1))
	}
	// Likewise for the wide rows.
	for _, number := range wide[:count] {
		touched |= uint32(w.wide[number-1][0])
	}
	runtime.KeepAlive(touched)
	const evenBytes = 0x00FF00FF00FF00FF
	var even, odd wideRow
	for _, number := range wide[:count] {
		for i, packed := range &w.wide[number-1] {
			even[i] += packed & evenBytes
			odd[i] += packed >> 8 & evenBytes
		}
	}
	bias := int32(count) * wideBias
	for s := 0; s < stateCount; s += 2 {
		scores[s] += float32(sums[s]+int32(uint16(even[s/8]>>(s%8*8)))-bias) * weightStep
		scores[s+1] += float32(sums[s+1]+int32(uint16(odd[s/8]>>(s%8*8)))-bias) * weightStep
	}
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
