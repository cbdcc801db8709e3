//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The NEON kernel. alias_generic.go says what it computes, and layout.go why
// that is exact.

// STEP advances two xoshiro256++ lanes, and leaves their outputs in out.
// A rotation is a shift left, then a shift right and insert. It uses V20 and V21.
#define STEP(s0, s1, s2, s3, out) \
	VADD s0.D2, s3.D2, V20.D2    \
	VSHL $23, V20.D2, out.D2     \
	VSRI $41, V20.D2, out.D2     \
	VADD s0.D2, out.D2, out.D2   \
	VSHL $17, s1.D2, V20.D2      \
	VEOR s0.B16, s2.B16, s2.B16  \
	VEOR s1.B16, s3.B16, V21.B16 \
	VEOR s2.B16, s1.B16, s1.B16  \
	VEOR V21.B16, s0.B16, s0.B16 \
	VEOR V20.B16, s2.B16, s2.B16 \
	VSHL $45, V21.D2, s3.D2      \
	VSRI $19, V21.D2, s3.D2

// func generateVector(l *lanes, words *[bufferWords]uint32)
//
//	V0-V3   first state word of lanes 0 to 7     R0  l
//	V4-V15  the other three, likewise            R1  next word
//	V16-V19 outputs                              R2  end of words
TEXT ·generateVector(SB), NOSPLIT, $0-16
	MOVD   l+0(FP), R0
	MOVD   words+8(FP), R1
	ADD    $(4*const_bufferWords), R1, R2
	MOVD   R0, R3
	VLD1.P 64(R3), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1.P 64(R3), [V4.D2, V5.D2, V6.D2, V7.D2]
	VLD1.P 64(R3), [V8.D2, V9.D2, V10.D2, V11.D2]
	VLD1   (R3), [V12.D2, V13.D2, V14.D2, V15.D2]

loop:
	STEP(V0, V4, V8, V12, V16)
	STEP(V1, V5, V9, V13, V17)
	STEP(V2, V6, V10, V14, V18)
	STEP(V3, V7, V11, V15, V19)
	FSTPQ (F16, F17), 0(R1)
	FSTPQ (F18, F19), 32(R1)
	ADD   $64, R1
	CMP   R2, R1
	BLO   loop

	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	VST1.P [V8.D2, V9.D2, V10.D2, V11.D2], 64(R0)
	VST1   [V12.D2, V13.D2, V14.D2, V15.D2], (R0)
	RET

// Both functions below make four draws at a time, and need len(words) to be a
// positive multiple of 8, at most bufferWords.
#define TABLE   R0  // the Table or Bank; both start with a quickLayout
#define WORDS   R1  // next word
#define DST     R2  // next item
#define QUICK   R3  // quick cells
#define SLOT    R4  // next slot of the scratch arrays
#define FIRST   R5  // their first slot
#define END     R6  // the end of the slots in use
#define SIZE    R7  // the table's n, or how many tables the bank has
#define WHICH   R8  // bank: next table index
#define SPANS   R9  // bank: each table's span
                    // R10-R15 are scratch

#define FOUR    V0  // four words
#define LOW     V1  // the products of the first two with n
#define HIGH    V2  // and of the last two
#define COLUMN  V3
#define COIN    V4
#define CELL    V5
#define TMP     V6
#define TMP2    V7
#define N       V16
#define MASK    V17 // aliasMask
#define WORST   V18 // the greatest doubt so far
#define FOURS   V19 // 4 in every byte
#define BYTES   V20 // 0, 1, 2, 3 in the bytes of every cell
                    // V24-V27 hold the cells of a small table

// Go's assembler lacks these. scripts/check-encodings.sh checks them.
#define MULTIPLY_LOW  WORD $0x2eb0c001 // umull v1.2d, v0.2s, v16.2s
#define MULTIPLY_HIGH WORD $0x6eb0c002 // umull2 v2.2d, v0.4s, v16.4s
#define SPREAD_COLUMN WORD $0x4eb39c66 // mul v6.4s, v3.4s, v19.4s
#define ABOVE_LIMIT   WORD $0x6ea734c6 // cmhi v6.4s, v6.4s, v7.4s

