//go:build !purego

package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// available lists the sets that this processor can run, the fastest first.
func available() []set {
	neon := set{tileNEON, combineNEON, quantizeNEON, geluNEON, softmaxNEON, addNormNEON, weighNEON, addRowsNEON, addBytesPortable, combineRowByRow, softmaxRowByRow}
	// All Apple silicon has SDOT, but macOS 12 does not report every feature.
	if !cpu.ARM64.HasASIMDDP && runtime.GOOS != "darwin" {
		return []set{neon, portable}
	}
	sdot := neon
	sdot.tile = tileSDOT
	return []set{sdot, neon, portable}
}

func tileNEON(t *tile)
func tileSDOT(t *tile)
func combineNEON(out *[Width]float32, shares, rows []float32, stride int)
func quantizeNEON(out []uint8, x []float32) float32
func geluNEON(x []float32)
func softmaxNEON(x []float32)
func addNormNEON(x, residual, gain, bias []float32)
func weighNEON(v, w *[Width]float32)
func addRowsNEON(out *[Width]float32, rows []float32, numbers []uint32)
