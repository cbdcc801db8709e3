//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// AVX2 and AVX-512 have the constants in registers 6 to 15, and the same steps.
#define CONSTANTS(peak_, floor_, scale_, rounder, c4, c3, c2, c1, c0) \
	LEAQ         ·exp2Constants(SB), AX           \
	VBROADCASTSS (BX), peak_                      \
	VBROADCASTSS 4(BX), floor_                    \
	VBROADCASTSS 8(BX), scale_                    \
	VBROADCASTSS exp2Formula_rounder(AX), rounder \
	VBROADCASTSS exp2Formula_c4(AX), c4           \
	VBROADCASTSS exp2Formula_c3(AX), c3           \
	VBROADCASTSS exp2Formula_c2(AX), c2           \
	VBROADCASTSS exp2Formula_c1(AX), c1           \
	VBROADCASTSS exp2Formula_c0(AX), c0           \
	VBROADCASTSD exp2Formula_c5(AX), Y15

// STEPS gives add the polynomial and 2ᵏ of a vector of logits. f starts as d, which is
// never above 0, so the floor is an unsigned minimum. p starts as k.
#define STEPS(at, add, sum, f, power, p, peak_, floor_, scale_, rounder, c4, c3, c2, c1, c0) \
	VMOVUPS     (at)(SI), f       \
	VSUBPS      peak_, f, f       \
	VPMINUD     floor_, f, f      \
	VMOVAPS     rounder, power    \
	VFMADD231PS scale_, f, power  \
	VSUBPS      rounder, power, p \
	VFMSUB132PS scale_, p, f      \
	VPSLLD      $23, power, power \
	VADDPS      c4, f, p          \
	VFMADD213PS c3, f, p          \
	VFMADD213PS c2, f, p          \
	VFMADD213PS c1, f, p          \
	VFMADD213PS c0, f, p          \
	add         power, p, sum

// A long chain of steps leaves the CPU idle, so the eight parts of each block's sum wait
// in the frame, and a second loop adds them up.
#define PARTS DX

#define FIRST_PARTS \
	LEAQ 31(SP), PARTS \
	ANDQ $-32, PARTS

// NEXT_BLOCK keeps the parts in Y3.
#define NEXT_BLOCK \
	VMOVAPS Y3, (PARTS)          \
	ADDQ    $32, PARTS           \
	ADDQ    $(4*const_Block), SI \
	SUBQ    $const_Block, CX     \
	JGT     block

// JOIN halves the parts of two blocks, and leaves them in turns in y.
#define JOIN(at, y) \
	VMOVAPS   (at)(PARTS), y        \
	VUNPCKLPS (at+32)(PARTS), y, Y0 \
	VUNPCKHPS (at+32)(PARTS), y, y  \
	VADDPS    Y0, y, y

#define ADD_UP_PARTS \
	MOVQ         PARTS, CX   \
	FIRST_PARTS              \
	group:                   \
	JOIN(0, Y3)              \
	JOIN(64, Y4)             \
	VUNPCKLPD    Y4, Y3, Y0  \
	VUNPCKHPD    Y4, Y3, Y1  \
	VADDPS       Y1, Y0, Y0  \
	VEXTRACTF128 $1, Y0, X1  \
	VADDPS       X1, X0, X0  \
	VCVTPS2PD    X0, Y0      \
	VMULPD       Y15, Y0, Y0 \
	VMOVUPD      Y0, (DI)    \
	ADDQ         $32, DI     \
	ADDQ         $128, PARTS \
	CMPQ         PARTS, CX   \
	JB           group

#define VECTOR(at, add, sum) \
	STEPS(at, add, sum, Y0, Y1, Y2, Y6, Y7, Y8, Y9, Y10, Y11, Y12, Y13, Y14)

// func estimateAVX2(sums *float64, logits []float32, peak, floor, scale float32)
TEXT ·estimateAVX2(SB), 0, $1056-44
	MOVQ sums+0(FP), DI
	MOVQ logits_base+8(FP), SI
	MOVQ logits_len+16(FP), CX
	LEAQ peak+32(FP), BX // and floor and scale after it
	CONSTANTS(Y6, Y7, Y8, Y9, Y10, Y11, Y12, Y13, Y14)
	FIRST_PARTS

