//go:build !purego

#include "textflag.h"
#include "float_amd64.h"

// DI is the next maximum, and CX counts the values at SI. X6 is floor.

// STORE_MAX finishes a block's maximum, from its eight parts in Y0.
#define STORE_MAX(loop) \
	VEXTRACTF128 $1, Y0, X1    \
	VMAXPS       X1, X0, X0    \
	VPERMILPS    $0x4E, X0, X1 \
	VMAXPS       X1, X0, X0    \
	VMOVSHDUP    X0, X1        \
	VMAXSS       X1, X0, X0    \
	VMAXSS       X6, X0, X0    \
	VMOVSS       X0, (DI)      \
	ADDQ         $4, DI        \
	ADDQ         $256, SI      \
	SUBQ         $64, CX       \
	JGT          loop

// MAX16 leaves the greater of two vectors in most. Y7 is least, and Y8 has the lanes
// whose values were all at least that.
#define MAX16(i, most) \
	VMOVUPS (64*i)(SI), Y4       \
	VMOVUPS (64*i+32)(SI), Y5    \
	VMAXPS  Y4, Y5, most         \
	VCMPPS  AT_LEAST, Y7, Y4, Y4 \
	VCMPPS  AT_LEAST, Y7, Y5, Y5 \
	VANDPS  Y4, Y5, Y4           \
	VANDPS  Y4, Y8, Y8

// func maximaAVX2(maxima *float32, values []float32, least, floor float32) (ok bool)
TEXT ·maximaAVX2(SB), NOSPLIT, $0-41
	MOVQ         maxima+0(FP), DI
	MOVQ         values_base+8(FP), SI
	MOVQ         values_len+16(FP), CX
	VBROADCASTSS least+32(FP), Y7
	VMOVSS       floor+36(FP), X6
	VPCMPEQD     Y8, Y8, Y8

loop:
	MAX16(0, Y0)
	MAX16(1, Y1)
	MAX16(2, Y2)
	MAX16(3, Y3)
	VMAXPS Y1, Y0, Y0
	VMAXPS Y3, Y2, Y2
	VMAXPS Y2, Y0, Y0
	STORE_MAX(loop)

	VMOVMSKPS Y8, AX
	CMPL      AX, $0xFF
	SETEQ     ok+40(FP)
	VZEROUPPER
	RET

// MAX32 leaves the greater of two vectors in most. Z7 is least, and K1 has the lanes
// whose values were all at least that.
#define MAX32(i, most) \
	VMOVUPS (128*i)(SI), Z4          \
	VMOVUPS (128*i+64)(SI), Z5       \
	VMAXPS  Z4, Z5, most             \
	VCMPPS  AT_LEAST, Z7, Z4, K2     \
	VCMPPS  AT_LEAST, Z7, Z5, K2, K2 \
	KANDW   K2, K1, K1

// func maximaAVX512(maxima *float32, values []float32, least, floor float32) (ok bool)
TEXT ·maximaAVX512(SB), NOSPLIT, $0-41
	MOVQ         maxima+0(FP), DI
	MOVQ         values_base+8(FP), SI
	MOVQ         values_len+16(FP), CX
	VBROADCASTSS least+32(FP), Z7
	VMOVSS       floor+36(FP), X6
	KXNORW       K1, K1, K1

loop:
	MAX32(0, Z0)
	MAX32(1, Z1)
	VMAXPS        Z1, Z0, Z0
	VEXTRACTF32X8 $1, Z0, Y1
	VMAXPS        Y1, Y0, Y0
	STORE_MAX(loop)

	KORTESTW K1, K1
	SETCS    ok+40(FP)
	VZEROUPPER
	RET
