//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

// expAVX2 runs on three vectors at once. Each step's constant is in Y15. AX is the formula.
#define EACH(do, constant) \
	VBROADCASTSS constant, Y15  \
	do(0, Y0, Y3, Y6, Y9, Y12)  \
	do(1, Y1, Y4, Y7, Y10, Y13) \
	do(2, Y2, Y5, Y8, Y11, Y14)

#define DIVIDE(i, x, rounded, k, p, keep) \
	VMOVUPS (32*i)(DI), x \
	VDIVPS  Y15, x, x

// What is too small goes on as 0, since its garbage might be subnormal, and so slow.
#define DROP(i, x, rounded, k, p, keep) \
	VCMPPS NOT_LESS, Y15, x, keep \
	VPAND  keep, x, x

#define TO_BASE2(i, x, rounded, k, p, keep) \
	VMULPS Y15, x, rounded

#define ROUND(i, x, rounded, k, p, keep) \
	VADDPS Y15, rounded, rounded \
	VSUBPS Y15, rounded, k

#define REDUCE(i, x, rounded, k, p, keep) \
	VMULPS Y15, k, p \
	VSUBPS p, x, x

#define START(i, x, rounded, k, p, keep) \
	VMULPS Y15, x, p

#define HORNER(i, x, rounded, k, p, keep) \
	VADDPS Y15, p, p \
	VMULPS x, p, p

#define FINISH(i, x, rounded, k, p, keep) \
	VADDPS  Y15, p, p             \
	VPSLLD  $23, rounded, rounded \
	VMULPS  rounded, p, p         \
	VPAND   keep, p, p            \
	VMOVUPS p, (32*i)(DI)

// func expAVX2(xs []float32, temperature float32)
TEXT ·expAVX2(SB), NOSPLIT, $0-28
	MOVQ xs_base+0(FP), DI
	MOVQ xs_len+8(FP), CX
	LEAQ ·expConstants(SB), AX

loop:
	EACH(DIVIDE, temperature+24(FP))
	EACH(DROP, expFormula_least(AX))
	EACH(TO_BASE2, expFormula_log2e(AX))
	EACH(ROUND, expFormula_rounder(AX))
	EACH(REDUCE, expFormula_ln2High(AX))
	EACH(REDUCE, expFormula_ln2Low(AX))
	EACH(START, expFormula_c5(AX))
	EACH(HORNER, expFormula_c4(AX))
	EACH(HORNER, expFormula_c3(AX))
	EACH(HORNER, expFormula_c2(AX))
	EACH(HORNER, expFormula_c1(AX))
	EACH(FINISH, expFormula_c0(AX))
	ADDQ $96, DI
	SUBQ $24, CX
	JGT  loop
	VZEROUPPER
	RET

#undef EACH
#undef DIVIDE
#undef ROUND
#undef REDUCE
#undef START
#undef HORNER

// expAVX512 runs on two vectors at once. The constants are in Z16 to Z26.
#define EACH(do, arg) \
	do(arg, 0, Z0, Z2, Z4, Z6, K1) \
	do(arg, 1, Z1, Z3, Z5, Z7, K2)

#define DIVIDE(temperature, i, x, rounded, k, p, keep) \
	VMOVUPS (64*i)(DI), x          \
	VDIVPS  temperature, x, x      \
	VCMPPS  NOT_LESS, Z16, x, keep

#define ROUND(log2e, i, x, rounded, k, p, keep) \
	VMULPS log2e, x, rounded     \
	VADDPS Z18, rounded, rounded \
	VSUBPS Z18, rounded, k

#define REDUCE(ln2, i, x, rounded, k, p, keep) \
	VMULPS ln2, k, p \
	VSUBPS p, x, x

#define START(c5, i, x, rounded, k, p, keep) \
	VMULPS c5, x, p  \
	VADDPS Z22, p, p

#define HORNER(c, i, x, rounded, k, p, keep) \
	VMULPS x, p, p \
	VADDPS c, p, p

#define SCALE(bits, i, x, rounded, k, p, keep) \
	VPSLLD   bits, rounded, rounded \
	VMULPS.Z rounded, p, keep, p    \
	VMOVUPS  p, (64*i)(DI)

// func expAVX512(xs []float32, temperature float32)
TEXT ·expAVX512(SB), NOSPLIT, $0-28
	MOVQ         xs_base+0(FP), DI
	MOVQ         xs_len+8(FP), CX
	VBROADCASTSS temperature+24(FP), Z27
	LEAQ         ·expConstants(SB), AX
	VBROADCASTSS expFormula_least(AX), Z16
	VBROADCASTSS expFormula_log2e(AX), Z17
	VBROADCASTSS expFormula_rounder(AX), Z18
	VBROADCASTSS expFormula_ln2High(AX), Z19
	VBROADCASTSS expFormula_ln2Low(AX), Z20
	VBROADCASTSS expFormula_c5(AX), Z21
	VBROADCASTSS expFormula_c4(AX), Z22
	VBROADCASTSS expFormula_c3(AX), Z23
	VBROADCASTSS expFormula_c2(AX), Z24
	VBROADCASTSS expFormula_c1(AX), Z25
	VBROADCASTSS expFormula_c0(AX), Z26

loop:
	EACH(DIVIDE, Z27)
	EACH(ROUND, Z17)
	EACH(REDUCE, Z19)
	EACH(REDUCE, Z20)
	EACH(START, Z21)
	EACH(HORNER, Z23)
	EACH(HORNER, Z24)
	EACH(HORNER, Z25)
	EACH(HORNER, Z26)
	EACH(SCALE, $23)
	ADDQ $128, DI
	SUBQ $32, CX
	JGT  loop
	VZEROUPPER
	RET
