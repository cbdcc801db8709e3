//go:build !purego

#include "textflag.h"
#include "float_arm64.h"

#define ROWS   R0 // the group's first row
#define STRIDE R1 // the bytes of a row
#define WORDS  R2
#define LEFT   R3 // how many rows are left
#define ITEMS  R4
#define MARKS  R5
#define SUM    R6 // the next running sums, in the frame
#define COLUMN R7 // the next columns of the group's first row
#define BYTES  R8 // of the columns that are left
#define NEXT   R9

// TRANSPOSE loads four columns of the next four rows, and leaves a column in each register.
#define TRANSPOSE(a, b, c, d) \
	VLD1.P (NEXT)(STRIDE), [a.S4] \
	VLD1.P (NEXT)(STRIDE), [b.S4] \
	VLD1.P (NEXT)(STRIDE), [c.S4] \
	VLD1.P (NEXT)(STRIDE), [d.S4] \
	VTRN1  b.S4, a.S4, V8.S4      \
	VTRN2  b.S4, a.S4, V9.S4      \
	VTRN1  d.S4, c.S4, V10.S4     \
	VTRN2  d.S4, c.S4, V11.S4     \
	VZIP1  V10.D2, V8.D2, a.D2    \
	VZIP1  V11.D2, V9.D2, b.D2    \
	VZIP2  V10.D2, V8.D2, c.D2    \
	VZIP2  V11.D2, V9.D2, d.D2

// ADD_COLUMN sets the zero flag if the column is the last.
#define ADD_COLUMN(first, second) \
	FADD(first, 16, 16)         \
	FADD(second, 17, 17)        \
	FMIN(first, 18, 18)         \
	FMIN(second, 19, 19)        \
	FSTPQ.P (F16, F17), 32(SUM) \
	SUBS    $4, BYTES

// TARGETS turns four words into the least and the most that U·total can be.
#define TARGETS(words, total, lowV, low, highV, high) \
	VUSHR $8, words.S4, words.S4     \
	VSUB  V24.S4, words.S4, lowV.S4  \
	VADD  V24.S4, words.S4, highV.S4 \
	SCVTF(low, low)                  \
	SCVTF(high, high)                \
	FMUL(total, low, low)            \
	FMUL(total, high, high)

#define COUNT(sums, target, count) \
	FCMGE(sums, target, 10)         \
	VSUB V10.S4, count.S4, count.S4

// JUDGE finishes four items, and leaves the bit of each that is sure in other.
#define JUDGE(total, least, count, other, bits) \
	VCMEQ count.S4, other.S4, other.S4   \
	FCMGE(26, total, 10)                 \
	FCMGT(total, 27, 11)                 \
	VAND  V10.B16, other.B16, other.B16  \
	VAND  V11.B16, other.B16, other.B16  \
	FCMEQ(31, total, 10)                 \
	VORR  V10.B16, other.B16, other.B16  \
	VORR  V10.B16, count.B16, count.B16  \
	FCMGE(31, least, 11)                 \
	VAND  V11.B16, other.B16, other.B16  \
	VAND  bits.B16, other.B16, other.B16

// func guessRowsNEON(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)
//
// It transposes eight rows, so that a lane is a row, and keeps their running sums in the frame.
//
//	V16, V17  running sums      V20, V21  low targets     V24       margin    V28, V29  a bit for each lane
//	V18, V19  the least weights V22, V23  high targets    V26, V27  limits    V31       zero
TEXT ·guessRowsNEON(SB), 0, $4112-64
	MOVD  weights+0(FP), ROWS
	MOVD  width+8(FP), STRIDE
	LSL   $2, STRIDE
	MOVD  margin+16(FP), R10
	VDUP  R10, V24.S4
	MOVD  words_base+24(FP), WORDS
	MOVD  words_len+32(FP), LEFT
	MOVD  items+48(FP), ITEMS
	MOVD  m+56(FP), MARKS
	MOVD  $·totalRange+0(SB), R10
	VLD2R (R10), [V26.S4, V27.S4]
	BITS(V28, V29)
	ZERO(V31)

group:
	MOVD ROWS, COLUMN
	MOVD STRIDE, BYTES
	ADD  $16, RSP, SUM
	ZERO(V16)
	ZERO(V17)
	ZERO(V18)
	ZERO(V19)

columns:
	MOVD COLUMN, NEXT
	ADD  $16, COLUMN
	TRANSPOSE(V0, V1, V2, V3)
	TRANSPOSE(V4, V5, V6, V7)
	ADD_COLUMN(0, 4)
	BEQ  summed
	ADD_COLUMN(1, 5)
	BEQ  summed
	ADD_COLUMN(2, 6)
	BEQ  summed
	ADD_COLUMN(3, 7)
	BNE  columns

summed:
	FLDPQ.P 32(WORDS), (F0, F1)
	TARGETS(V0, 16, V20, 20, V22, 22)
	TARGETS(V1, 17, V21, 21, V23, 23)

	// The item is the number of running sums that are not above the low target.
	// It is sure if the high one gives the same.
	ZERO(V0)
	ZERO(V1)
	ZERO(V2)
	ZERO(V3)
	ADD $16, RSP, NEXT

count:
	FLDPQ.P 32(NEXT), (F8, F9)
	COUNT(8, 20, V0)
	COUNT(9, 21, V1)
	COUNT(8, 22, V2)
	COUNT(9, 23, V3)
	CMP     SUM, NEXT
	BLO     count

	JUDGE(16, 18, V0, V2, V28)
	JUDGE(17, 19, V1, V3, V29)
	FSTPQ.P (F0, F1), 32(ITEMS)
	VORR    V3.B16, V2.B16, V2.B16
	VADDV   V2.S4, V2
	VMOV    V2.S[0], R10
	MVN     R10, R10
	MOVB.P  R10, 1(MARKS)

	ADD  STRIDE<<3, ROWS
	SUBS $8, LEFT
	BNE  group
	RET
