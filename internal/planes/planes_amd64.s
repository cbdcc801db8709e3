//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "xoshiro_avx2_amd64.h"

// The AVX2 kernel for small tables. It makes 32 draws a step from byte planes,
// which planes.go explains.
//
// Put no label just before a PCALIGN: a forward jump to one can hang the assembler.

// AX, CX, DI and R9 are scratch.
#define PLANES  BX  // the planes, in the frame
#define I       DX  // the first draw of this step
#define WORDS   SI
#define DST     R8
#define SIZE    R10 // of an item, in bytes
#define ITEMS   R11 // how many the table has
#define LAST    R12 // where the last step starts
#define DOUBTED R13 // a bit for each byte of COLUMN whose draw is in doubt

#define COLUMN  Y0 // 32 bytes
#define COIN1   Y1 // 16 bits for each of the first 16 draws
#define COIN2   Y2 // and for each of the last
#define LOW     Y3 // the low bytes of the cells
#define HIGH    Y4
#define ALIAS   Y5
#define TMP     Y6
#define TMP2    Y7
#define INDEX   Y8 // the column, counted from the start of a block
#define N       Y9
#define SIXTEEN Y10
#define BIAS    Y11 // 126-n, in every byte
#define LOWS    Y12 // the planes of the first block
#define HIGHS   Y13
#define ALIASES Y14

// A block is 16 columns. It has three planes, each in both halves of a vector.
#define BLOCK 96

// A step's draws are four groups of eight. The low half of a vector has the first
// four of each group, and the high half the rest. Within a half, a group has every
// other byte, from byte 0, 1, 8 or 9 on. drawAt gives the draw of each byte.
DATA drawAt<>+0(SB)/8, $0x0b030a0209010800
DATA drawAt<>+8(SB)/8, $0x1b131a1219111810
DATA drawAt<>+16(SB)/8, $0x0f070e060d050c04
DATA drawAt<>+24(SB)/8, $0x1f171e161d151c14
GLOBL drawAt<>(SB), RODATA|NOPTR, $32

// WIDENER is a shuffle that makes a group's bytes so many bytes wide.
#define WIDENER(name, at, width, first) \
	DATA name<>+(at)(SB)/width, $(first-256)         \
	DATA name<>+(at+width)(SB)/width, $(first-254)   \
	DATA name<>+(at+2*width)(SB)/width, $(first-252) \
	DATA name<>+(at+3*width)(SB)/width, $(first-250)

WIDENER(to64, 0, 8, 0)
WIDENER(to64, 32, 8, 1)
WIDENER(to64, 64, 8, 8)
WIDENER(to64, 96, 8, 9)
GLOBL to64<>(SB), RODATA|NOPTR, $128

WIDENER(to32, 0, 4, 0)
WIDENER(to32, 16, 4, 1)
WIDENER(to32, 32, 4, 8)
WIDENER(to32, 48, 4, 9)
GLOBL to32<>(SB), RODATA|NOPTR, $64

// byGroup brings each group's four bytes together. to8 and to16 then order those fours.
DATA byGroup<>+0(SB)/8, $0x0705030106040200
DATA byGroup<>+8(SB)/8, $0x0f0d0b090e0c0a08
GLOBL byGroup<>(SB), RODATA|NOPTR, $16

#define PAIR(name, i, first) \
	DATA name<>+(8*i)(SB)/4, $(first)     \
	DATA name<>+(8*i+4)(SB)/4, $(first+4)

#define PERMUTATION(name, a, b, c, d) \
	PAIR(name, 0, a)                    \
	PAIR(name, 1, b)                    \
	PAIR(name, 2, c)                    \
	PAIR(name, 3, d)                    \
	GLOBL name<>(SB), RODATA|NOPTR, $32

PERMUTATION(to8, 0, 1, 2, 3)
PERMUTATION(to16, 0, 2, 1, 3)

// byPlane sorts four cells into their bytes 0, 2 and 3. The two permutations
// gather a plane from four such sets.
DATA byPlane<>+0(SB)/8, $0x0e0a06020c080400
DATA byPlane<>+8(SB)/8, $0x0f0b0703
GLOBL byPlane<>(SB), RODATA|NOPTR, $16

PERMUTATION(firstPlane, 0, 1, 0, 1)
PERMUTATION(secondPlane, 2, 3, 2, 3)

DATA highOne<>+0(SB)/4, $0x10000
GLOBL highOne<>(SB), RODATA|NOPTR, $4

DATA sixteens<>+0(SB)/4, $0x10101010
GLOBL sixteens<>(SB), RODATA|NOPTR, $4

// KEEP_PLANE stores a plane xored with that of the block before.
#define KEEP_PLANE(plane, before, at) \
	VPXOR   plane, before, before \
	VMOVDQA before, at(DI)        \
	VMOVDQA plane, before

