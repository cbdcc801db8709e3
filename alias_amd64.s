//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The AVX2 kernel. alias_generic.go says what it computes, and layout.go why
// that is exact. It has no gather: plain loads were twice as fast where measured.

// ROTL rotates each 64-bit lane of x left.
#define ROTL(bits, x, tmp) \
	VPSLLQ $(bits), x, tmp  \
	VPSRLQ $(64-bits), x, x \
	VPOR   tmp, x, x

// STEP advances four xoshiro256++ lanes and stores their outputs.
#define STEP(s0, s1, s2, s3, out, tmp, to) \
	VPADDQ  s0, s3, out  \
	ROTL(23, out, tmp)   \
	VPADDQ  s0, out, out \
	VMOVDQU out, to      \
	VPSLLQ  $17, s1, out \
	VPXOR   s0, s2, s2   \
	VPXOR   s1, s3, s3   \
	VPXOR   s2, s1, s1   \
	VPXOR   s3, s0, s0   \
	VPXOR   out, s2, s2  \
	ROTL(45, s3, tmp)

// LOAD_LANES and SAVE_LANES move the state of four lanes, from lane i on. AX is l.
#define LOAD_LANES(i, s0, s1, s2, s3) \
	VMOVDQU (8*i)(AX), s0     \
	VMOVDQU (8*i+64)(AX), s1  \
	VMOVDQU (8*i+128)(AX), s2 \
	VMOVDQU (8*i+192)(AX), s3

#define SAVE_LANES(i, s0, s1, s2, s3) \
	VMOVDQU s0, (8*i)(AX)     \
	VMOVDQU s1, (8*i+64)(AX)  \
	VMOVDQU s2, (8*i+128)(AX) \
	VMOVDQU s3, (8*i+192)(AX)

// func generateVector(l *lanes, words *[bufferWords]uint32)
//
//	Y0-Y3  state of lanes 0 to 3     AX  l
//	Y4-Y7  state of lanes 4 to 7     DI  next word
//	Y8-Y11 scratch                   CX  end of words
TEXT ·generateVector(SB), NOSPLIT, $0-16
	MOVQ    l+0(FP), AX
	MOVQ    words+8(FP), DI
	LEAQ    (4*const_bufferWords)(DI), CX
	LOAD_LANES(0, Y0, Y1, Y2, Y3)
	LOAD_LANES(4, Y4, Y5, Y6, Y7)
	PCALIGN $32

loop:
	STEP(Y0, Y1, Y2, Y3, Y8, Y9, 0(DI))
	STEP(Y4, Y5, Y6, Y7, Y10, Y11, 32(DI))
	ADDQ $64, DI
	CMPQ DI, CX
	JB   loop

	SAVE_LANES(0, Y0, Y1, Y2, Y3)
	SAVE_LANES(4, Y4, Y5, Y6, Y7)
	VZEROUPPER
	RET

// The functions below make eight draws at a time, and need len(words) to be a
// positive multiple of 8, at most bufferWords. Between SPLIT and EMIT the eight
// are in the order 0 1 4 5 2 3 6 7, in which neither has to cross the register's halves.
//
// AX and R9 are scratch. Y6 to Y9 hold the cells of a small table, or a bank's spans.
#define TABLE   R10 // the Table or Bank; both start with a quickLayout
#define I       DX // counts the draws, from FIRST up to zero
#define FIRST   CX // minus the number of draws
#define WORDS   SI // the end of words
#define DST     DI // the end of dst
#define SCRATCH R8 // the end of the first scratch array
#define QUICK   BX // quick cells
#define WHICH   R11 // bank: the end of which
#define SPANS   R12 // bank: each table's span
#define TABLES  R13 // bank: how many tables

#define COLUMN  Y0
#define COIN    Y1
#define CELL    Y2
#define TMP     Y3
#define TMP2    Y4
#define TMP3    Y5
#define WORST   Y11 // the greatest doubt so far
#define MASK    Y12 // aliasMask
#define N       Y13
#define ZERO    Y14

