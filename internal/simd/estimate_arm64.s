//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_arm64.h"

// Each step runs on four vectors. V16 to V21 hold the formula, in order.
#define EACH(do, constant) \
	do(constant, 0, 4, 8, 12)  \
	do(constant, 1, 5, 9, 13)  \
	do(constant, 2, 6, 10, 14) \
	do(constant, 3, 7, 11, 15)

#define PEAK  23
#define FLOOR 24
#define SCALE 25

#define CLAMP(floor, a, power, f, b) \
	FSUB(PEAK, a, a)  \
	FMAX(floor, a, a)

// SPLIT takes d in a.
#define SPLIT(rounder, a, power, f, b) \
	COPY(rounder, power)    \
	FMLA(SCALE, a, power)   \
	FSUB(power, rounder, f) \
	FMLA(SCALE, a, f)       \
	TO_EXPONENT(power, power)

// A fused step overwrites what it adds to, so the polynomial goes from a to b and back.
#define START(c4, a, power, f, b) \
	FADD(c4, f, a)

#define TO_B(c, a, power, f, b) \
	COPY(c, b) \
	FMLA(a, f, b)

#define TO_A(c, a, power, f, b) \
	COPY(c, a) \
	FMLA(b, f, a)

// HALF_BLOCK leaves four parts of the sum of the next sixteen weights in out.
#define HALF_BLOCK(out) \
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4] \
	EACH(CLAMP, FLOOR)                          \
	EACH(SPLIT, 16)                             \
	EACH(START, 17)                             \
	EACH(TO_B, 18)                              \
	EACH(TO_A, 19)                              \
	EACH(TO_B, 20)                              \
	EACH(TO_A, 21)                              \
	FMUL(4, 0, 0)                               \
	FMUL(6, 2, 2)                               \
	FMLA(5, 1, 0)                               \
	FMLA(7, 3, 2)                               \
	FADD(2, 0, out)

// func estimateNEON(sums *float64, logits []float32, peak, floor, scale float32) (total float64)
TEXT ·estimateNEON(SB), NOSPLIT, $0-56
	MOVD    sums+0(FP), R0
	MOVD    logits_base+8(FP), R1
	MOVD    logits_len+16(FP), R2
	MOVD    $peak+32(FP), R3 // and floor and scale after it
	VLD3R   (R3), [V23.S4, V24.S4, V25.S4]
	MOVD    $·exp2Constants(SB), R3
	FMOVD   exp2Formula_c5(R3), F22
	VLD4R.P 16(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD2R   (R3), [V20.S4, V21.S4]
	FMOVD   ZR, F28

loop:
	HALF_BLOCK(26)
	HALF_BLOCK(27)
	FADD(27, 26, 26)
	FADDP(26, 26, 26)
	FADDP(26, 26, 26)
	FCVTSD  F26, F26
	FMULD   F22, F26
	FMOVD.P F26, 8(R0)
	FADDD   F26, F28
	SUBS    $const_Block, R2
	BNE     loop
	FMOVD   F28, total+48(FP)
	RET
