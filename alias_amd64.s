//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "internal/planes/xoshiro_avx2_amd64.h"

// The AVX2 kernel. alias_generic.go says what it computes, and layout.go why
// that is exact. It has no gather: plain loads were twice as fast where measured.
//
// Put no label just before a PCALIGN: a forward jump to one can hang the assembler.

// func generateAVX2(l *lanes, words *simd.Chunk)
TEXT ·generateAVX2(SB), NOSPLIT, $0-16
	MOVQ l+0(FP), AX
	MOVQ words+8(FP), DI
	GENERATE_BUFFER
	VZEROUPPER
	RET

// The functions below make eight draws at a time. Between SPLIT and EMIT the eight
// are in the order 0 1 4 5 2 3 6 7, in which 64-bit items never cross the register's halves.
//
// AX and R9 are scratch. Y6 to Y9 hold the cells of a small table, or a bank's spans.
#define CELLS   R10
#define I       DX // counts the draws, from FIRST up to zero
#define FIRST   CX // minus the number of draws
#define WORDS   SI // the end of words
#define DST     DI // the next item
#define SCRATCH R8 // the end of the first scratch array
#define QUICK   BX // quick cells
#define TABLES  R11 // bank: the end of tables
#define SPANS   R12 // bank: each table's span

#define COLUMN  Y0
#define COIN    Y1
#define CELL    Y2
#define TMP     Y3
#define TMP2    Y4
#define TMP3    Y5
#define WORST   Y11 // the greatest doubt so far
#define MASK    Y12 // aliasMask
#define ZERO    Y13
#define N       Y14

// The scratch arrays lie in the frame, and have a 32-bit slot for each draw.
#define COLUMNS 0
#define COINS   (4*const_bufferWords)
#define DOUBTS  (8*const_bufferWords)
#define INDEXES (12*const_bufferWords) // bank: where the cells are

// SETUP expects CELLS, the number of draws in FIRST, and WORDS at its start.
#define SETUP \
	LEAQ         (WORDS)(FIRST*4), WORDS            \
	LEAQ         (32-1)(SP)(FIRST*4), SCRATCH       \
	ANDQ         $~31, SCRATCH                      \
	NEGQ         FIRST                              \
	MOVQ         FIRST, I                           \
	MOVQ         cells_quick(CELLS), QUICK          \
	VPBROADCASTD (cells_quick+8)(CELLS), N          \
	VPBROADCASTD quickLayout_aliasMask(CELLS), MASK \
	VPXOR        ZERO, ZERO, ZERO                   \
	VPXOR        WORST, WORST, WORST

#define NEXT(loop) \
	ADDQ $8, I \
	JNZ  loop

// SPLIT multiplies the four words from slot I on, and the next four, by their
// tables' sizes. COLUMN gets the high halves of the products, and COIN the low.
#define SPLIT(firstSizes, lastSizes) \
	VPMOVZXDQ (WORDS)(I*4), TMP        \
	VPMOVZXDQ 16(WORDS)(I*4), COIN     \
	VPMULUDQ  firstSizes, TMP, TMP     \
	VPMULUDQ  lastSizes, COIN, COIN    \
	VSHUFPS   $0xDD, COIN, TMP, COLUMN \
	VSHUFPS   $0x88, COIN, TMP, COIN

// SET_ASIDE stores COLUMN and COIN for FETCH. The columns then reach the general
// registers by loads, and not by shuffles.
#define SET_ASIDE \
	VMOVDQA COLUMN, COLUMNS(SCRATCH)(I*4) \
	VMOVDQA COIN, COINS(SCRATCH)(I*4)

// PERMUTE16 picks cells from two registers by bits 0 to 3 of COLUMN.
// The sign of TMP2 must be bit 3.
#define PERMUTE16(low, high, out) \
	VPERMD    low, COLUMN, out    \
	VPERMD    high, COLUMN, TMP   \
	VBLENDVPS TMP2, TMP, out, out

// These three set COLUMN, COIN and CELL for a table that is in registers.
#define AMONG8 \
	SPLIT(N, N)             \
	VPERMD Y6, COLUMN, CELL

#define AMONG16 \
	SPLIT(N, N)              \
	VPSLLD $28, COLUMN, TMP2 \
	PERMUTE16(Y6, Y7, CELL)

#define AMONG32 \
	AMONG16                          \
	PERMUTE16(Y8, Y9, TMP3)          \
	VPSLLD    $27, COLUMN, TMP2      \
	VBLENDVPS TMP2, TMP3, CELL, CELL

