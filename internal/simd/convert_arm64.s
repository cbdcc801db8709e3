//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// func toFloat32NEON(dst *float32, weights []float64)
//
// It rounds to odd. That never gives an infinity, but the greatest float32 is
// beyond a total's limit too.
TEXT ·toFloat32NEON(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD weights_len+16(FP), R2

loop:
	FLDPQ   32(R1), (F2, F3)
	FLDPQ.P 64(R1), (F0, F1)
	FCVTXN(0, 4)
	FCVTXN2(1, 4)
	FCVTXN(2, 5)
	FCVTXN2(3, 5)
	FSTPQ.P (F4, F5), 32(R0)
	SUBS    $8, R2
	BNE     loop
	RET
