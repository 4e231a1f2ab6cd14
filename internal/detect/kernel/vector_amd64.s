//go:build !purego

#include "textflag.h"

// FILL sets every lane of a register to a constant. It uses X14.
#define FILL(value, register) \
	VMOVSS value, X14; \
	VBROADCASTSS X14, register

// REDUCE applies an operation across the lanes, and leaves the result in all. It uses Y14.
#define REDUCE(OPERATION, register) \
	VPERM2F128 $1, register, register, Y14; \
	OPERATION Y14, register, register; \
	VPERMILPS $0x4E, register, Y14; \
	OPERATION Y14, register, register; \
	VPERMILPS $0xB1, register, Y14; \
	OPERATION Y14, register, register

// EXP is Exp on Y0, which must not exceed 80. It uses Y1 to Y2, and Y7 to Y13 as set here.
#define EXP_CONSTANTS(lowest) \
	FILL(lowest, Y7); \
	FILL($(1.44269504), Y8); \
	FILL($(127.0), Y9); \
	FILL($(0.078024), Y10); \
	FILL($(0.226270), Y11); \
	FILL($(0.695502), Y12); \
	FILL($(1.0), Y13)

#define EXP \
	VMAXPS Y7, Y0, Y0; \
	VFMADD213PS Y9, Y8, Y0; \
	VCVTTPS2DQ Y0, Y1; \
	VCVTDQ2PS Y1, Y2; \
	VSUBPS Y2, Y0, Y2; \
	VPSLLD $23, Y1, Y1; \
	VMOVAPS Y10, Y0; \
	VFMADD213PS Y11, Y2, Y0; \
	VFMADD213PS Y12, Y2, Y0; \
	VFMADD213PS Y13, Y2, Y0; \
	VMULPS Y1, Y0, Y0

// UNTIL_END repeats from a label for each 8 elements, with BX counting up to CX.
#define UNTIL_END(label) \
	ADDQ $8, BX; \
	CMPQ BX, CX; \
	JLT  label; \
	XORQ BX, BX

// func geluAVX2(x []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	XORQ BX, BX
	EXP_CONSTANTS($(-80.0))
	FILL($(-1.5957691), Y4)
	FILL($(-0.0713548), Y5)
	FILL($(80.0), Y6)

next:
	VMOVUPS     (SI)(BX*4), Y3
	VMULPS      Y3, Y3, Y0
	VFMADD213PS Y4, Y5, Y0
	VMULPS      Y3, Y0, Y0
	VMINPS      Y6, Y0, Y0
	EXP
	VADDPS      Y13, Y0, Y0
	VDIVPS      Y0, Y3, Y0
	VMOVUPS     Y0, (SI)(BX*4)
	UNTIL_END(next)
	VZEROUPPER
	RET

// func softmaxAVX2(x []float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-24
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	XORQ    BX, BX
	EXP_CONSTANTS($(-25.0))
	VMOVUPS (SI), Y3
	VXORPS  Y4, Y4, Y4

highest:
	VMAXPS (SI)(BX*4), Y3, Y3
	UNTIL_END(highest)
	REDUCE(VMAXPS, Y3)

raise:
	VMOVUPS (SI)(BX*4), Y0
	VSUBPS  Y3, Y0, Y0
	EXP
	VADDPS  Y0, Y4, Y4
	VMOVUPS Y0, (SI)(BX*4)
	UNTIL_END(raise)
	REDUCE(VADDPS, Y4)
	VDIVPS  Y4, Y13, Y4

scale:
	VMULPS  (SI)(BX*4), Y4, Y0
	VMOVUPS Y0, (SI)(BX*4)
	UNTIL_END(scale)
	VZEROUPPER
	RET

// func addNormAVX2(x, residual, gain, bias []float32)
TEXT ·addNormAVX2(SB), NOSPLIT, $0-96
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         residual_base+24(FP), DI
	MOVQ         gain_base+48(FP), R8
	MOVQ         bias_base+72(FP), R9
	XORQ         BX, BX
	FILL($(1e-12), Y5)
	FILL($(1.0), Y6)
	VCVTSI2SSQ   CX, X6, X3
	VBROADCASTSS X3, Y3
	VXORPS       Y1, Y1, Y1
	VXORPS       Y2, Y2, Y2

