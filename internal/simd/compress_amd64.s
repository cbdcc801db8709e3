//go:build !purego

#include "textflag.h"

// DX counts the results at DI, and CX the values at SI. BX is the next word of the set.

// EACH_WORD does a step for each byte or two of every word that is not 0.
#define EACH_WORD(steps) \
	XORL DX, DX    \
	word:          \
	CMPQ (BX), $0  \
	JEQ  next      \
	steps          \
	next:          \
	ADDQ $256, SI  \
	ADDQ $8, BX    \
	SUBQ $64, CX   \
	JGT  word

// R8 is setLanes.
#define COMPRESS8(i) \
	MOVBLZX   i(BX), AX          \
	VPMOVZXBD (R8)(AX*8), Y0     \
	VPERMPS   (32*i)(SI), Y0, Y0 \
	VMOVUPS   Y0, (DI)(DX*4)     \
	POPCNTL   AX, AX             \
	ADDQ      AX, DX

#define COMPRESS_BY_8 \
	COMPRESS8(0) \
	COMPRESS8(1) \
	COMPRESS8(2) \
	COMPRESS8(3) \
	COMPRESS8(4) \
	COMPRESS8(5) \
	COMPRESS8(6) \
	COMPRESS8(7)

// func compressAVX2(dst *float32, values []float32, set *uint64) (n int)
TEXT ·compressAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ values_base+8(FP), SI
	MOVQ values_len+16(FP), CX
	MOVQ set+32(FP), BX
	LEAQ ·setLanes(SB), R8
	EACH_WORD(COMPRESS_BY_8)
	MOVQ DX, n+40(FP)
	VZEROUPPER
	RET

// To compress straight into memory is very slow on Zen 4.
#define COMPRESS16(i) \
	MOVWLZX     (2*i)(BX), AX  \
	KMOVW       AX, K1         \
	VMOVUPS     (64*i)(SI), Z0 \
	VCOMPRESSPS Z0, K1, Z0     \
	VMOVUPS     Z0, (DI)(DX*4) \
	POPCNTL     AX, AX         \
	ADDQ        AX, DX

#define COMPRESS_BY_16 \
	COMPRESS16(0) \
	COMPRESS16(1) \
	COMPRESS16(2) \
	COMPRESS16(3)

// func compressAVX512(dst *float32, values []float32, set *uint64) (n int)
TEXT ·compressAVX512(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ values_base+8(FP), SI
	MOVQ values_len+16(FP), CX
	MOVQ set+32(FP), BX
	EACH_WORD(COMPRESS_BY_16)
	MOVQ DX, n+40(FP)
	VZEROUPPER
	RET