// PAIR loads two 32-bit values into AX and R9 at once, since loads are what runs short.
#define PAIR(from) \
	MOVQ from, R9 \
	MOVL R9, AX   \
	SHRQ $32, R9

// FETCH2 loads the cells for slots i and i+1 into those lanes of out.
#define FETCH2(indexes, i, out) \
	PAIR((indexes+4*i)(SCRATCH)(I*4))   \
	VPBROADCASTD (QUICK)(AX*4), out     \
	VPBROADCASTD (QUICK)(R9*4), TMP     \
	VPBLENDD     $(2<<i), TMP, out, out

// FETCH loads COLUMN and COIN back from the scratch arrays, and CELL from memory.
#define FETCH(indexes) \
	FETCH2(indexes, 0, CELL)               \
	FETCH2(indexes, 2, TMP2)               \
	VPBLENDD $0x0C, TMP2, CELL, CELL       \
	FETCH2(indexes, 4, TMP2)               \
	FETCH2(indexes, 6, TMP3)               \
	VPBLENDD $0xC0, TMP3, TMP2, TMP2       \
	VPBLENDD $0xF0, TMP2, CELL, CELL       \
	VMOVDQA  COLUMNS(SCRATCH)(I*4), COLUMN \
	VMOVDQA  COINS(SCRATCH)(I*4), COIN

#define PREFETCH2(indexes, i) \
	MOVL       (indexes+4*i)(SCRATCH)(I*4), AX   \
	MOVL       (indexes+4*i+4)(SCRATCH)(I*4), R9 \
	PREFETCHT1 (QUICK)(AX*4)                     \
	PREFETCHT1 (QUICK)(R9*4)

#define PREFETCH8(indexes) \
	PREFETCH2(indexes, 0) \
	PREFETCH2(indexes, 2) \
	PREFETCH2(indexes, 4) \
	PREFETCH2(indexes, 6)

// PREFETCH asks for all the chunk's cells. The second-level cache can have more
// misses in flight than the first.
#define PREFETCH(indexes) \
ahead:  \
	PREFETCH8(indexes) \
	NEXT(ahead)        \
	MOVQ FIRST, I

// CHOOSE leaves the items in COLUMN. A draw's doubt is max(coin-cell, coin),
// which equals the coin just when the coin is at or above the cell.
#define CHOOSE(mask) \
	VPSUBD    CELL, COIN, TMP           \
	VPMAXUD   COIN, TMP, TMP            \
	VMOVDQA   TMP, DOUBTS(SCRATCH)(I*4) \
	VPMAXUD   TMP, WORST, WORST         \
	VPCMPEQD  COIN, TMP, TMP            \
	VPAND     mask, CELL, CELL          \
	VBLENDVPS TMP, CELL, COLUMN, COLUMN

// These store the items in so many bits each, and move DST past them.
#define EMIT64(zero) \
	VPUNPCKLDQ zero, COLUMN, TMP    \
	VPUNPCKHDQ zero, COLUMN, COLUMN \
	VMOVDQU    TMP, 0(DST)          \
	VMOVDQU    COLUMN, 32(DST)      \
	ADDQ       $64, DST

#define EMIT32 \
	VPERMQ  $0xD8, COLUMN, COLUMN \
	VMOVDQU COLUMN, (DST)         \
	ADDQ    $32, DST

// PACK16 leaves the items in order in X0, the low half of COLUMN.
#define PACK16 \
	VEXTRACTI128 $1, COLUMN, X3 \
	VPACKUSDW    X3, X0, X0     \
	VPSHUFD      $0xD8, X0, X0

#define EMIT16 \
	PACK16            \
	VMOVDQU X0, (DST) \
	ADDQ    $16, DST

#define EMIT8 \
	PACK16               \
	VPACKUSWB X0, X0, X0 \
	VMOVQ     X0, (DST)  \
	ADDQ      $8, DST

// BY_SIZE goes to the label for items of AX bytes, or on if they have 64 bits.
#define BY_SIZE(to32, to16, to8) \
	CMPQ AX, $2 \
	JB   to8    \
	JEQ  to16   \
	CMPQ AX, $4 \
	JEQ  to32

#define DRAW_AS(emit, find, loop) \
	PCALIGN $32    \
	loop:          \
	find           \
	CHOOSE(MASK)   \
	emit           \
	NEXT(loop)     \
	JMP     finish

