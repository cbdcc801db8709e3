//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Rows, masks and logits in NEON. dispatch_rows.go says what each function computes.

// Go's assembler lacks these. They take the numbers of registers, in Go's order:
// FSUB(m, n, d) is d = n - m. scripts/check-encodings.sh checks them.
#define REGISTERS(m, n, d) ((m<<16)|(n<<5)|d)
#define FADD(m, n, d)  WORD $0x4e20d400+REGISTERS(m, n, d) // fadd v0.4s, v0.4s, v0.4s
#define FADDP(m, n, d) WORD $0x6e20d400+REGISTERS(m, n, d) // faddp v0.4s, v0.4s, v0.4s
#define FSUB(m, n, d)  WORD $0x4ea0d400+REGISTERS(m, n, d) // fsub v0.4s, v0.4s, v0.4s
#define FMUL(m, n, d)  WORD $0x6e20dc00+REGISTERS(m, n, d) // fmul v0.4s, v0.4s, v0.4s
#define FDIV(m, n, d)  WORD $0x6e20fc00+REGISTERS(m, n, d) // fdiv v0.4s, v0.4s, v0.4s
#define FMIN(m, n, d)  WORD $0x4ea0f400+REGISTERS(m, n, d) // fmin v0.4s, v0.4s, v0.4s
#define FMAX(m, n, d)  WORD $0x4e20f400+REGISTERS(m, n, d) // fmax v0.4s, v0.4s, v0.4s
#define FCMEQ(m, n, d) WORD $0x4e20e400+REGISTERS(m, n, d) // fcmeq v0.4s, v0.4s, v0.4s
#define FCMGE(m, n, d) WORD $0x6e20e400+REGISTERS(m, n, d) // fcmge v0.4s, v0.4s, v0.4s
#define FCMGT(m, n, d) WORD $0x6ea0e400+REGISTERS(m, n, d) // fcmgt v0.4s, v0.4s, v0.4s
#define CLEAR(m, n, d)  WORD $0x4e601c00+REGISTERS(m, n, d) // bic v0.16b, v0.16b, v0.16b
#define FMAXV(n, d)    WORD $0x6e30f800+REGISTERS(0, n, d) // fmaxv s0, v0.4s
#define FMINV(n, d)    WORD $0x6eb0f800+REGISTERS(0, n, d) // fminv s0, v0.4s
#define SCVTF(n, d)    WORD $0x4f28e400+REGISTERS(0, n, d) // scvtf v0.4s, v0.4s, #24
#define FCVTL(n, d)    WORD $0x0e617800+REGISTERS(0, n, d) // fcvtl v0.2d, v0.2s
#define FCVTL2(n, d)   WORD $0x4e617800+REGISTERS(0, n, d) // fcvtl2 v0.2d, v0.4s
#define FCVTXN(n, d)   WORD $0x2e616800+REGISTERS(0, n, d) // fcvtxn v0.2s, v0.2d
#define FCVTXN2(n, d)  WORD $0x6e616800+REGISTERS(0, n, d) // fcvtxn2 v0.4s, v0.2d

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// BITS puts 1, 2, 4 and 8 in the lanes of low, and 16 to 128 in those of high.
#define BITS(low, high) \
	MOVD   $0x8040201008040201, R15 \
	VDUP   R15, low.D2              \
	VUXTL  low.B8, low.H8           \
	VUXTL2 low.H8, high.S4          \
	VUXTL  low.H4, low.S4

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

// func pickRowsNEON(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)
//
// It transposes eight rows, so that a lane is a row, and keeps their running sums in the frame.
//
//	V16, V17  running sums      V20, V21  low targets     V24       margin    V28, V29  a bit for each lane
//	V18, V19  the least weights V22, V23  high targets    V26, V27  limits    V31       zero
TEXT ·pickRowsNEON(SB), 0, $4112-64
	MOVD  weights+0(FP), ROWS
	MOVD  width+8(FP), STRIDE
	LSL   $2, STRIDE
	MOVD  margin+16(FP), R10
	VDUP  R10, V24.S4
	MOVD  words_base+24(FP), WORDS
	MOVD  words_len+32(FP), LEFT
	MOVD  items+48(FP), ITEMS
	MOVD  m+56(FP), MARKS
	MOVD  $·rowConstants+rowLimits_leastTotal(SB), R10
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

