//go:build !purego

#include "textflag.h"
#include "float_amd64.h"

// DI is the next bits of above, and DX those of equal. CX counts the values at SI.

#define COMPARE8(i) \
	VMOVUPS   (32*i)(SI), Y0    \
	VCMPPS    ABOVE, Y7, Y0, Y1 \
	VCMPPS    EQUAL, Y7, Y0, Y0 \
	VMOVMSKPS Y1, AX            \
	VMOVMSKPS Y0, BX            \
	MOVB      AX, i(DI)         \
	MOVB      BX, i(DX)

#define NEXT32(loop) \
	ADDQ $128, SI \
	ADDQ $4, DI   \
	ADDQ $4, DX   \
	SUBQ $32, CX  \
	JGT  loop

// func compareAVX2(above, equal *uint64, values []float32, pivot float32)
TEXT ·compareAVX2(SB), NOSPLIT, $0-44
	MOVQ         above+0(FP), DI
	MOVQ         equal+8(FP), DX
	MOVQ         values_base+16(FP), SI
	MOVQ         values_len+24(FP), CX
	VBROADCASTSS pivot+40(FP), Y7

loop:
	COMPARE8(0)
	COMPARE8(1)
	COMPARE8(2)
	COMPARE8(3)
	NEXT32(loop)
	VZEROUPPER
	RET

#define COMPARE16(i) \
	VMOVUPS (64*i)(SI), Z0    \
	VCMPPS  ABOVE, Z7, Z0, K1 \
	VCMPPS  EQUAL, Z7, Z0, K2 \
	KMOVW   K1, (2*i)(DI)     \
	KMOVW   K2, (2*i)(DX)

// func compareAVX512(above, equal *uint64, values []float32, pivot float32)
TEXT ·compareAVX512(SB), NOSPLIT, $0-44
	MOVQ         above+0(FP), DI
	MOVQ         equal+8(FP), DX
	MOVQ         values_base+16(FP), SI
	MOVQ         values_len+24(FP), CX
	VBROADCASTSS pivot+40(FP), Z7

loop:
	COMPARE16(0)
	COMPARE16(1)
	NEXT32(loop)
	VZEROUPPER
	RET
