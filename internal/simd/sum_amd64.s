//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

// STORE_SUMS finishes the sums of four blocks, from their parts in Y0 to Y3.
#define STORE_SUMS(loop) \
	VHADDPS      Y1, Y0, Y0                \
	VHADDPS      Y3, Y2, Y2                \
	VHADDPS      Y2, Y0, Y0                \
	VEXTRACTF128 $1, Y0, X1                \
	VADDPS       X1, X0, X0                \
	VCVTPS2PD    X0, Y0                    \
	VMOVUPD      Y0, (DI)                  \
	ADDQ         $32, DI                   \
	ADDQ         $(4*const_blockGroup), SI \
	SUBQ         $const_blockGroup, CX     \
	JGT          loop

// SUM_BLOCK leaves eight parts of block i's sum in y, and ors its weights into Y8.
#define SUM_BLOCK(i, y) \
	VMOVUPS (128*i)(SI), y     \
	VMOVUPS (128*i+32)(SI), Y4 \
	VMOVUPS (128*i+64)(SI), Y5 \
	VMOVUPS (128*i+96)(SI), Y6 \
	VPOR    y, Y4, Y7          \
	VPOR    Y5, Y6, Y9         \
	VPOR    Y7, Y9, Y7         \
	VPOR    Y7, Y8, Y8         \
	VADDPS  Y4, y, y           \
	VADDPS  Y6, Y5, Y5         \
	VADDPS  Y5, y, y

// func sumBlocksAVX2(sums *float64, weights []float32) (noneNegative bool)
TEXT ·sumBlocksAVX2(SB), NOSPLIT, $0-33
	MOVQ  sums+0(FP), DI
	MOVQ  weights_base+8(FP), SI
	MOVQ  weights_len+16(FP), CX
	VPXOR X8, X8, X8

loop:
	SUM_BLOCK(0, Y0)
	SUM_BLOCK(1, Y1)
	SUM_BLOCK(2, Y2)
	SUM_BLOCK(3, Y3)
	STORE_SUMS(loop)

	VMOVMSKPS Y8, AX
	TESTL     AX, AX
	JEQ       done

	// A sign is set, but perhaps only that of -0.
	MOVQ  weights_base+8(FP), CX
	VPXOR X0, X0, X0
	VPXOR X8, X8, X8

check:
	VCMPPS ABOVE, (CX), Y0, Y1
	VPOR   Y1, Y8, Y8
	ADDQ   $32, CX
	CMPQ   CX, SI
	JB     check
	VPTEST Y8, Y8

done:
	SETEQ noneNegative+32(FP)
	VZEROUPPER
	RET

#undef SUM_BLOCK

// SUM_BLOCK leaves eight parts of block i's sum in y, and keeps the least weight in Z8.
#define SUM_BLOCK(i, y, z) \
	VMOVUPS       (128*i)(SI), z     \
	VMOVUPS       (128*i+64)(SI), Z4 \
	VMINPS        z, Z4, Z5          \
	VMINPS        Z5, Z8, Z8         \
	VADDPS        Z4, z, z           \
	VEXTRACTF32X8 $1, z, Y4          \
	VADDPS        Y4, y, y

// func sumBlocksAVX512(sums *float64, weights []float32) (noneNegative bool)
TEXT ·sumBlocksAVX512(SB), NOSPLIT, $0-33
	MOVQ  sums+0(FP), DI
	MOVQ  weights_base+8(FP), SI
	MOVQ  weights_len+16(FP), CX
	VPXOR X8, X8, X8

loop:
	SUM_BLOCK(0, Y0, Z0)
	SUM_BLOCK(1, Y1, Z1)
	SUM_BLOCK(2, Y2, Z2)
	SUM_BLOCK(3, Y3, Z3)
	STORE_SUMS(loop)

	VPXOR    X0, X0, X0
	VCMPPS   LESS, Z0, Z8, K1
	KORTESTW K1, K1
	SETEQ    noneNegative+32(FP)
	VZEROUPPER
	RET

// These are a factor of 2²⁹, the bits from that one up, and 2⁸⁹⁶.
DATA widening<>+0(SB)/8, $(1<<29)
DATA widening<>+8(SB)/8, $-(1<<29)
DATA widening<>+16(SB)/8, $((1023+896)<<52)
GLOBL widening<>(SB), RODATA|NOPTR, $24

// ADD_PAIR adds an even and an odd place of each block to Y0 and Y1.
#define ADD_PAIR(y) \
	VPMULUDQ Y10, y, Y6 \
	VPSRLQ   $3, y, y   \
	VPAND    Y11, y, y  \
	VADDPD   Y6, Y0, Y0 \
	VADDPD   y, Y1, Y1

