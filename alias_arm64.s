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

// func generateNEON(l *lanes, words *simd.Chunk)
//
//	V0-V3   first state word of lanes 0 to 7     R0  l
//	V4-V15  the other three, likewise            R1  next word
//	V16-V19 outputs                              R2  end of words
TEXT ·generateNEON(SB), NOSPLIT, $0-16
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

// Both functions below make eight draws a turn, in two halves that the macros
// call h. They need len(words) to be a positive multiple of 8, at most bufferWords.
//
// R10 to R13, R15 and V0 are scratch. V24 to V27 hold the cells of a small table.
#define CELLS   R0
#define WORDS   R1 // next word
#define DST     R2 // next item
#define QUICK   R3 // quick cells
#define SLOT    R4 // next slot of the scratch arrays
#define FIRST   R5 // their first slot
#define END     R6 // the end of the slots in use
#define SIZE    R7 // the table's n, or a bank's number of tables
#define TABLES  R8 // bank: next table index
#define SPANS   R9 // bank: each table's span
#define PRODUCT R14 // bank: next slot of PRODUCTS

#define LOW     V1 // the products of the first two with n
#define HIGH    V2 // and of the last two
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
#define ZERO    V31

// Go's assembler lacks these. scripts/check-encodings.sh checks them.
#define MULTIPLY_LOW  WORD $0x2eb0c001 // umull v1.2d, v0.2s, v16.2s
#define MULTIPLY_HIGH WORD $0x6eb0c002 // umull2 v2.2d, v0.4s, v16.4s
#define SPREAD_COLUMN WORD $0x4eb39c66 // mul v6.4s, v3.4s, v19.4s
#define ABOVE_LIMIT   WORD $0x6ea734c6 // cmhi v6.4s, v6.4s, v7.4s

// The frame starts with a 32-bit slot for each draw's doubt. The bank keeps the
// cells there until CHOOSE replaces them, and the 64-bit products after them.
#define PRODUCTS (4*const_bufferWords)

// SETUP expects the number of draws in END.
#define SETUP \
	ADD   $16, RSP, FIRST                   \
	MOVD  FIRST, SLOT                       \
	ADD   END<<2, FIRST, END                \
	MOVWU quickLayout_aliasMask(CELLS), R10 \
	VDUP  R10, MASK.S4                      \
	VEOR  WORST.B16, WORST.B16, WORST.B16   \
	VEOR  ZERO.B16, ZERO.B16, ZERO.B16

#define NEXT(loop) \
	ADD $32, SLOT \
	CMP END, SLOT \
	BLO loop

// MULTIPLY leaves the products of four words with n in LOW and HIGH.
#define MULTIPLY(h) \
	FMOVQ (16*h)(WORDS), F0 \
	MULTIPLY_LOW            \
	MULTIPLY_HIGH

// SPLIT gives COLUMN the high halves of the products, and COIN the low.
#define SPLIT \
	VUZP2 HIGH.S4, LOW.S4, COLUMN.S4 \
	VUZP1 HIGH.S4, LOW.S4, COIN.S4

// BYTE_INDEXES leaves in TMP where the bytes of each column's cell are.
#define BYTE_INDEXES \
	SPREAD_COLUMN                    \
	VORR BYTES.B16, TMP.B16, TMP.B16

// PERMUTE8 and PERMUTE16 pick CELL from registers.
#define PERMUTE8(h) \
	BYTE_INDEXES                               \
	VTBL TMP.B16, [V24.B16, V25.B16], CELL.B16

#define PERMUTE16(h) \
	BYTE_INDEXES                                                 \
	VTBL TMP.B16, [V24.B16, V25.B16, V26.B16, V27.B16], CELL.B16

// FETCH loads CELL from memory, moving the columns out two at a time.
#define FETCH(h) \
	FMOVD F3, R10                   \
	VMOV  COLUMN.D[1], R12          \
	LSR   $32, R10, R11             \
	LSR   $32, R12, R13             \
	FMOVS (QUICK)(R10.UXTW<<2), F5  \
	FMOVS (QUICK)(R11<<2), F6       \
	FMOVS (QUICK)(R12.UXTW<<2), F7  \
	FMOVS (QUICK)(R13<<2), F0       \
	VZIP1 TMP2.S4, CELL.S4, CELL.S4 \
	VZIP1 V0.S4, TMP.S4, TMP.S4     \
	VZIP1 TMP.S4, CELL.S4, CELL.S4

