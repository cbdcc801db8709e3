//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "rows_amd64.h"

// Rows, masks and logits in AVX-512. dispatch_rows.go says what each function computes.

#define RUNNING Z8
#define LEAST   Z9
#define LOW     Z10
#define HIGH    Z11
#define COUNT   Z12
#define FIRST   Z13 // the first running sum above LOW
#define MARGIN  Z14
#define WIDTHS  Z16
#define ZERO    Z17
#define ONES    Z18

// LOAD4 loads four columns of a row in each quarter of the sixteen.
#define LOAD4(first, second, third, fourth, x, z) \
	VMOVUPS      first, x         \
	VINSERTF32X4 $1, second, z, z \
	VINSERTF32X4 $2, third, z, z  \
	VINSERTF32X4 $3, fourth, z, z

#define ADD_COLUMN(i, z) \
	VADDPS  z, RUNNING, RUNNING  \
	VMINPS  z, LEAST, LEAST      \
	VMOVAPS RUNNING, (64*i)(SUM)

// func pickRowsAVX512(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)
//
// It transposes sixteen rows, so that a lane is a row, and keeps their running sums in the frame.
TEXT ·pickRowsAVX512(SB), 0, $8256-64
	MOVQ         weights+0(FP), ROWS
	MOVQ         width+8(FP), AX
	VPBROADCASTD AX, WIDTHS
	SETUP_STRIDES
	MOVQ         margin+16(FP), AX
	VPBROADCASTD AX, MARGIN
	MOVQ         words_base+24(FP), WORDS
	MOVQ         words_len+32(FP), LEFT
	MOVQ         items+48(FP), ITEMS
	MOVQ         m+56(FP), MARKS
	VPXORD       ZERO, ZERO, ZERO
	VPTERNLOGD   $0xFF, ZERO, ZERO, ONES

group:
	// The last two quarters borrow the registers of WORDS and ITEMS.
	VPSRLD  $8, (WORDS), HIGH
	VMOVQ   WORDS, X19
	VMOVQ   ITEMS, X20
	MOVQ    ROWS, ROW0
	LEAQ    (ROW0)(STRIDE*4), ROW4
	LEAQ    (ROW0)(STRIDE*8), SI
	LEAQ    (ROW4)(STRIDE*8), DI
	FIRST_SUM
	MOVQ    STRIDE, AX
	VMOVAPS ZERO, RUNNING
	VMOVAPS ZERO, LEAST

columns:
	LOAD4((ROW0), (ROW4), (SI), (DI), X0, Z0)
	LOAD4((ROW0)(STRIDE*1), (ROW4)(STRIDE*1), (SI)(STRIDE*1), (DI)(STRIDE*1), X1, Z1)
	LOAD4((ROW0)(STRIDE*2), (ROW4)(STRIDE*2), (SI)(STRIDE*2), (DI)(STRIDE*2), X2, Z2)
	LOAD4((ROW0)(STRIDE3*1), (ROW4)(STRIDE3*1), (SI)(STRIDE3*1), (DI)(STRIDE3*1), X3, Z3)
	ADDQ $16, SI
	ADDQ $16, DI
	ADD_COLUMNS(Z0, Z1, Z2, Z3, Z4, Z5, 64)

summed:
	VMOVQ       X19, WORDS
	VMOVQ       X20, ITEMS
	VPSUBD      MARGIN, HIGH, LOW
	VPADDD      MARGIN, HIGH, HIGH
	VCVTDQ2PS   LOW, LOW
	VCVTDQ2PS   HIGH, HIGH
	VMULPS.BCST STEP, RUNNING, Z0
	VMULPS      Z0, LOW, LOW
	VMULPS      Z0, HIGH, HIGH

	// The item is the number of running sums that are not above LOW.
	VMOVAPS RUNNING, FIRST
	VPADDD  ONES, WIDTHS, COUNT
	FIRST_SUM
	MOVQ    STRIDE, AX
	SHLQ    $4, AX
	SUBQ    $128, AX
	JLT     counted

