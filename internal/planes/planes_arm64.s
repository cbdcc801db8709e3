//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The NEON kernel for small tables. It makes 16 draws a step from byte planes,
// which planes.go explains.

// R12 to R15 and V0 to V7 are scratch. V8 to V15 are shuffles that widen two items
// each. The planes take four registers each: the cells' low bytes from V16 on,
// their high bytes from V20, and the aliases from V24.
#define CELLS   R0
#define WORDS   R1
#define DST     R2
#define QUICK   R3
#define ITEMS   R4  // how many the table has
#define SIZE    R5  // of an item, in bytes
#define I       R6  // the first draw of this step
#define LAST    R7  // where the last step starts
#define FROM    R8  // this step's words
#define TO      R9  // and its items
#define DOUBTED R10 // four bits for each draw that is in doubt
#define MARKS   R11

#define COLUMN V2
#define N      V28
#define SAFE   V29
#define ZERO   V31

// Go's assembler lacks these. scripts/check-encodings.sh checks them.
#define ADD_ONE_1  WORD $0x6e670c84 // uqadd v4.8h, v4.8h, v7.8h
#define ADD_ONE_2  WORD $0x6e670ca5 // uqadd v5.8h, v5.8h, v7.8h
#define MULTIPLY_1 WORD $0x2e7cc004 // umull v4.4s, v0.4h, v28.4h
#define MULTIPLY_2 WORD $0x6e7cc005 // umull2 v5.4s, v0.8h, v28.8h
#define MULTIPLY_3 WORD $0x2e7cc046 // umull v6.4s, v2.4h, v28.4h
#define MULTIPLY_4 WORD $0x6e7cc047 // umull2 v7.4s, v2.8h, v28.8h
#define UNSAFE_1   WORD $0x6e7d34c6 // cmhi v6.8h, v6.8h, v29.8h
#define UNSAFE_2   WORD $0x6e7d34e7 // cmhi v7.8h, v7.8h, v29.8h
#define TO_NIBBLES WORD $0x0f0c84c6 // shrn v6.8b, v6.8h, #4

// DERIVE makes the planes of block i, whose 16 cells are padded if they are the last.
// V6 must be aliasMask in every byte, and V7 one in every 16 bits.
#define DERIVE(i, lows, highs, aliases) \
	FLDPQ (64*i)(QUICK), (F0, F1)     \
	FLDPQ (64*i+32)(QUICK), (F2, F3)  \
	VUZP2 V1.H8, V0.H8, V4.H8         \
	VUZP2 V3.H8, V2.H8, V5.H8         \
	ADD_ONE_1                         \
	ADD_ONE_2                         \
	VUZP1 V5.B16, V4.B16, lows.B16    \
	VUZP2 V5.B16, V4.B16, highs.B16   \
	VUZP1 V1.H8, V0.H8, V0.H8         \
	VUZP1 V3.H8, V2.H8, V2.H8         \
	VUZP1 V2.B16, V0.B16, V0.B16      \
	VAND  V6.B16, V0.B16, aliases.B16 \
	CMP   $(16*i+16), ITEMS           \
	BLS   derived

// SPLIT leaves the coins in V0 and V1, and the columns in COLUMN.
#define SPLIT \
	FLDPQ 0(FROM), (F0, F1)          \
	FLDPQ 32(FROM), (F2, F3)         \
	VUZP2 V1.H8, V0.H8, V0.H8        \
	VUZP2 V3.H8, V2.H8, V2.H8        \
	MULTIPLY_1                       \
	MULTIPLY_2                       \
	MULTIPLY_3                       \
	MULTIPLY_4                       \
	VUZP1 V5.H8, V4.H8, V0.H8        \
	VUZP1 V7.H8, V6.H8, V1.H8        \
	VUZP2 V5.H8, V4.H8, V4.H8        \
	VUZP2 V7.H8, V6.H8, V6.H8        \
	VUZP1 V6.B16, V4.B16, COLUMN.B16