// DRAW makes all the draws with one way to find cells, and goes on to finish.
// It has a loop for each size of item, which AX gives in bytes.
#define DRAW(find, loop64, loop32, loop16, loop8) \
	BY_SIZE(loop32, loop16, loop8)      \
	DRAW_AS(EMIT64(ZERO), find, loop64) \
	DRAW_AS(EMIT32, find, loop32)       \
	DRAW_AS(EMIT16, find, loop16)       \
	DRAW_AS(EMIT8, find, loop8)

// UNSAFE sets a bit of AX for each doubt above the limit in TMP2, and the zero
// flag if there is none.
#define UNSAFE(doubts) \
	VPMAXUD   doubts, TMP2, TMP \
	VPCMPEQD  TMP2, TMP, TMP    \
	VMOVMSKPS TMP, AX           \
	XORL      $0xFF, AX

// MARK writes the marks to R9. If there are none, it jumps to none.
#define MARK(none) \
	VPBROADCASTD quickLayout_safe(CELLS), TMP2    \
	UNSAFE(WORST)                                 \
	JEQ          none                             \
	MOVQ         FIRST, I                         \
	mark:                                         \
	VPERMQ       $0xD8, DOUBTS(SCRATCH)(I*4), TMP \
	UNSAFE(TMP)                                   \
	MOVB         AX, (R9)                         \
	INCQ         R9                               \
	NEXT(mark)

// func guessTableAVX2(c *cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, prefetch bool)
TEXT ·guessTableAVX2(SB), 0, $3136-57
	MOVQ c+0(FP), CELLS
	MOVQ words_base+8(FP), WORDS
	MOVQ words_len+16(FP), FIRST
	MOVQ items+32(FP), DST
	SETUP
	MOVQ (cells_quick+8)(CELLS), AX
	CMPQ AX, $const_registerCellsAVX2
	JA   split

	// Up to 32 cells stay in registers, for a batch too short for byte planes.
	// The array is padded to 16 cells.
	VMOVDQU 0(QUICK), Y6
	VMOVDQU 32(QUICK), Y7
	CMPQ    AX, $8
	JBE     upTo8
	CMPQ    AX, $16
	JBE     upTo16
	VMOVDQU 64(QUICK), Y8
	VMOVDQU 96(QUICK), Y9
	MOVQ    size+48(FP), AX
	DRAW(AMONG32, upTo32as64, upTo32as32, upTo32as16, upTo32as8)

upTo16:
	MOVQ size+48(FP), AX
	DRAW(AMONG16, upTo16as64, upTo16as32, upTo16as16, upTo16as8)

upTo8:
	MOVQ    size+48(FP), AX
	DRAW(AMONG8, upTo8as64, upTo8as32, upTo8as16, upTo8as8)
	PCALIGN $32

split:
	SPLIT(N, N)
	SET_ASIDE
	NEXT(split)
	MOVQ FIRST, I
	CMPB prefetch+56(FP), $0
	JEQ  lookup
	PREFETCH(COLUMNS)

lookup:
	MOVQ size+48(FP), AX
	DRAW(FETCH(COLUMNS), lookupAs64, lookupAs32, lookupAs16, lookupAs8)

finish:
	MOVQ m+40(FP), R9
	MARK(done)

done:
	VZEROUPPER
	RET

// The next function prepares a buffer while it looks up the one before, whose
// words it must keep until it knows the marks. So the buffers' words go by turns
// to the caller's array and to a spare one.
//
// The lanes take over the registers of MASK and ZERO, which it keeps in the frame.
#define SPARE     (12*const_bufferWords)
#define KEPT_MASK (SPARE+0)(SCRATCH)
#define KEPT_ZERO (SPARE+32)(SCRATCH)
#define BUFFERS   R11 // how many are left
#define SURE      R12
#define CURRENT   R13 // the end of the words that are being looked up

// PREPARE generates eight words, and sets aside their columns and coins.
#define PREPARE(s0, s1, s2, s3) \
	STEP(s0, s1, s2, s3, TMP2, TMP3, (WORDS)(I*4)) \
	SPLIT(N, N)                                    \
	SET_ASIDE

#define LOOK_UP(emit) \
	FETCH(COLUMNS)    \
	CHOOSE(KEPT_MASK) \
	emit

