//go:build !purego

#include "textflag.h"

// The AVX2 form of apportion's loop, which gives the same bits.
//
// AVX2 cannot convert a float to an unsigned or a 64-bit integer. This does it by
// hand: move the significand to the top, set its hidden bit, and shift it down
// by the exponent. A shift past the width gives zero, as it should.

// SPLAT64 and SPLAT32 put a constant in every lane of y, whose low half is x.
#define SPLAT64(value, x, y) \
	MOVQ         value, AX \
	VMOVQ        AX, x     \
	VPBROADCASTQ x, y

#define SPLAT32(value, x, y) \
	MOVL         value, AX \
	VMOVD        AX, x     \
	VPBROADCASTD x, y

// TOTAL adds up the 64-bit lanes of y, whose low half is x, into AX.
#define TOTAL(x, y) \
	VEXTRACTI128 $1, y, X0    \
	VPADDQ       X0, x, x     \
	VPSHUFD      $0xEE, x, X0 \
	VPADDQ       X0, x, x     \
	VMOVQ        x, AX

// func apportionAVX2(accept *float32, excess *int64, weights []float64, factor float64) (surplus int64, zeros int)
//
// len(weights) must be a positive multiple of 4.
//
//	DI  accept     Y0  shares             Y6   factor           Y11  2^-32 as a float32
//	DX  excess     Y1  scratch            Y7   the least share  Y12  the top bit
//	SI  weights    Y2  rounded shares     Y8   2^32 as a float  Y13  the exponent of 2^63
//	BX  index      Y4  surplus            Y9   2^32             Y14  zero
//	CX  length     Y5  zeros
TEXT ·apportionAVX2(SB), NOSPLIT, $0-64
	MOVQ         accept+0(FP), DI
	MOVQ         excess+8(FP), DX
	MOVQ         weights_base+16(FP), SI
	MOVQ         weights_len+24(FP), CX
	VBROADCASTSD factor+40(FP), Y6
	SPLAT64($((1023-94)<<52), X7, Y7)
	SPLAT64($((1023+32)<<52), X8, Y8)
	SPLAT64($(1<<32), X9, Y9)
	SPLAT32($((127-32)<<23), X11, Y11)
	SPLAT64($0x8000000000000000, X12, Y12)
	SPLAT64($(1023+63), X13, Y13)
	VPXOR        Y4, Y4, Y4
	VPXOR        Y5, Y5, Y5
	VPXOR        Y14, Y14, Y14
	XORL         BX, BX

loop:
	VMOVUPD (SI)(BX*8), Y0
	VCMPPD  $0, Y14, Y0, Y1 // weight == 0
	VPSUBQ  Y1, Y5, Y5
	VMULPD  Y6, Y0, Y0
	VMAXPD  Y7, Y0, Y0
	VANDNPD Y0, Y1, Y0

	VCVTPD2PSY Y0, X2
	VMULPS     X11, X2, X1
	VMOVUPS    X1, (DI)(BX*4)
	VCVTPS2PD  X2, Y2
	VCMPPD     $1, Y8, Y0, Y1 // share < one column
	VBLENDVPD  Y1, Y2, Y0, Y0

	VPSRLQ  $52, Y0, Y1
	VPSUBQ  Y1, Y13, Y1
	VPSLLQ  $11, Y0, Y0
	VPOR    Y12, Y0, Y0
	VPSRLVQ Y1, Y0, Y0
	VPSUBQ  Y9, Y0, Y0
	VMOVDQU Y0, (DX)(BX*8)
	VPADDQ  Y0, Y4, Y4

	ADDQ $4, BX
	CMPQ BX, CX
	JB   loop

	TOTAL(X4, Y4)
	MOVQ AX, surplus+48(FP)
	TOTAL(X5, Y5)
	MOVQ AX, zeros+56(FP)
	VZEROUPPER
	RET
