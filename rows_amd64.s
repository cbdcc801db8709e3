//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "rows_amd64.h"

// Rows, masks and logits in AVX2. dispatch_rows.go says what each function computes.

#define RUNNING Y8
#define LEAST   Y9
#define LOW     Y10
#define HIGH    Y11
#define COUNT   Y12
#define OTHER   Y13 // the count for HIGH
#define MARGIN  Y14
#define ZERO    Y15

// LOAD4 loads four columns of a row in each half of the eight.
#define LOAD4(first, second, x, y) \
	VMOVUPS     first, x         \
	VINSERTF128 $1, second, y, y

#define ADD_COLUMN(i, y) \
	VADDPS  y, RUNNING, RUNNING  \
	VMINPS  y, LEAST, LEAST      \
	VMOVAPS RUNNING, (32*i)(SUM)

// func pickRowsAVX2(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)
//
// It transposes eight rows, so that a lane is a row, and keeps their running sums in the frame.
TEXT ·pickRowsAVX2(SB), 0, $4160-64
	MOVQ         weights+0(FP), ROWS
	MOVQ         width+8(FP), AX
	SETUP_STRIDES
	MOVQ         margin+16(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, MARGIN
	MOVQ         words_base+24(FP), WORDS
	MOVQ         words_len+32(FP), LEFT
	MOVQ         items+48(FP), ITEMS
	MOVQ         m+56(FP), MARKS
	VPXOR        ZERO, ZERO, ZERO

group:
	MOVQ  ROWS, ROW0
	LEAQ  (ROW0)(STRIDE*4), ROW4
	FIRST_SUM
	MOVQ  STRIDE, AX
	VPXOR RUNNING, RUNNING, RUNNING
	VPXOR LEAST, LEAST, LEAST

columns:
	LOAD4((ROW0), (ROW4), X0, Y0)
	LOAD4((ROW0)(STRIDE*1), (ROW4)(STRIDE*1), X1, Y1)
	LOAD4((ROW0)(STRIDE*2), (ROW4)(STRIDE*2), X2, Y2)
	LOAD4((ROW0)(STRIDE3*1), (ROW4)(STRIDE3*1), X3, Y3)
	ADD_COLUMNS(Y0, Y1, Y2, Y3, Y4, Y5, 32)

summed:
	VMOVDQU      (WORDS), HIGH
	VPSRLD       $8, HIGH, HIGH
	VPSUBD       MARGIN, HIGH, LOW
	VPADDD       MARGIN, HIGH, HIGH
	VCVTDQ2PS    LOW, LOW
	VCVTDQ2PS    HIGH, HIGH
	VBROADCASTSS STEP, Y0
	VMULPS       RUNNING, Y0, Y0
	VMULPS       Y0, LOW, LOW
	VMULPS       Y0, HIGH, HIGH

	// The item is the number of running sums that are not above LOW. It is sure
	// if HIGH gives the same.
	VPXOR COUNT, COUNT, COUNT
	VPXOR OTHER, OTHER, OTHER
	FIRST_SUM
	LEAQ  (SUM)(STRIDE*8), AX

count:
	VMOVAPS (SUM), Y0
	VCMPPS  AT_MOST, LOW, Y0, Y1
	VCMPPS  AT_MOST, HIGH, Y0, Y0
	VPSUBD  Y1, COUNT, COUNT
	VPSUBD  Y0, OTHER, OTHER
	ADDQ    $32, SUM
	CMPQ    SUM, AX
	JB      count

	VPCMPEQD     COUNT, OTHER, Y0
	VBROADCASTSS LEAST_TOTAL, Y1
	VBROADCASTSS GREATEST_TOTAL, Y2
	VCMPPS       AT_LEAST, Y1, RUNNING, Y1
	VCMPPS       LESS, Y2, RUNNING, Y2
	VPAND        Y1, Y0, Y0
	VPAND        Y2, Y0, Y0
	VCMPPS       EQUAL, ZERO, RUNNING, Y1
	VPOR         Y1, Y0, Y0
	VCMPPS       AT_LEAST, ZERO, LEAST, Y2
	VPAND        Y2, Y0, Y0
	VMOVMSKPS    Y0, AX
	NOTL         AX
	MOVB         AX, (MARKS)
	VPOR         Y1, COUNT, COUNT
	VMOVDQU      COUNT, (ITEMS)

	LEAQ (ROWS)(STRIDE*8), ROWS
	ADDQ $32, WORDS
	ADDQ $32, ITEMS
	INCQ MARKS
	SUBQ $8, LEFT
	JGT  group
	VZEROUPPER
	RET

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

// func shortenAVX2(dst *float32, weights []float64)
//
// It sets the last bit of every result whose weight is not zero.
TEXT ·shortenAVX2(SB), NOSPLIT, $0-32
	MOVQ  dst+0(FP), DI
	MOVQ  weights_base+8(FP), SI
	MOVQ  weights_len+16(FP), CX
	VPXOR X4, X4, X4

loop:
	VMOVUPD     (SI), Y0
	VMOVUPD     32(SI), Y1
	VCMPPD      NOT_EQUAL, Y4, Y0, Y2
	VCMPPD      NOT_EQUAL, Y4, Y1, Y3
	VSHUFPS     $0x88, Y3, Y2, Y2
	VPERMPD     $0xD8, Y2, Y2
	VPSRLD      $31, Y2, Y2
	VCVTPD2PSY  Y0, X0
	VCVTPD2PSY  Y1, X1
	VINSERTF128 $1, X1, Y0, Y0
	VPOR        Y2, Y0, Y0
	VMOVUPS     Y0, (DI)
	ADDQ        $64, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JGT         loop
	VZEROUPPER
	RET

// Shifting by these moves bit j to the sign of lane j.
DATA toSigns<>+0(SB)/8, $0x18191a1b1c1d1e1f
GLOBL toSigns<>(SB), RODATA|NOPTR, $8

// SIGNS spreads the low eight bits of AX over the signs of out. Y7 is toSigns.
#define SIGNS(out) \
	VMOVD        AX, X0       \
	VPBROADCASTD X0, out      \
	VPSLLVD      Y7, out, out

// func maskRowsAVX2(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64)
TEXT ·maskRowsAVX2(SB), NOSPLIT, $0-64
	MOVQ      dst+0(FP), DI
	MOVQ      width+8(FP), R8
	MOVQ      weights+16(FP), R9
	MOVQ      spans+24(FP), R10
	MOVQ      tables_base+32(FP), R11
	MOVQ      tables_len+40(FP), CX
	MOVQ      allowed+56(FP), R12
	LEAQ      ·lowBits(SB), R13
	VPMOVZXBD toSigns<>(SB), Y7
	SETUP_MASKS

row:
	FIND_TABLE
	MOVQ (R12)(CX*8), AX
	ANDQ (R13)(DX*8), AX
	LEAQ (R9)(SI*4), SI
	XORL BX, BX

columns:
	SIGNS(Y0)
	VMASKMOVPS (SI)(BX*1), Y0, Y0
	VMOVUPS    Y0, (DI)(BX*1)
	SHRQ       $8, AX
	ADDQ       $32, BX
	CMPQ       BX, R8
	JB         columns

	ADDQ R8, DI
	INCQ CX
	JNZ  row
	VZEROUPPER
	RET

// func subtractPeaksAVX2(dst *float32, logits []float32, width int, floor float32) (peak float32)
//
//	Y6  the logits of a row's last vector    Y5  floor
TEXT ·subtractPeaksAVX2(SB), NOSPLIT, $0-52
	MOVQ         dst+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), R8
	MOVQ         width+32(FP), DX
	VBROADCASTSS floor+40(FP), Y5
	SETUP_PEAKS(8)
	LEAQ         ·lowBits(SB), AX
	MOVQ         (AX)(CX*8), AX
	VPMOVZXBD    toSigns<>(SB), Y7
	SIGNS(Y6)

row:
	VMASKMOVPS (SI)(BX*1), Y6, Y2
	VBLENDVPS  Y6, Y2, Y5, Y2
	VMAXPS     Y5, Y2, Y0
	GREATEST(Y0, Y1, Y5, 32)

lanes:
	VPERM2F128 $1, Y0, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	SUBTRACT(Y0, Y1, Y2, 32)

	VMOVSS X0, peak+48(FP)
	VZEROUPPER
	RET

// exponentiate runs on three vectors at once. Each step's constant is in Y15. AX is the formula.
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

// func exponentiateAVX2(xs []float32, temperature float32)
TEXT ·exponentiateAVX2(SB), NOSPLIT, $0-28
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
