//go:build !purego

#include "textflag.h"

// func compressNEON(dst *float32, values []float32, set *uint64) (n int)
//
// It takes eight values at a time, and stops short in a word once the rest of it is 0.
//
//	R0  the next result    R3  the next word    R5  setLanes    R6  the word's bits that are left
//	R1  the word's values  R4  dst              V7  0, 1, 2 and 3 in the bytes of each lane
TEXT ·compressNEON(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD values_base+8(FP), R1
	MOVD values_len+16(FP), R2
	MOVD set+32(FP), R3
	MOVD R0, R4
	MOVD $·setLanes(SB), R5
	MOVW $0x03020100, R6
	VDUP R6, V7.S4

word:
	MOVD.P 8(R3), R6
	MOVD   R1, R7
	CBZ    R6, next

eight:
	AND     $0xFF, R6, R8
	FMOVD   (R5)(R8<<3), F2
	FLDPQ.P 32(R7), (F0, F1)

	// Each lane's number becomes those of its four bytes.
	VSHL  $2, V2.B8, V2.B8
	VZIP1 V2.B16, V2.B16, V2.B16
	VZIP2 V2.H8, V2.H8, V3.H8
	VZIP1 V2.H8, V2.H8, V2.H8
	VORR  V7.B16, V2.B16, V2.B16
	VORR  V7.B16, V3.B16, V3.B16
	VTBL  V2.B16, [V0.B16, V1.B16], V2.B16
	VTBL  V3.B16, [V0.B16, V1.B16], V3.B16
	FSTPQ (F2, F3), (R0)

	FMOVD R8, F4
	VCNT  V4.B8, V4.B8
	FMOVD F4, R8
	ADD   R8<<2, R0
	LSR   $8, R6
	CBNZ  R6, eight

next:
	ADD  $256, R1
	SUBS $64, R2
	BNE  word

	SUB  R4, R0
	LSR  $2, R0
	MOVD R0, n+40(FP)
	RET
