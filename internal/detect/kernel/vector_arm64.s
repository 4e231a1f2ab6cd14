//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// FILL sets every lane of a register to a constant. It uses V31.
#define FILL(value, register) \
	FMOVS value, F31; \
	VDUP  V31.S[0], register.S4

// REDUCE applies a pairwise operation across the lanes of two registers, and leaves
// the result in all lanes of the second.
#define REDUCE(PAIRWISE, a, b) \
	PAIRWISE(a, b, b); \
	PAIRWISE(b, b, b); \
	PAIRWISE(b, b, b)

// EXP is Exp on V0, which must not exceed 80. It uses V1 to V3, and V24 to V30 as set here.
#define EXP_CONSTANTS(lowest) \
	FILL(lowest, V24); \
	FILL($(1.44269504), V25); \
	FILL($(127.0), V26); \
	FILL($(0.078024), V27); \
	FILL($(0.226270), V28); \
	FILL($(0.695502), V29); \
	FILL($(1.0), V30)

// MULTIPLY_ADD sets d to a times b plus c.
#define MULTIPLY_ADD(a, b, c, d) \
	VMOV  c.B16, d.B16; \
	VFMLA a.S4, b.S4, d.S4

#define EXP \
	FMAX4(24, 0, 0); \
	MULTIPLY_ADD(V0, V25, V26, V2); \
	FCVTZS4(2, 1); \
	SCVTF4(1, 0); \
	FSUB4(0, 2, 2); \
	VSHL $23, V1.S4, V1.S4; \
	MULTIPLY_ADD(V2, V27, V28, V0); \
	MULTIPLY_ADD(V2, V0, V29, V3); \
	MULTIPLY_ADD(V2, V3, V30, V0); \
	FMUL4(1, 0, 0)

// The routines pass over a slice, from R0 to R1, with R2 as the position.
#define SLICE(base, length) \
	MOVD base, R0; \
	MOVD length, R3; \
	ADD  R3<<2, R0, R1; \
	MOVD R0, R2

// UNTIL_END repeats from a label until the position is at the end, and then rewinds it.
#define UNTIL_END(label) \
	CMP  R1, R2; \
	BLO  label; \
	MOVD R0, R2

// func geluNEON(x []float32)
TEXT ·geluNEON(SB), NOSPLIT, $0-24
	SLICE(x_base+0(FP), x_len+8(FP))
	EXP_CONSTANTS($(-80.0))
	FILL($(-1.5957691), V5)
	FILL($(-0.0713548), V6)
	FILL($(80.0), V7)

next:
	VLD1   (R2), [V4.S4]
	FMUL4(4, 4, 1)
	MULTIPLY_ADD(V1, V6, V5, V0)
	FMUL4(4, 0, 0)
	FMIN4(7, 0, 0)
	EXP
	FADD4(30, 0, 0)
	FDIV4(0, 4, 0)
	VST1.P [V0.S4], 16(R2)
	UNTIL_END(next)
	RET

// func softmaxNEON(x []float32)
TEXT ·softmaxNEON(SB), NOSPLIT, $0-24
	SLICE(x_base+0(FP), x_len+8(FP))
	EXP_CONSTANTS($(-25.0))
	VLD1  (R2), [V4.S4, V5.S4]
	VMOVI $0, V6.B16

highest:
	VLD1.P 32(R2), [V0.S4, V1.S4]
	FMAX4(0, 4, 4)
	FMAX4(1, 5, 5)
	UNTIL_END(highest)
	REDUCE(FMAXP4, 4, 5)

raise:
	VLD1   (R2), [V0.S4]
	FSUB4(5, 0, 0)
	EXP
	FADD4(0, 6, 6)
	VST1.P [V0.S4], 16(R2)
	UNTIL_END(raise)
	FADDP4(6, 6, 6)
	FADDP4(6, 6, 6)
	FDIV4(6, 30, 6)

scale:
	VLD1   (R2), [V0.S4, V1.S4]
	FMUL4(6, 0, 0)
	FMUL4(6, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R2)
	UNTIL_END(scale)
	RET

// func addNormNEON(x, residual, gain, bias []float32)
TEXT ·addNormNEON(SB), NOSPLIT, $0-96
	SLICE(x_base+0(FP), x_len+8(FP))
	MOVD residual_base+24(FP), R4
	MOVD gain_base+48(FP), R5
	MOVD bias_base+72(FP), R6
	VDUP R3, V16.S4
	SCVTF4(16, 16)
	FILL($(1e-12), V17)
	FILL($(1.0), V18)
	CLEAR(V4, V5, V6, V7)

mean:
	VLD1   (R2), [V0.S4, V1.S4]
	VLD1.P 32(R4), [V2.S4, V3.S4]
	FADD4(2, 0, 0)
	FADD4(3, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R2)
	FADD4(0, 4, 4)
	FADD4(1, 5, 5)
	UNTIL_END(mean)
	REDUCE(FADDP4, 4, 5)
	FDIV4(16, 5, 5)

variance:
	VLD1.P 32(R2), [V0.S4, V1.S4]
	FSUB4(5, 0, 0)
	FSUB4(5, 1, 1)
	VFMLA  V0.S4, V0.S4, V6.S4
	VFMLA  V1.S4, V1.S4, V7.S4
	UNTIL_END(variance)
	REDUCE(FADDP4, 6, 7)
	FDIV4(16, 7, 7)
	FADD4(17, 7, 7)
	FSQRT4(7, 7)
	FDIV4(7, 18, 7)