// The scratch arrays lie in the frame, and have a 32-bit slot for each draw.
#define COLUMNS 0
#define DOUBTS  (4*const_bufferWords) // holds the coins until CHOOSE replaces them
#define INDEXES (8*const_bufferWords) // bank: where the cells are

// SETUP expects the number of draws in FIRST, and WORDS, DST and SCRATCH at their starts.
#define SETUP \
	LEAQ         (WORDS)(FIRST*4), WORDS            \
	LEAQ         (DST)(FIRST*8), DST                \
	LEAQ         31(SCRATCH)(FIRST*4), SCRATCH      \
	ANDQ         $~31, SCRATCH                      \
	NEGQ         FIRST                              \
	MOVQ         FIRST, I                           \
	VPBROADCASTD quickLayout_aliasMask(TABLE), MASK \
	VPXOR        ZERO, ZERO, ZERO                   \
	VPXOR        WORST, WORST, WORST

#define NEXT(loop) \
	ADDQ $8, I \
	JNZ  loop

// SPLIT multiplies the first and the last four words by their tables' sizes.
// COLUMN gets the high halves of the products, and COIN the low.
#define SPLIT(firstSizes, lastSizes) \
	VPMOVZXDQ (WORDS)(I*4), TMP        \
	VPMOVZXDQ 16(WORDS)(I*4), COIN     \
	VPMULUDQ  firstSizes, TMP, TMP     \
	VPMULUDQ  lastSizes, COIN, COIN    \
	VSHUFPS   $0xDD, COIN, TMP, COLUMN \
	VSHUFPS   $0x88, COIN, TMP, COIN

// FIRST_PASS stores the columns and coins of a table too large for registers.
// The columns then reach the general registers by loads, and not by shuffles.
#define FIRST_PASS \
split:  \
	SPLIT(N, N)                           \
	VMOVDQA COLUMN, COLUMNS(SCRATCH)(I*4) \
	VMOVDQA COIN, DOUBTS(SCRATCH)(I*4)    \
	NEXT(split)                           \
	MOVQ    FIRST, I

// PERMUTE16 picks cells from two registers by bits 0 to 3 of COLUMN.
// The sign of TMP2 must be bit 3.
#define PERMUTE16(low, high, out) \
	VPERMD    low, COLUMN, out    \
	VPERMD    high, COLUMN, TMP   \
	VBLENDVPS TMP2, TMP, out, out

// FETCH2 loads the cells for slots i and i+1 into those lanes of out.
#define FETCH2(indexes, i, out) \
	MOVL         (indexes+4*i)(SCRATCH)(I*4), AX   \
	MOVL         (indexes+4*i+4)(SCRATCH)(I*4), R9 \
	VPBROADCASTD (QUICK)(AX*4), out                \
	VPBROADCASTD (QUICK)(R9*4), TMP                \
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
	VMOVDQA  DOUBTS(SCRATCH)(I*4), COIN

#define PREFETCH2(indexes, i) \
	MOVL       (indexes+4*i)(SCRATCH)(I*4), AX   \
	MOVL       (indexes+4*i+4)(SCRATCH)(I*4), R9 \
	PREFETCHT1 (QUICK)(AX*4)                     \
	PREFETCHT1 (QUICK)(R9*4)

// PREFETCH asks for all the chunk's cells. The second-level cache can have more
// misses in flight than the first.
#define PREFETCH(indexes) \
ahead:  \
	PREFETCH2(indexes, 0) \
	PREFETCH2(indexes, 2) \
	PREFETCH2(indexes, 4) \
	PREFETCH2(indexes, 6) \
	NEXT(ahead)           \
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

// EMIT widens the items to 64 bits and stores them.
#define EMIT \
	VPUNPCKLDQ ZERO, COLUMN, TMP    \
	VPUNPCKHDQ ZERO, COLUMN, COLUMN \
	VMOVDQU    TMP, 0(DST)(I*8)     \
	VMOVDQU    COLUMN, 32(DST)(I*8)

// UNSAFE sets a bit of AX for each doubt above the limit in TMP2, and the zero
// flag if there is none.
#define UNSAFE(doubts) \
	VPMAXUD   doubts, TMP2, TMP \
	VPCMPEQD  TMP2, TMP, TMP    \
	VMOVMSKPS TMP, AX           \
	XORL      $0xFF, AX

