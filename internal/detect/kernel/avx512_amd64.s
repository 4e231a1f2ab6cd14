//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FILL sets every lane of a register to a constant. It uses X14.
#define FILL(value, register) \
	VMOVSS value, X14; \
	VBROADCASTSS X14, register

// REDUCE applies an operation across the lanes, and leaves the result in all. It uses Z14.
#define REDUCE(OPERATION, register) \
	VSHUFF32X4 $0x4E, register, register, Z14; \
	OPERATION Z14, register, register; \
	VSHUFF32X4 $0xB1, register, register, Z14; \
	OPERATION Z14, register, register; \
	VPERMILPS $0x4E, register, Z14; \
	OPERATION Z14, register, register; \
	VPERMILPS $0xB1, register, Z14; \
	OPERATION Z14, register, register

// POWER raises 2 to Z0, with the polynomial of Exp. It uses Z1 and Z2, and Z9 to Z13 as set here.
#define POWER_CONSTANTS \
	FILL($(-57.7), Z9); \
	FILL($(0.078024), Z10); \
	FILL($(0.226270), Z11); \
	FILL($(0.695502), Z12); \
	FILL($(1.0), Z13)

#define POWER \
	VMAXPS Z9, Z0, Z0; \
	VREDUCEPS $9, Z0, Z2; \
	VMOVAPS Z10, Z1; \
	VFMADD213PS Z11, Z2, Z1; \
	VFMADD213PS Z12, Z2, Z1; \
	VFMADD213PS Z13, Z2, Z1; \
	VSCALEFPS Z0, Z1, Z0

// UNTIL_END repeats from a label for each step of elements, with BX counting up to CX.
#define UNTIL_END(step, label) \
	ADDQ $step, BX; \
	CMPQ BX, CX; \
	JLT  label; \
	XORQ BX, BX

