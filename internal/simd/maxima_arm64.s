//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// MAX16 takes sixteen values into the greatest, in V16 and V17, and the least, in
// V18 and V19. Unlike those of amd64, these instructions keep a NaN.
#define MAX16 \
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4] \
	FMAX(0, 1, 4)                               \
	FMAX(2, 3, 5)                               \
	FMIN(0, 1, 0)                               \
	FMIN(2, 3, 1)                               \
	FMAX(4, 16, 16)                             \
	FMAX(5, 17, 17)                             \
	FMIN(0, 18, 18)                             \
	FMIN(1, 19, 19)

// func maximaNEON(maxima *float32, values []float32, least, floor float32) (ok bool)
TEXT ·maximaNEON(SB), NOSPLIT, $0-41
	MOVD  maxima+0(FP), R0
	MOVD  values_base+8(FP), R1
	MOVD  values_len+16(FP), R2
	MOVWU least+32(FP), R3
	MOVWU floor+36(FP), R4
	VDUP  R3, V18.S4
	VDUP  R3, V19.S4
	VDUP  R4, V7.S4

loop:
	VMOV    V7.B16, V16.B16
	VMOV    V7.B16, V17.B16
	MAX16
	MAX16
	MAX16
	MAX16
	FMAX(16, 17, 0)
	FMAXV(0, 0)
	FMOVS.P F0, 4(R0)
	SUBS    $64, R2
	BNE     loop

	FMIN(18, 19, 0)
	FMINV(0, 0)
	FMOVS R3, F1
	FCMPS F1, F0
	CSET  GE, R0
	MOVB  R0, ok+40(FP)
	RET
