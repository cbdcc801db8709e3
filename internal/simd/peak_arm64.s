//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// func subtractPeaksNEON(dst *float32, logits []float32, width int, floor float32) (peak float32)
//
// width is at least 4. A row's last vector overlaps the one before.
//
//	R3  the bytes of a row    R4  those before its last vector    V7  floor
TEXT ·subtractPeaksNEON(SB), NOSPLIT, $0-52
	MOVD  dst+0(FP), R0
	MOVD  logits_base+8(FP), R1
	MOVD  logits_len+16(FP), R2
	MOVD  width+32(FP), R3
	MOVWU floor+40(FP), R4
	VDUP  R4, V7.S4
	ADD   R2<<2, R1, R2
	LSL   $2, R3
	SUB   $16, R3, R4

row:
	ADD   R4, R1, R6
	FMOVQ (R6), F2
	FMAX(2, 7, 0)
	MOVD  R1, R5

greatest:
	FMOVQ.P 16(R5), F1
	FMAX(1, 0, 0)
	CMP     R6, R5
	BLO     greatest

	FMAXV(0, 0)
	VDUP V0.S[0], V0.S4
	MOVD R1, R5
	MOVD R0, R7

subtract:
	FMOVQ.P 16(R5), F1
	FSUB(0, 1, 1)
	FMOVQ.P F1, 16(R7)
	CMP     R6, R5
	BLO     subtract

	FSUB(0, 2, 2)
	ADD   R4, R0, R7
	FMOVQ F2, (R7)
	ADD   R3, R0
	ADD   R3, R1
	CMP   R2, R1
	BLO   row

	FMOVS F0, peak+48(FP)
	RET