mean:
	VMOVUPS (SI)(BX*4), Y0
	VADDPS  (DI)(BX*4), Y0, Y0
	VMOVUPS Y0, (SI)(BX*4)
	VADDPS  Y0, Y1, Y1
	UNTIL_END(mean)
	REDUCE(VADDPS, Y1)
	VDIVPS  Y3, Y1, Y1

variance:
	VSUBPS      (SI)(BX*4), Y1, Y0
	VFMADD231PS Y0, Y0, Y2
	UNTIL_END(variance)
	REDUCE(VADDPS, Y2)
	VDIVPS      Y3, Y2, Y2
	VADDPS      Y5, Y2, Y2
	VSQRTPS     Y2, Y2
	VDIVPS      Y2, Y6, Y2

scale:
	VMOVUPS (SI)(BX*4), Y0
	VSUBPS  Y1, Y0, Y0
	VMULPS  Y2, Y0, Y0
	VMULPS  (R8)(BX*4), Y0, Y0
	VADDPS  (R9)(BX*4), Y0, Y0
	VMOVUPS Y0, (SI)(BX*4)
	UNTIL_END(scale)
	VZEROUPPER
	RET

#define ROUND(at, register) \
	VMULPS at(SI)(BX*4), Y5, register; \
	VCVTPS2DQ register, register

// func quantizeAVX2(out []uint8, x []float32) float32
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-52
	MOVQ out_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	XORQ BX, BX
	FILL($(1e-12), Y4)
	FILL($(127.0), Y5)

	// Packing works within halves of a register; Y7 restores the order.
	MOVQ         $0x0703060205010400, AX
	VMOVQ        AX, X7
	VPMOVZXBD    X7, Y7
	MOVL         $0x80808080, AX
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8
	VPCMPEQD     Y6, Y6, Y6
	VPSRLD       $1, Y6, Y6

largest:
	VANDPS (SI)(BX*4), Y6, Y0
	VANDPS 32(SI)(BX*4), Y6, Y1
	VMAXPS Y1, Y0, Y0
	VMAXPS Y0, Y4, Y4
	ADDQ   $8, BX
	UNTIL_END(largest)
	REDUCE(VMAXPS, Y4)
	VDIVSS X5, X4, X0
	VMOVSS X0, ret+48(FP)
	VDIVPS Y4, Y5, Y5

pack:
	ROUND(0, Y0)
	ROUND(32, Y1)
	ROUND(64, Y2)
	ROUND(96, Y3)
	VPACKSSDW Y1, Y0, Y0
	VPACKSSDW Y3, Y2, Y2
	VPACKSSWB Y2, Y0, Y0
	VPERMD    Y0, Y7, Y0
	VPXOR     Y8, Y0, Y0
	VMOVDQU   Y0, (DI)(BX*1)
	ADDQ      $24, BX
	UNTIL_END(pack)
	VZEROUPPER
	RET

#define ADD_ROW(share, a, b, c, d) \
	VBROADCASTSS share, Y8; \
	VFMADD231PS (DI), Y8, a; \
	VFMADD231PS 32(DI), Y8, b; \
	VFMADD231PS 64(DI), Y8, c; \
	VFMADD231PS 96(DI), Y8, d; \
	LEAQ (DI)(DX*4), DI

#define STORE_SUM(a, b, at) \
	VADDPS a, b, b; \
	VMOVUPS b, at(AX)

// func combineAVX2(out *[Width]float32, shares, rows []float32, stride int)
// Even and odd rows have their own sums, so that the additions overlap.
TEXT ·combineAVX2(SB), NOSPLIT, $0-64
	MOVQ   out+0(FP), AX
	MOVQ   shares_base+8(FP), SI
	MOVQ   shares_len+16(FP), CX
	MOVQ   rows_base+32(FP), DI
	MOVQ   stride+56(FP), DX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7

next:
	ADD_ROW((SI), Y0, Y1, Y2, Y3)
	ADD_ROW(4(SI), Y4, Y5, Y6, Y7)
	ADDQ $8, SI
	SUBQ $2, CX
	JGT  next
	STORE_SUM(Y0, Y4, 0)
	STORE_SUM(Y1, Y5, 32)
	STORE_SUM(Y2, Y6, 64)
	STORE_SUM(Y3, Y7, 96)
	VZEROUPPER
	RET

