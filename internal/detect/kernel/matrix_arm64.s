//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// NEON multiplies signed bytes by signed bytes. Flipping an input's top bit takes
// its zero out, so these tiles have no use for the offsets.
//
// Both take a few columns at a time, and 16 inputs in a step. They keep: R0 the
// arguments, R1 the inputs left, R2 the weights, R3 the weights' stride, R4 to R7
// the rows of input, R8 a row's length, R9 a row of output in bytes, R10 the columns'
// offset in bytes, R11 the scales, R12 the biases, V0 to V15 the sums, V31 the top bits.
#define ARGUMENTS \
	MOVD  t+0(FP), R0; \
	MOVD  $256, R3; \
	MOVD  tile_inputs(R0), R8; \
	MOVD  tile_outputs(R0), R9; \
	LSL   $2, R9; \
	MOVD  ZR, R10; \
	MOVD  tile_scales(R0), R11; \
	MOVD  tile_biases(R0), R12; \
	VMOVI $128, V31.B16

#define BEGIN_COLUMNS \
	MOVD R8, R1; \
	MOVD tile_weights(R0), R2; \
	ADD  R10, R2; \
	MOVD tile_x(R0), R4; \
	ADD  R8, R4, R5; \
	ADD  R8, R5, R6; \
	ADD  R8, R6, R7; \
	CLEAR(V0, V1, V2, V3); \
	CLEAR(V4, V5, V6, V7); \
	CLEAR(V8, V9, V10, V11); \
	CLEAR(V12, V13, V14, V15)

#define SIGNED_INPUTS(row, register) \
	VLD1.P 16(row), [register.B16]; \
	VEOR   V31.B16, register.B16, register.B16

// BEGIN_OUTPUT points R13 at the output, and fills V24 to V27 with the rows' scales.
#define BEGIN_OUTPUT \
	MOVD  tile_rowScales(R0), R13; \
	VLD4R (R13), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	MOVD  tile_out(R0), R13; \
	ADD   R10, R13

#define SCALE(sum, rowScale, scale, bias) \
	SCVTF4(sum, sum); \
	FMUL4(rowScale, sum, sum); \
	FMUL4(scale, sum, sum); \
	FADD4(bias, sum, sum)

#define DOT_ROW(inputs, lane, first) \
	SDOT(inputs, lane, 16, first); \
	SDOT(inputs, lane, 17, first+1); \
	SDOT(inputs, lane, 18, first+2); \
	SDOT(inputs, lane, 19, first+3)

#define DOT_LANE(lane) \
	VLD1.P (R2)(R3), [V16.B16, V17.B16, V18.B16, V19.B16]; \
	DOT_ROW(20, lane, 0); \
	DOT_ROW(21, lane, 4); \
	DOT_ROW(22, lane, 8); \
	DOT_ROW(23, lane, 12)

#define SCALE16(first, rowScale) \
	SCALE(first, rowScale, 16, 20); \
	SCALE(first+1, rowScale, 17, 21); \
	SCALE(first+2, rowScale, 18, 22); \
	SCALE(first+3, rowScale, 19, 23)

// func tileSDOT(t *tile)
// It takes 16 columns at a time.
TEXT ·tileSDOT(SB), NOSPLIT, $0-8
	ARGUMENTS

columns:
	BEGIN_COLUMNS

next:
	SIGNED_INPUTS(R4, V20)
	SIGNED_INPUTS(R5, V21)
	SIGNED_INPUTS(R6, V22)
	SIGNED_INPUTS(R7, V23)
	DOT_LANE(0)
	DOT_LANE(1)
	DOT_LANE(2)
	DOT_LANE(3)
	SUBS $16, R1
	BGT  next

	BEGIN_OUTPUT
	VLD1.P 64(R11), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 64(R12), [V20.S4, V21.S4, V22.S4, V23.S4]
	SCALE16(0, 24)
	SCALE16(4, 25)
	SCALE16(8, 26)
	SCALE16(12, 27)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R13)(R9)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R13)(R9)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R13)(R9)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R13)
	ADD    $64, R10
	CMP    R3, R10
	BLT    columns
	RET

#define MULTIPLY_LANE(LOWER, UPPER, lane, weights) \
	VDUP V28.S[lane], V29.S4; \
	LOWER(29, weights, 24); \
	UPPER(29, weights, 25); \
	LOWER(29, weights+1, 26); \
	UPPER(29, weights+1, 27)

// Four products of at most 127 times 63 fit in 16 bits.
#define MULTIPLY_ROW(row, first) \
	SIGNED_INPUTS(row, V28); \
	MULTIPLY_LANE(SMULL1, SMULL2, 0, 16); \
	MULTIPLY_LANE(SMLAL1, SMLAL2, 1, 18); \
	MULTIPLY_LANE(SMLAL1, SMLAL2, 2, 20); \
	MULTIPLY_LANE(SMLAL1, SMLAL2, 3, 22); \
	SADALP(24, first); \
	SADALP(25, first+1); \
	SADALP(26, first+2); \
	SADALP(27, first+3)

#define STORE8(a, b, c, d, rowScale) \
	VADDP  b.S4, a.S4, V20.S4; \
	VADDP  d.S4, c.S4, V21.S4; \
	SCALE(20, rowScale, 16, 18); \
	SCALE(21, rowScale, 17, 19); \
	VST1.P [V20.S4, V21.S4], (R13)(R9)

// func tileNEON(t *tile)
// Each output has two sums until the end, so it takes 8 columns at a time.
TEXT ·tileNEON(SB), NOSPLIT, $0-8
	ARGUMENTS

columns:
	BEGIN_COLUMNS

next:
	VLD1.P (R2)(R3), [V16.B16, V17.B16]
	VLD1.P (R2)(R3), [V18.B16, V19.B16]
	VLD1.P (R2)(R3), [V20.B16, V21.B16]
	VLD1.P (R2)(R3), [V22.B16, V23.B16]
	MULTIPLY_ROW(R4, 0)
	MULTIPLY_ROW(R5, 4)
	MULTIPLY_ROW(R6, 8)
	MULTIPLY_ROW(R7, 12)
	SUBS   $16, R1
	BGT    next

	BEGIN_OUTPUT
	VLD1.P 32(R11), [V16.S4, V17.S4]
	VLD1.P 32(R12), [V18.S4, V19.S4]
	STORE8(V0, V1, V2, V3, 24)
	STORE8(V4, V5, V6, V7, 25)
	STORE8(V8, V9, V10, V11, 26)
	STORE8(V12, V13, V14, V15, 27)
	ADD    $32, R10
	CMP    R3, R10
	BLT    columns
	RET