// DRAW_BUFFER looks up a buffer, and prepares the next if there is one.
// With prefetching, it asks for each cell a buffer before it needs it. That is of
// use even if a mark ends the call, since the next call prepares the same buffer.
#define DRAW_BUFFER(emit, both, far, last) \
	DECQ    BUFFERS             \
	JEQ     last                \
	CMPB    prefetch+56(FP), $0 \
	JNE     far                 \
	PCALIGN $32                 \
	both:                       \
	LOOK_UP(emit)               \
	PREPARE(Y6, Y7, Y8, Y9)     \
	ADDQ    $8, I               \
	LOOK_UP(emit)               \
	PREPARE(Y10, Y12, Y13, Y15) \
	NEXT(both)                  \
	JMP     finish              \
	far:                        \
	LOOK_UP(emit)               \
	PREPARE(Y6, Y7, Y8, Y9)     \
	PREFETCH8(COLUMNS)          \
	ADDQ    $8, I               \
	LOOK_UP(emit)               \
	PREPARE(Y10, Y12, Y13, Y15) \
	PREFETCH8(COLUMNS)          \
	NEXT(far)                   \
	JMP     finish              \
	last:                       \
	LOOK_UP(emit)               \
	NEXT(last)                  \
	JMP     finish

// func generateAndGuessAVX2(c *cells, l *lanes, words *simd.Chunk, items unsafe.Pointer, buffers int, m *simd.Marks, size int, prefetch bool) (sure int)
TEXT ·generateAndGuessAVX2(SB), 0, $4224-72
	MOVQ    c+0(FP), CELLS
	MOVQ    words+16(FP), WORDS
	MOVQ    $const_bufferWords, FIRST
	MOVQ    items+24(FP), DST
	MOVQ    buffers+32(FP), BUFFERS
	SETUP
	LEAQ    SPARE(SCRATCH), CURRENT
	VMOVDQA MASK, KEPT_MASK
	VMOVDQA ZERO, KEPT_ZERO
	MOVQ    l+8(FP), AX
	LOAD_LANES(0, Y6, Y7, Y8, Y9)
	LOAD_LANES(4, Y10, Y12, Y13, Y15)
	MOVQ    $-const_bufferWords, SURE

first:
	PREPARE(Y6, Y7, Y8, Y9)
	ADDQ $8, I
	PREPARE(Y10, Y12, Y13, Y15)
	NEXT(first)
	CMPB prefetch+56(FP), $0
	JEQ  buffer
	MOVQ FIRST, I
	PREFETCH(COLUMNS)

buffer:
	MOVQ l+8(FP), AX
	SAVE_LANES(0, Y6, Y7, Y8, Y9)
	SAVE_LANES(4, Y10, Y12, Y13, Y15)
	MOVQ WORDS, AX
	MOVQ CURRENT, WORDS
	MOVQ AX, CURRENT
	ADDQ $const_bufferWords, SURE
	MOVQ FIRST, I
	MOVQ size+48(FP), AX
	BY_SIZE(to32, to16, to8)
	DRAW_BUFFER(EMIT64(KEPT_ZERO), both64, far64, last64)

to32:
	DRAW_BUFFER(EMIT32, both32, far32, last32)

to16:
	DRAW_BUFFER(EMIT16, both16, far16, last16)

to8:
	DRAW_BUFFER(EMIT8, both8, far8, last8)

finish:
	MOVQ m+40(FP), R9
	MARK(unmarked)
	JMP  done

unmarked:
	TESTQ BUFFERS, BUFFERS
	JNE   buffer

done:
	TESTQ $const_bufferWords, SURE
	JEQ   handedOver
	MOVQ  words+16(FP), WORDS
	MOVQ  FIRST, I

handOver:
	VMOVDQU (CURRENT)(I*4), TMP
	VMOVDQU TMP, (4*const_bufferWords)(WORDS)(I*4)
	NEXT(handOver)

handedOver:
	MOVQ SURE, sure+64(FP)
	VZEROUPPER
	RET

// These read the indexes of draws i and i+1: from a copy that is in range, or
// from the caller's own, which they check against the number of tables in R13.
#define COPIED(i) \
	PAIR((4*i)(TABLES)(I*4))

#define DIRECT(i) \
	MOVQ (8*i)(TABLES)(I*8), AX   \
	MOVQ (8*i+8)(TABLES)(I*8), R9 \
	CMPQ AX, R13                  \
	JAE  outOfRange               \
	CMPQ R9, R13                  \
	JAE  outOfRange

// SPANS2 loads the spans of draws i and i+1 into both halves of out.
#define SPANS2(read, i, out) \
	read(i)                           \
	VPBROADCASTQ (SPANS)(AX*8), out   \
	VPBROADCASTQ (SPANS)(R9*8), TMP   \
	VPBLENDD     $0xCC, TMP, out, out