// The scratch arrays lie in the frame, and have a 32-bit slot for each draw.
#define DOUBTS  0 // bank: holds the cells until CHOOSE replaces them
#define COINS   (4*const_bufferWords)
#define COLUMNS (8*const_bufferWords)

// SETUP expects the number of draws in END.
#define SETUP \
	ADD   $16, RSP, FIRST                   \
	MOVD  FIRST, SLOT                       \
	ADD   END<<2, FIRST, END                \
	MOVWU quickLayout_aliasMask(TABLE), R10 \
	VDUP  R10, MASK.S4                      \
	VEOR  WORST.B16, WORST.B16, WORST.B16

#define NEXT(loop) \
	CMP END, SLOT \
	BLO loop

// SPLIT multiplies four words by n. COLUMN gets the high halves, COIN the low.
#define SPLIT \
	FMOVQ.P 16(WORDS), F0              \
	MULTIPLY_LOW                       \
	MULTIPLY_HIGH                      \
	VUZP2   HIGH.S4, LOW.S4, COLUMN.S4 \
	VUZP1   HIGH.S4, LOW.S4, COIN.S4

// BYTE_INDEXES leaves in TMP where the bytes of each column's cell are.
#define BYTE_INDEXES \
	SPREAD_COLUMN \
	VORR BYTES.B16, TMP.B16, TMP.B16

// FETCH loads CELL from memory. It works the columns out again in the general
// registers, which is cheaper than moving them there. It comes before SPLIT.
#define FETCH \
	LDPW  0(WORDS), (R10, R11)      \
	LDPW  8(WORDS), (R12, R13)      \
	FETCH1(R10)                     \
	FETCH1(R11)                     \
	FETCH1(R12)                     \
	FETCH1(R13)                     \
	ORR   R11<<32, R10, R10         \
	ORR   R13<<32, R12, R12         \
	FMOVD R10, F5                   \
	VMOV  R12, CELL.D[1]

#define FETCH1(r) \
	UMULL SIZE, r, r \
	LSR   $32, r, r  \
	MOVWU (QUICK)(r<<2), r

// CHOOSE leaves the items in COLUMN. A draw's doubt is max(coin-cell, coin),
// which equals the coin just when the coin is at or above the cell.
#define CHOOSE \
	VSUB    CELL.S4, COIN.S4, TMP.S4     \
	VUMAX   COIN.S4, TMP.S4, TMP.S4      \
	FMOVQ.P F6, 16(SLOT)                 \
	VUMAX   TMP.S4, WORST.S4, WORST.S4   \
	VCMEQ   COIN.S4, TMP.S4, TMP.S4      \
	VAND    MASK.B16, TMP.B16, TMP.B16   \
	VBIT    TMP.B16, CELL.B16, COLUMN.B16

// EMIT widens the items to 64 bits and stores them. V31 is zero.
#define EMIT \
	VZIP1   V31.S4, COLUMN.S4, TMP.S4  \
	VZIP2   V31.S4, COLUMN.S4, TMP2.S4 \
	FSTPQ.P (F6, F7), 32(DST)

// MARK writes the marks to DST if there are any, and leaves in R10 whether there are.
#define MARK \
	MOVWU quickLayout_safe(TABLE), R15 \
	VDUP  R15, TMP2.S4                 \
	VMOV  WORST.B16, TMP.B16           \
	ABOVE_LIMIT                        \
	VMOV  TMP.D[0], R10                \
	VMOV  TMP.D[1], R11                \
	ORR   R11, R10                     \
	CBZ   R10, done                    \
	MOVD  FIRST, SLOT                  \
mark:                                  \
	MOVD  $0, R12                      \
	MARK2(24)                          \
	MARK2(16)                          \
	MARK2(8)                           \
	MARK2(0)                           \
	MVN   R12, R12                     \
	MOVB.P R12, 1(DST)                 \
	ADD   $32, SLOT                    \
	NEXT(mark)                         \
	MOVD  $1, R10                      \
done:

// MARK2 shifts a bit into R12 for each of two doubts, the later first: the
// carry, which is set if the doubt is at most the limit in R15.
#define MARK2(offset) \
	LDPW offset(SLOT), (R10, R11) \
	CMPW R11, R15                 \
	ADC  R12, R12, R12            \
	CMPW R10, R15                 \
	ADC  R12, R12, R12

// func pickVector(t *Table, words []uint32, dst *int, m *marks, prefetch bool) (marked bool)
TEXT ·pickVector(SB), 0, $1040-57
	MOVD t+0(FP), TABLE
	MOVD words_base+8(FP), WORDS
	MOVD words_len+16(FP), END
	MOVD dst+32(FP), DST
	SETUP
	VEOR V31.B16, V31.B16, V31.B16
	MOVD Table_quick(TABLE), QUICK
	MOVD (Table_quick+8)(TABLE), SIZE
	VDUP SIZE, N.S4
	CMP  $16, SIZE
	BHI  lookup

	// Up to 16 cells stay in registers. The array is padded to that many.
	VLD1  (QUICK), [V24.S4, V25.S4, V26.S4, V27.S4]
	VMOVI $4, FOURS.B16
	MOVW  $0x03020100, R10
	VDUP  R10, BYTES.S4
	CMP   $8, SIZE
	BHI   upTo16

upTo8:
	SPLIT
	BYTE_INDEXES
	VTBL TMP.B16, [V24.B16, V25.B16], CELL.B16
	CHOOSE
	EMIT
	NEXT(upTo8)
	B    finish

upTo16:
	SPLIT
	BYTE_INDEXES
	VTBL TMP.B16, [V24.B16, V25.B16, V26.B16, V27.B16], CELL.B16
	CHOOSE
	EMIT
	NEXT(upTo16)
	B    finish

lookup:
	FETCH
	SPLIT
	CHOOSE
	EMIT
	NEXT(lookup)

finish:
	MOVD m+40(FP), DST
	MARK
	MOVB R10, marked+56(FP)
	RET

// LOCATE turns a word into its product with its table's size, and a table index
// into the cell. The index that is checked is the one that is used, whatever
// another goroutine does to which.
#define LOCATE(word, index) \
	CMP   SIZE, index              \
	BHS   outOfRange               \
	MOVD  (SPANS)(index<<3), index \
	UMULL index, word, word        \
	LSR   $32, index, index        \
	ADD   word>>32, index, index   \
	MOVWU (QUICK)(index<<2), index

// func pickBankVector(b *Bank, words []uint32, dst, which *int, m *marks, prefetch bool) (marked, inRange bool)
TEXT ·pickBankVector(SB), 0, $3088-66
	MOVD b+0(FP), TABLE
	MOVD words_base+8(FP), WORDS
	MOVD words_len+16(FP), END
	MOVD dst+32(FP), DST
	MOVD which+40(FP), WHICH
	SETUP
	VEOR V31.B16, V31.B16, V31.B16
	MOVD Bank_quick(TABLE), QUICK
	MOVD Bank_spans(TABLE), SPANS
	MOVD (Bank_spans+8)(TABLE), SIZE
	ADD  $COINS, FIRST, R14

locate:
	LDPW.P 8(WORDS), (R10, R11)
	LDP.P  16(WHICH), (R12, R13)
	LOCATE(R10, R12)
	LOCATE(R11, R13)
	STP.P  (R10, R11), 16(R14)
	STPW.P (R12, R13), 8(SLOT)
	NEXT(locate)
	MOVD   FIRST, SLOT
	ADD    $COINS, FIRST, R14

choose:
	FLDPQ.P 32(R14), (F1, F2)
	FMOVQ   (SLOT), F5
	VUZP2   HIGH.S4, LOW.S4, COLUMN.S4
	VUZP1   HIGH.S4, LOW.S4, COIN.S4
	CHOOSE
	EMIT
	NEXT(choose)

	MOVD m+48(FP), DST
	MARK
	MOVB R10, marked+64(FP)
	MOVD $1, R10
	MOVB R10, inRange+65(FP)
	RET

outOfRange:
	MOVB ZR, marked+64(FP)
	MOVB ZR, inRange+65(FP)
	RET