// SUM_PAIR loads eight weights, and leaves four sums in out. The least weights are in V28 and V29.
#define SUM_PAIR(out, least) \
	FLDPQ.P 32(R1), (F0, F1) \
	FMIN(0, 1, 2)            \
	FMIN(2, least, least)    \
	FADD(0, 1, out)

// SUM_BLOCK leaves four parts of the next block's sum in out.
#define SUM_BLOCK(out) \
	SUM_PAIR(4, 28) \
	SUM_PAIR(5, 29) \
	SUM_PAIR(6, 28) \
	SUM_PAIR(7, 29) \
	FADD(4, 5, 4)   \
	FADD(6, 7, 6)   \
	FADD(4, 6, out)

// func sumBlocksNEON(sums *float64, weights []float32) (noneNegative bool)
TEXT ·sumBlocksNEON(SB), NOSPLIT, $0-33
	MOVD sums+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD weights_len+16(FP), R2
	ZERO(V28)
	ZERO(V29)

loop:
	SUM_BLOCK(16)
	SUM_BLOCK(17)
	SUM_BLOCK(18)
	SUM_BLOCK(19)
	FADDP(17, 16, 16)
	FADDP(19, 18, 18)
	FADDP(18, 16, 16)
	FCVTL(16, 0)
	FCVTL2(16, 1)
	FSTPQ.P (F0, F1), 32(R0)
	SUBS    $const_blockGroup, R2
	BNE     loop

	FMIN(28, 29, 0)
	FMINV(0, 0)
	FCMPS $(0.0), F0
	CSET  GE, R0
	MOVB  R0, noneNegative+32(FP)
	RET

