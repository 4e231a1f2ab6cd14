//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// available lists the sets that this processor can run, the fastest first.
func available() []set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []set{portable}
	}
	avx2 := set{tileAVX2, combineAVX2, quantizeAVX2, geluAVX2, softmaxAVX2, addNormAVX2, weighAVX2, addRowsAVX2, addBytesAVX2, combineRowByRow, softmaxRowByRow}
	if !cpu.X86.HasAVX512VNNI || !cpu.X86.HasAVX512DQ {
		return []set{avx2, portable}
	}
	avx512 := avx2
	avx512.tile, avx512.quantize, avx512.gelu, avx512.addNorm = tileVNNI, quantizeAVX512, geluAVX512, addNormAVX512
	avx512.combineBlock, avx512.softmaxRows = combineBlockAVX512, softmaxRowsAVX512
	return []set{avx512, avx2, portable}
}

func tileAVX2(t *tile)
func tileVNNI(t *tile)
func combineAVX2(out *[Width]float32, shares, rows []float32, stride int)
func quantizeAVX2(out []uint8, x []float32) float32
func geluAVX2(x []float32)
func softmaxAVX2(x []float32)
func addNormAVX2(x, residual, gain, bias []float32)
func weighAVX2(v, w *[Width]float32)
func addRowsAVX2(out *[Width]float32, rows []float32, numbers []uint32)
func addBytesAVX2(out *[Width]float32, sums *[Width]int32, rows []ByteRow, numbers []uint32, step float32)

func quantizeAVX512(out []uint8, x []float32) float32
func geluAVX512(x []float32)
func addNormAVX512(x, residual, gain, bias []float32)
func combineBlockAVX512(_ *set, b *block)
func softmaxRowsAVX512(_ *set, x []float32, n int)