// MARK writes the marks to DST if there are any, and leaves in R9 whether there are.
// The label done must follow it.
#define MARK(done) \
	VPBROADCASTD quickLayout_safe(TABLE), TMP2    \
	UNSAFE(WORST)                                 \
	SETNE        R9                               \
	JEQ          done                             \
	MOVQ         FIRST, I                         \
	mark:                                         \
	VPERMQ       $0xD8, DOUBTS(SCRATCH)(I*4), TMP \
	UNSAFE(TMP)                                   \
	MOVB         AX, (DST)                        \
	INCQ         DST                              \
	NEXT(mark)

// func pickVector(t *Table, words []uint32, dst *int, m *marks, prefetch bool) (marked bool)
TEXT ·pickVector(SB), 0, $2112-57
	MOVQ         t+0(FP), TABLE
	MOVQ         words_base+8(FP), WORDS
	MOVQ         words_len+16(FP), FIRST
	MOVQ         dst+32(FP), DST
	MOVQ         SP, SCRATCH
	SETUP
	MOVQ         Table_quick(TABLE), QUICK
	MOVQ         (Table_quick+8)(TABLE), AX
	VPBROADCASTD (Table_quick+8)(TABLE), N
	CMPQ         AX, $const_registerCells
	JA           large

	// Up to 32 cells stay in registers. The array is padded to 16 cells.
	VMOVDQU 0(QUICK), Y6
	VMOVDQU 32(QUICK), Y7
	CMPQ    AX, $8
	JBE     upTo8
	CMPQ    AX, $16
	JBE     upTo16
	VMOVDQU 64(QUICK), Y8
	VMOVDQU 96(QUICK), Y9
	PCALIGN $32

upTo32:
	SPLIT(N, N)
	VPSLLD    $28, COLUMN, TMP2
	PERMUTE16(Y6, Y7, CELL)
	PERMUTE16(Y8, Y9, TMP3)
	VPSLLD    $27, COLUMN, TMP2
	VBLENDVPS TMP2, TMP3, CELL, CELL
	CHOOSE(MASK)
	EMIT
	NEXT(upTo32)
	JMP       finish
	PCALIGN $32

upTo16:
	SPLIT(N, N)
	VPSLLD $28, COLUMN, TMP2
	PERMUTE16(Y6, Y7, CELL)
	CHOOSE(MASK)
	EMIT
	NEXT(upTo16)
	JMP    finish
	PCALIGN $32

upTo8:
	SPLIT(N, N)
	VPERMD Y6, COLUMN, CELL
	CHOOSE(MASK)
	EMIT
	NEXT(upTo8)
	JMP    finish
	PCALIGN $32

large:
	FIRST_PASS
	CMPB    prefetch+48(FP), $0
	JEQ     lookup
	PREFETCH(COLUMNS)
	PCALIGN $32

lookup:
	FETCH(COLUMNS)
	CHOOSE(MASK)
	EMIT
	NEXT(lookup)

finish:
	MOVQ m+40(FP), DST
	MARK(done)

done:
	MOVB R9, marked+56(FP)
	VZEROUPPER
	RET

// The lanes take over the registers of MASK and N in the next function, which
// keeps the first after its scratch arrays.
#define KEPT_MASK (DOUBTS+0)(SCRATCH)

// DRAW_AND_STEP makes eight draws, and generates eight words of next.
#define DRAW_AND_STEP(s0, s1, s2, s3) \
	FETCH(COLUMNS)                                 \
	CHOOSE(KEPT_MASK)                              \
	EMIT                                           \
	STEP(s0, s1, s2, s3, TMP2, TMP3, (WORDS)(I*4))