// CHOOSE leaves the items in COLUMN. A draw's doubt is max(coin-cell, coin),
// which equals the coin just when the coin is at or above the cell.
#define CHOOSE(h) \
	VSUB  CELL.S4, COIN.S4, TMP.S4      \
	VUMAX COIN.S4, TMP.S4, TMP.S4       \
	FMOVQ F6, (16*h)(SLOT)              \
	VUMAX TMP.S4, WORST.S4, WORST.S4    \
	VCMEQ COIN.S4, TMP.S4, TMP.S4       \
	VAND  MASK.B16, TMP.B16, TMP.B16    \
	VBIT  TMP.B16, CELL.B16, COLUMN.B16

// These store the items in so many bits each.
#define EMIT64(h) \
	VZIP1 ZERO.S4, COLUMN.S4, TMP.S4  \
	VZIP2 ZERO.S4, COLUMN.S4, TMP2.S4 \
	FSTPQ (F6, F7), (32*h)(DST)

#define EMIT32(h) \
	FMOVQ F3, (16*h)(DST)

#define EMIT16(h) \
	VUZP1 COLUMN.H8, COLUMN.H8, COLUMN.H8 \
	FMOVD F3, (8*h)(DST)

#define EMIT8(h) \
	VUZP1 COLUMN.H8, COLUMN.H8, COLUMN.H8    \
	VUZP1 COLUMN.B16, COLUMN.B16, COLUMN.B16 \
	FMOVS F3, (4*h)(DST)

// DRAW_AS makes all the draws and goes on to finish. load leaves four products
// in LOW and HIGH, from 8·size bytes a turn at from, and find sets CELL.
#define DRAW_AS(emit, width, loop, load, find, from, size) \
loop:  \
	load(0)             \
	SPLIT               \
	find(0)             \
	CHOOSE(0)           \
	emit(0)             \
	load(1)             \
	SPLIT               \
	find(1)             \
	CHOOSE(1)           \
	emit(1)             \
	ADD $(8*size), from \
	ADD $(8*width), DST \
	NEXT(loop)          \
	B   finish

// DRAW has a loop for each size of item, which R15 gives in bytes.
#define DRAW(loop64, loop32, loop16, loop8, load, find, from, size) \
	TBNZ $2, R15, loop32                               \
	TBNZ $1, R15, loop16                               \
	TBNZ $0, R15, loop8                                \
	DRAW_AS(EMIT64, 8, loop64, load, find, from, size) \
	DRAW_AS(EMIT32, 4, loop32, load, find, from, size) \
	DRAW_AS(EMIT16, 2, loop16, load, find, from, size) \
	DRAW_AS(EMIT8, 1, loop8, load, find, from, size)

// MARK writes the marks to DST if there are any. The label done must follow it.
#define MARK(done) \
	MOVWU  quickLayout_safe(CELLS), R15 \
	VDUP   R15, TMP2.S4                 \
	VMOV   WORST.B16, TMP.B16           \
	ABOVE_LIMIT                         \
	VMOV   TMP.D[0], R10                \
	VMOV   TMP.D[1], R11                \
	ORR    R11, R10                     \
	CBZ    R10, done                    \
	MOVD   FIRST, SLOT                  \
	mark:                               \
	MOVD   $0, R12                      \
	MARK2(24)                           \
	MARK2(16)                           \
	MARK2(8)                            \
	MARK2(0)                            \
	MVN    R12, R12                     \
	MOVB.P R12, 1(DST)                  \
	NEXT(mark)

// MARK2 shifts a bit into R12 for each of two doubts, the later first: the
// carry, which is set if the doubt is at most the limit in R15.
#define MARK2(offset) \
	LDPW offset(SLOT), (R10, R11) \
	CMPW R11, R15                 \
	ADC  R12, R12, R12            \
	CMPW R10, R15                 \
	ADC  R12, R12, R12

