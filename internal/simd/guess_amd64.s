//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"
#include "transpose_amd64.h"

#define STEP      ·wordStep(SB)
#define MIN_TOTAL ·totalRange+0(SB)
#define MAX_TOTAL ·totalRange+4(SB)

#define WORDS SI
#define ITEMS DI
#define MARKS R8

#define FIRST_SUM \
	LEAQ (const_cacheLine-1)(SP), SUM \
	ANDQ $-const_cacheLine, SUM

// AVX2

#define RUNNING Y8
#define LEAST   Y9
#define LOW     Y10
#define HIGH    Y11
#define COUNT   Y12
#define OTHER   Y13 // the count for HIGH
#define MARGIN  Y14
#define ZERO    Y15

#define ADD_COLUMN(i, y) \
	VADDPS  y, RUNNING, RUNNING  \
	VMINPS  y, LEAST, LEAST      \
	VMOVAPS RUNNING, (32*i)(SUM)

#define COUNT_SUM(at) \
	VCMPPS AT_LEAST, at(SUM), LOW, Y0  \
	VCMPPS AT_LEAST, at(SUM), HIGH, Y1 \
	VPSUBD Y0, COUNT, COUNT            \
	VPSUBD Y1, OTHER, OTHER

// func guessRowsAVX2(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8) (left int)
//
// It transposes eight rows, so that a lane is a row, and keeps their running sums in the frame.
TEXT ·guessRowsAVX2(SB), 0, $4160-72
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
	LOAD_8_ROWS
	ADD_COLUMNS(Y0, Y1, Y2, Y3, Y4, Y5, 32)

summed:
	VMOVDQU      (WORDS), HIGH
	VPSRLD       $8, HIGH, HIGH
	VPSUBD       MARGIN, HIGH, LOW
	VPADDD       MARGIN, HIGH, HIGH
	VCVTDQ2PS    LOW, LOW
	VCVTDQ2PS    HIGH, HIGH
	VBROADCASTSS STEP, Y0
	VBROADCASTSS MIN_TOTAL, Y3
	VMAXPS       RUNNING, Y3, Y1 // some CPUs are very slow to make a subnormal product
	VMULPS       Y1, Y0, Y0
	VMULPS       Y0, LOW, LOW
	VMULPS       Y0, HIGH, HIGH

	// The item is the number of running sums that are not above LOW. It is sure
	// if HIGH gives the same. They go by twos, since the total need not be counted.
	VPXOR COUNT, COUNT, COUNT
	VPXOR OTHER, OTHER, OTHER
	FIRST_SUM
	MOVQ  STRIDE, AX
	SHRQ  $3, AX
	JEQ   counted
	PCALIGN $32

count:
	COUNT_SUM(0)
	COUNT_SUM(32)
	ADDQ $64, SUM
	DECQ AX
	JNZ  count

counted:
	VBROADCASTSS MAX_TOTAL, Y2
	VCMPPS       AT_LEAST, Y3, RUNNING, Y0
	VCMPPS       LESS, Y2, RUNNING, Y2
	VCMPPS       EQUAL, ZERO, RUNNING, Y1
	VPAND        Y2, Y0, Y0
	VPOR         Y1, Y0, Y0
	VMOVMSKPS    Y0, AX
	CMPB         AX, $0xFF
	JNE          end
	VPCMPEQD     COUNT, OTHER, Y0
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

end:
	MOVQ LEFT, left+64(FP)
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

#define ADD_COLUMN(i, z) \
	VADDPS  z, RUNNING, RUNNING  \
	VMINPS  z, LEAST, LEAST      \
	VMOVAPS RUNNING, (64*i)(SUM)

// func guessRowsAVX512(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8) (left int)
//
// It transposes sixteen rows, so that a lane is a row, and keeps their running sums in the frame.
TEXT ·guessRowsAVX512(SB), 0, $8256-72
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
	LOAD_16_ROWS
	ADD_COLUMNS(Z0, Z1, Z2, Z3, Z4, Z5, 64)

summed:
	VMOVQ       X19, WORDS
	VMOVQ       X20, ITEMS
	VPSUBD      MARGIN, HIGH, LOW
	VPADDD      MARGIN, HIGH, HIGH
	VCVTDQ2PS   LOW, LOW
	VCVTDQ2PS   HIGH, HIGH
	VMAXPS.BCST MIN_TOTAL, RUNNING, Z0
	VMULPS.BCST STEP, Z0, Z0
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
	VCMPPS.BCST AT_LEAST, MIN_TOTAL, RUNNING, K1
	VCMPPS.BCST LESS, MAX_TOTAL, RUNNING, K1, K1
	VCMPPS      EQUAL, ZERO, RUNNING, K2
	KORTESTW    K1, K2
	JCC         end
	VCMPPS      LESS, FIRST, HIGH, K1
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

end:
	MOVQ LEFT, left+64(FP)
	VZEROUPPER
	RET