// func geluAVX512(x []float32)
TEXT ·geluAVX512(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	XORQ BX, BX
	POWER_CONSTANTS

	// The constants of geluPortable, for a power of 2.
	FILL($(-2.3022082), Z4)
	FILL($(-0.1029432), Z5)
	FILL($(57.7), Z6)

next:
	VMOVUPS     (SI)(BX*4), Z3
	VMULPS      Z3, Z3, Z0
	VFMADD213PS Z4, Z5, Z0
	VMULPS      Z3, Z0, Z0
	VMINPS      Z6, Z0, Z0
	POWER
	VADDPS      Z13, Z0, Z0
	VRCP14PS    Z0, Z0
	VMULPS      Z0, Z3, Z0
	VMOVUPS     Z0, (SI)(BX*4)
	UNTIL_END(16, next)
	VZEROUPPER
	RET

// func addNormAVX512(x, residual, gain, bias []float32)
TEXT ·addNormAVX512(SB), NOSPLIT, $0-96
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         residual_base+24(FP), DI
	MOVQ         gain_base+48(FP), R8
	MOVQ         bias_base+72(FP), R9
	XORQ         BX, BX
	FILL($(1e-12), Z5)
	FILL($(1.0), Z6)
	VCVTSI2SSQ   CX, X6, X3
	VBROADCASTSS X3, Z3
	VDIVPS       Z3, Z6, Z3
	VXORPS       Y1, Y1, Y1
	VXORPS       Y2, Y2, Y2
	VXORPS       Y4, Y4, Y4

mean:
	VMOVUPS (SI)(BX*4), Z0
	VADDPS  (DI)(BX*4), Z0, Z0
	VMOVUPS Z0, (SI)(BX*4)
	VADDPS  Z0, Z1, Z1
	UNTIL_END(16, mean)
	REDUCE(VADDPS, Z1)
	VMULPS  Z3, Z1, Z1

variance:
	VSUBPS      (SI)(BX*4), Z1, Z0
	VFMADD231PS Z0, Z0, Z2
	VSUBPS      64(SI)(BX*4), Z1, Z0
	VFMADD231PS Z0, Z0, Z4
	UNTIL_END(32, variance)
	VADDPS      Z4, Z2, Z2
	REDUCE(VADDPS, Z2)
	VFMADD213PS Z5, Z3, Z2
	VSQRTPS     Z2, Z2
	VDIVPS      Z2, Z6, Z2

scale:
	VMOVUPS     (SI)(BX*4), Z0
	VSUBPS      Z1, Z0, Z0
	VMULPS      (R8)(BX*4), Z2, Z4
	VFMADD213PS (R9)(BX*4), Z4, Z0
	VMOVUPS     Z0, (SI)(BX*4)
	UNTIL_END(16, scale)
	VZEROUPPER
	RET

#define ROUND(at, register) \
	VMULPS at(SI)(BX*4), Z5, register; \
	VCVTPS2DQ register, register

// func quantizeAVX512(out []uint8, x []float32) float32
TEXT ·quantizeAVX512(SB), NOSPLIT, $0-52
	MOVQ         out_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	XORQ         BX, BX
	FILL($(1e-12), Z4)
	FILL($(127.0), Z5)
	MOVL         $0x80808080, AX
	VPBROADCASTD AX, Z8
	MOVL         $0x7FFFFFFF, AX
	VPBROADCASTD AX, Z6

largest:
	VANDPS (SI)(BX*4), Z6, Z0
	VANDPS 64(SI)(BX*4), Z6, Z1
	VMAXPS Z1, Z0, Z0
	VMAXPS Z0, Z4, Z4
	UNTIL_END(32, largest)
	REDUCE(VMAXPS, Z4)
	VDIVSS X5, X4, X0
	VMOVSS X0, ret+48(FP)
	VDIVPS Z4, Z5, Z5

pack:
	ROUND(0, Z0)
	ROUND(64, Z1)
	VPMOVDB     Z0, X0
	VPMOVDB     Z1, X1
	VINSERTI128 $1, X1, Y0, Y0
	VPXOR       Y8, Y0, Y0
	VMOVDQU     Y0, (DI)(BX*1)
	UNTIL_END(32, pack)
	VZEROUPPER
	RET

#define ADD_ROW(share, a, b) \
	VBROADCASTSS share, Z10; \
	VFMADD231PS Z8, Z10, a; \
	VFMADD231PS Z9, Z10, b

#define STORE_ROW(a, b) \
	VMOVUPS a, (DX); \
	VMOVUPS b, 64(DX); \
	LEAQ (DX)(R11*4), DX

// func combineBlockAVX512(_ *set, b *block)
// It takes four rows of shares at once: R8 and R9 are one and three of them in bytes.
TEXT ·combineBlockAVX512(SB), NOSPLIT, $0-16
	MOVQ b+8(FP), AX
	MOVQ block_out(AX), DX
	MOVQ block_shares(AX), R12
	MOVQ block_shareStride(AX), R8
	SHLQ $2, R8
	LEAQ (R8)(R8*2), R9
	MOVQ block_rowStride(AX), R10
	MOVQ block_outStride(AX), R11
	MOVQ block_count(AX), BX

four:
	MOVQ   R12, SI
	MOVQ   block_rows(AX), DI
	MOVQ   block_depth(AX), CX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7

next:
	VMOVUPS (DI), Z8
	VMOVUPS 64(DI), Z9
	ADD_ROW((SI), Z0, Z1)
	ADD_ROW((SI)(R8*1), Z2, Z3)
	ADD_ROW((SI)(R8*2), Z4, Z5)
	ADD_ROW((SI)(R9*1), Z6, Z7)
	ADDQ    $4, SI
	LEAQ    (DI)(R10*4), DI
	DECQ    CX
	JNZ     next
	STORE_ROW(Z0, Z1)
	STORE_ROW(Z2, Z3)
	STORE_ROW(Z4, Z5)
	STORE_ROW(Z6, Z7)
	LEAQ    (R12)(R8*4), R12
	SUBQ    $4, BX
	JGT     four
	VZEROUPPER
	RET

// func softmaxRowsAVX512(_ *set, x []float32, n int)
// CX counts the scores in whole registers before the last, of whose lanes K1 has those in use.
TEXT ·softmaxRowsAVX512(SB), NOSPLIT, $0-40
	MOVQ  x_base+8(FP), SI
	MOVQ  x_len+16(FP), DX
	MOVQ  n+32(FP), CX
	DECQ  CX
	MOVQ  CX, BX
	ANDQ  $15, CX
	MOVL  $2, AX
	SHLL  CX, AX
	DECL  AX
	KMOVW AX, K1
	ANDQ  $-16, BX
	MOVQ  BX, CX
	POWER_CONSTANTS
	FILL($(1.44269504), Z8)

row:
	VBROADCASTSS (SI), Z3
	VMAXPS       (SI)(CX*4), Z3, K1, Z3
	XORQ         BX, BX
	TESTQ        CX, CX
	JZ           last

highest:
	VMAXPS (SI)(BX*4), Z3, Z3
	UNTIL_END(16, highest)

last:
	REDUCE(VMAXPS, Z3)
	VMULPS      Z8, Z3, Z3
	VMOVUPS.Z   (SI)(CX*4), K1, Z0
	VFMSUB213PS Z3, Z8, Z0
	POWER
	VMOVAPS.Z   Z0, K1, Z4
	VMOVUPS     Z4, (SI)(CX*4)
	TESTQ       CX, CX
	JZ          total

raise:
	VMOVUPS     (SI)(BX*4), Z0
	VFMSUB213PS Z3, Z8, Z0
	POWER
	VADDPS      Z0, Z4, Z4
	VMOVUPS     Z0, (SI)(BX*4)
	UNTIL_END(16, raise)

total:
	REDUCE(VADDPS, Z4)
	VRCP14PS Z4, Z4

scale:
	VMULPS  (SI)(BX*4), Z4, Z0
	VMOVUPS Z0, (SI)(BX*4)
	ADDQ    $16, BX
	CMPQ    BX, CX
	JLE     scale
	ADDQ    $(4*const_placeStride), SI
	SUBQ    $const_placeStride, DX
	JGT     row
	VZEROUPPER
	RET
