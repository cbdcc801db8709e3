//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

// At -88, k is -127, and the bits that stand for 2ᵏ are those of 0.
DATA dropped<>+0(SB)/4, $0xc2b00000
GLOBL dropped<>(SB), RODATA|NOPTR, $4

// A long chain of steps leaves the CPU idle, so weighAVX2 goes over each strip of logits
// twice. The first pass leaves r in dst, and 2ᵏ in the frame. BX counts a strip's bytes.
#define STRIP  1024
#define POWERS DX

// The product with ln2High is exact, so fusing it changes nothing.
#define REDUCE(at) \
	VMOVUPS      at(SI)(BX*1), Y0      \
	VSUBPS       Y8, Y0, Y0            \
	VDIVPS       Y9, Y0, Y0            \
	VCMPPS       LESS, Y10, Y0, Y1     \
	VBLENDVPS    Y1, Y11, Y0, Y0       \
	VMULPS       Y12, Y0, Y1           \
	VADDPS       Y13, Y1, Y1           \
	VPSLLD       $23, Y1, Y2           \
	VMOVAPS      Y2, at(POWERS)(BX*1)  \
	VSUBPS       Y13, Y1, Y1           \
	VFNMADD231PS Y14, Y1, Y0           \
	VMULPS       Y15, Y1, Y1           \
	VSUBPS       Y1, Y0, Y0            \
	VMOVUPS      Y0, at(DI)(BX*1)

#define EACH(do, constant) \
	do(constant, 0, Y0, Y4)  \
	do(constant, 32, Y1, Y5) \
	do(constant, 64, Y2, Y6) \
	do(constant, 96, Y3, Y7)

#define START(c5, at, r, p) \
	VMOVUPS at(DI)(BX*1), r \
	VMULPS  c5, r, p

#define HORNER(c, at, r, p) \
	VADDPS c, p, p \
	VMULPS r, p, p

#define FINISH(c0, at, r, p) \
	VADDPS  c0, p, p               \
	VMULPS  at(POWERS)(BX*1), p, p \
	VMOVUPS p, at(DI)(BX*1)

// func weighAVX2(dst *float32, logits []float32, peak, temperature float32)
TEXT ·weighAVX2(SB), 0, $1056-40
	MOVQ dst+0(FP), DI
	MOVQ logits_base+8(FP), SI
	MOVQ logits_len+16(FP), CX
	SHLQ $2, CX
	LEAQ ·expConstants(SB), AX
	LEAQ 31(SP), POWERS
	ANDQ $-32, POWERS

strip:
	MOVL         $STRIP, R8
	CMPQ         CX, R8
	CMOVQLT      CX, R8
	VBROADCASTSS peak+32(FP), Y8
	VBROADCASTSS temperature+36(FP), Y9
	VBROADCASTSS expFormula_least(AX), Y10
	VBROADCASTSS dropped<>(SB), Y11
	VBROADCASTSS expFormula_log2e(AX), Y12
	VBROADCASTSS expFormula_rounder(AX), Y13
	VBROADCASTSS expFormula_ln2High(AX), Y14
	VBROADCASTSS expFormula_ln2Low(AX), Y15
	XORL         BX, BX

reduce:
	REDUCE(0)
	REDUCE(32)
	REDUCE(64)
	REDUCE(96)
	ADDQ $128, BX
	CMPQ BX, R8
	JLT  reduce

	VBROADCASTSS expFormula_c5(AX), Y10
	VBROADCASTSS expFormula_c4(AX), Y11
	VBROADCASTSS expFormula_c3(AX), Y12
	VBROADCASTSS expFormula_c2(AX), Y13
	VBROADCASTSS expFormula_c1(AX), Y14
	VBROADCASTSS expFormula_c0(AX), Y15
	XORL         BX, BX

polynomial:
	EACH(START, Y10)
	EACH(HORNER, Y11)
	EACH(HORNER, Y12)
	EACH(HORNER, Y13)
	EACH(HORNER, Y14)
	EACH(FINISH, Y15)
	ADDQ $128, BX
	CMPQ BX, R8
	JLT  polynomial

	ADDQ $STRIP, SI
	ADDQ $STRIP, DI
	SUBQ $STRIP, CX
	JGT  strip
	VZEROUPPER
	RET

#undef EACH
#undef REDUCE
#undef START
#undef HORNER

// weighAVX512 runs on four vectors at once, or on a last two. The formula is in Z16 to Z26,
// the temperature in Z27 and the peak in Z28.
#define TWO(do, arg) \
	do(arg, 0, Z0, Z4, Z8, Z12, K1) \
	do(arg, 1, Z1, Z5, Z9, Z13, K2)

#define FOUR(do, arg) \
	TWO(do, arg)                     \
	do(arg, 2, Z2, Z6, Z10, Z14, K3) \
	do(arg, 3, Z3, Z7, Z11, Z15, K4)

#define DIVIDE(temperature, i, x, rounded, k, p, keep) \
	VMOVUPS (64*i)(SI), x          \
	VSUBPS  Z28, x, x              \
	VDIVPS  temperature, x, x      \
	VCMPPS  NOT_LESS, Z16, x, keep

#define ROUND(log2e, i, x, rounded, k, p, keep) \
	VMULPS log2e, x, rounded     \
	VADDPS Z18, rounded, rounded \
	VSUBPS Z18, rounded, k

#define REDUCE_HIGH(ln2, i, x, rounded, k, p, keep) \
	VFNMADD231PS ln2, k, x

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

#define WEIGH(each) \
	each(DIVIDE, Z27)      \
	each(ROUND, Z17)       \
	each(REDUCE_HIGH, Z19) \
	each(REDUCE, Z20)      \
	each(START, Z21)       \
	each(HORNER, Z23)      \
	each(HORNER, Z24)      \
	each(HORNER, Z25)      \
	each(HORNER, Z26)      \
	each(SCALE, $23)

// func weighAVX512(dst *float32, logits []float32, peak, temperature float32)
TEXT ·weighAVX512(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), CX
	VBROADCASTSS peak+32(FP), Z28
	VBROADCASTSS temperature+36(FP), Z27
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
	CMPQ         CX, $32
	JLE          last

loop:
	WEIGH(FOUR)
	ADDQ $256, SI
	ADDQ $256, DI
	SUBQ $64, CX
	JLE  done
	CMPQ CX, $32
	JGT  loop

last:
	WEIGH(TWO)

done:
	VZEROUPPER
	RET
