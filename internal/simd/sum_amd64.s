//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

// STORE_SUMS finishes the sums of four blocks, from their parts in Y0 to Y3.
#define STORE_SUMS(loop) \
	VHADDPS      Y1, Y0, Y0                \
	VHADDPS      Y3, Y2, Y2                \
	VHADDPS      Y2, Y0, Y0                \
	VEXTRACTF128 $1, Y0, X1                \
	VADDPS       X1, X0, X0                \
	VCVTPS2PD    X0, Y0                    \
	VMOVUPD      Y0, (DI)                  \
	ADDQ         $32, DI                   \
	ADDQ         $(4*const_blockGroup), SI \
	SUBQ         $const_blockGroup, CX     \
	JGT          loop

// SUM_BLOCK leaves eight parts of block i's sum in y, and ors its weights into Y8.
#define SUM_BLOCK(i, y) \
	VMOVUPS (128*i)(SI), y     \
	VMOVUPS (128*i+32)(SI), Y4 \
	VMOVUPS (128*i+64)(SI), Y5 \
	VMOVUPS (128*i+96)(SI), Y6 \
	VPOR    y, Y4, Y7          \
	VPOR    Y5, Y6, Y9         \
	VPOR    Y7, Y9, Y7         \
	VPOR    Y7, Y8, Y8         \
	VADDPS  Y4, y, y           \
	VADDPS  Y6, Y5, Y5         \
	VADDPS  Y5, y, y

// func sumBlocksAVX2(sums *float64, weights []float32) (noneNegative bool)
TEXT ·sumBlocksAVX2(SB), NOSPLIT, $0-33
	MOVQ  sums+0(FP), DI
	MOVQ  weights_base+8(FP), SI
	MOVQ  weights_len+16(FP), CX
	VPXOR X8, X8, X8

loop:
	SUM_BLOCK(0, Y0)
	SUM_BLOCK(1, Y1)
	SUM_BLOCK(2, Y2)
	SUM_BLOCK(3, Y3)
	STORE_SUMS(loop)

	VMOVMSKPS Y8, AX
	TESTL     AX, AX
	JEQ       done

	// A sign is set, but perhaps only that of -0.
	MOVQ  weights_base+8(FP), CX
	VPXOR X0, X0, X0
	VPXOR X8, X8, X8

check:
	VCMPPS ABOVE, (CX), Y0, Y1
	VPOR   Y1, Y8, Y8
	ADDQ   $32, CX
	CMPQ   CX, SI
	JB     check
	VPTEST Y8, Y8

done:
	SETEQ noneNegative+32(FP)
	VZEROUPPER
	RET

#undef SUM_BLOCK

// SUM_BLOCK leaves eight parts of block i's sum in y, and keeps the least weight in Z8.
#define SUM_BLOCK(i, y, z) \
	VMOVUPS       (128*i)(SI), z     \
	VMOVUPS       (128*i+64)(SI), Z4 \
	VMINPS        z, Z4, Z5          \
	VMINPS        Z5, Z8, Z8         \
	VADDPS        Z4, z, z           \
	VEXTRACTF32X8 $1, z, Y4          \
	VADDPS        Y4, y, y

// func sumBlocksAVX512(sums *float64, weights []float32) (noneNegative bool)
TEXT ·sumBlocksAVX512(SB), NOSPLIT, $0-33
	MOVQ  sums+0(FP), DI
	MOVQ  weights_base+8(FP), SI
	MOVQ  weights_len+16(FP), CX
	VPXOR X8, X8, X8

loop:
	SUM_BLOCK(0, Y0, Z0)
	SUM_BLOCK(1, Y1, Z1)
	SUM_BLOCK(2, Y2, Z2)
	SUM_BLOCK(3, Y3, Z3)
	STORE_SUMS(loop)

	VPXOR    X0, X0, X0
	VCMPPS   LESS, Z0, Z8, K1
	KORTESTW K1, K1
	SETEQ    noneNegative+32(FP)
	VZEROUPPER
	RET