#define LOAD_ROW(at) \
	VMOVUPS 0(at), Y0; \
	VMOVUPS 32(at), Y1; \
	VMOVUPS 64(at), Y2; \
	VMOVUPS 96(at), Y3

#define WITH_ROW(OPERATION, at) \
	OPERATION 0(at), Y0, Y0; \
	OPERATION 32(at), Y1, Y1; \
	OPERATION 64(at), Y2, Y2; \
	OPERATION 96(at), Y3, Y3

#define STORE_ROW(at) \
	VMOVUPS Y0, 0(at); \
	VMOVUPS Y1, 32(at); \
	VMOVUPS Y2, 64(at); \
	VMOVUPS Y3, 96(at)

// func weighAVX2(v, w *[Width]float32)
TEXT ·weighAVX2(SB), NOSPLIT, $0-16
	MOVQ   v+0(FP), DI
	MOVQ   w+8(FP), SI
	LOAD_ROW(DI)
	WITH_ROW(VMULPS, SI)
	VADDPS Y0, Y1, Y4
	VADDPS Y2, Y3, Y5
	VADDPS Y4, Y5, Y4
	REDUCE(VADDPS, Y4)
	FILL($(1e-36), Y5)
	VMAXPS Y5, Y4, Y4
	FILL($(1.0), Y5)
	VDIVPS Y4, Y5, Y4
	VMULPS Y4, Y0, Y0
	VMULPS Y4, Y1, Y1
	VMULPS Y4, Y2, Y2
	VMULPS Y4, Y3, Y3
	STORE_ROW(DI)
	VZEROUPPER
	RET

// func addRowsAVX2(out *[Width]float32, rows []float32, numbers []uint32)
TEXT ·addRowsAVX2(SB), NOSPLIT, $0-56
	MOVQ out+0(FP), DI
	MOVQ rows_base+8(FP), SI
	MOVQ numbers_base+32(FP), DX
	MOVQ numbers_len+40(FP), CX
	LOAD_ROW(DI)

next:
	MOVL (DX), AX
	SHLQ $7, AX
	ADDQ SI, AX
	WITH_ROW(VADDPS, AX)
	ADDQ $4, DX
	DECQ CX
	JNZ  next
	STORE_ROW(DI)
	VZEROUPPER
	RET

#define ADD_EIGHT(shorts, at) \
	VPMOVSXWD shorts, Y4; \
	VPADDD at(BX), Y4, Y4; \
	VMOVDQU Y6, at(BX); \
	VCVTDQ2PS Y4, Y4; \
	VFMADD213PS at(DI), Y5, Y4; \
	VMOVUPS Y4, at(DI)

// func addBytesAVX2(out *[Width]float32, sums *[Width]int32, rows []ByteRow, numbers []uint32, step float32)
TEXT ·addBytesAVX2(SB), NOSPLIT, $0-68
	MOVQ         out+0(FP), DI
	MOVQ         sums+8(FP), BX
	MOVQ         rows_base+16(FP), SI
	MOVQ         numbers_base+40(FP), DX
	MOVQ         numbers_len+48(FP), CX
	VMOVSS       step+64(FP), X5
	VBROADCASTSS X5, Y5
	VPXOR        Y0, Y0, Y0
	VPXOR        Y1, Y1, Y1
	VPXOR        Y6, Y6, Y6
	TESTQ        CX, CX
	JZ           total

next:
	MOVL      (DX), AX
	SHLQ      $5, AX
	VPMOVSXBW (SI)(AX*1), Y2
	VPMOVSXBW 16(SI)(AX*1), Y3
	VPADDW    Y2, Y0, Y0
	VPADDW    Y3, Y1, Y1
	ADDQ      $4, DX
	DECQ      CX
	JNZ       next

total:
	VEXTRACTI128 $1, Y0, X2
	VEXTRACTI128 $1, Y1, X3
	ADD_EIGHT(X0, 0)
	ADD_EIGHT(X2, 32)
	ADD_EIGHT(X1, 64)
	ADD_EIGHT(X3, 96)
	VZEROUPPER
	RET