// TOPS sets out to the top 16 bits of the words of two groups.
#define TOPS(at, out) \
	VMOVDQU  (at+2)(WORDS)(I*4), out              \
	VPBLENDW $0xAA, (at+32)(WORDS)(I*4), out, out

#define XOR_PLANE(at, out) \
	VMOVDQA (at)(PLANES), TMP \
	VPSHUFB INDEX, TMP, TMP   \
	VPXOR   TMP, out, out

// XOR_BLOCK adds block i to the lookup, if the table has it. A column before the
// block has a negative index, for which a shuffle gives 0. So the xors that a
// column takes cancel out, and leave the bytes of its own block.
#define XOR_BLOCK(i, index) \
	CMPQ   ITEMS, $(16*i)         \
	JBE    found                  \
	VPSUBB SIXTEEN, index, INDEX  \
	XOR_PLANE(BLOCK*i, LOW)       \
	XOR_PLANE(BLOCK*i+32, HIGH)   \
	XOR_PLANE(BLOCK*i+64, ALIAS)

// DOUBT turns 16 cells into max(coin-cell, coin), and their coins into all ones
// where the alias is drawn.
#define DOUBT(cell, coin) \
	VPSUBW   cell, coin, cell \
	VPMAXUW  coin, cell, cell \
	VPCMPEQW cell, coin, coin

#define EMIT64(group) \
	VMOVDQU to64<>+(32*group)(SB), INDEX  \
	VPSHUFB INDEX, LOW, TMP               \
	VPSHUFB INDEX, HIGH, TMP2             \
	VMOVDQU TMP, (64*group)(DST)(I*8)     \
	VMOVDQU TMP2, (64*group+32)(DST)(I*8)

#define EMIT32(group) \
	VBROADCASTI128 to32<>+(16*group)(SB), TMP \
	VPSHUFB        TMP, COLUMN, TMP           \
	VMOVDQU        TMP, (32*group)(DST)(I*4)

#define REORDER(permutation) \
	VBROADCASTI128 byGroup<>(SB), TMP      \
	VPSHUFB        TMP, COLUMN, COLUMN     \
	VMOVDQU        permutation<>(SB), TMP  \
	VPERMD         COLUMN, TMP, COLUMN

#define NEXT \
	TESTL DOUBTED, DOUBTED \
	JNE   again            \
	ADDQ  $32, I           \
	CMPQ  I, LAST          \
	JLE   step             \
	JMP   tail

// func guessAVX2(c *Cells, l *Lanes, words []uint32, items unsafe.Pointer, buffers int, m *simd.Marks, size int) (sure int)
TEXT ·guessAVX2(SB), 0, $512-80
	MOVQ c+0(FP), AX
	MOVQ words_base+16(FP), WORDS
	MOVQ words_len+24(FP), LAST
	SUBQ $32, LAST
	MOVQ items+40(FP), DST
	MOVQ size+64(FP), SIZE
	MOVQ $0, sure+72(FP)
	MOVQ (Cells_Quick+8)(AX), ITEMS
	LEAQ 31(SP), PLANES
	ANDQ $~31, PLANES

	// The cells are padded to a whole block.
	MOVQ           Cells_Quick(AX), R9
	VPBROADCASTB   Cells_AliasMask(AX), Y8
	VPBROADCASTD   highOne<>(SB), Y9
	VBROADCASTI128 byPlane<>(SB), Y10
	VMOVDQU        firstPlane<>(SB), Y11
	VMOVDQU        secondPlane<>(SB), Y2
	VPXOR          LOWS, LOWS, LOWS
	VPXOR          HIGHS, HIGHS, HIGHS
	VPXOR          ALIASES, ALIASES, ALIASES
	MOVQ           PLANES, DI
	MOVQ           ITEMS, CX

derive:
	VPADDUSW   (R9), Y9, Y0
	VPADDUSW   32(R9), Y9, Y1
	VPSHUFB    Y10, Y0, Y0
	VPSHUFB    Y10, Y1, Y1
	VPUNPCKLDQ Y1, Y0, TMP
	VPUNPCKHDQ Y1, Y0, TMP2
	VPERMD     TMP, Y2, LOW
	VPERMD     TMP2, Y11, HIGH
	VPERMD     TMP, Y11, ALIAS
	VPAND      Y8, ALIAS, ALIAS
	KEEP_PLANE(LOW, LOWS, 0)
	KEEP_PLANE(HIGH, HIGHS, 32)
	KEEP_PLANE(ALIAS, ALIASES, 64)
	ADDQ       $64, R9
	ADDQ       $BLOCK, DI
	SUBQ       $16, CX
	JGT        derive

buffer:
	MOVQ  l+8(FP), AX
	TESTQ AX, AX
	JEQ   generated
	MOVQ  WORDS, DI
	GENERATE_BUFFER

