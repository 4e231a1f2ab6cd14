//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both tiles keep: AX the arguments, SI the input, DI the weights, CX the inputs
// left, R8 and R9 one and three rows of input, R10 a row of output in bytes.
#define ARGUMENTS \
	MOVQ t+0(FP), AX; \
	MOVQ tile_inputs(AX), R8; \
	LEAQ (R8)(R8*2), R9; \
	MOVQ tile_outputs(AX), R10; \
	SHLQ $2, R10; \
	MOVQ tile_rowScales(AX), R11; \
	MOVQ tile_scales(AX), R12; \
	MOVQ tile_biases(AX), R13; \
	MOVQ tile_offsets(AX), BX

#define ROW512(input, a, b, c, d) \
	VPBROADCASTD input, Z20; \
	VPDPBUSD Z16, Z20, a; \
	VPDPBUSD Z17, Z20, b; \
	VPDPBUSD Z18, Z20, c; \
	VPDPBUSD Z19, Z20, d

#define STORE512(sum, at) \
	VPADDD at(BX), sum, sum; \
	VCVTDQ2PS sum, sum; \
	VMULPS Z20, sum, sum; \
	VMULPS at(R12), sum, sum; \
	VADDPS at(R13), sum, sum; \
	VMOVUPS sum, at(DX)

#define FINISH512(row, a, b, c, d) \
	VBROADCASTSS (4*row)(R11), Z20; \
	STORE512(a, 0); \
	STORE512(b, 64); \
	STORE512(c, 128); \
	STORE512(d, 192); \
	ADDQ R10, DX

#define CLEAR(a, b, c, d) \
	VPXOR a, a, a; \
	VPXOR b, b, b; \
	VPXOR c, c, c; \
	VPXOR d, d, d

// func tileVNNI(t *tile)
TEXT ·tileVNNI(SB), NOSPLIT, $0-8
	ARGUMENTS
	MOVQ tile_x(AX), SI
	MOVQ tile_weights(AX), DI
	MOVQ R8, CX
	MOVQ tile_ahead(AX), DX
	ADDQ DI, DX
	MOVQ tile_aheadStep(AX), R14
	CLEAR(Y0, Y1, Y2, Y3)
	CLEAR(Y4, Y5, Y6, Y7)
	CLEAR(Y8, Y9, Y10, Y11)
	CLEAR(Y12, Y13, Y14, Y15)

next:
	PREFETCHT1 (DX)
	ADDQ       R14, DX

	VMOVDQU32 (DI), Z16
	VMOVDQU32 64(DI), Z17
	VMOVDQU32 128(DI), Z18
	VMOVDQU32 192(DI), Z19
	ROW512((SI), Z0, Z1, Z2, Z3)
	ROW512((SI)(R8*1), Z4, Z5, Z6, Z7)
	ROW512((SI)(R8*2), Z8, Z9, Z10, Z11)
	ROW512((SI)(R9*1), Z12, Z13, Z14, Z15)
	ADDQ $4, SI
	ADDQ $256, DI
	SUBQ $4, CX
	JNZ  next

	MOVQ tile_out(AX), DX
	FINISH512(0, Z0, Z1, Z2, Z3)
	FINISH512(1, Z4, Z5, Z6, Z7)
	FINISH512(2, Z8, Z9, Z10, Z11)
	FINISH512(3, Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET

#define ROW256(input, a, b) \
	VPBROADCASTD input, Y10; \
	VPMADDUBSW Y8, Y10, Y11; \
	VPMADDUBSW Y9, Y10, Y12; \
	VPMADDWD Y13, Y11, Y11; \
	VPMADDWD Y13, Y12, Y12; \
	VPADDD Y11, a, a; \
	VPADDD Y12, b, b

#define STORE256(sum, at) \
	VPADDD at(BX)(R14*1), sum, sum; \
	VCVTDQ2PS sum, sum; \
	VMULPS Y10, sum, sum; \
	VMULPS at(R12)(R14*1), sum, sum; \
	VADDPS at(R13)(R14*1), sum, sum; \
	VMOVUPS sum, at(DX)(R14*1)

#define FINISH256(row, a, b) \
	VBROADCASTSS (4*row)(R11), Y10; \
	STORE256(a, 0); \
	STORE256(b, 32); \
	ADDQ R10, DX

// func tileAVX2(t *tile)
// With fewer registers, it takes the tile 16 columns at a time; R14 is their offset.
TEXT ·tileAVX2(SB), NOSPLIT, $0-8
	ARGUMENTS
	VPCMPEQW Y13, Y13, Y13
	VPSRLW   $15, Y13, Y13
	XORQ     R14, R14

columns:
	MOVQ tile_x(AX), SI
	MOVQ tile_weights(AX), DI
	ADDQ R14, DI
	MOVQ R8, CX
	CLEAR(Y0, Y1, Y2, Y3)
	CLEAR(Y4, Y5, Y6, Y7)

next:
	VMOVDQU (DI), Y8
	VMOVDQU 32(DI), Y9
	ROW256((SI), Y0, Y1)
	ROW256((SI)(R8*1), Y2, Y3)
	ROW256((SI)(R8*2), Y4, Y5)
	ROW256((SI)(R9*1), Y6, Y7)
	ADDQ $4, SI
	ADDQ $256, DI
	SUBQ $4, CX
	JNZ  next

	MOVQ tile_out(AX), DX
	FINISH256(0, Y0, Y1)
	FINISH256(1, Y2, Y3)
	FINISH256(2, Y4, Y5)
	FINISH256(3, Y6, Y7)
	ADDQ $64, R14
	CMPQ R14, $256
	JNE  columns
	VZEROUPPER
	RET
