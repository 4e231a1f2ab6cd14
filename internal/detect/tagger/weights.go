package tagger

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// weightStep is the value of one step of a stored weight.
const weightStep = 1.0 / 32

// weights is a sparse table from features to scores.
type weights struct {
	transitions transitions
	// rows holds, feature after feature in order of hash: the hash, the number of
	// weights, and a state and a signed byte for each.
	rows []byte
	// slots is an open-addressed index into rows.
	slots []slot
	shift int
}

type slot struct{ feature, at uint32 }

const rowHeader = 5

// index builds slots, and reports whether rows is well formed.
func (w *weights) index() bool {
	count := 0
	for at := 0; at < len(w.rows); count++ {
		if at+rowHeader > len(w.rows) {
			return false
		}
		if at += rowHeader + 2*int(w.rows[at+rowHeader-1]); at > len(w.rows) {
			return false
		}
	}
	size := bits.Len(uint(count*3/2 + 1))
	w.slots, w.shift = make([]slot, 1<<size), 32-size
	for at := 0; at < len(w.rows); at += rowHeader + 2*int(w.rows[at+rowHeader-1]) {
		feature := binary.LittleEndian.Uint32(w.rows[at:])
		*w.find(feature) = slot{feature, uint32(at + rowHeader - 1)}
	}
	return true
}

// find returns the slot of a feature, or the empty one where it would go.
func (w *weights) find(feature uint32) *slot {
	for i := int(feature >> w.shift); ; i = (i + 1) & (len(w.slots) - 1) {
		if s := &w.slots[i]; s.feature == feature || s.feature == 0 {
			return s
		}
	}
}

// addScores adds the weights of features to scores.
func (w *weights) addScores(scores *vector, features []uint32) {
	var sums [stateCount]int32
	for _, feature := range features {
		if s := w.find(feature); s.feature != 0 {
			row := w.rows[s.at+1:][:2*int(w.rows[s.at])]
			for i := 0; i+1 < len(row); i += 2 {
				sums[row[i]%stateCount] += int32(int8(row[i+1]))
			}
		}
	}
	for s, sum := range sums {
		scores[s] += float32(sum) * weightStep
	}
}

// appendRow stores a feature's weights, leaving out those smaller than least.
func (w *weights) appendRow(feature uint32, values *vector, least float32) {
	start := len(w.rows)
	w.rows = append(binary.LittleEndian.AppendUint32(w.rows, feature), 0)
	for s, value := range values {
		if value >= least || value <= -least {
			steps := max(-127, min(127, math.Round(float64(value/weightStep))))
			w.rows = append(w.rows, byte(s), byte(int8(steps)))
			w.rows[start+rowHeader-1]++
		}
	}
	if len(w.rows) == start+rowHeader {
		w.rows = w.rows[:start]
	}
}