// ADD_FOUR adds four places of each block, and keeps the greatest bits in Y8.
#define ADD_FOUR(at) \
	VMOVUPS     (at)(SI), X2             \
	VMOVUPS     (at+128)(SI), X3         \
	VINSERTF128 $1, (at+256)(SI), Y2, Y2 \
	VINSERTF128 $1, (at+384)(SI), Y3, Y3 \
	VUNPCKLPD   Y3, Y2, Y4               \
	VUNPCKHPD   Y3, Y2, Y5               \
	VPMAXUD     Y3, Y2, Y2               \
	VPMAXUD     Y2, Y8, Y8               \
	ADD_PAIR(Y4)                         \
	ADD_PAIR(Y5)

// func sumAsDefinedAVX2(sums *float64, weights []float32) (ok bool)
//
// A lane is a block. The bits of a finite float32 with no sign, moved up 29 places, are
// those of a float64 that is 2⁻⁸⁹⁶ of it. That is faster than converting, and rounds no
// sum differently.
TEXT ·sumAsDefinedAVX2(SB), NOSPLIT, $0-33
	MOVQ         sums+0(FP), DI
	MOVQ         weights_base+8(FP), SI
	MOVQ         weights_len+16(FP), CX
	VPBROADCASTQ widening<>+0(SB), Y10
	VPBROADCASTQ widening<>+8(SB), Y11
	VPBROADCASTQ widening<>+16(SB), Y12
	VPXOR        X8, X8, X8

group:
	VPXOR X0, X0, X0
	VPXOR X1, X1, X1
	MOVL  $(const_Block/8), AX

places:
	ADD_FOUR(0)
	ADD_FOUR(16)
	ADDQ $32, SI
	DECL AX
	JNZ  places

	VADDPD  Y1, Y0, Y0
	VMULPD  Y12, Y0, Y0
	VMOVUPD Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $(4*const_blockGroup-128), SI
	SUBQ    $const_blockGroup, CX
	JGT     group

	VPBROADCASTD ·infinities+4(SB), Y0
	VPMAXUD      Y8, Y0, Y0
	VPCMPEQD     Y8, Y0, Y0
	VPTEST       Y0, Y0
	SETEQ        ok+32(FP)
	VZEROUPPER
	RET

#undef ADD_PAIR

#define ADD_PAIR(z) \
	VPMULUDQ Z10, z, Z9 \
	VPSRLQ   $3, z, z   \
	VPANDQ   Z11, z, z  \
	VADDPD   Z9, Z0, Z0 \
	VADDPD   z, Z1, Z1

// LOAD_TWO loads eight places of a block, and of the block two further on.
#define LOAD_TWO(at, block, y, z) \
	VMOVUPS      (at+128*block)(SI), y             \
	VINSERTF64X4 $1, (at+128*block+256)(SI), z, z \
	VPMAXUD      z, Z8, Z8

// ADD_EIGHT adds eight places of each block.
#define ADD_EIGHT(at) \
	LOAD_TWO(at, 0, Y2, Z2)      \
	LOAD_TWO(at, 1, Y3, Z3)      \
	LOAD_TWO(at, 4, Y4, Z4)      \
	LOAD_TWO(at, 5, Y5, Z5)      \
	VUNPCKLPD  Z3, Z2, Z6        \
	VUNPCKHPD  Z3, Z2, Z2        \
	VUNPCKLPD  Z5, Z4, Z7        \
	VUNPCKHPD  Z5, Z4, Z4        \
	VSHUFF64X2 $0x88, Z7, Z6, Z3 \
	VSHUFF64X2 $0x88, Z4, Z2, Z5 \
	VSHUFF64X2 $0xDD, Z7, Z6, Z6 \
	VSHUFF64X2 $0xDD, Z4, Z2, Z2 \
	ADD_PAIR(Z3)                 \
	ADD_PAIR(Z5)                 \
	ADD_PAIR(Z6)                 \
	ADD_PAIR(Z2)

// func sumAsDefinedAVX512(sums *float64, weights []float32) (ok bool)
//
// It is sumAsDefinedAVX2 on two groups at a time.
TEXT ·sumAsDefinedAVX512(SB), NOSPLIT, $0-33
	MOVQ         sums+0(FP), DI
	MOVQ         weights_base+8(FP), SI
	MOVQ         weights_len+16(FP), CX
	VPBROADCASTQ widening<>+0(SB), Z10
	VPBROADCASTQ widening<>+8(SB), Z11
	VPBROADCASTQ widening<>+16(SB), Z12
	VPXOR        X8, X8, X8

groups:
	VPXOR   X0, X0, X0
	VPXOR   X1, X1, X1
	ADD_EIGHT(0)
	ADD_EIGHT(32)
	ADD_EIGHT(64)
	ADD_EIGHT(96)
	VADDPD  Z1, Z0, Z0
	VMULPD  Z12, Z0, Z0
	VMOVUPD Z0, (DI)
	ADDQ    $64, DI
	ADDQ    $(8*const_blockGroup), SI
	SUBQ    $(2*const_blockGroup), CX
	JGT     groups

	VPBROADCASTD ·infinities+4(SB), Z0
	VPCMPUD      $5, Z0, Z8, K1 // not less
	KORTESTW     K1, K1
	SETEQ        ok+32(FP)
	VZEROUPPER
	RET
