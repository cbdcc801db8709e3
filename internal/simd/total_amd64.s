//go:build !purego

#include "textflag.h"

#define START \
	MOVQ  weights+0(FP), SI \
	MOVQ  n+8(FP), CX       \
	VPXOR X0, X0, X0        \
	VPXOR X1, X1, X1        \
	VPXOR X2, X2, X2        \
	VPXOR X3, X3, X3        \
	CMPQ  size+16(FP), $4

// ADD_TWO adds the weights in a and b to the sums s and t, and keeps the least.
#define ADD_TWO(a, b, s, t, least) \
	VADDPD a, s, s         \
	VADDPD b, t, t         \
	VMINPD a, b, a         \
	VMINPD a, least, least

// FINISH reduces the sums in Y0 and the least weights in Y2.
#define FINISH \
	VEXTRACTF128 $1, Y0, X1       \
	VEXTRACTF128 $1, Y2, X3       \
	VADDPD       X1, X0, X0       \
	VMINPD       X3, X2, X2       \
	VUNPCKHPD    X0, X0, X1       \
	VUNPCKHPD    X2, X2, X3       \
	VADDSD       X1, X0, X0       \
	VMINSD       X3, X2, X2       \
	VMOVSD       X0, sum+24(FP)   \
	VMOVSD       X2, least+32(FP)

#define ADD_SIXTEEN(load, size, loop) \
	load (SI), Y4               \
	load (4*size)(SI), Y5       \
	load (8*size)(SI), Y6       \
	load (12*size)(SI), Y7      \
	ADD_TWO(Y4, Y5, Y0, Y1, Y2) \
	ADD_TWO(Y6, Y7, Y8, Y9, Y3) \
	ADDQ $(16*size), SI         \
	SUBQ $16, CX                \
	JGT  loop

// func totalAVX2(weights unsafe.Pointer, n, size int) (sum, least float64)
TEXT ·totalAVX2(SB), NOSPLIT, $0-40
	VPXOR X8, X8, X8
	VPXOR X9, X9, X9
	START
	JEQ   singles

doubles:
	ADD_SIXTEEN(VMOVUPD, 8, doubles)
	JMP done

singles:
	ADD_SIXTEEN(VCVTPS2PD, 4, singles)

done:
	VADDPD Y1, Y0, Y0
	VADDPD Y9, Y8, Y8
	VADDPD Y8, Y0, Y0
	VMINPD Y3, Y2, Y2
	FINISH
	VZEROUPPER
	RET

#undef ADD_SIXTEEN
#define ADD_SIXTEEN(load, size, loop) \
	load (SI), Z4               \
	load (8*size)(SI), Z5       \
	ADD_TWO(Z4, Z5, Z0, Z1, Z2) \
	ADDQ $(16*size), SI         \
	SUBQ $16, CX                \
	JGT  loop

// func totalAVX512(weights unsafe.Pointer, n, size int) (sum, least float64)
TEXT ·totalAVX512(SB), NOSPLIT, $0-40
	START
	JEQ singles

doubles:
	ADD_SIXTEEN(VMOVUPD, 8, doubles)
	JMP done

singles:
	ADD_SIXTEEN(VCVTPS2PD, 4, singles)

done:
	VADDPD        Z1, Z0, Z0
	VEXTRACTF64X4 $1, Z0, Y1
	VEXTRACTF64X4 $1, Z2, Y3
	VADDPD        Y1, Y0, Y0
	VMINPD        Y3, Y2, Y2
	FINISH
	VZEROUPPER
	RET
