//go:build !purego

#include "textflag.h"
#include "float_arm64.h"
#include "doubles_arm64.h"

// ADD_EIGHT adds to the sums in V16 to V19, and keeps the least weights in V20 and V21.
#define ADD_EIGHT(loop) \
	FADD2D(0, 16, 16) \
	FADD2D(1, 17, 17) \
	FADD2D(2, 18, 18) \
	FADD2D(3, 19, 19) \
	FMIN2D(0, 1, 0)   \
	FMIN2D(2, 3, 2)   \
	FMIN2D(0, 20, 20) \
	FMIN2D(2, 21, 21) \
	SUBS $8, R1       \
	BNE  loop

// func totalNEON(weights unsafe.Pointer, n, size int) (sum, least float64)
TEXT ·totalNEON(SB), NOSPLIT, $0-40
	MOVD weights+0(FP), R0
	MOVD n+8(FP), R1
	MOVD size+16(FP), R2
	ZERO(V16)
	ZERO(V17)
	ZERO(V18)
	ZERO(V19)
	ZERO(V20)
	ZERO(V21)
	TBNZ $2, R2, singles

doubles:
	LOAD_DOUBLES
	ADD_EIGHT(doubles)
	B done

singles:
	LOAD_SINGLES
	ADD_EIGHT(singles)

done:
	FADD2D(16, 17, 16)
	FADD2D(18, 19, 18)
	FADD2D(16, 18, 16)
	FADDP2D(16, 16, 0)
	FMIN2D(20, 21, 20)
	FMINP2D(20, 20, 1)
	FMOVD F0, sum+24(FP)
	FMOVD F1, least+32(FP)
	RET