// func shortenNEON(dst *float32, weights []float64)
//
// It rounds to odd. That never gives an infinity, but the greatest float32 is
// beyond a total's limit too.
TEXT ·shortenNEON(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD weights_len+16(FP), R2

loop:
	FLDPQ   32(R1), (F2, F3)
	FLDPQ.P 64(R1), (F0, F1)
	FCVTXN(0, 4)
	FCVTXN2(1, 4)
	FCVTXN(2, 5)
	FCVTXN2(3, 5)
	FSTPQ.P (F4, F5), 32(R0)
	SUBS    $8, R2
	BNE     loop
	RET

// func maskRowsNEON(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64)
TEXT ·maskRowsNEON(SB), NOSPLIT, $0-64
	MOVD dst+0(FP), R0
	MOVD width+8(FP), R1
	MOVD weights+16(FP), R2
	MOVD spans+24(FP), R3
	MOVD tables_base+32(FP), R4
	MOVD tables_len+40(FP), R5
	MOVD allowed+56(FP), R6
	MOVD $·lowBits(SB), R7
	BITS(V28, V29)

row:
	MOVWU.P 4(R4), R8
	ADD     R8<<3, R3, R8
	LDPW    (R8), (R8, R9)  // size and start
	MOVD    (R7)(R8<<3), R8
	MOVD.P  8(R6), R10
	AND     R10, R8         // the items that are there and allowed
	ADD     R9<<2, R2, R9
	MOVD    R0, R10
	ADD     R1<<2, R0

columns:
	VDUP    R8, V2.S4
	FLDPQ.P 32(R9), (F0, F1)
	VCMTST  V29.S4, V2.S4, V3.S4
	VCMTST  V28.S4, V2.S4, V2.S4
	VAND    V2.B16, V0.B16, V0.B16
	VAND    V3.B16, V1.B16, V1.B16
	FSTPQ.P (F0, F1), 32(R10)
	LSR     $8, R8
	CMP     R0, R10
	BLO     columns

	SUBS $1, R5
	BNE  row
	RET

// func subtractPeaksNEON(dst *float32, logits []float32, width int, floor float32) (peak float32)
//
// width is at least 4. A row's last vector overlaps the one before.
//
//	R3  the bytes of a row    R4  those before its last vector    V7  floor
TEXT ·subtractPeaksNEON(SB), NOSPLIT, $0-52
	MOVD  dst+0(FP), R0
	MOVD  logits_base+8(FP), R1
	MOVD  logits_len+16(FP), R2
	MOVD  width+32(FP), R3
	MOVWU floor+40(FP), R4
	VDUP  R4, V7.S4
	ADD   R2<<2, R1, R2
	LSL   $2, R3
	SUB   $16, R3, R4

row:
	ADD   R4, R1, R6
	FMOVQ (R6), F2
	FMAX(2, 7, 0)
	MOVD  R1, R5

greatest:
	FMOVQ.P 16(R5), F1
	FMAX(1, 0, 0)
	CMP     R6, R5
	BLO     greatest

	FMAXV(0, 0)
	VDUP V0.S[0], V0.S4
	MOVD R1, R5
	MOVD R0, R7

subtract:
	FMOVQ.P 16(R5), F1
	FSUB(0, 1, 1)
	FMOVQ.P F1, 16(R7)
	CMP     R6, R5
	BLO     subtract

	FSUB(0, 2, 2)
	ADD   R4, R0, R7
	FMOVQ F2, (R7)
	ADD   R3, R0
	ADD   R3, R1
	CMP   R2, R1
	BLO   row

	FMOVS F0, peak+48(FP)
	RET

// exponentiate runs on four vectors at once. V16 to V26 hold the formula, in
// order, and V27 the temperature. p holds k until the polynomial starts.
#define EACH(do, constant) \
	do(constant, 0, 4, 8, 12)  \
	do(constant, 1, 5, 9, 13)  \
	do(constant, 2, 6, 10, 14) \
	do(constant, 3, 7, 11, 15)

#define DIVIDE(temperature, x, rounded, p, drop) \
	FDIV(temperature, x, x) \
	FCMGT(x, 16, drop)

#define ROUND(log2e, x, rounded, p, drop) \
	FMUL(log2e, x, rounded)    \
	FADD(18, rounded, rounded) \
	FSUB(18, rounded, p)

#define REDUCE(ln2, x, rounded, p, drop) \
	FMUL(ln2, p, 28) \
	FSUB(28, x, x)

#define START(c5, x, rounded, p, drop) \
	FMUL(c5, x, p) \
	FADD(22, p, p)

#define HORNER(c, x, rounded, p, drop) \
	FMUL(x, p, p) \
	FADD(c, p, p)

#define SCALE(out, x, rounded, p, drop) \
	FMUL(rounded, p, p) \
	CLEAR(drop, p, x)

// func exponentiateNEON(xs []float32, temperature float32)
TEXT ·exponentiateNEON(SB), NOSPLIT, $0-28
	MOVD    xs_base+0(FP), R0
	MOVD    xs_len+8(FP), R1
	MOVWU   temperature+24(FP), R2
	VDUP    R2, V27.S4
	MOVD    $·expConstants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD3R   (R2), [V24.S4, V25.S4, V26.S4]

loop:
	VLD1   (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	EACH(DIVIDE, 27)
	EACH(ROUND, 17)
	EACH(REDUCE, 19)
	EACH(REDUCE, 20)
	EACH(START, 21)
	EACH(HORNER, 23)
	EACH(HORNER, 24)
	EACH(HORNER, 25)
	EACH(HORNER, 26)
	VSHL   $23, V4.S4, V4.S4
	VSHL   $23, V5.S4, V5.S4
	VSHL   $23, V6.S4, V6.S4
	VSHL   $23, V7.S4, V7.S4
	EACH(SCALE, 0)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUBS   $16, R1
	BGT    loop
	RET
