//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Registers 10 to 14 hold the ruler, and 15 the bits that doubt could change.
#define START(scale, start, zero, shift, doubt) \
	MOVQ         ends_base+0(FP), DI    \
	MOVQ         ends_len+8(FP), CX     \
	MOVQ         weights+24(FP), SI     \
	MOVQ         r+40(FP), AX           \
	VBROADCASTSD Ruler_Scale(AX), scale \
	VBROADCASTSD Ruler_Start(AX), start \
	VPBROADCASTQ Ruler_Zero(AX), zero   \
	VPBROADCASTQ Ruler_Shift(AX), shift \
	VPBROADCASTQ Ruler_Doubt(AX), doubt \
	VPXOR        X8, X8, X8             \
	VPXOR        X9, X9, X9             \
	VPXOR        X15, X15, X15

#define NEXT(size, loop) \
	ADDQ $(8*size), SI \
	ADDQ $64, DI       \
	SUBQ $8, CX        \
	JGT  loop

// FINISH returns the sum in X9, and the or of the lanes of Y15.
#define FINISH \
	VEXTRACTI128 $1, Y15, X0        \
	VPOR         X0, X15, X0        \
	VPUNPCKHQDQ  X0, X0, X1         \
	VPOR         X1, X0, X0         \
	VMOVSD       X9, sum+48(FP)     \
	VMOVQ        X0, changed+56(FP)

// READ turns the running sums in y into ends.
#define READ(y) \
	VFMADD213PD Y11, Y10, y  \
	VPSUBQ      Y12, y, y    \
	VPADDQ      Y14, y, Y6   \
	VPXOR       y, Y6, Y6    \
	VPOR        Y6, Y15, Y15 \
	VPSRLVQ     Y13, y, y

// READ_EIGHT takes weights a to h as (a b e f) in Y0 and (c d g h) in Y1, from where
// the odd and the even ones are a step apart. Only the sums of the pairs are then
// added across lanes. Each lane of Y9 is the sum of all the weights before.
#define READ_EIGHT \
	VUNPCKLPD    Y1, Y0, Y2         \ // a c e g
	VUNPCKHPD    Y1, Y0, Y3         \ // b d f h
	VADDPD       Y2, Y3, Y3         \ // ab cd ef gh
	VUNPCKLPD    Y3, Y8, Y4         \ // 0 ab 0 ef
	VADDPD       Y4, Y3, Y5         \
	VUNPCKHPD    Y5, Y5, Y5         \ // abcd abcd efgh efgh
	VPERM2F128   $0x01, Y5, Y5, Y0  \
	VBLENDPD     $3, Y8, Y0, Y1     \ // 0 0 abcd abcd
	VADDPD       Y1, Y4, Y4         \
	VADDPD       Y9, Y4, Y4         \ // the sum before each pair
	VADDPD       Y0, Y5, Y5         \
	VADDPD       Y5, Y9, Y9         \
	VADDPD       Y4, Y2, Y2         \
	VADDPD       Y4, Y3, Y3         \
	READ(Y2)                        \
	READ(Y3)                        \
	VPUNPCKLQDQ  Y3, Y2, Y0         \
	VPUNPCKHQDQ  Y3, Y2, Y1         \
	VMOVDQU      X0, (DI)           \
	VMOVDQU      X1, 16(DI)         \
	VEXTRACTI128 $1, Y0, 32(DI)     \
	VEXTRACTI128 $1, Y1, 48(DI)

// func endsAVX2(ends []uint64, weights unsafe.Pointer, size int, r *Ruler) (sum float64, changed uint64)
TEXT ·endsAVX2(SB), NOSPLIT, $0-64
	START(Y10, Y11, Y12, Y13, Y14)
	CMPQ size+32(FP), $4
	JEQ  singles

doubles:
	VMOVUPD     (SI), X0
	VMOVUPD     16(SI), X1
	VINSERTF128 $1, 32(SI), Y0, Y0
	VINSERTF128 $1, 48(SI), Y1, Y1
	READ_EIGHT
	NEXT(8, doubles)
	JMP         done

singles:
	VMOVUPS   (SI), X1
	VUNPCKLPD 16(SI), X1, X0
	VUNPCKHPD 16(SI), X1, X1
	VCVTPS2PD X0, Y0
	VCVTPS2PD X1, Y1
	READ_EIGHT
	NEXT(4, singles)

done:
	FINISH
	VZEROUPPER
	RET

#undef READ_EIGHT

// READ_EIGHT takes the weights in Z0. Each lane of Z7 is the number of the last.
#define READ_EIGHT \
	VALIGNQ     $7, Z8, Z0, Z1     \
	VADDPD      Z1, Z0, Z0         \
	VALIGNQ     $6, Z8, Z0, Z1     \
	VADDPD      Z1, Z0, Z0         \
	VALIGNQ     $4, Z8, Z0, Z1     \
	VADDPD      Z1, Z0, Z0         \
	VPERMPD     Z0, Z7, Z1         \
	VADDPD      Z9, Z0, Z0         \
	VADDPD      Z1, Z9, Z9         \
	VFMADD213PD Z11, Z10, Z0       \
	VPSUBQ      Z12, Z0, Z0        \
	VPADDQ      Z14, Z0, Z1        \
	VPTERNLOGQ  $0xF6, Z0, Z1, Z15 \ // Z15 | (Z1 ^ Z0)
	VPSRLVQ     Z13, Z0, Z0        \
	VMOVDQU64   Z0, (DI)

// func endsAVX512(ends []uint64, weights unsafe.Pointer, size int, r *Ruler) (sum float64, changed uint64)
TEXT ·endsAVX512(SB), NOSPLIT, $0-64
	START(Z10, Z11, Z12, Z13, Z14)
	MOVL         $7, AX
	VPBROADCASTQ AX, Z7
	CMPQ         size+32(FP), $4
	JEQ          singles

doubles:
	VMOVUPD (SI), Z0
	READ_EIGHT
	NEXT(8, doubles)
	JMP     done

singles:
	VCVTPS2PD (SI), Z0
	READ_EIGHT
	NEXT(4, singles)

done:
	VEXTRACTI64X4 $1, Z15, Y0
	VPOR          Y0, Y15, Y15
	FINISH
	VZEROUPPER
	RET