scale:
	VLD1   (R2), [V0.S4]
	VLD1.P 16(R5), [V1.S4]
	VLD1.P 16(R6), [V2.S4]
	FSUB4(5, 0, 0)
	FMUL4(7, 0, 0)
	VFMLA  V0.S4, V1.S4, V2.S4
	VST1.P [V2.S4], 16(R2)
	UNTIL_END(scale)
	RET

#define ROUND(register) \
	FMUL4(6, register, register); \
	FCVTNS4(register, register)

// func quantizeNEON(out []uint8, x []float32) float32
TEXT ·quantizeNEON(SB), NOSPLIT, $0-52
	SLICE(x_base+24(FP), x_len+32(FP))
	MOVD  out_base+0(FP), R4
	FILL($(1e-12), V4)
	VMOV  V4.B16, V5.B16
	FILL($(127.0), V6)
	VMOVI $128, V7.B16

largest:
	VLD1.P 32(R2), [V0.S4, V1.S4]
	FABS4(0, 0)
	FABS4(1, 1)
	FMAX4(0, 4, 4)
	FMAX4(1, 5, 5)
	UNTIL_END(largest)
	REDUCE(FMAXP4, 4, 5)
	FDIVS  F6, F5, F0
	FMOVS  F0, ret+48(FP)
	FDIV4(5, 6, 6)

pack:
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	ROUND(0)
	ROUND(1)
	ROUND(2)
	ROUND(3)
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V0.B16
	VEOR   V7.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R4)
	UNTIL_END(pack)
	RET

// The routines on rows of Width keep their result in V0 to V7, and an operand in V16 to V23.
#define LOAD_RESULT(at) \
	VLD1 (at), [V0.S4, V1.S4, V2.S4, V3.S4]; \
	ADD  $64, at, R7; \
	VLD1 (R7), [V4.S4, V5.S4, V6.S4, V7.S4]

#define LOAD_OPERAND(at) \
	VLD1 (at), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	ADD  $64, at, R7; \
	VLD1 (R7), [V20.S4, V21.S4, V22.S4, V23.S4]

#define STORE_RESULT(at) \
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(at); \
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (at)

// EACH applies an operation to the result, with registers from first on, step apart.
#define EACH(OPERATION, first, step) \
	OPERATION(first, 0, 0); \
	OPERATION(first+step, 1, 1); \
	OPERATION(first+2*step, 2, 2); \
	OPERATION(first+3*step, 3, 3); \
	OPERATION(first+4*step, 4, 4); \
	OPERATION(first+5*step, 5, 5); \
	OPERATION(first+6*step, 6, 6); \
	OPERATION(first+7*step, 7, 7)

// func combineNEON(out *[Width]float32, shares, rows []float32, stride int)
TEXT ·combineNEON(SB), NOSPLIT, $0-64
	SLICE(shares_base+8(FP), shares_len+16(FP))
	MOVD out+0(FP), R4
	MOVD rows_base+32(FP), R5
	MOVD stride+56(FP), R6
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)

next:
	VLD1R.P 4(R2), [V24.S4]
	LOAD_OPERAND(R5)
	ADD     R6<<2, R5
	VFMLA   V24.S4, V16.S4, V0.S4
	VFMLA   V24.S4, V17.S4, V1.S4
	VFMLA   V24.S4, V18.S4, V2.S4
	VFMLA   V24.S4, V19.S4, V3.S4
	VFMLA   V24.S4, V20.S4, V4.S4
	VFMLA   V24.S4, V21.S4, V5.S4
	VFMLA   V24.S4, V22.S4, V6.S4
	VFMLA   V24.S4, V23.S4, V7.S4
	UNTIL_END(next)
	STORE_RESULT(R4)
	RET

// func weighNEON(v, w *[Width]float32)
TEXT ·weighNEON(SB), NOSPLIT, $0-16
	MOVD v+0(FP), R0
	MOVD w+8(FP), R1
	FILL($(1e-36), V24)
	FILL($(1.0), V25)
	LOAD_RESULT(R0)
	LOAD_OPERAND(R1)
	EACH(FMUL4, 16, 1)
	FADD4(0, 1, 16)
	FADD4(2, 3, 17)
	FADD4(4, 5, 18)
	FADD4(6, 7, 19)
	FADD4(16, 17, 17)
	FADD4(18, 19, 19)
	REDUCE(FADDP4, 17, 19)
	FMAX4(24, 19, 19)
	FDIV4(19, 25, 19)
	EACH(FMUL4, 19, 0)
	STORE_RESULT(R0)
	RET

// func addRowsNEON(out *[Width]float32, rows []float32, numbers []uint32)
TEXT ·addRowsNEON(SB), NOSPLIT, $0-56
	SLICE(numbers_base+32(FP), numbers_len+40(FP))
	MOVD out+0(FP), R4
	MOVD rows_base+8(FP), R5
	LOAD_RESULT(R4)

next:
	MOVWU.P 4(R2), R6
	ADD     R6<<7, R5, R6
	LOAD_OPERAND(R6)
	EACH(FADD4, 16, 1)
	UNTIL_END(next)
	STORE_RESULT(R4)
	RET