// These look the columns up in the three planes, into V3, V4 and V5.
#define AMONG16 \
	VTBL COLUMN.B16, [V16.B16], V3.B16 \
	VTBL COLUMN.B16, [V20.B16], V4.B16 \
	VTBL COLUMN.B16, [V24.B16], V5.B16

#define AMONG32 \
	VTBL COLUMN.B16, [V16.B16, V17.B16], V3.B16 \
	VTBL COLUMN.B16, [V20.B16, V21.B16], V4.B16 \
	VTBL COLUMN.B16, [V24.B16, V25.B16], V5.B16

#define AMONG64 \
	VTBL COLUMN.B16, [V16.B16, V17.B16, V18.B16, V19.B16], V3.B16 \
	VTBL COLUMN.B16, [V20.B16, V21.B16, V22.B16, V23.B16], V4.B16 \
	VTBL COLUMN.B16, [V24.B16, V25.B16, V26.B16, V27.B16], V5.B16

// DOUBT turns 8 cells into max(coin-cell, coin), and their coins into all ones
// where the alias is drawn.
#define DOUBT(cell, coin) \
	VSUB  cell.H8, coin.H8, cell.H8 \
	VUMAX coin.H8, cell.H8, cell.H8 \
	VCMEQ cell.H8, coin.H8, coin.H8

// CHOOSE leaves the items in COLUMN, and sets DOUBTED.
#define CHOOSE \
	VZIP1 V4.B16, V3.B16, V6.B16     \
	VZIP2 V4.B16, V3.B16, V7.B16     \
	DOUBT(V6, V0)                    \
	DOUBT(V7, V1)                    \
	VUZP1 V1.B16, V0.B16, V0.B16     \
	VBIT  V0.B16, V5.B16, COLUMN.B16 \
	UNSAFE_1                         \
	UNSAFE_2                         \
	VUZP1 V7.B16, V6.B16, V6.B16     \
	TO_NIBBLES                       \
	FMOVD F6, DOUBTED

// These store the items in so many bits each.
#define FOUR64(at, first, second) \
	VTBL  first.B16, [COLUMN.B16], V0.B16  \
	VTBL  second.B16, [COLUMN.B16], V1.B16 \
	FSTPQ (F0, F1), at(TO)

#define EMIT64 \
	FOUR64(0, V8, V9)    \
	FOUR64(32, V10, V11) \
	FOUR64(64, V12, V13) \
	FOUR64(96, V14, V15)

#define WIDEN \
	VZIP1 ZERO.B16, COLUMN.B16, V3.B16 \
	VZIP2 ZERO.B16, COLUMN.B16, V4.B16

#define EIGHT32(at, items) \
	VZIP1 ZERO.H8, items.H8, V0.H8 \
	VZIP2 ZERO.H8, items.H8, V1.H8 \
	FSTPQ (F0, F1), at(TO)

#define EMIT32 \
	WIDEN           \
	EIGHT32(0, V3)  \
	EIGHT32(32, V4)

#define EMIT16 \
	WIDEN                \
	FSTPQ (F3, F4), (TO)

#define EMIT8 \
	FMOVQ F2, (TO)

#define DRAW_AS(emit, width, among, loop) \
loop:  \
	SPLIT                \
	among                \
	CHOOSE               \
	emit                 \
	CBNZ DOUBTED, again  \
	ADD  $64, FROM       \
	ADD  $(16*width), TO \
	ADD  $16, I          \
	CMP  LAST, I         \
	BLE  loop            \
	B    tail

// DRAW has a loop for each size of item.
#define DRAW(among, loop64, loop32, loop16, loop8) \
	TBNZ $2, SIZE, loop32             \
	TBNZ $1, SIZE, loop16             \
	TBNZ $0, SIZE, loop8              \
	DRAW_AS(EMIT64, 8, among, loop64) \
	DRAW_AS(EMIT32, 4, among, loop32) \
	DRAW_AS(EMIT16, 2, among, loop16) \
	DRAW_AS(EMIT8, 1, among, loop8)

