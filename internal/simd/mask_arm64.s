//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// func maskRowsNEON(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)
TEXT ·maskRowsNEON(SB), NOSPLIT, $0-64
	MOVD dst+0(FP), R0
	MOVD width+8(FP), R1
	MOVD weights+16(FP), R2
	MOVD spans+24(FP), R3
	MOVD tables_base+32(FP), R4
	MOVD tables_len+40(FP), R5
	MOVD allowed+56(FP), R6
	MOVD $·lowBits(SB), R7
	BITS(V28, V29)

row:
	MOVWU.P 4(R4), R8
	ADD     R8<<3, R3, R8
	LDPW    (R8), (R8, R9)  // size and start
	MOVD    (R7)(R8<<3), R8
	MOVD.P  8(R6), R10
	AND     R10, R8         // the items that are there and allowed
	ADD     R9<<2, R2, R9
	MOVD    R0, R10
	ADD     R1<<2, R0

columns:
	VDUP    R8, V2.S4
	FLDPQ.P 32(R9), (F0, F1)
	VCMTST  V29.S4, V2.S4, V3.S4
	VCMTST  V28.S4, V2.S4, V2.S4
	VAND    V2.B16, V0.B16, V0.B16
	VAND    V3.B16, V1.B16, V1.B16
	FSTPQ.P (F0, F1), 32(R10)
	LSR     $8, R8
	CMP     R0, R10
	BLO     columns

	SUBS $1, R5
	BNE  row
	RET