generated:
	MOVQ         c+0(FP), AX
	VPBROADCASTW (Cells_Quick+8)(AX), N
	VPBROADCASTD sixteens<>(SB), SIXTEEN
	MOVL         $126, AX
	SUBL         ITEMS, AX
	VMOVD        AX, X11
	VPBROADCASTB X11, BIAS
	VMOVDQA      0(PLANES), LOWS
	VMOVDQA      32(PLANES), HIGHS
	VMOVDQA      64(PLANES), ALIASES
	XORL         I, I
	PCALIGN      $32

step:
	TOPS(0, COIN1)
	TOPS(64, COIN2)
	VPMULHUW  N, COIN1, COLUMN
	VPMULHUW  N, COIN2, TMP
	VPMULLW   N, COIN1, COIN1
	VPMULLW   N, COIN2, COIN2
	VPACKUSWB TMP, COLUMN, COLUMN
	VPSHUFB   COLUMN, LOWS, LOW
	VPSHUFB   COLUMN, HIGHS, HIGH
	VPSHUFB   COLUMN, ALIASES, ALIAS
	XOR_BLOCK(1, COLUMN)
	XOR_BLOCK(2, INDEX)
	XOR_BLOCK(3, INDEX)
	XOR_BLOCK(4, INDEX)

found:
	VPUNPCKLBW HIGH, LOW, TMP
	VPUNPCKHBW HIGH, LOW, TMP2
	DOUBT(TMP, COIN1)
	DOUBT(TMP2, COIN2)

	// As signed numbers, the doubts that are not safe run from -n-1 to -1. They
	// keep their values as bytes, and only they keep their top bit past BIAS.
	VPACKSSWB TMP2, TMP, TMP
	VPSUBUSB  BIAS, TMP, TMP
	VPMOVMSKB TMP, DOUBTED
	VPACKSSWB COIN2, COIN1, TMP
	VPBLENDVB TMP, ALIAS, COLUMN, COLUMN

	CMPQ SIZE, $2
	JA   wide
	JEQ  as16
	REORDER(to8)
	VMOVDQU COLUMN, (DST)(I*1)
	NEXT

as16:
	REORDER(to16)
	VPXOR      TMP2, TMP2, TMP2
	VPUNPCKLBW TMP2, COLUMN, TMP
	VPUNPCKHBW TMP2, COLUMN, TMP2
	VMOVDQU    TMP, (DST)(I*2)
	VMOVDQU    TMP2, 32(DST)(I*2)
	NEXT

wide:
	CMPQ        SIZE, $4
	JEQ         as32
	VINSERTI128 $1, X0, COLUMN, LOW
	VPERM2I128  $0x11, COLUMN, COLUMN, HIGH
	EMIT64(0)
	EMIT64(1)
	EMIT64(2)
	EMIT64(3)
	NEXT

as32:
	EMIT32(0)
	EMIT32(1)
	EMIT32(2)
	EMIT32(3)
	NEXT

again:
	// Guess the first draw in doubt from its whole word. CX is the draw, AX its
	// coin, R9 its item and DI its cell. An item differs only in its low byte.
	BSFL    DOUBTED, CX
	LEAL    -1(DOUBTED), AX
	ANDL    AX, DOUBTED
	LEAQ    drawAt<>(SB), AX
	MOVBLZX (AX)(CX*1), CX
	ADDQ    I, CX
	MOVL    (WORDS)(CX*4), AX
	IMULQ   ITEMS, AX
	MOVQ    AX, R9
	SHRQ    $32, R9
	MOVQ    c+0(FP), DI
	MOVQ    Cells_Quick(DI), DI
	MOVL    (DI)(R9*4), DI
	CMPL    AX, DI
	CMOVLCC DI, R9
	NEGL    DI
	ADDL    AX, DI
	CMPL    DI, AX
	CMOVLHI DI, AX
	MOVQ    c+0(FP), DI
	ANDL    Cells_AliasMask(DI), R9
	CMPL    AX, Cells_Safe(DI)
	JBE     sure
	MOVQ    m+56(FP), AX
	BTSL    CX, (AX)
	MOVQ    $1, buffers+48(FP)

sure:
	IMULQ SIZE, CX
	MOVB  R9, (DST)(CX*1)
	NEXT

tail:
	// What is left of the words takes a step that overlaps the one before.
	SUBQ $32, I
	CMPQ I, LAST
	MOVQ LAST, I
	JNE  step

	DECQ buffers+48(FP)
	JEQ  done
	ADDQ $const_bufferWords, sure+72(FP)
	MOVQ $const_bufferWords, AX
	IMULQ SIZE, AX
	ADDQ AX, DST
	JMP  buffer

done:
	VZEROUPPER
	RET
