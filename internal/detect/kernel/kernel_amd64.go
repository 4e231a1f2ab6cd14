//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// available lists the sets that this processor can run, the fastest first.
func available() []set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []set{portable}
	}
	avx2 := set{tileAVX2, combineAVX2, quantizeAVX2, geluAVX2, softmaxAVX2, addNormAVX2, weighAVX2, addRowsAVX2}
	if !cpu.X86.HasAVX512VNNI {
		return []set{avx2, portable}
	}
	vnni := avx2
	vnni.tile = tileVNNI
	return []set{vnni, avx2, portable}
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