// func guessTableNEON(c *cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int)
TEXT ·guessTableNEON(SB), 0, $1040-56
	MOVD c+0(FP), CELLS
	MOVD words_base+8(FP), WORDS
	MOVD words_len+16(FP), END
	MOVD items+32(FP), DST
	MOVD size+48(FP), R15
	SETUP
	MOVD cells_quick(CELLS), QUICK
	MOVD (cells_quick+8)(CELLS), SIZE
	VDUP SIZE, N.S4
	CMP  $16, SIZE
	BHI  lookup

	// Up to 16 cells stay in registers, for a batch too short for byte planes.
	// The array is padded to that many.
	VLD1  (QUICK), [V24.S4, V25.S4, V26.S4, V27.S4]
	VMOVI $4, FOURS.B16
	MOVW  $0x03020100, R10
	VDUP  R10, BYTES.S4
	CMP   $8, SIZE
	BHI   upTo16
	DRAW(upTo8as64, upTo8as32, upTo8as16, upTo8as8, MULTIPLY, PERMUTE8, WORDS, 4)

upTo16:
	DRAW(upTo16as64, upTo16as32, upTo16as16, upTo16as8, MULTIPLY, PERMUTE16, WORDS, 4)

lookup:
	DRAW(lookupAs64, lookupAs32, lookupAs16, lookupAs8, MULTIPLY, FETCH, WORDS, 4)

finish:
	MOVD m+40(FP), DST
	MARK(done)

done:
	RET

// LOCATE turns a word into its product with its table's size, and a table index into the cell.
#define LOCATE(word, index) \
	MOVD  (SPANS)(index<<3), index \
	UMULL index, word, word        \
	LSR   $32, index, index        \
	ADD   word>>32, index, index   \
	MOVWU (QUICK)(index<<2), index

// These locate draws i and i+1. Their indexes come from a copy that is in range, or
// from the caller's own, which DIRECT checks against the number of tables in SIZE.
#define COPIED(i) \
	LDPW (4*i)(TABLES), (R12, R13) \
	LOCATE(R10, R12)               \
	LOCATE(R11, R13)

#define DIRECT(i) \
	LDP (8*i)(TABLES), (R12, R13) \
	CMP SIZE, R12                 \
	BHS outOfRange                \
	LOCATE(R10, R12)              \
	CMP SIZE, R13                 \
	BHS outOfRange                \
	LOCATE(R11, R13)

// LOCATE2 stores the products and the cells of draws i and i+1.
#define LOCATE2(read, i) \
	LDPW (4*i)(WORDS), (R10, R11)   \
	read(i)                         \
	STP  (R10, R11), (8*i)(PRODUCT) \
	STPW (R12, R13), (4*i)(SLOT)

#define LOCATE_ALL(read, size, loop) \
loop: \
	LOCATE2(read, 0)      \
	LOCATE2(read, 2)      \
	LOCATE2(read, 4)      \
	LOCATE2(read, 6)      \
	ADD $32, WORDS        \
	ADD $(8*size), TABLES \
	ADD $64, PRODUCT      \
	NEXT(loop)

// STORED loads back what LOCATE2 stored for four draws, which leaves nothing to find.
#define STORED(h) \
	FLDPQ (32*h)(PRODUCT), (F1, F2) \
	FMOVQ (16*h)(SLOT), F5

#define FOUND(h)

// func guessBankNEON(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, direct bool) (done int)
TEXT ·guessBankNEON(SB), 0, $3088-104
	MOVD  c+0(FP), CELLS
	MOVD  spans_base+8(FP), SPANS
	MOVD  spans_len+16(FP), SIZE
	MOVD  tables+32(FP), TABLES
	MOVD  words_base+40(FP), WORDS
	MOVD  words_len+48(FP), END
	MOVD  items+64(FP), DST
	MOVD  size+80(FP), R15
	MOVD  END, done+96(FP)
	SETUP
	MOVD  cells_quick(CELLS), QUICK
	ADD   $PRODUCTS, FIRST, PRODUCT
	MOVBU direct+88(FP), R10
	CBZ   R10, copied
	LOCATE_ALL(DIRECT, 8, direct)
	B     located
	LOCATE_ALL(COPIED, 4, copied)

located:
	MOVD FIRST, SLOT
	ADD  $PRODUCTS, FIRST, PRODUCT
	DRAW(chooseAs64, chooseAs32, chooseAs16, chooseAs8, STORED, FOUND, PRODUCT, 8)

finish:
	MOVD m+72(FP), DST
	MARK(leave)

leave:
	RET

outOfRange:
	MOVD ZR, done+96(FP)
	RET
