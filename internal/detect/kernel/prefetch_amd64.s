//go:build !purego

#include "textflag.h"

// func prefetch(table unsafe.Pointer, size uintptr, numbers []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ table+0(FP), SI
	MOVQ size+8(FP), BX
	MOVQ numbers_base+16(FP), DX
	MOVQ numbers_len+24(FP), CX

next:
	MOVL  (DX), AX
	IMULQ BX, AX

	// 64 bytes, so that a small entry brings those after it.
	PREFETCHT0 (SI)(AX*1)
	PREFETCHT0 63(SI)(AX*1)
	ADDQ $4, DX
	DECQ CX
	JNZ  next
	RET
