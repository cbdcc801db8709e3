//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// ADD_LANES leaves the sum of the four float64s of y in X0.
#define ADD_LANES(y, x) \
	VEXTRACTF128 $1, y, X0  \
	VADDPD       x, X0, X0  \
	VUNPCKHPD    X0, X0, X1 \
	VADDSD       X1, X0, X0

// VECTOR gives add the polynomial, in Y2, and 2ᵏ, in Y1. f, in Y0, starts as d. That is
// never above 0, so the floor is an unsigned minimum. The polynomial starts as k.
#define VECTOR(at, add) \
	VMOVUPS     (at)(SI), Y0 \
	VSUBPS      Y6, Y0, Y0   \
	VPMINUD     Y7, Y0, Y0   \
	VMOVAPS     Y9, Y1       \
	VFMADD231PS Y8, Y0, Y1   \
	VSUBPS      Y9, Y1, Y2   \
	VFMSUB132PS Y8, Y2, Y0   \
	VPSLLD      $23, Y1, Y1  \
	VADDPS      Y10, Y0, Y2  \
	VFMADD213PS Y11, Y0, Y2  \
	VFMADD213PS Y12, Y0, Y2  \
	VFMADD213PS Y13, Y0, Y2  \
	VFMADD213PS Y14, Y0, Y2  \
	add         Y1, Y2, Y3

// A long chain of steps leaves the CPU idle, so the eight parts of each block's sum wait
// in the frame, and a second loop adds them up.
#define PARTS DX

#define FIRST_PARTS \
	LEAQ 31(SP), PARTS \
	ANDQ $-32, PARTS

// JOIN halves the parts of two blocks, and leaves them in turns in y.
#define JOIN(at, y) \
	VMOVAPS   (at)(PARTS), y        \
	VUNPCKLPS (at+32)(PARTS), y, Y0 \
	VUNPCKHPS (at+32)(PARTS), y, y  \
	VADDPS    Y0, y, y

// func estimateAVX2(sums *float64, logits []float32, peak, floor, scale float32) (total float64)
TEXT ·estimateAVX2(SB), 0, $1056-56
	MOVQ         sums+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), CX
	LEAQ         ·exp2Constants(SB), AX
	VBROADCASTSS peak+32(FP), Y6
	VBROADCASTSS floor+36(FP), Y7
	VBROADCASTSS scale+40(FP), Y8
	VBROADCASTSS exp2Formula_rounder(AX), Y9
	VBROADCASTSS exp2Formula_c4(AX), Y10
	VBROADCASTSS exp2Formula_c3(AX), Y11
	VBROADCASTSS exp2Formula_c2(AX), Y12
	VBROADCASTSS exp2Formula_c1(AX), Y13
	VBROADCASTSS exp2Formula_c0(AX), Y14
	VBROADCASTSD exp2Formula_c5(AX), Y15
	FIRST_PARTS

block:
	VECTOR(0, VMULPS)
	VECTOR(32, VFMADD231PS)
	VECTOR(64, VFMADD231PS)
	VECTOR(96, VFMADD231PS)
	VMOVAPS Y3, (PARTS)
	ADDQ    $32, PARTS
	ADDQ    $(4*const_Block), SI
	SUBQ    $const_Block, CX
	JGT     block

	MOVQ  PARTS, CX
	FIRST_PARTS
	VPXOR X5, X5, X5

group:
	JOIN(0, Y3)
	JOIN(64, Y4)
	VUNPCKLPD    Y4, Y3, Y0
	VUNPCKHPD    Y4, Y3, Y1
	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VCVTPS2PD    X0, Y0
	VMULPD       Y15, Y0, Y0
	VMOVUPD      Y0, (DI)
	VADDPD       Y0, Y5, Y5
	ADDQ         $32, DI
	ADDQ         $128, PARTS
	CMPQ         PARTS, CX
	JB           group

	ADD_LANES(Y5, X5)
	VMOVSD X0, total+48(FP)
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

// The low bits of power are k's 32nds, and choose from the table in Z29 and Z30.
#define REST(scale_, i, p, f, power) \
	VFMSUB132PS scale_, p, f    \
	VPERMI2PS   Z30, Z29, power

// VSCALEFPS takes the whole part of k, which is in p.
#define POWER(unused, i, p, f, power) \
	VSCALEFPS p, power, power

#define START(c1, i, p, f, power) \
	VADDPS c1, f, p

#define FINISH(c0, i, p, f, power) \
	VFMADD213PS.BCST c0, f, p

// BLOCK leaves sixteen parts of a block's sum in p.
#define BLOCK(p, power, q, qPower) \
	VMULPS      power, p, p \
	VFMADD231PS qPower, q, p

// HALVE halves the parts in a and b, and leaves them in turns in a.
#define HALVE(low, high, a, b) \
	low    b, a, Z1 \
	high   b, a, a  \
	VADDPS Z1, a, a

// func estimateAVX512(sums *float64, logits []float32, peak, floor, scale float32) (total float64)
TEXT ·estimateAVX512(SB), NOSPLIT, $0-56
	MOVQ         sums+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), CX
	LEAQ         ·exp2Steps(SB), AX
	VBROADCASTSS peak+32(FP), Z24
	VPXOR        X0, X0, X0
	VSUBPS.BCST  floor+36(FP), Z0, Z25
	VSUBPS.BCST  scale+40(FP), Z0, Z26
	VBROADCASTSS exp2Table_rounder(AX), Z27
	VPXORD       Z28, Z28, Z28
	VMOVUPS      exp2Table_powers(AX), Z29
	VMOVUPS      (exp2Table_powers+64)(AX), Z30
	VBROADCASTSS exp2Table_c1(AX), Z31

group:
	EACH(SUBTRACT, Z24)
	EACH(RAISE, Z25)
	EACH(ROUND, Z27)
	EACH(WHOLE, Z27)
	EACH(REST, Z26)
	EACH(POWER, _)
	EACH(START, Z31)
	EACH(FINISH, exp2Table_c0(AX))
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
	VMULPD.BCST   exp2Table_c2(AX), Y0, Y0
	VMOVUPD       Y0, (DI)
	VADDPD        Y0, Y28, Y28
	ADDQ          $32, DI
	ADDQ          $(4*const_blockGroup), SI
	SUBQ          $const_blockGroup, CX
	JGT           group

	VMOVAPD Y28, Y2
	ADD_LANES(Y2, X2)
	VMOVSD  X0, total+48(FP)
	VZEROUPPER
	RET
