package kernel

import (
	"math"
	"slices"
)

// A tile of a product has TileRows rows and tileColumns columns.
const (
	TileRows    = 4
	tileColumns = 64
	// zero is the byte that stands for an input of 0.
	zero = 128
)

// A Matrix is a linear layer with small integer weights.
type Matrix struct {
	inputs, outputs int
	weights         []byte
	scales, biases  []float32
	// offsets takes the inputs' zero out of each output.
	offsets []int32
}

// NewMatrix takes signed weights from -63 to 63, a range in which AVX2's sums of
// two products cannot saturate. They are laid out as [outputs/64][inputs/4][64][4].
// Output j is scales[j] times the weighted sum, plus biases[j].
func NewMatrix(weights []byte, scales, biases []float32) *Matrix {
	m := &Matrix{len(weights) / len(scales), len(scales), weights, scales, biases, make([]int32, len(scales))}
	for panel := 0; panel < m.outputs; panel += tileColumns {
		offsets := (*[tileColumns]int32)(m.offsets[panel:])
		for block := range slices.Chunk(weights[panel*m.inputs:][:tileColumns*m.inputs], 4*tileColumns) {
			w := (*[4 * tileColumns]byte)(block)
			for j := range offsets {
				offsets[j] -= zero * (int32(int8(w[4*j])) + int32(int8(w[4*j+1])) + int32(int8(w[4*j+2])) + int32(int8(w[4*j+3])))
			}
		}
	}
	return m
}

// Outputs is the length of a row of the product.
func (m *Matrix) Outputs() int { return m.outputs }

// Scratch holds the quantized rows during a product.
type Scratch struct {
	bytes  []uint8
	scales []float32
	tile   tile
}

// Apply sets each row of out from that row of x. The rows number a multiple of
// TileRows, and have a multiple of 32 elements.
func (m *Matrix) Apply(out, x []float32, s *Scratch) { m.apply(&best, out, x, s) }

func (m *Matrix) apply(routines *set, out, x []float32, s *Scratch) {
	rows := len(x) / m.inputs
	s.bytes, s.scales = slices.Grow(s.bytes[:0], len(x))[:len(x)], s.scales[:0]
	for at := 0; at < len(x); at += m.inputs {
		s.scales = append(s.scales, routines.quantize(s.bytes[at:], x[at:at+m.inputs]))
	}
	t := &s.tile
	t.inputs, t.outputs = m.inputs, m.outputs
	// One panel of weights stays in cache while all the rows pass it, and each tile sends for a part of the next.
	t.aheadStep = 4*tileColumns*TileRows/rows + 1
	for column := 0; column < m.outputs; column += tileColumns {
		t.weights, t.offsets = m.weights[column*m.inputs:], m.offsets[column:]
		t.scales, t.biases = m.scales[column:], m.biases[column:]
		for row := 0; row < rows; row += TileRows {
			t.x, t.rowScales = s.bytes[row*m.inputs:][:TileRows*m.inputs], s.scales[row:]
			t.out = out[row*m.outputs+column : (row+TileRows)*m.outputs]
			t.ahead = tileColumns*m.inputs + row/TileRows*t.aheadStep*(m.inputs/4)
			routines.tile(t)
		}
	}
}

// A tile holds the arguments for one tile of a product.
type tile struct {
	inputs, outputs                int
	x, weights                     []byte
	offsets                        []int32
	rowScales, scales, biases, out []float32
	// For each four inputs a tile may prefetch once: first at ahead bytes into weights, then aheadStep further.
	ahead, aheadStep int
}

// tilePortable multiplies two rows at once, in the halves of one 64-bit number.
func tilePortable(t *tile) {
	for row := 0; row < TileRows; row += 2 {
		var sums [tileColumns]int64
		upper, lower := t.x[row*t.inputs:], t.x[(row+1)*t.inputs:]
		for k := 0; k < t.inputs; k += 4 {
			pair := func(i int) int64 { return int64(upper[k+i])<<32 + int64(lower[k+i]) }
			a, b, c, d := pair(0), pair(1), pair(2), pair(3)
			w := (*[tileColumns * 4]byte)(t.weights[k*tileColumns:])
			for j := range sums {
				sums[j] += a*int64(int8(w[4*j])) + b*int64(int8(w[4*j+1])) + c*int64(int8(w[4*j+2])) + d*int64(int8(w[4*j+3]))
			}
		}
		for j, sum := range sums {
			for i, half := range [2]int32{int32((sum - int64(int32(sum))) >> 32), int32(sum)} {
				t.out[(row+i)*t.outputs+j] = float32(half+t.offsets[j])*t.rowScales[row+i]*t.scales[j] + t.biases[j]
			}
		}
	}
}

// quantizePortable writes x as bytes around zero, and returns the value of one step.
func quantizePortable(out []uint8, x []float32) float32 {
	largest := float32(1e-12)
	for _, v := range x {
		largest = max(largest, v, -v)
	}
	steps := 127 / largest
	for i, v := range x {
		out[i] = uint8(int(math.RoundToEven(float64(v*steps))) + zero)
	}
	return largest / 127
}