// func pickAndGenerate(t *Table, words, next *[bufferWords]uint32, l *lanes, dst *int, m *marks, prefetch bool) (marked bool)
TEXT ·pickAndGenerate(SB), 0, $2176-57
	MOVQ         t+0(FP), TABLE
	MOVQ         words+8(FP), WORDS
	MOVQ         $const_bufferWords, FIRST
	MOVQ         dst+32(FP), DST
	MOVQ         SP, SCRATCH
	SETUP
	MOVQ         Table_quick(TABLE), QUICK
	VPBROADCASTD (Table_quick+8)(TABLE), N
	FIRST_PASS
	CMPB         prefetch+48(FP), $0
	JEQ          second
	PREFETCH(COLUMNS)

second:
	VMOVDQA MASK, KEPT_MASK
	MOVQ    next+16(FP), WORDS
	ADDQ    $(4*const_bufferWords), WORDS
	MOVQ    l+24(FP), AX
	LOAD_LANES(0, Y6, Y7, Y8, Y9)
	LOAD_LANES(4, Y10, Y12, Y13, Y15)
	PCALIGN $32

lookup:
	DRAW_AND_STEP(Y6, Y7, Y8, Y9)
	ADDQ $8, I
	DRAW_AND_STEP(Y10, Y12, Y13, Y15)
	NEXT(lookup)

	MOVQ l+24(FP), AX
	SAVE_LANES(0, Y6, Y7, Y8, Y9)
	SAVE_LANES(4, Y10, Y12, Y13, Y15)
	MOVQ m+40(FP), DST
	MARK(done)

done:
	MOVB R9, marked+56(FP)
	VZEROUPPER
	RET

// SPAN loads the span of draw i's table into every lane of out. The index that
// is checked is the one that is used, whatever another goroutine does to which.
#define SPAN(i, out) \
	MOVQ         (8*i)(WHICH)(I*8), AX \
	CMPQ         AX, TABLES            \
	JAE          outOfRange            \
	VPBROADCASTQ (SPANS)(AX*8), out

// SPANS4 loads the spans of draws i to i+3.
#define SPANS4(i, out) \
	SPAN(i, out)                    \
	SPAN((i+1), TMP)                \
	VPBLENDD $0x0C, TMP, out, out   \
	SPAN((i+2), TMP2)               \
	SPAN((i+3), TMP)                \
	VPBLENDD $0xC0, TMP, TMP2, TMP2 \
	VPBLENDD $0xF0, TMP2, out, out

// func pickBankVector(b *Bank, words []uint32, dst, which *int, m *marks, prefetch bool) (marked, inRange bool)
TEXT ·pickBankVector(SB), 0, $3136-66
	MOVQ    b+0(FP), TABLE
	MOVQ    words_base+8(FP), WORDS
	MOVQ    words_len+16(FP), FIRST
	MOVQ    dst+32(FP), DST
	MOVQ    which+40(FP), WHICH
	LEAQ    (WHICH)(FIRST*8), WHICH
	MOVQ    SP, SCRATCH
	SETUP
	MOVQ    Bank_quick(TABLE), QUICK
	MOVQ    Bank_spans(TABLE), SPANS
	MOVQ    (Bank_spans+8)(TABLE), TABLES
	PCALIGN $32

split:
	SPANS4(0, Y6)
	SPANS4(4, Y7)
	SPLIT(Y6, Y7)
	VSHUFPS $0xDD, Y7, Y6, TMP            // the starts
	VPADDD  COLUMN, TMP, TMP
	VMOVDQA TMP, INDEXES(SCRATCH)(I*4)
	VMOVDQA COLUMN, COLUMNS(SCRATCH)(I*4)
	VMOVDQA COIN, DOUBTS(SCRATCH)(I*4)
	NEXT(split)
	MOVQ    FIRST, I
	CMPB    prefetch+56(FP), $0
	JEQ     lookup
	PREFETCH(INDEXES)
	PCALIGN $32

lookup:
	FETCH(INDEXES)
	CHOOSE(MASK)
	EMIT
	NEXT(lookup)

	MOVQ m+48(FP), DST
	MARK(done)

done:
	MOVB R9, marked+64(FP)
	MOVB $1, inRange+65(FP)
	VZEROUPPER
	RET

outOfRange:
	MOVB $0, marked+64(FP)
	MOVB $0, inRange+65(FP)
	VZEROUPPER
	RET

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
