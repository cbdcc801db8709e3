//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

// expNEON runs on four vectors at once. V16 to V26 hold the formula, in
// order, and V27 the temperature. p holds k until the polynomial starts.
#define EACH(do, constant) \
	do(constant, 0, 4, 8, 12)  \
	do(constant, 1, 5, 9, 13)  \
	do(constant, 2, 6, 10, 14) \
	do(constant, 3, 7, 11, 15)

#define DIVIDE(temperature, x, rounded, p, drop) \
	FDIV(temperature, x, x) \
	FCMGT(x, 16, drop)

#define ROUND(log2e, x, rounded, p, drop) \
	FMUL(log2e, x, rounded)    \
	FADD(18, rounded, rounded) \
	FSUB(18, rounded, p)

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

// func expNEON(xs []float32, temperature float32)
TEXT ·expNEON(SB), NOSPLIT, $0-28
	MOVD    xs_base+0(FP), R0
	MOVD    xs_len+8(FP), R1
	MOVWU   temperature+24(FP), R2
	VDUP    R2, V27.S4
	MOVD    $·expConstants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD3R   (R2), [V24.S4, V25.S4, V26.S4]

loop:
	VLD1   (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	EACH(DIVIDE, 27)
	EACH(ROUND, 17)
	EACH(REDUCE, 19)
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