// func guessNEON(c *Cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int)
TEXT ·guessNEON(SB), NOSPLIT, $0-56
	MOVD  c+0(FP), CELLS
	MOVD  words_base+8(FP), WORDS
	MOVD  words_len+16(FP), LAST
	SUB   $16, LAST
	MOVD  items+32(FP), DST
	MOVD  m+40(FP), MARKS
	MOVD  size+48(FP), SIZE
	MOVD  Cells_Quick(CELLS), QUICK
	MOVD  (Cells_Quick+8)(CELLS), ITEMS
	MOVWU Cells_AliasMask(CELLS), R12
	VDUP  R12, V6.B16
	MOVD  $1, R12
	VDUP  R12, V7.H8
	DERIVE(0, V16, V20, V24)
	DERIVE(1, V17, V21, V25)
	DERIVE(2, V18, V22, V26)
	DERIVE(3, V19, V23, V27)

derived:
	VDUP ITEMS, N.H8
	MOVD $-2, R12
	SUB  ITEMS, R12
	VDUP R12, SAFE.H8
	VEOR ZERO.B16, ZERO.B16, ZERO.B16
	MOVD $0, I

	// A shuffle gives 0 for an index of 255.
	MOVD $-256, R12
	VDUP R12, V8.D2
	ADD  $1, R12
	VMOV R12, V8.D[1]
	MOVD $2, R12
	VDUP R12, V0.D2
	VADD V0.D2, V8.D2, V9.D2
	VADD V0.D2, V9.D2, V10.D2
	VADD V0.D2, V10.D2, V11.D2
	VADD V0.D2, V11.D2, V12.D2
	VADD V0.D2, V12.D2, V13.D2
	VADD V0.D2, V13.D2, V14.D2
	VADD V0.D2, V14.D2, V15.D2

resume:
	ADD  I<<2, WORDS, FROM
	MADD I, DST, SIZE, TO
	CMP  $32, ITEMS
	BHI  upTo64
	CMP  $16, ITEMS
	BHI  upTo32
	DRAW(AMONG16, upTo16as64, upTo16as32, upTo16as16, upTo16as8)

upTo32:
	DRAW(AMONG32, upTo32as64, upTo32as32, upTo32as16, upTo32as8)

upTo64:
	DRAW(AMONG64, upTo64as64, upTo64as32, upTo64as16, upTo64as8)

again:
	// Guess the last draw in doubt from its whole word. R12 is the draw, R13 its
	// coin, R14 its item and R15 its cell. An item differs only in its low byte.
	CLZ   DOUBTED, R12
	MOVD  $(-1<<60), R13
	LSR   R12, R13
	BIC   R13, DOUBTED
	EOR   $63, R12
	ADD   R12>>2, I, R12
	MOVWU (WORDS)(R12<<2), R13
	MUL   ITEMS, R13
	LSR   $32, R13, R14
	MOVWU (QUICK)(R14<<2), R15
	CMPW  R15, R13
	CSEL  HS, R15, R14, R14
	SUBW  R15, R13, R15
	CMPW  R15, R13
	CSEL  LO, R15, R13, R13
	MOVWU Cells_AliasMask(CELLS), R15
	AND   R15, R14
	MUL   SIZE, R12, R15
	MOVB  R14, (DST)(R15)
	MOVWU Cells_Safe(CELLS), R15
	CMPW  R15, R13
	BLS   sure
	LSR   $6, R12, R13
	MOVD  $1, R14
	LSL   R12, R14
	MOVD  (MARKS)(R13<<3), R15
	ORR   R14, R15
	MOVD  R15, (MARKS)(R13<<3)

sure:
	CBNZ DOUBTED, again
	ADD  $16, I
	CMP  LAST, I
	BLE  resume

tail:
	// What is left of the words takes a step that overlaps the one before.
	SUB  $16, I
	CMP  LAST, I
	MOVD LAST, I
	BNE  resume
	RET
