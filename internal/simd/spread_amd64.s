//go:build !purego

#include "textflag.h"

#define START \
	MOVQ dst_base+0(FP), DI \
	MOVQ dst_len+8(FP), CX  \
	MOVQ starts+24(FP), SI  \
	MOVL item+32(FP), AX

#define NEXT(loop) \
	ADDQ $64, SI \
	ADDQ $64, DI \
	SUBQ $16, CX \
	JGT  loop

// MAX_EIGHT takes the running maximum in each half, and then across the two. Each
// lane of Y7 is the maximum of all before.
#define MAX_EIGHT(at) \
	VMOVDQU    at(SI), Y0        \
	VPSLLQ     $32, Y0, Y1       \
	VPMAXUD    Y1, Y0, Y0        \
	VPSHUFD    $0x54, Y0, Y1     \
	VPMAXUD    Y1, Y0, Y0        \
	VPSHUFD    $0xFF, Y0, Y1     \
	VPERM2I128 $0x01, Y1, Y1, Y2 \
	VPBLENDD   $0x0F, Y7, Y2, Y3 \
	VPMAXUD    Y3, Y0, Y0        \
	VPMAXUD    Y7, Y0, Y0        \
	VMOVDQU    Y0, at(DI)        \
	VPMAXUD    Y2, Y1, Y1        \
	VPMAXUD    Y1, Y7, Y7

// func runningMaxAVX2(dst []uint32, starts *uint32, item uint32)
TEXT ·runningMaxAVX2(SB), NOSPLIT, $0-36
	START
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7

loop:
	MAX_EIGHT(0)
	MAX_EIGHT(32)
	NEXT(loop)
	VZEROUPPER
	RET

// MAX_BACK takes the maximum of each lane of Z0 and the one so many before it.
#define MAX_BACK(lanes) \
	VALIGND $(16-lanes), Z5, Z0, Z1 \
	VPMAXUD Z1, Z0, Z0

// func runningMaxAVX512(dst []uint32, starts *uint32, item uint32)
TEXT ·runningMaxAVX512(SB), NOSPLIT, $0-36
	START
	VPBROADCASTD AX, Z7
	MOVL         $15, AX
	VPBROADCASTD AX, Z6
	VPXOR        X5, X5, X5

loop:
	VMOVDQU32 (SI), Z0
	MAX_BACK(1)
	MAX_BACK(2)
	MAX_BACK(4)
	MAX_BACK(8)
	VPERMD    Z0, Z6, Z1
	VPMAXUD   Z7, Z0, Z0
	VPMAXUD   Z1, Z7, Z7
	VMOVDQU32 Z0, (DI)
	NEXT(loop)
	VZEROUPPER
	RET