block:
	VECTOR(0, VMULPS, Y3)
	VECTOR(32, VFMADD231PS, Y3)
	VECTOR(64, VFMADD231PS, Y3)
	VECTOR(96, VFMADD231PS, Y3)
	NEXT_BLOCK

	ADD_UP_PARTS
	VZEROUPPER
	RET

// EACH takes a step on the eight vectors of a group, so that none waits for the step before.
#define EACH(do, arg) \
	do(arg, 0, Z0, Z8, Z16)  \
	do(arg, 1, Z1, Z9, Z17)  \
	do(arg, 2, Z2, Z10, Z18) \
	do(arg, 3, Z3, Z11, Z19) \
	do(arg, 4, Z4, Z12, Z20) \
	do(arg, 5, Z5, Z13, Z21) \
	do(arg, 6, Z6, Z14, Z22) \
	do(arg, 7, Z7, Z15, Z23)

// To spare a load, f starts as -d, and floor and scale are negated too.
#define SUBTRACT(peak_, i, p, f, power) \
	VSUBPS (64*i)(SI), peak_, f

#define RAISE(floor_, i, p, f, power) \
	VPMINSD floor_, f, f

#define ROUND(rounder, i, p, f, power) \
	VMOVAPS     rounder, power \
	VFMADD231PS Z26, f, power

#define WHOLE(rounder, i, p, f, power) \
	VSUBPS rounder, power, p

#define REST(scale_, i, p, f, power) \
	VFMSUB132PS scale_, p, f      \
	VPSLLD      $23, power, power

#define START(c4, i, p, f, power) \
	VADDPS.BCST c4, f, p

#define HORNER(c, i, p, f, power) \
	VFMADD213PS c, f, p

// BLOCK leaves sixteen parts of a block's sum in p.
#define BLOCK(p, power, q, qPower) \
	VMULPS      power, p, p \
	VFMADD231PS qPower, q, p

// HALVE halves the parts in a and b, and leaves them in turns in a.
#define HALVE(low, high, a, b) \
	low    b, a, Z1 \
	high   b, a, a  \
	VADDPS Z1, a, a

// func estimateAVX512(sums *float64, logits []float32, peak, floor, scale float32)
TEXT ·estimateAVX512(SB), NOSPLIT, $0-44
	MOVQ         sums+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), CX
	LEAQ         ·exp2Constants(SB), AX
	VBROADCASTSS peak+32(FP), Z24
	VPXOR        X0, X0, X0
	VSUBPS.BCST  floor+36(FP), Z0, Z25
	VSUBPS.BCST  scale+40(FP), Z0, Z26
	VBROADCASTSS exp2Formula_rounder(AX), Z27
	VBROADCASTSS exp2Formula_c3(AX), Z28
	VBROADCASTSS exp2Formula_c2(AX), Z29
	VBROADCASTSS exp2Formula_c1(AX), Z30
	VBROADCASTSS exp2Formula_c0(AX), Z31

group:
	EACH(SUBTRACT, Z24)
	EACH(RAISE, Z25)
	EACH(ROUND, Z27)
	EACH(WHOLE, Z27)
	EACH(REST, Z26)
	EACH(START, exp2Formula_c4(AX))
	EACH(HORNER, Z28)
	EACH(HORNER, Z29)
	EACH(HORNER, Z30)
	EACH(HORNER, Z31)
	BLOCK(Z0, Z16, Z1, Z17)
	BLOCK(Z2, Z18, Z3, Z19)
	BLOCK(Z4, Z20, Z5, Z21)
	BLOCK(Z6, Z22, Z7, Z23)
	HALVE(VUNPCKLPS, VUNPCKHPS, Z0, Z2)
	HALVE(VUNPCKLPS, VUNPCKHPS, Z4, Z6)
	HALVE(VUNPCKLPD, VUNPCKHPD, Z0, Z4)
	VEXTRACTF32X8 $1, Z0, Y1
	VADDPS        Y1, Y0, Y0
	VEXTRACTF128  $1, Y0, X1
	VADDPS        X1, X0, X0
	VCVTPS2PD     X0, Y0
	VMULPD.BCST   exp2Formula_c5(AX), Y0, Y0
	VMOVUPD       Y0, (DI)
	ADDQ          $32, DI
	ADDQ          $(4*const_blockGroup), SI
	SUBQ          $const_blockGroup, CX
	JGT           group
	VZEROUPPER
	RET