#define SPANS4(read, i, out) \
	SPANS2(read, i, out)           \
	SPANS2(read, (i+2), TMP2)      \
	VPBLENDD $0xF0, TMP2, out, out

// LOCATE sets aside each draw's column, its coin, and the column plus its span's start.
#define LOCATE(read, size, loop) \
	LEAQ    (TABLES)(AX*size), TABLES  \
	PCALIGN $32                        \
	loop:                              \
	SPANS4(read, 0, Y6)                \
	SPANS4(read, 4, Y7)                \
	SPLIT(Y6, Y7)                      \
	SET_ASIDE                          \
	VSHUFPS $0xDD, Y7, Y6, TMP         \
	VPADDD  COLUMN, TMP, TMP           \
	VMOVDQA TMP, INDEXES(SCRATCH)(I*4) \
	NEXT(loop)

// func guessBankAVX2(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, direct, prefetch bool) (done int)
TEXT ·guessBankAVX2(SB), 0, $4160-104
	MOVQ c+0(FP), CELLS
	MOVQ spans_base+8(FP), SPANS
	MOVQ spans_len+16(FP), R13
	MOVQ tables+32(FP), TABLES
	MOVQ words_base+40(FP), WORDS
	MOVQ words_len+48(FP), FIRST
	MOVQ items+64(FP), DST
	MOVQ FIRST, AX
	MOVQ AX, done+96(FP)
	SETUP
	CMPB direct+88(FP), $0
	JEQ  copy
	LOCATE(DIRECT, 8, direct)
	JMP  located

copy:
	LOCATE(COPIED, 4, copied)

located:
	MOVQ FIRST, I
	CMPB prefetch+89(FP), $0
	JEQ  lookup
	PREFETCH(INDEXES)

lookup:
	MOVQ size+80(FP), AX
	DRAW(FETCH(INDEXES), lookupAs64, lookupAs32, lookupAs16, lookupAs8)

finish:
	MOVQ m+72(FP), R9
	MARK(leave)

leave:
	VZEROUPPER
	RET

outOfRange:
	MOVQ $0, done+96(FP)
	JMP  leave

// SPLAT puts a general register in every lane of y, whose low half is x.
#define SPLAT(from, x, y) \
	VMOVD        from, x \
	VPBROADCASTD x, y

// func packAVX2(quick []uint32, accept *float32, alias *int32, aliasMask uint32)
//
// len(quick) must be a positive multiple of 8. To convert an accept to an unsigned
// integer, it moves the significand to the top and shifts it down by the exponent.
//
//	DI  quick      BX  index       Y2  aliases      Y6  the highest threshold
//	SI  accept     Y0  thresholds  Y4  aliasMask    Y7  the top bit
//	DX  alias      Y1  scratch     Y5  all ones     Y8  the exponent of 1/2
//	CX  length
TEXT ·packAVX2(SB), NOSPLIT, $0-44
	MOVQ     quick_base+0(FP), DI
	MOVQ     quick_len+8(FP), CX
	MOVQ     accept+24(FP), SI
	MOVQ     alias+32(FP), DX
	MOVL     aliasMask+40(FP), AX
	SPLAT(AX, X4, Y4)
	VPCMPEQD Y5, Y5, Y5
	VPXOR    Y5, Y4, Y6
	VPADDD   Y5, Y6, Y6
	VPSLLD   $31, Y5, Y7
	MOVL     $126, AX
	SPLAT(AX, X8, Y8)
	XORL     BX, BX

loop:
	VMOVDQU (SI)(BX*4), Y0
	VPSRLD  $23, Y0, Y1
	VPSUBD  Y1, Y8, Y1
	VPSLLD  $8, Y0, Y0
	VPOR    Y7, Y0, Y0
	VPSRLVD Y1, Y0, Y0
	VPSRAD  $31, Y1, Y1    // all ones where accept is 1
	VPOR    Y1, Y0, Y0
	VPMINUD Y6, Y0, Y0

	VMOVDQU (DX)(BX*4), Y2
	VPSUBD  Y2, Y0, Y0
	VPOR    Y4, Y0, Y0
	VPSUBD  Y5, Y2, Y2
	VPADDD  Y2, Y0, Y0
	VMOVDQU Y0, (DI)(BX*4)

	ADDQ $8, BX
	CMPQ BX, CX
	JB   loop
	VZEROUPPER
	RET
