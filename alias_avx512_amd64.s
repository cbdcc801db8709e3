//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "internal/planes/xoshiro_avx512_amd64.h"

// The AVX-512 kernel. alias_generic.go says what it computes, and layout.go why
// that is exact. It makes sixteen draws at a time, from one step of the eight lanes.
// It has no gather, which is slower than masked broadcasts on Zen 5 and on Ice Lake.
//
// Put no label just before a PCALIGN: a forward jump to one can hang the assembler.

// AX and R9 are scratch, and so are K5 and K6.
#define QUICK BX // quick cells
#define LEFT  CX // how many draws are left
#define SLOT  DX // this vector's place in the scratch arrays
#define WORDS SI // the next word
#define DST   DI // the next item
#define MARKS R8 // the next marks
#define SIZE  R10 // of an item, in bytes

#define COLUMN   Z0
#define COLUMN_Y Y0
#define COIN     Z1
#define CELL     Z2
#define CELL_Y   Y2
#define TMP      Z3
#define TMP2     Z4
#define TMP3     Z5
#define RANDOM   Z6 // the words
#define INDEX    Z7 // bank: where the cells are
#define N        Z12
#define MASK     Z13 // aliasMask
#define SAFE     Z14
#define UPPER    Z24 // indexes that widen the upper eight items
#define BIT5     Z25
#define BIT6     Z26

// Z16 to Z23 hold up to 128 cells, and Z28 to Z31 up to 64 spans.

#define ODD   K1 // 0xAAAA
#define PAIRS K2 // 0xCCCC
#define LASTS K3 // 0x8888
#define EVEN  K4 // 0x5555
#define LIVE  K7 // the lanes that have a draw

// The scratch arrays lie in the frame, and have a 32-bit slot for each draw.
#define COLUMNS 0
#define COINS   (4*const_bufferWords)
#define INDEXES (8*const_bufferWords)

#define FIRST_SLOT \
	LEAQ (const_cacheLine-1)(SP), SLOT \
	ANDQ $-const_cacheLine, SLOT

#define SET_MASK(bits, k) \
	MOVL  $(bits), AX \
	KMOVW AX, k

#define ALL_LIVE \
	KXNORW K0, K0, LIVE

