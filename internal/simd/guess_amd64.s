//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

#define STEP      ·wordStep(SB)
#define MIN_TOTAL ·totalRange+0(SB)
#define MAX_TOTAL ·totalRange+4(SB)

// The registers of guessRows. AX is scratch.
#define ROWS    BX // the group's first row
#define LEFT    CX // how many rows are left
#define SUM     DX // the next running sums, in the frame
#define WORDS   SI
#define ITEMS   DI
#define MARKS   R8
#define STRIDE  R9 // the bytes of a row
#define STRIDE3 R10 // and of three
#define ROW0    R11 // the next columns of the group's first row
#define ROW4    R12 // and of its fifth

// SETUP_STRIDES expects the width in AX.
#define SETUP_STRIDES \
	LEAQ (AX*4), STRIDE              \
	LEAQ (STRIDE)(STRIDE*2), STRIDE3

#define FIRST_SUM \
	LEAQ (const_cacheLine-1)(SP), SUM \
	ANDQ $-const_cacheLine, SUM

// ADD_COLUMNS transposes each 128 bits of a to d, and adds the columns that the
// rows have. AX counts their bytes. It goes back to columns, or on to summed.
#define ADD_COLUMNS(a, b, c, d, tmp, tmp2, size) \
	VUNPCKLPS b, a, tmp           \
	VUNPCKLPS d, c, tmp2          \
	VUNPCKHPS b, a, a             \
	VUNPCKHPS d, c, c             \
	VSHUFPS   $0x44, tmp2, tmp, b \
	ADD_COLUMN(0, b)              \
	CMPQ      AX, $4              \
	JEQ       summed              \
	VSHUFPS   $0xEE, tmp2, tmp, b \
	ADD_COLUMN(1, b)              \
	CMPQ      AX, $8              \
	JEQ       summed              \
	VSHUFPS   $0x44, c, a, b      \
	ADD_COLUMN(2, b)              \
	CMPQ      AX, $12             \
	JEQ       summed              \
	VSHUFPS   $0xEE, c, a, b      \
	ADD_COLUMN(3, b)              \
	ADDQ      $16, ROW0           \
	ADDQ      $16, ROW4           \
	ADDQ      $(4*size), SUM      \
	SUBQ      $16, AX             \
	JNZ       columns

// AVX2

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

// func guessRowsAVX2(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)
//
// It transposes eight rows, so that a lane is a row, and keeps their running sums in the frame.
TEXT ·guessRowsAVX2(SB), 0, $4160-64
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
	VBROADCASTSS MIN_TOTAL, Y1
	VBROADCASTSS MAX_TOTAL, Y2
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

// AVX-512

#undef RUNNING
#undef LEAST
#undef LOW
#undef HIGH
#undef COUNT
#undef MARGIN
#undef ZERO
#undef LOAD4
#undef ADD_COLUMN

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

// func guessRowsAVX512(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)
//
// It transposes sixteen rows, so that a lane is a row, and keeps their running sums in the frame.
TEXT ·guessRowsAVX512(SB), 0, $8256-64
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
	VCMPPS.BCST AT_LEAST, MIN_TOTAL, RUNNING, K1, K1
	VCMPPS.BCST LESS, MAX_TOTAL, RUNNING, K1, K1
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