count:
	VMOVAPS (SUM)(AX*1), Z0
	VCMPPS  LESS, Z0, LOW, K1
	VMOVAPS Z0, K1, FIRST
	VPADDD  ONES, COUNT, K1, COUNT
	SUBQ    $64, AX
	JGE     count

counted:
	VCMPPS      LESS, FIRST, HIGH, K1
	VCMPPS.BCST AT_LEAST, LEAST_TOTAL, RUNNING, K1, K1
	VCMPPS.BCST LESS, GREATEST_TOTAL, RUNNING, K1, K1
	VCMPPS      EQUAL, ZERO, RUNNING, K2
	KORW        K1, K2, K1
	VCMPPS      AT_LEAST, ZERO, LEAST, K1, K1
	KNOTW       K1, K1
	KMOVW       K1, (MARKS)
	VMOVDQA32   ONES, K2, COUNT
	VMOVDQU32   COUNT, (ITEMS)

	LEAQ (ROWS)(STRIDE*8), ROWS
	LEAQ (ROWS)(STRIDE*8), ROWS
	ADDQ $64, WORDS
	ADDQ $64, ITEMS
	ADDQ $2, MARKS
	SUBQ $16, LEFT
	JGT  group
	VZEROUPPER
	RET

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

// func maskRowsAVX512(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64)
TEXT ·maskRowsAVX512(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ width+8(FP), R8
	MOVQ weights+16(FP), R9
	MOVQ spans+24(FP), R10
	MOVQ tables_base+32(FP), R11
	MOVQ tables_len+40(FP), CX
	MOVQ allowed+56(FP), R12
	SETUP_MASKS

row:
	FIND_TABLE
	BZHIQ     DX, (R12)(CX*8), AX
	KMOVB     AX, K1
	VMOVUPS.Z (R9)(SI*4), K1, Y0
	VMOVUPS   Y0, (DI)
	CMPQ      R8, $32
	JA        wider

next:
	ADDQ R8, DI
	INCQ CX
	JNZ  row
	VZEROUPPER
	RET

wider:
	LEAQ (R9)(SI*4), SI
	MOVL $32, BX

columns:
	SHRQ      $8, AX
	KMOVB     AX, K1
	VMOVUPS.Z (SI)(BX*1), K1, Y0
	VMOVUPS   Y0, (DI)(BX*1)
	ADDQ      $32, BX
	CMPQ      BX, R8
	JB        columns
	JMP       next

// func subtractPeaksAVX512(dst *float32, logits []float32, width int, floor float32) (peak float32)
//
//	K1  the logits of a row's last vector    Z7  floor
TEXT ·subtractPeaksAVX512(SB), NOSPLIT, $0-52
	MOVQ         dst+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), R8
	MOVQ         width+32(FP), DX
	VBROADCASTSS floor+40(FP), Z7
	SETUP_PEAKS(16)
	MOVL         $0xFFFF, AX
	BZHIL        CX, AX, AX
	KMOVW        AX, K1

row:
	VMOVAPS    Z7, Z2
	VMOVUPS    (SI)(BX*1), K1, Z2
	VMAXPS     Z7, Z2, Z0
	GREATEST(Z0, Z1, Z7, 64)

lanes:
	VSHUFF32X4 $0x4E, Z0, Z0, Z1
	VMAXPS     Z1, Z0, Z0
	VSHUFF32X4 $0xB1, Z0, Z0, Z1
	VMAXPS     Z1, Z0, Z0
	SUBTRACT(Z0, Z1, Z2, 64)

	VMOVSS X0, peak+48(FP)
	VZEROUPPER
	RET

// exponentiate runs on two vectors at once. The constants are in Z16 to Z26.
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

// func exponentiateAVX512(xs []float32, temperature float32)
TEXT ·exponentiateAVX512(SB), NOSPLIT, $0-28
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
