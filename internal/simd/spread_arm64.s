//go:build !purego

#include "textflag.h"

// MAX_FOUR takes the running maximum of v. Each lane of V7 is the maximum of all
// before, and V6 is zeros.
#define MAX_FOUR(v) \
	VEXT  $12, v.B16, V6.B16, V4.B16 \
	VUMAX V4.S4, v.S4, v.S4          \
	VEXT  $8, v.B16, V6.B16, V4.B16  \
	VUMAX V4.S4, v.S4, v.S4          \
	VDUP  v.S[3], V4.S4              \
	VUMAX V7.S4, v.S4, v.S4          \
	VUMAX V4.S4, V7.S4, V7.S4

// func runningMaxNEON(dst []uint32, starts *uint32, item uint32)
TEXT ·runningMaxNEON(SB), NOSPLIT, $0-36
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  starts+24(FP), R2
	MOVWU item+32(FP), R3
	VDUP  R3, V7.S4
	VEOR  V6.B16, V6.B16, V6.B16

loop:
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	MAX_FOUR(V0)
	MAX_FOUR(V1)
	MAX_FOUR(V2)
	MAX_FOUR(V3)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUBS   $16, R1
	BNE    loop
	RET
