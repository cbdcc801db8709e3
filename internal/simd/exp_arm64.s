//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// weighNEON runs on four vectors at once. V16 to V26 hold the formula, in
// order, V27 the temperature and V29 the peak. p holds k until the polynomial starts.
#define EACH(do, constant) \
	do(constant, 0, 4, 8, 12)  \
	do(constant, 1, 5, 9, 13)  \
	do(constant, 2, 6, 10, 14) \
	do(constant, 3, 7, 11, 15)

#define DIVIDE(temperature, x, rounded, p, drop) \
	FSUB(29, x, x)          \
	FDIV(temperature, x, x) \
	FCMGT(x, 16, drop)

#define ROUND(log2e, x, rounded, p, drop) \
	FMUL(log2e, x, rounded)    \
	FADD(18, rounded, rounded) \
	FSUB(18, rounded, p)

// This product is exact, so fusing it changes nothing.
#define REDUCE_HIGH(ln2, x, rounded, p, drop) \
	FMLS(ln2, p, x)

#define REDUCE(ln2, x, rounded, p, drop) \
	FMUL(ln2, p, 28) \
	FSUB(28, x, x)

#define START(c5, x, rounded, p, drop) \
	FMUL(c5, x, p) \
	FADD(22, p, p)

#define HORNER(c, x, rounded, p, drop) \
	FMUL(x, p, p) \
	FADD(c, p, p)

#define SCALE(out, x, rounded, p, drop) \
	FMUL(rounded, p, p) \
	CLEAR(drop, p, x)

// func weighNEON(dst *float32, logits []float32, peak, temperature float32)
TEXT ·weighNEON(SB), NOSPLIT, $0-40
	MOVD    dst+0(FP), R0
	MOVD    logits_base+8(FP), R3
	MOVD    logits_len+16(FP), R1
	MOVWU   peak+32(FP), R2
	VDUP    R2, V29.S4
	MOVWU   temperature+36(FP), R2
	VDUP    R2, V27.S4
	MOVD    $·expConstants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD3R   (R2), [V24.S4, V25.S4, V26.S4]

loop:
	VLD1.P 64(R3), [V0.S4, V1.S4, V2.S4, V3.S4]
	EACH(DIVIDE, 27)
	EACH(ROUND, 17)
	EACH(REDUCE_HIGH, 19)
	EACH(REDUCE, 20)
	EACH(START, 21)
	EACH(HORNER, 23)
	EACH(HORNER, 24)
	EACH(HORNER, 25)
	EACH(HORNER, 26)
	VSHL   $23, V4.S4, V4.S4
	VSHL   $23, V5.S4, V5.S4
	VSHL   $23, V6.S4, V6.S4
	VSHL   $23, V7.S4, V7.S4
	EACH(SCALE, 0)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUBS   $16, R1
	BGT    loop
	RET
