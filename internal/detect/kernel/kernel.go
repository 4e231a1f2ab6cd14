// Package kernel holds the arithmetic that the models spend their time in. Each
// routine has a portable form, and assembly for x86-64 processors with AVX2 and for
// arm64. It uses AVX-512 with VNNI, or SDOT, where the processor has it.
// Slices of float32 have a multiple of 32 elements unless a routine says otherwise.
package kernel

import (
	"encoding/binary"
	"math"
)

// A set is one implementation of the routines.
type set struct {
	tile     func(t *tile)
	combine  func(out *[Width]float32, shares, rows []float32, stride int)
	quantize func(out []uint8, x []float32) float32
	gelu     func(x []float32)
	softmax  func(x []float32)
	addNorm  func(x, residual, gain, bias []float32)
	weigh    func(v, w *[Width]float32)
	addRows  func(out *[Width]float32, rows []float32, numbers []uint32)
	addBytes func(out *[Width]float32, sums *[Width]int32, rows []ByteRow, numbers []uint32, step float32)
	// These two may be made of the set's other routines.
	combineBlock func(s *set, b *block)
	softmaxRows  func(s *set, x []float32, n int)
}

var portable = set{
	tilePortable, combinePortable, quantizePortable, geluPortable, softmaxPortable, addNormPortable, weighPortable, addRowsPortable,
	addBytesPortable, combineRowByRow, softmaxRowByRow,
}

// best is the fastest set that this processor can run.
var best = available()[0]

// Width is the length of the rows that Combine adds up.
const Width = 32

// Combine sets out to the sum of shares[i] times the row at rows[i*stride:].
// The number of shares is even.
func Combine(out *[Width]float32, shares, rows []float32, stride int) {
	_ = rows[(len(shares)-1)*stride+Width-1]
	best.combine(out, shares, rows, stride)
}

// GELU applies the activation function in place.
func GELU(x []float32) { best.gelu(x) }

// SoftmaxFloor is how far below the highest score Softmax lets another lie. The assembly repeats it.
const SoftmaxFloor = -25

// Softmax turns scores, a multiple of 8, into shares in place.
func Softmax(x []float32) { best.softmax(x) }

// AddNorm sets x to the layer normalisation of x plus residual.
func AddNorm(x, residual, gain, bias []float32) {
	best.addNorm(x, residual[:len(x)], gain[:len(x)], bias[:len(x)])
}

// Weigh multiplies v by w, and scales it to a sum of 1.
func Weigh(v, w *[Width]float32) { best.weigh(v, w) }

// AddRows adds to out the rows with the given numbers, which the caller must know to exist.
func AddRows(out *[Width]float32, rows []float32, numbers []uint32) {
	if len(numbers) > 0 {
		best.addRows(out, rows, numbers)
	}
}

// A ByteRow holds small signed weights.
type ByteRow [Width]byte

// AddBytes adds to out step times the total of sums and up to 255 rows with the given numbers,
// which the caller must know to exist. It leaves sums at zero.
func AddBytes(out *[Width]float32, sums *[Width]int32, rows []ByteRow, numbers []uint32, step float32) {
	best.addBytes(out, sums, rows, numbers, step)
}

// addBytesPortable adds four weights at once, in the quarters of one 64-bit number.
func addBytesPortable(out *[Width]float32, sums *[Width]int32, rows []ByteRow, numbers []uint32, step float32) {
	const evenBytes, signs = 0x00FF00FF00FF00FF, 0x8080808080808080
	bias := int32(len(numbers)) * 0x80
	for part := 0; part < Width; part += 8 {
		var even, odd uint64
		for _, number := range numbers {
			packed := binary.LittleEndian.Uint64(rows[number][part:]) ^ signs
			even += packed & evenBytes
			odd += packed >> 8 & evenBytes
		}
		for i := part; i < part+8; i, even, odd = i+2, even>>16, odd>>16 {
			out[i] += float32(sums[i]+int32(uint16(even))-bias) * step
			out[i+1] += float32(sums[i+1]+int32(uint16(odd))-bias) * step
		}
	}
	clear(sums[:])
}

func weighPortable(v, w *[Width]float32) {
	var total float32
	for i := range v {
		v[i] *= w[i]
		total += v[i]
	}
	scale := 1 / max(total, 1e-36)
	for i := range v {
		v[i] *= scale
	}
}

func addRowsPortable(out *[Width]float32, rows []float32, numbers []uint32) {
	for _, number := range numbers {
		for i, value := range (*[Width]float32)(rows[int(number)*Width:]) {
			out[i] += value
		}
	}
}

func combinePortable(out *[Width]float32, shares, rows []float32, stride int) {
	*out = [Width]float32{}
	for i, share := range shares {
		if share == 0 {
			continue
		}
		row := (*[Width]float32)(rows[i*stride:])
		for j := 0; j < Width; j += 4 {
			out[j] += share * row[j]
			out[j+1] += share * row[j+1]
			out[j+2] += share * row[j+2]
			out[j+3] += share * row[j+3]
		}
	}
}

// Exp is accurate to about 0.01%, at a fifth of math.Exp's cost. It treats x as
// lying between -80 and 80.
func Exp(x float32) float32 {
	x = max(-80, min(80, x))*math.Log2E + 127
	whole := uint32(x)
	f := x - float32(whole)
	return math.Float32frombits(whole<<23) * (1 + f*(0.695502+f*(0.226270+f*0.078024)))
}

func geluPortable(x []float32) {
	for i, v := range x {
		x[i] = v / (1 + Exp(v*(-1.5957691-0.0713548*v*v)))
	}
}

func softmaxPortable(x []float32) {
	highest, total := x[0], float32(0)
	for _, v := range x {
		highest = max(highest, v)
	}
	for i, v := range x {
		x[i] = Exp(max(v-highest, SoftmaxFloor))
		total += x[i]
	}
	for i := range x {
		x[i] /= total
	}
}

func addNormPortable(x, residual, gain, bias []float32) {
	var mean, variance float32
	for i := range x {
		x[i] += residual[i]
		mean += x[i]
	}
	mean /= float32(len(x))
	for _, v := range x {
		variance += (v - mean) * (v - mean)
	}
	scale := 1 / float32(math.Sqrt(float64(variance/float32(len(x))+1e-12)))
	for i, v := range x {
		x[i] = (v-mean)*scale*gain[i] + bias[i]
	}
}
