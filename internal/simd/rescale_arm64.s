//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// Sixteen bytes from here or further on keep the first lanes of a vector.
DATA firstLanes<>+0(SB)/8, $-1
DATA firstLanes<>+8(SB)/8, $-1
GLOBL firstLanes<>(SB), RODATA|NOPTR, $32

// One body serves both sizes of float.
//
//	R2  the end of the weights    R4  the bytes of a row              V4  the bits of an exponent      V6  the lanes of a row's last vector
//	R3  the width                 R5  those before its last vector    V5  the greatest power of two    V8  the least weight

#define SETUP(shift, exponent, greatest) \
	ADD   R2<<shift, R1, R2     \
	LSL   $shift, R3, R4        \
	SUB   $1, R4, R5            \
	AND   $-16, R5              \
	NEG   R4, R6                \
	AND   $15, R6               \
	MOVD  $firstLanes<>(SB), R7 \
	ADD   R6, R7                \
	FMOVQ (R7), F6              \
	MOVD  $exponent, R6         \
	VDUP  R6, V4.D2             \
	MOVD  $greatest, R6         \
	VDUP  R6, V5.D2             \
	ZERO(V8)

// FIND_MAX leaves a row's greatest weight in some lane of V0.
#define FIND_MAX(min, max) \
	ADD     R5, R1, R6             \
	FMOVQ   (R6), F0               \
	VAND    V6.B16, V0.B16, V0.B16 \
	min(0, 8, 8)                   \
	CBZ     R5, lanes              \
	MOVD    R1, R7                 \
	greatest:                      \
	FMOVQ.P 16(R7), F1             \
	max(1, 0, 0)                   \
	min(1, 8, 8)                   \
	CMP     R6, R7                 \
	BLO     greatest               \
	lanes:

// MULTIPLY writes the row, with store, and goes back to row if there is another.
#define MULTIPLY(min, mul, store) \
	CLEAR(0, 4, 0)     \
	min(5, 0, 0)       \
	MOVD    R1, R7     \
	MOVD    R0, R8     \
	multiply:          \
	FMOVQ.P 16(R7), F1 \
	mul(0, 1, 1)       \
	store              \
	CMP     R6, R7     \
	BLS     multiply   \
	ADD     R4, R1     \
	ADD     R3<<2, R0  \
	CMP     R2, R1     \
	BLO     row

#define STORE32 \
	FMOVQ.P F1, 16(R8)

#define STORE64 \
	FCVTXN(1, 1) \
	FMOVD.P F1, 8(R8)

// func rescale32NEON(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)
TEXT ·rescale32NEON(SB), NOSPLIT, $0-33
	MOVD dst+0(FP), R0
	MOVD weights+8(FP), R1
	MOVD n+16(FP), R2
	MOVD width+24(FP), R3
	SETUP(2, 0x7f8000007f800000, 0x7f0000007f000000)

row:
	FIND_MAX(FMIN, FMAX)
	FMAXV(0, 0)
	VDUP V0.S[0], V0.S4
	MULTIPLY(FMIN, FMUL, STORE32)

	FMINV(8, 8)
	FCMPS $(0.0), F8
	CSET  GE, R0
	MOVB  R0, ok+32(FP)
	RET

// func rescale64NEON(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)
TEXT ·rescale64NEON(SB), NOSPLIT, $0-33
	MOVD dst+0(FP), R0
	MOVD weights+8(FP), R1
	MOVD n+16(FP), R2
	MOVD width+24(FP), R3
	SETUP(3, 0x7ff0000000000000, 0x7fe0000000000000)

row:
	FIND_MAX(FMIN2D, FMAX2D)
	FMAXP2D(0, 0, 0)
	MULTIPLY(FMIN2D, FMUL2D, STORE64)

	FMINP2D(8, 8, 8)
	FCMPD $(0.0), F8
	CSET  GE, R0
	MOVB  R0, ok+32(FP)
	RET
