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

// func peakNEON(logits []float32) (peak float32)
//
// It starts with the last 32 logits, which the loop may take again. FMAX keeps a NaN.
TEXT ·peakNEON(SB), NOSPLIT, $0-28
	MOVD   logits_base+0(FP), R0
	MOVD   logits_len+8(FP), R1
	ADD    R1<<2, R0, R1
	SUB    $128, R1
	MOVD   R1, R2
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1   (R2), [V4.S4, V5.S4, V6.S4, V7.S4]

loop:
	VLD1.P 64(R0), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1.P 64(R0), [V12.S4, V13.S4, V14.S4, V15.S4]
	FMAX(8, 0, 0)
	FMAX(9, 1, 1)
	FMAX(10, 2, 2)
	FMAX(11, 3, 3)
	FMAX(12, 4, 4)
	FMAX(13, 5, 5)
	FMAX(14, 6, 6)
	FMAX(15, 7, 7)
	CMP    R1, R0
	BLO    loop

	FMAX(4, 0, 0)
	FMAX(5, 1, 1)
	FMAX(6, 2, 2)
	FMAX(7, 3, 3)
	FMAX(2, 0, 0)
	FMAX(3, 1, 1)
	FMAX(1, 0, 0)
	FMAXV(0, 0)
	FMOVS F0, peak+24(FP)
	RET
