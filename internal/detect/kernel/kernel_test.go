package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var random = rand.New(rand.NewPCG(1, 2))

func numbers(n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64() * spread)
	}
	return x
}

func near(t *testing.T, name string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %g, want %g", name, i, got[i], want[i])
		}
	}
}

func randomMatrix(inputs, outputs int) *Matrix {
	weights := make([]byte, inputs*outputs)
	for i := range weights {
		weights[i] = byte(int8(max(-63, min(63, random.IntN(201)-100)))) // often at the limit
	}
	return NewMatrix(weights, numbers(outputs, 0.001), numbers(outputs, 1))
}

func TestProduct(t *testing.T) {
	const rows, inputs, outputs = 8, 96, 128
	m, x := randomMatrix(inputs, outputs), numbers(rows*inputs, 1)
	copy(x, slices.Repeat([]float32{3}, inputs)) // the largest bytes, which would saturate first
	want := make([]float32, rows*outputs)
	for i := range want {
		row, j := i/outputs, i%outputs
		for k := range inputs {
			want[i] += x[row*inputs+k] * float32(int8(m.weights[j/64*64*inputs+k/4*256+j%64*4+k%4])) * m.scales[j]
		}
		want[i] += m.biases[j]
	}
	reference := make([]float32, len(want))
	m.apply(&portable, reference, x, new(Scratch))
	near(t, "portable", reference, want, 0.03)
	for _, routines := range available() {
		got := make([]float32, len(want))
		m.apply(&routines, got, x, new(Scratch))
		near(t, "assembly", got, reference, 1e-5)
	}
}

// The assembly keeps partial sums in 16 bits, which only just hold these.
func TestProductOfTheLargestNumbers(t *testing.T) {
	const inputs, outputs = 64, tileColumns
	m := NewMatrix(slices.Repeat([]byte{63}, inputs*outputs), slices.Repeat([]float32{1}, outputs), make([]float32, outputs))
	var x, want []float32
	for _, v := range [TileRows]float32{1, -1, 0, 2} {
		x = append(x, slices.Repeat([]float32{v}, inputs)...)
		want = append(want, slices.Repeat([]float32{v * 63 * inputs}, outputs)...)
	}
	for _, routines := range available() {
		got := make([]float32, len(want))
		m.apply(&routines, got, x, new(Scratch))
		near(t, "product", got, want, 1e-5)
	}
}

func TestVectorRoutinesMatchThePortableOnes(t *testing.T) {
	for _, routines := range available() {
		for _, n := range []int{32, 96, 384} {
			x, residual, gain, bias := numbers(n, 12), numbers(n, 1), numbers(n, 1), numbers(n, 1)
			rows := numbers(n*40, 1)
			for name, run := range map[string]func(s set, x []float32) []float32{
				"gelu":    func(s set, x []float32) []float32 { s.gelu(x); return x },
				"softmax": func(s set, x []float32) []float32 { s.softmax(x); return x },
				"addNorm": func(s set, x []float32) []float32 { s.addNorm(x, residual, gain, bias); return x },
				"weigh": func(s set, _ []float32) []float32 {
					v := [Width]float32(rows)
					s.weigh(&v, &v)
					return v[:]
				},
				"weigh by another row": func(s set, _ []float32) []float32 {
					v, w := [Width]float32(rows), [Width]float32(rows[Width:])
					softmaxPortable(v[:])
					softmaxPortable(w[:])
					s.weigh(&v, &w)
					return v[:]
				},
				"weigh by nothing": func(s set, _ []float32) []float32 {
					v := [Width]float32(rows)
					s.weigh(&v, new([Width]float32))
					return v[:]
				},
				"addRows": func(s set, _ []float32) []float32 {
					out := [Width]float32(rows)
					s.addRows(&out, rows, []uint32{7, 0, 9, 7})
					return out[:]
				},
				"combine": func(s set, x []float32) []float32 {
					var out [Width]float32
					s.combine(&out, x, rows, 40)
					return out[:]
				},
			} {
				near(t, name, run(routines, slices.Clone(x)), run(portable, slices.Clone(x)), 5e-4)
			}
		}
	}
}

func TestAddBytes(t *testing.T) {
	rows := make([]ByteRow, 3)
	for i := range Width {
		rows[0][i], rows[1][i], rows[2][i] = 0x80, 0x7F, byte(random.Uint32())
	}
	for _, chosen := range [][]uint32{nil, {2, 0, 2, 1}, slices.Repeat([]uint32{0}, 255), slices.Repeat([]uint32{1}, 255)} {
		for _, routines := range available() {
			out, want := [Width]float32(numbers(Width, 1)), make([]float32, Width)
			var sums [Width]int32
			for i := range sums {
				sums[i] = random.Int32N(2000) - 1000
				want[i] = out[i] + float32(sums[i])/4
				for _, number := range chosen {
					want[i] += float32(int8(rows[number][i])) / 4
				}
			}
			routines.addBytes(&out, &sums, rows, chosen, 0.25)
			near(t, "addBytes", out[:], want, 1e-4)
			if sums != [Width]int32{} {
				t.Error("the sums were left")
			}
		}
	}
}

func TestAttention(t *testing.T) {
	const size = 2 * Width
	var a Attention // It keeps what longer runs left.
	for _, n := range []int{MostPlaces, 1, 2, 15, 16, 17, 33, 70} {
		rows := RoundUp(n, TileRows)
		in, want := numbers(rows*3*size, 0.7), make([]float32, n*size)
		part := func(place, third, head int) []float32 { return in[(3*place+third)*size+head:][:Width] }
		for at := 0; at < len(want); at += Width {
			var total float64
			var sum [Width]float64
			for other := range n {
				var score float64
				for i, query := range part(at/size, 0, at%size) {
					score += float64(query * part(other, 1, at%size)[i])
				}
				total += math.Exp(score)
				for i, value := range part(other, 2, at%size) {
					sum[i] += math.Exp(score) * float64(value)
				}
			}
			for i := range sum {
				want[at+i] = float32(sum[i] / total)
			}
		}
		for _, routines := range available() {
			got := make([]float32, rows*size)
			a.attend(&routines, got, in, size, n)
			near(t, "attention", got, want, 5e-4)
		}
	}
}

func TestGELU(t *testing.T) {
	x := numbers(256, 3)
	want := slices.Clone(x)
	for i, v := range want {
		want[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
	GELU(x)
	near(t, "gelu", x, want, 1e-3)
}

func BenchmarkProduct(b *testing.B) {
	const rows, inputs, outputs = 64, 384, 1536
	m, x, out := randomMatrix(inputs, outputs), numbers(rows*inputs, 1), make([]float32, rows*outputs)
	for _, routines := range available() {
		b.Run("", func(b *testing.B) {
			var scratch Scratch
			for b.Loop() {
				m.apply(&routines, out, x, &scratch)
			}
			b.ReportMetric(rows*inputs*outputs*float64(b.N)/b.Elapsed().Seconds()/1e9, "GMAC/s")
		})
	}
}
