//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_arm64.h"

// SUM_PAIR loads eight weights, and leaves four sums in out. The least weights are in V28 and V29.
#define SUM_PAIR(out, least) \
	FLDPQ.P 32(R1), (F0, F1) \
	FMIN(0, 1, 2)            \
	FMIN(2, least, least)    \
	FADD(0, 1, out)

// SUM_BLOCK leaves four parts of the next block's sum in out.
#define SUM_BLOCK(out) \
	SUM_PAIR(4, 28) \
	SUM_PAIR(5, 29) \
	SUM_PAIR(6, 28) \
	SUM_PAIR(7, 29) \
	FADD(4, 5, 4)   \
	FADD(6, 7, 6)   \
	FADD(4, 6, out)

#define NONE_NEGATIVE \
	FMIN(28, 29, 0)  \
	FMINV(0, 0)      \
	FCMPS $(0.0), F0 \
	CSET  GE, R0

// func sumBlocksNEON(sums *float64, weights []float32) (noneNegative bool)
TEXT ·sumBlocksNEON(SB), NOSPLIT, $0-33
	MOVD sums+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD weights_len+16(FP), R2
	ZERO(V28)
	ZERO(V29)

loop:
	SUM_BLOCK(16)
	SUM_BLOCK(17)
	SUM_BLOCK(18)
	SUM_BLOCK(19)
	FADDP(17, 16, 16)
	FADDP(19, 18, 18)
	FADDP(18, 16, 16)
	FCVTL(16, 0)
	FCVTL2(16, 1)
	FSTPQ.P (F0, F1), 32(R0)
	SUBS    $const_blockGroup, R2
	BNE     loop

	NONE_NEGATIVE
	MOVB  R0, noneNegative+32(FP)
	RET

// ADD_FOUR adds four weights of a block to sums, whose lanes are its even and odd places.
#define ADD_FOUR(at, sums, least) \
	FMOVQ at(R1), F0       \
	FCVTL(0, 1)            \
	FCVTL2(0, 2)           \
	FMIN(0, least, least)  \
	FADD2D(1, sums, sums)  \
	FADD2D(2, sums, sums)

// func sumAsDefinedNEON(sums *float64, weights []float32) (ok bool)
TEXT ·sumAsDefinedNEON(SB), NOSPLIT, $0-33
	MOVD sums+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD weights_len+16(FP), R2
	ZERO(V28)
	ZERO(V29)

group:
	ZERO(V16)
	ZERO(V17)
	ZERO(V18)
	ZERO(V19)
	MOVD $(const_Block/4), R3

places:
	ADD_FOUR(0, 16, 28)
	ADD_FOUR(128, 17, 29)
	ADD_FOUR(256, 18, 28)
	ADD_FOUR(384, 19, 29)
	ADD  $16, R1
	SUBS $1, R3
	BNE  places

	FADDP2D(17, 16, 0)
	FADDP2D(19, 18, 1)
	FSTPQ.P (F0, F1), 32(R0)
	ADD     $(4*const_blockGroup-128), R1
	SUBS    $const_blockGroup, R2
	BNE     group

	NONE_NEGATIVE
	MOVB R0, ok+32(FP)
	RET
