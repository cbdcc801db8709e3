//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// func allowNEON(dst, values *float32, width, rows int, sets *uint64, none float32)
//
//	R0, R1  a row of dst and of values    R4  its set    V7  none
//	R5, R6  the next eight of each        R7  their byte of the set
TEXT ·allowNEON(SB), NOSPLIT, $0-44
	MOVD  dst+0(FP), R0
	MOVD  values+8(FP), R1
	MOVD  width+16(FP), R2
	MOVD  rows+24(FP), R3
	MOVD  sets+32(FP), R4
	MOVWU none+40(FP), R5
	VDUP  R5, V7.S4
	BITS(V28, V29)
	ADD   $63, R2, R8
	LSR   $6, R8         // the words of a set

row:
	MOVD R0, R5
	MOVD R1, R6
	MOVD R4, R7
	ADD  R2<<2, R0
	ADD  R2<<2, R1
	ADD  R8<<3, R4

eight:
	VLD1R.P 1(R7), [V2.B16]
	FLDPQ.P 32(R6), (F0, F1)
	VCMTST  V29.S4, V2.S4, V3.S4
	VCMTST  V28.S4, V2.S4, V2.S4
	VBSL    V7.B16, V0.B16, V2.B16
	VBSL    V7.B16, V1.B16, V3.B16
	FSTPQ.P (F2, F3), 32(R5)
	CMP     R1, R6
	BLO     eight

	SUBS $1, R3
	BNE  row
	RET
