//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// func compareNEON(above, equal *uint64, values []float32, pivot float32)
//
// A lane's bit for equal is 256 times its bit for above, so one sum gathers both.
//
//	V7  pivot    V28, V29  the bits for above    V30, V31  those for equal
TEXT ·compareNEON(SB), NOSPLIT, $0-44
	MOVD  above+0(FP), R0
	MOVD  equal+8(FP), R1
	MOVD  values_base+16(FP), R2
	MOVD  values_len+24(FP), R3
	MOVWU pivot+40(FP), R4
	VDUP  R4, V7.S4
	BITS(V28, V29)
	VSHL  $8, V28.S4, V30.S4
	VSHL  $8, V29.S4, V31.S4

loop:
	FLDPQ.P 32(R2), (F0, F1)
	FCMGT(7, 0, 2)
	FCMGT(7, 1, 3)
	FCMEQ(7, 0, 0)
	FCMEQ(7, 1, 1)
	VAND    V28.B16, V2.B16, V2.B16
	VBIT    V29.B16, V3.B16, V2.B16
	VBIT    V30.B16, V0.B16, V2.B16
	VBIT    V31.B16, V1.B16, V2.B16
	VADDV   V2.S4, V2
	VST1.P  V2.B[0], 1(R0)
	VST1.P  V2.B[1], 1(R1)
	SUBS    $8, R3
	BNE     loop
	RET
