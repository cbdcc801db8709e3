//go:build !purego

#include "textflag.h"
#include "float_arm64.h"
#include "transpose_arm64.h"

#define WORDS R2
#define MARKS R5
#define SUM   R6 // the next running sums, in the frame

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

// IN_RANGE sets the lanes whose totals are 0 or within the limits.
#define IN_RANGE(total, outV, out) \
	FCMGE(26, total, out)            \
	FCMGT(total, 27, 10)             \
	VAND V10.B16, outV.B16, outV.B16 \
	FCMEQ(31, total, 10)             \
	VORR V10.B16, outV.B16, outV.B16

// JUDGE finishes four items, and leaves the bit of each that is sure in other.
#define JUDGE(total, least, count, other, bits) \
	VCMEQ count.S4, other.S4, other.S4   \
	FCMEQ(31, total, 10)                 \
	VORR  V10.B16, other.B16, other.B16  \
	VORR  V10.B16, count.B16, count.B16  \
	FCMGE(31, least, 11)                 \
	VAND  V11.B16, other.B16, other.B16  \
	VAND  bits.B16, other.B16, other.B16

// func guessRowsNEON(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8) (left int)
//
// It transposes eight rows, so that a lane is a row, and keeps their running sums in the frame.
//
//	V16, V17  running sums      V20, V21  low targets     V24       margin    V28, V29  a bit for each lane
//	V18, V19  the least weights V22, V23  high targets    V26, V27  limits    V31       zero
TEXT ·guessRowsNEON(SB), 0, $4112-72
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
	ADD_COLUMNS

summed:
	IN_RANGE(16, V0, 0)
	IN_RANGE(17, V1, 1)
	VUZP1   V1.H8, V0.H8, V0.H8
	VUZP1   V0.B16, V0.B16, V0.B16
	VMOV    V0.D[0], R10
	CMN     $1, R10
	BNE     end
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

end:
	MOVD LEFT, left+64(FP)
	RET