DATA upper<>+0(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL upper<>(SB), RODATA|NOPTR, $8

// SETUP expects the cells in AX, and leaves their number in R9.
#define SETUP \
	MOVQ         cells_quick(AX), QUICK          \
	MOVQ         (cells_quick+8)(AX), R9         \
	VPBROADCASTD (cells_quick+8)(AX), N          \
	VPBROADCASTD quickLayout_aliasMask(AX), MASK \
	VPBROADCASTD quickLayout_safe(AX), SAFE      \
	VPMOVZXBQ    upper<>(SB), UPPER              \
	SET_MASK(0xAAAA, ODD)                        \
	KNOTW        ODD, EVEN                       \
	ALL_LIVE

#define SETUP_FETCH \
	SET_MASK(0xCCCC, PAIRS) \
	KANDW ODD, PAIRS, LASTS

#define SETUP_BITS \
	MOVL         $32, AX          \
	VPBROADCASTD AX, BIT5         \
	VPADDD       BIT5, BIT5, BIT6

// LOAD_LINE loads line i of the cells, and goes to then if that is the last.
// The array is padded to the end of a line.
#define LOAD_LINE(i, to, then) \
	VMOVDQU32 (64*i)(QUICK), to \
	CMPQ      R9, $(16*i+16)    \
	JBE       then

// LOAD_CELLS puts the R9 cells in registers and goes to the label for that
// many, or to the last label if they do not fit. It clears the spare registers:
// with one never written, small tables were at times four times slower on Ice Lake.
#define LOAD_CELLS(upTo32, upTo64, upTo128, more) \
	CMPQ   R9, $const_registerCellsAVX512 \
	JA     more                           \
	VPXORD X17, X17, X17                  \
	LOAD_LINE(0, Z16, upTo32)             \
	LOAD_LINE(1, Z17, upTo32)             \
	SETUP_BITS                            \
	VPXORD X19, X19, X19                  \
	VPXORD X21, X21, X21                  \
	VPXORD X22, X22, X22                  \
	VPXORD X23, X23, X23                  \
	LOAD_LINE(2, Z18, upTo64)             \
	LOAD_LINE(3, Z19, upTo64)             \
	LOAD_LINE(4, Z20, upTo128)            \
	LOAD_LINE(5, Z21, upTo128)            \
	LOAD_LINE(6, Z22, upTo128)            \
	LOAD_LINE(7, Z23, upTo128)

// STEP advances the lanes, and leaves their outputs in RANDOM and at WORDS.
#define STEP \
	GENERATE(RANDOM, TMP, TMP2, (WORDS)) \
	ADDQ $64, WORDS

// func generateAVX512(l *lanes, words *simd.Chunk)
TEXT ·generateAVX512(SB), NOSPLIT, $0-16
	MOVQ    l+0(FP), AX
	MOVQ    words+8(FP), WORDS
	LEAQ    (4*const_bufferWords)(WORDS), CX
	LOAD_LANES
	PCALIGN $32

loop:
	STEP
	CMPQ WORDS, CX
	JB   loop

	SAVE_LANES
	VZEROUPPER
	RET

#define SWAP_HALVES $0xB1

// MULTIPLY multiplies the even and the odd words by their tables' sizes, into COIN and COLUMN.
#define MULTIPLY(evenSizes, oddSizes) \
	VPSRLQ   $32, RANDOM, TMP2       \
	VPMULUDQ evenSizes, RANDOM, COIN \
	VPMULUDQ oddSizes, TMP2, COLUMN

// SPLIT gives COLUMN the high halves of those products, and COIN the low.
#define SPLIT(evenSizes, oddSizes) \
	MULTIPLY(evenSizes, oddSizes)             \
	VMOVDQA32 COLUMN, TMP2                    \
	VPSHUFD   SWAP_HALVES, COIN, EVEN, COLUMN \
	VPSHUFD   SWAP_HALVES, TMP2, ODD, COIN

// SET_ASIDE stores COLUMN and COIN for FETCH. The columns then reach the general
// registers by loads, and not by shuffles.
#define SET_ASIDE \
	VMOVDQA32 COLUMN, COLUMNS(SLOT) \
	VMOVDQA32 COIN, COINS(SLOT)

#define TAKE_BACK \
	VMOVDQA32 COLUMNS(SLOT), COLUMN \
	VMOVDQA32 COINS(SLOT), COIN

// PERMUTE32 and PERMUTE64 pick from registers by the low bits of index.
// PERMUTE64 needs bit 5 of index in K5.
#define PERMUTE32(index, a, b, out) \
	VMOVDQA32 index, out \
	VPERMI2D  b, a, out

#define PERMUTE64(index, a, b, c, d, out) \
	PERMUTE32(index, a, b, out) \
	PERMUTE32(index, c, d, TMP) \
	VMOVDQA32 TMP, K5, out

// These set CELL, for cells that are in registers.
#define AMONG32(index) \
	PERMUTE32(index, Z16, Z17, CELL)

#define AMONG64(index) \
	VPTESTMD BIT5, index, K5                   \
	PERMUTE64(index, Z16, Z17, Z18, Z19, CELL)

#define AMONG128(index) \
	AMONG64(index)                             \
	PERMUTE64(index, Z20, Z21, Z22, Z23, TMP2) \
	VPTESTMD  BIT6, index, K5                  \
	VMOVDQA32 TMP2, K5, CELL

// FETCH4 loads the cells for slots i to i+3 into each 128 bits of out.
#define FETCH4(indexes, i, out) \
	MOVQ         (indexes+4*i)(SLOT), AX   \
	MOVL         AX, R9                    \
	SHRQ         $32, AX                   \
	VPBROADCASTD (QUICK)(R9*4), out        \
	VPBROADCASTD (QUICK)(AX*4), ODD, out   \
	MOVQ         (indexes+4*i+8)(SLOT), AX \
	MOVL         AX, R9                    \
	SHRQ         $32, AX                   \
	VPBROADCASTD (QUICK)(R9*4), PAIRS, out \
	VPBROADCASTD (QUICK)(AX*4), LASTS, out

// FETCH loads CELL from memory, in four short chains.
#define FETCH(indexes) \
	FETCH4(indexes, 0, CELL_Y)             \
	FETCH4(indexes, 4, Y3)                 \
	FETCH4(indexes, 8, Y4)                 \
	FETCH4(indexes, 12, Y5)                \
	VPBLENDD     $0xF0, Y3, CELL_Y, CELL_Y \
	VPBLENDD     $0xF0, Y5, Y4, Y4         \
	VINSERTI64X4 $1, Y4, CELL, CELL

#define PREFETCH2(indexes, i) \
	MOVL       (indexes+4*i)(SLOT), AX   \
	MOVL       (indexes+4*i+4)(SLOT), R9 \
	PREFETCHT1 (QUICK)(AX*4)             \
	PREFETCHT1 (QUICK)(R9*4)

// PREFETCH asks for the cells of R11 draws. The second-level cache can have
// more misses in flight than the first.
#define PREFETCH(indexes) \
	FIRST_SLOT            \
	ahead:                \
	PREFETCH2(indexes, 0) \
	PREFETCH2(indexes, 2) \
	PREFETCH2(indexes, 4) \
	PREFETCH2(indexes, 6) \
	ADDQ   $32, SLOT      \
	SUBQ   $8, R11        \
	JGT    ahead

#define NOT_BELOW $5
#define ABOVE     $6

// CHOOSE leaves the items in COLUMN, and their marks in K5.
#define CHOOSE \
	VPCMPUD NOT_BELOW, CELL, COIN, K5  \
	VPANDD  MASK, CELL, K5, COLUMN     \
	VPSUBD  CELL, COIN, TMP            \
	VPMAXUD COIN, TMP, TMP             \
	VPCMPUD ABOVE, SAFE, TMP, LIVE, K5

// WIDEN leaves the items as 64 bits in TMP and TMP2.
#define WIDEN \
	VPMOVZXDQ COLUMN_Y, TMP             \
	VPERMD.Z  COLUMN, UPPER, EVEN, TMP2

// STORE_NARROW stores the live items in 1, 2 or 4 bytes each, and moves DST past the vector.
#define STORE_NARROW \
	CMPQ      SIZE, $2            \
	JA        6(PC)               \
	JEQ       3(PC)               \
	VPMOVDB   COLUMN, LIVE, (DST) \
	JMP       4(PC)               \
	VPMOVDW   COLUMN, LIVE, (DST) \
	JMP       2(PC)               \
	VMOVDQU32 COLUMN, LIVE, (DST) \
	LEAQ      (DST)(SIZE*8), DST  \
	LEAQ      (DST)(SIZE*8), DST

// FIND_LIVE narrows LIVE for the last vector of a pass, which starts with ALL_LIVE.
#define FIND_LIVE \
	CMPQ  LEFT, $16    \
	JGE   4(PC)        \
	MOVL  $0xFFFF, AX  \
	BZHIL LEFT, AX, AX \
	KMOVW AX, LIVE

// LOAD_WORDS gives a lane without a draw the word 0, and so column 0.
#define LOAD_WORDS \
	FIND_LIVE                         \
	VMOVDQU32.Z (WORDS), LIVE, RANDOM \
	ADDQ        $64, WORDS

// EMIT_LIVE finishes the live draws, and goes back to loop if any are left, or else to done.
#define EMIT_LIVE(loop, narrow) \
	CHOOSE                      \
	KMOVW     K5, (MARKS)       \
	ADDQ      $2, MARKS         \
	CMPQ      SIZE, $8          \
	JNE       narrow            \
	WIDEN                       \
	KSHIFTRW  $8, LIVE, K6      \
	VMOVDQU64 TMP, LIVE, (DST)  \
	VMOVDQU64 TMP2, K6, 64(DST) \
	ADDQ      $128, DST         \
	SUBQ      $16, LEFT         \
	JGT       loop              \
	JMP       done              \
	narrow:                     \
	STORE_NARROW                \
	SUBQ      $16, LEFT         \
	JGT       loop              \
	JMP       done

#define PICK_AMONG(among, loop, narrow) \
loop:  \
	LOAD_WORDS              \
	SPLIT(N, N)             \
	among(COLUMN)           \
	EMIT_LIVE(loop, narrow)

// PICK_FETCHED is the last pass for cells in memory, for R11 draws.
#define PICK_FETCHED(indexes, prefetch) \
	MOVQ R11, LEFT                    \
	ALL_LIVE                          \
	SETUP_FETCH                       \
	CMPB prefetch, $0                 \
	JEQ  fetch                        \
	PREFETCH(indexes)                 \
	fetch:                            \
	FIRST_SLOT                        \
	fetched:                          \
	FIND_LIVE                         \
	FETCH(indexes)                    \
	TAKE_BACK                         \
	ADDQ $64, SLOT                    \
	EMIT_LIVE(fetched, fetchedNarrow)

// func guessTableAVX512(c *cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, prefetch bool)
TEXT ·guessTableAVX512(SB), 0, $2112-57
	MOVQ c+0(FP), AX
	MOVQ words_base+8(FP), WORDS
	MOVQ words_len+16(FP), LEFT
	MOVQ items+32(FP), DST
	MOVQ m+40(FP), MARKS
	MOVQ size+48(FP), SIZE
	SETUP
	LOAD_CELLS(upTo32, upTo64, upTo128, more)
	PICK_AMONG(AMONG128, upTo128, upTo128narrow)
	PICK_AMONG(AMONG64, upTo64, upTo64narrow)
	PICK_AMONG(AMONG32, upTo32, upTo32narrow)

more:
	MOVQ LEFT, R11
	FIRST_SLOT

split:
	LOAD_WORDS
	SPLIT(N, N)
	SET_ASIDE
	ADDQ $64, SLOT
	SUBQ $16, LEFT
	JGT  split
	PICK_FETCHED(COLUMNS, prefetch+56(FP))

done:
	VZEROUPPER
	RET

// func guessFewAVX512(c *cells, words []uint32, items unsafe.Pointer, size int) (sure int)
//
//	R8  the number of cells    R11  the draws before this vector
TEXT ·guessFewAVX512(SB), NOSPLIT, $128-56
	MOVQ c+0(FP), AX
	MOVQ words_base+8(FP), WORDS
	MOVQ words_len+16(FP), LEFT
	MOVQ items+32(FP), DST
	MOVQ size+40(FP), SIZE
	SETUP
	MOVQ R9, R8
	XORL R11, R11

loop:
	LOAD_WORDS
	SPLIT(N, N)
	CMPQ   R8, $16
	JA     fetch
	VPERMD (QUICK), COLUMN, CELL

found:
	CHOOSE
	CMPQ      SIZE, $8
	JB        narrow
	WIDEN
	KSHIFTRW  $8, LIVE, K6
	VMOVDQU64 TMP, LIVE, (DST)(R11*8)
	VMOVDQU64 TMP2, K6, 64(DST)(R11*8)

stored:
	// A branch lets the caller go on before the marks are known.
	KORTESTW K5, K5
	JNE      marked
	ADDQ     $16, R11
	SUBQ     $16, LEFT
	JGT      loop
	ADDQ     LEFT, R11

done:
	MOVQ R11, sure+48(FP)
	VZEROUPPER
	RET

marked:
	KMOVW K5, AX
	BSFL  AX, AX
	ADDQ  AX, R11
	JMP   done

fetch:
	// Ice Lake is slow to forward the upper half of a 64-byte store to a load.
	FIRST_SLOT
	VMOVDQA       COLUMN_Y, COLUMNS(SLOT)
	VEXTRACTI64X4 $1, COLUMN, (COLUMNS+32)(SLOT)
	SETUP_FETCH
	FETCH4(COLUMNS, 0, CELL_Y)
	FETCH4(COLUMNS, 4, Y3)
	VPBLENDD      $0xF0, Y3, CELL_Y, CELL_Y
	CMPQ          LEFT, $8
	JLE           found
	FETCH4(COLUMNS, 8, X4)
	VINSERTI32X4  $2, X4, CELL, CELL
	CMPQ          LEFT, $12
	JLE           found
	FETCH4(COLUMNS, 12, X4)
	VINSERTI32X4  $3, X4, CELL, CELL
	JMP           found

narrow:
	STORE_NARROW
	JMP stored

// The next function draws whole buffers.
#define BUFFERS R11 // how many are left
#define SURE    R12 // the draws before this buffer
#define CURRENT R13 // the next word to look up
#define SPARE   (4*const_bufferWords)

// EMIT finishes sixteen draws, and goes back to loop until MARKS reaches CX, and on to then,
// which must follow it.
#define EMIT(loop, narrow, then) \
	KMOVW     K5, (MARKS)   \
	ADDQ      $2, MARKS     \
	CMPQ      SIZE, $8      \
	JNE       narrow        \
	WIDEN                   \
	VMOVDQU64 TMP, (DST)    \
	VMOVDQU64 TMP2, 64(DST) \
	ADDQ      $128, DST     \
	CMPQ      MARKS, CX     \
	JB        loop          \
	JMP       then          \
	narrow:                 \
	STORE_NARROW            \
	CMPQ      MARKS, CX     \
	JB        loop

// UNLESS_MARKED starts on the next buffer, unless this one has marks.
#define UNLESS_MARKED(next) \
	SUBQ    $(const_bufferWords/8), MARKS \
	VMOVDQU (MARKS), Y3                   \
	VPTEST  Y3, Y3                        \
	JEQ     next

#define PREPARE \
	STEP                                      \
	MULTIPLY(N, N)                            \
	VPSHUFD   SWAP_HALVES, COIN, EVEN, COLUMN \
	VMOVDQA32 COLUMN, COLUMNS(SLOT)

// LOOK_UP finds the coins from the words again, which is cheaper than keeping them.
#define LOOK_UP \
	FETCH(COLUMNS)                  \
	VMOVDQA32 COLUMNS(SLOT), COLUMN \
	VPMULLD   (CURRENT), N, COIN    \
	ADDQ      $64, CURRENT          \
	CHOOSE

// func generateAndGuessAVX512(c *cells, l *lanes, words *simd.Chunk, items unsafe.Pointer, buffers int, m *simd.Marks, size int) (sure int)
//
// It prepares a buffer while it looks up the one before, whose words it must keep
// until it knows the marks. So the buffers' words go by turns to the caller's array
// and to a spare one.
TEXT ·generateAndGuessAVX512(SB), 0, $2112-64
	MOVQ l+8(FP), AX
	LOAD_LANES
	MOVQ c+0(FP), AX
	MOVQ words+16(FP), WORDS
	MOVQ items+24(FP), DST
	MOVQ buffers+32(FP), BUFFERS
	MOVQ m+40(FP), MARKS
	MOVQ size+48(FP), SIZE
	LEAQ (const_bufferWords/8)(MARKS), CX
	MOVQ $-const_bufferWords, SURE
	SETUP
	SETUP_FETCH
	FIRST_SLOT
	LEAQ (SPARE+4*const_bufferWords)(SLOT), CURRENT
	LEAQ (4*const_bufferWords)(SLOT), AX

first:
	PREPARE
	ADDQ $64, SLOT
	CMPQ SLOT, AX
	JB   first

buffer:
	MOVQ l+8(FP), AX
	SAVE_LANES
	LEAQ (-4*const_bufferWords)(WORDS), AX
	LEAQ (-4*const_bufferWords)(CURRENT), WORDS
	MOVQ AX, CURRENT
	ADDQ $const_bufferWords, SURE
	FIRST_SLOT
	DECQ BUFFERS
	JEQ  last
	JMP  lookUp

both:
	PREPARE
	ADDQ $64, SLOT

lookUp:
	LOOK_UP
	EMIT(both, bothNarrow, bothDrawn)

bothDrawn:
	PREPARE
	UNLESS_MARKED(buffer)
	JMP handOver

last:
	LOOK_UP
	ADDQ $64, SLOT
	EMIT(last, lastNarrow, handOver)

handOver:
	TESTQ $const_bufferWords, SURE
	JEQ   done
	MOVQ  words+16(FP), WORDS
	MOVL  $(4*const_bufferWords-64), AX

copy:
	VMOVDQU64 (-4*const_bufferWords)(CURRENT)(AX*1), TMP
	VMOVDQU64 TMP, (WORDS)(AX*1)
	SUBQ      $64, AX
	JGE       copy

done:
	MOVQ SURE, sure+56(FP)
	VZEROUPPER
	RET

#define SPANS    R12
#define TABLES   R13 // the next table index
#define COUNT    R10 // of spans, until SIZE is needed
#define GREATEST Z8 // of the indexes
#define HALVES   Z9 // picks the low 32 bits of every index in two vectors

// These pick the low 16 bits of every size and start in two vectors of spans.
DATA shorts<>+0(SB)/8, $0x0e0c0a0806040200
DATA shorts<>+8(SB)/8, $0x1e1c1a1816141210
DATA shorts<>+16(SB)/8, $0x2e2c2a2826242220
DATA shorts<>+24(SB)/8, $0x3e3c3a3836343230
GLOBL shorts<>(SB), RODATA|NOPTR, $32

// LOAD_SPANS packs sixteen spans into 32 bits each. K6 has a bit for each span that there is.
#define LOAD_SPANS(i, out) \
	KSHIFTRQ    $(16*i), K6, K5            \
	VMOVDQU64.Z (128*i)(SPANS), K5, out    \
	KSHIFTRQ    $(16*i+8), K6, K5          \
	VMOVDQU64.Z (128*i+64)(SPANS), K5, TMP \
	VPERMT2W    TMP, TMP2, out

// The indexes come from a copy that is in range, or from the caller's own, which
// are 64 bits. COPIED and DIRECT read that of draw i, and check it if need be.
#define COPIED(i, to) \
	MOVL (4*i)(TABLES), to

#define DIRECT(i, to) \
	MOVQ (8*i)(TABLES), to \
	CMPQ to, COUNT         \
	JAE  outOfRange

// These read sixteen into TMP2, for spans in registers, where the check can wait.
#define COPIED16 \
	VMOVDQU32 (TABLES), TMP2

#define DIRECT16 \
	VMOVDQU64 (TABLES), TMP2           \
	VMOVDQU64 64(TABLES), TMP          \
	VPMAXUQ   TMP, TMP2, TMP3          \
	VPMAXUQ   TMP3, GREATEST, GREATEST \
	VPERMT2D  TMP, HALVES, TMP2

// SPANS4 loads the spans of draws i, i+2, i+4 and i+6.
#define SPANS4(read, i, out) \
	read(i, AX)                            \
	read((i+2), R9)                        \
	VPBROADCASTQ (SPANS)(AX*8), out        \
	VPBROADCASTQ (SPANS)(R9*8), ODD, out   \
	read((i+4), AX)                        \
	read((i+6), R9)                        \
	VPBROADCASTQ (SPANS)(AX*8), PAIRS, out \
	VPBROADCASTQ (SPANS)(R9*8), LASTS, out

// LOCATED adds the columns to the starts in INDEX, and sets all three aside.
#define LOCATED(size, loop) \
	SET_ASIDE                      \
	VPADDD    COLUMN, INDEX, INDEX \
	VMOVDQA32 INDEX, INDEXES(SLOT) \
	ADDQ      $64, SLOT            \
	ADDQ      $(16*size), TABLES   \
	SUBQ      $16, LEFT            \
	JGT       loop

#define LOCATE_AMONG(read, size, loop) \
loop: \
	read                                       \
	VPTESTMD BIT5, TMP2, K5                    \
	PERMUTE64(TMP2, Z28, Z29, Z30, Z31, INDEX) \
	VPSRLQ   $32, INDEX, TMP3                  \
	VPANDQ   N, INDEX, TMP                     \
	VPANDQ   N, TMP3, TMP3                     \
	VPSRLD   $16, INDEX, INDEX                 \
	LOAD_WORDS                                 \
	SPLIT(TMP, TMP3)                           \
	LOCATED(size, loop)

#define LOCATE_FETCHED(read, size, loop) \
loop: \
	SPANS4(read, 0, Y3)                        \
	SPANS4(read, 8, Y4)                        \
	VINSERTI64X4 $1, Y4, TMP, TMP              \
	SPANS4(read, 1, Y7)                        \
	SPANS4(read, 9, Y4)                        \
	VINSERTI64X4 $1, Y4, INDEX, INDEX          \
	LOAD_WORDS                                 \
	SPLIT(TMP, INDEX)                          \
	VPSHUFD      SWAP_HALVES, TMP, EVEN, INDEX \
	LOCATED(size, loop)

#define PICK_LOCATED(among, start, loop, narrow) \
start:  \
	MOVQ      R11, LEFT            \
	ALL_LIVE                       \
	FIRST_SLOT                     \
	loop:                          \
	FIND_LIVE                      \
	VMOVDQA32 INDEXES(SLOT), INDEX \
	among(INDEX)                   \
	TAKE_BACK                      \
	ADDQ      $64, SLOT            \
	EMIT_LIVE(loop, narrow)

// func guessBankAVX512(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, direct, prefetch bool) (done int)
TEXT ·guessBankAVX512(SB), 0, $3136-104
	MOVQ c+0(FP), AX
	MOVQ spans_base+8(FP), SPANS
	MOVQ spans_len+16(FP), COUNT
	MOVQ tables+32(FP), TABLES
	MOVQ words_base+40(FP), WORDS
	MOVQ words_len+48(FP), LEFT
	MOVQ items+64(FP), DST
	MOVQ m+72(FP), MARKS
	MOVQ LEFT, R11
	MOVQ LEFT, done+96(FP)
	SETUP
	FIRST_SLOT

	// The spans go in registers if they are few, and their numbers fit 16 bits.
	CMPQ R9, $0xFFFF
	JA   many
	CMPQ COUNT, $const_registerSpansAVX512
	JA   many

	MOVQ         $-1, AX
	BZHIQ        COUNT, AX, AX
	KMOVQ        AX, K6
	VPMOVZXBW    shorts<>(SB), TMP2
	LOAD_SPANS(0, Z28)
	LOAD_SPANS(1, Z29)
	LOAD_SPANS(2, Z30)
	LOAD_SPANS(3, Z31)
	SETUP_BITS
	MOVL         $0xFFFF, AX
	VPBROADCASTQ AX, N
	CMPB         direct+88(FP), $0
	JEQ          fewCopied
	VPMOVZXBD    shorts<>(SB), HALVES
	VPXORD       X8, X8, X8
	LOCATE_AMONG(DIRECT16, 8, fewDirect)
	VPBROADCASTQ COUNT, TMP
	VPCMPUQ      NOT_BELOW, TMP, GREATEST, K5
	KORTESTB     K5, K5
	JEQ          located

outOfRange:
	MOVQ $0, done+96(FP)
	JMP  done

	LOCATE_AMONG(COPIED16, 4, fewCopied)
	JMP located

many:
	SETUP_FETCH
	CMPB direct+88(FP), $0
	JEQ  manyCopied
	LOCATE_FETCHED(DIRECT, 8, manyDirect)
	JMP  located
	LOCATE_FETCHED(COPIED, 4, manyCopied)

located:
	MOVQ size+80(FP), SIZE
	MOVQ c+0(FP), AX
	MOVQ (cells_quick+8)(AX), R9
	LOAD_CELLS(upTo32, upTo64, upTo128, more)
	PICK_LOCATED(AMONG128, upTo128, among128, among128narrow)
	PICK_LOCATED(AMONG64, upTo64, among64, among64narrow)
	PICK_LOCATED(AMONG32, upTo32, among32, among32narrow)

more:
	PICK_FETCHED(INDEXES, prefetch+89(FP))

done:
	VZEROUPPER
	RET
