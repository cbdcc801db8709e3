//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "xoshiro_avx512_amd64.h"

// The AVX-512 kernel for small tables and banks. It makes 64 draws a step from
// byte planes, which planes.go explains.
//
// Put no label just before a PCALIGN: a forward jump to one can hang the assembler.

// AX and CX are scratch, and so are K5 to K7.
#define PLANES  BX
#define I       DX  // the first draw of this step
#define WORDS   SI
#define DST     DI
#define END     R8  // of the first plane
#define LANES   R9  // l, or nil
#define SIZE    R10 // of an item, in bytes
#define TABLES  R11 // nil for a table
#define MARKS   R12
#define BUFFERS R13 // how many are left

// These have 32 bits for each of 16 draws. So do Z0 to Z3: the words, and then their products.
#define N0 Z4 // the indexes of the tables, and then their sizes
#define N1 Z5
#define N2 Z6
#define N3 Z7

// These have 16 bits for each of 32 draws.
#define COIN1 Z12
#define COIN2 Z13

// These have a byte for each draw, in the order in which VPACKSSWB leaves them.
#define COLUMN Z14
#define OFFSET Z15 // where in its block the table starts
#define START  Z16 // that block
#define INDEX  Z17 // the cell, in its block
#define TABLE  Z31 // its index
#define BLOCK  Z0 // these take over from the products
#define LOW    Z1
#define HIGH   Z2
#define ALIAS  Z3
#define EMPTY  Z0 // all ones if the table is empty
#define STRIDE Z1 // how many items a vector holds

#define TMP  Z18
#define TMP2 Z19

// These have a byte for each table of a bank.
#define SIZES   Z20
#define OFFSETS Z21
#define STARTS  Z22

#define COUNT Z23 // of the tables, in 64 bits
#define ONES  Z24
#define THREE Z25 // in every byte

// These are shuffles.
#define TO_COINS   Z26
#define TO_COLUMNS Z27
#define TO_TABLES  Z28
#define TO_HALVES  Z29
#define TO_ITEMS   Z30

#define FIRSTS  K1 // the bytes that PICK takes from its first two vectors
#define SECONDS K2
#define ITEM    K3 // the low byte of each item
#define BYTE0   K4 // the low byte of each 32 bits

// The planes lie in the frame. A block is 128 cells, which one shuffle can reach.
#define LOWS    0
#define HIGHS   const_mostBankCells
#define ALIASES (2*const_mostBankCells)

#define SET_MASK(bits, k) \
	MOVQ  $(bits), AX \
	KMOVQ AX, k

// PICK picks a byte of each 32 bits in four vectors. out must hold the shuffle.
#define PICK(a, b, c, d, out) \
	VPERMI2B b, a, FIRSTS, out  \
	VPERMI2B d, c, SECONDS, out

// PLANE is PICK for a shuffle in memory.
#define PLANE(shuffle, out) \
	VMOVDQU64 ·shuffles+shuffle(SB), out \
	PICK(Z0, Z1, Z2, Z3, out)

// LOAD_LINE loads the line of cells at AX, and adds one to their top halves. It goes
// on to the next, unless that is past the end, in CX. The cells are padded to a whole line.
#define LOAD_LINE(out) \
	VPADDUSW (AX), TMP2, out \
	LEAQ     64(AX), DX      \
	CMPQ     DX, CX          \
	CMOVQCS  DX, AX

// LOAD_SPANS packs sixteen spans into 32 bits each. K6 has a bit for each span that there is.
#define LOAD_SPANS(i, out) \
	KSHIFTRQ    $(16*i), K6, K5         \
	VMOVDQU64.Z (128*i)(AX), K5, out    \
	KSHIFTRQ    $(16*i+8), K6, K5       \
	VMOVDQU64.Z (128*i+64)(AX), K5, TMP \
	VPERMT2W    TMP, TMP2, out

// DIRECT narrows sixteen of the caller's indexes, and leaves their maxima in greatest.
#define DIRECT(i, out, greatest) \
	VMOVDQU64 (128*i)(TABLES)(I*8), out    \
	VMOVDQU64 (128*i+64)(TABLES)(I*8), TMP \
	VPMAXUQ   TMP, out, greatest           \
	VPERMT2D  TMP, TO_HALVES, out

// LOOK_UP looks up a plane in the block at base.
#define LOOK_UP(plane, base, out) \
	VMOVDQA64 (plane)(base), out           \
	VPERMT2B  (plane+64)(base), INDEX, out

// MERGE does so for the draws in K5.
#define MERGE(plane, out) \
	LOOK_UP(plane, AX, TMP) \
	VMOVDQU8 TMP, K5, out

// EMIT stores vector i of the items, which are byte i of each element of COLUMN.
#define EMIT(i, size) \
	VPALIGNR.Z $i, COLUMN, COLUMN, ITEM, TMP \
	VMOVDQU64  TMP, (64*i)(DST)(I*size)

// MARK stores this step's marks from K5, and makes this buffer the last.
#define MARK \
	MOVQ  I, CX             \
	SHRQ  $3, CX            \
	KMOVQ K5, (MARKS)(CX*1) \
	MOVL  $1, BUFFERS

#define NEXT \
	ADDQ $64, I                \
	CMPQ I, $const_bufferWords \
	JB   step                  \
	JMP  drawn

#define AT_MOST   $2
#define NOT_BELOW $5

// func guessAVX512(c *Cells, l *Lanes, words *simd.Chunk, items unsafe.Pointer, buffers int, m *simd.Marks, size int, spans []simd.Span, tables unsafe.Pointer) (sure int)
TEXT ·guessAVX512(SB), 0, $3136-96
	SET_MASK(0xFFFFFFFF, FIRSTS)
	KNOTQ        FIRSTS, SECONDS
	VPTERNLOGD   $0xFF, ONES, ONES, ONES
	MOVL         $3, AX
	VPBROADCASTB AX, THREE
	MOVL         $0x10000, AX
	VPBROADCASTD AX, TMP2

	MOVQ         c+0(FP), CX
	VPBROADCASTB Cells_AliasMask(CX), TMP
	MOVQ         Cells_Quick(CX), AX
	MOVQ         (Cells_Quick+8)(CX), R12
	VPBROADCASTD R12, N0
	LEAQ         (AX)(R12*4), CX
	LEAQ         63(SP), PLANES
	ANDQ         $-64, PLANES
	MOVQ         PLANES, END

derive:
	// R12 counts the cells that are left.
	LOAD_LINE(Z0)
	LOAD_LINE(Z1)
	LOAD_LINE(Z2)
	LOAD_LINE(Z3)
	PLANE(byteShuffles_bytes+128, COIN1)
	PLANE(byteShuffles_bytes+192, COIN2)
	PLANE(byteShuffles_bytes, COLUMN)
	VPANDD    TMP, COLUMN, COLUMN
	VMOVDQA64 COIN1, LOWS(END)
	VMOVDQA64 COIN2, HIGHS(END)
	VMOVDQA64 COLUMN, ALIASES(END)
	ADDQ      $64, END
	SUBQ      $64, R12
	JGT       derive

	// A table is drawn as a bank whose draws all have its size, and start at 0.
	VMOVDQA64 N0, N1
	VMOVDQA64 N0, N2
	VMOVDQA64 N0, N3
	VMOVDQA64 ONES, SIZES // none is empty
	VPXORD    OFFSET, OFFSET, OFFSET
	VPXORD    START, START, START
	MOVQ      tables+80(FP), TABLES
	TESTQ     TABLES, TABLES
	JEQ       derived

	MOVQ         spans_len+64(FP), CX
	VPBROADCASTQ CX, COUNT
	MOVQ         $-1, AX
	BZHIQ        CX, AX, AX
	KMOVQ        AX, K6
	MOVQ         spans_base+56(FP), AX
	VPMOVZXBW    ·shuffles+byteShuffles_evens(SB), TMP2
	VPMOVZXBD    ·shuffles+byteShuffles_evens(SB), TO_HALVES
	LOAD_SPANS(0, Z0)
	LOAD_SPANS(1, Z1)
	LOAD_SPANS(2, Z2)
	LOAD_SPANS(3, Z3)
	PLANE(byteShuffles_bytes, SIZES)
	PLANE(byteShuffles_bytes+128, OFFSETS)
	PLANE(byteShuffles_bytes+192, STARTS)

	// Those are the two bytes of each start. Move the top bit of the first to the second.
	VPMOVB2M     OFFSETS, K5
	MOVL         $128, AX
	VPBROADCASTB AX, TMP
	VPSUBB       TMP, OFFSETS, K5, OFFSETS
	VPADDB       STARTS, STARTS, STARTS
	VPSUBB       ONES, STARTS, K5, STARTS
	VMOVDQU64 ·shuffles+byteShuffles_tables(SB), TO_TABLES
	SET_MASK(0x1111111111111111, BYTE0)

derived:
	SET_MASK(0x00FF00FF00FF00FF, FIRSTS)
	KNOTQ     FIRSTS, SECONDS
	VMOVDQU64 ·shuffles+byteShuffles_coins(SB), TO_COINS
	VMOVDQU64 ·shuffles+byteShuffles_columns(SB), TO_COLUMNS
	MOVQ      size+48(FP), SIZE
	BSFQ      SIZE, CX
	LEAQ      ·shuffles(SB), AX
	KMOVQ     byteShuffles_lowBytes(AX)(CX*8), ITEM
	SHLQ      $6, CX
	VMOVDQU64 byteShuffles_items(AX)(CX*1), TO_ITEMS

	MOVQ  words+16(FP), WORDS
	MOVQ  m+40(FP), MARKS
	MOVQ  items+24(FP), DST
	MOVQ  buffers+32(FP), BUFFERS
	MOVQ  $0, sure+88(FP)
	XORL  I, I
	MOVQ  l+8(FP), LANES
	MOVQ  LANES, AX
	TESTQ AX, AX
	JEQ   load
	LOAD_LANES
	PCALIGN $64

step:
	TESTQ LANES, LANES
	JEQ   load
	GENERATE(Z0, TMP, TMP2, 0(WORDS)(I*4))
	GENERATE(Z1, TMP, TMP2, 64(WORDS)(I*4))
	GENERATE(Z2, TMP, TMP2, 128(WORDS)(I*4))
	GENERATE(Z3, TMP, TMP2, 192(WORDS)(I*4))

loaded:
	TESTQ TABLES, TABLES
	JNE   bank

located:
	VPSRLD    $8, Z0, Z0
	VPSRLD    $8, Z1, Z1
	VPSRLD    $8, Z2, Z2
	VPSRLD    $8, Z3, Z3
	VPMULLD   N0, Z0, Z0
	VPMULLD   N1, Z1, Z1
	VPMULLD   N2, Z2, Z2
	VPMULLD   N3, Z3, Z3
	VMOVDQA64 TO_COLUMNS, COLUMN
	PICK(Z0, Z1, Z2, Z3, COLUMN)
	VMOVDQA64 TO_COINS, COIN1
	VMOVDQA64 TO_COINS, COIN2
	VPERMI2B  Z1, Z0, COIN1
	VPERMI2B  Z3, Z2, COIN2

	VPADDB   OFFSET, COLUMN, INDEX
	LOOK_UP(LOWS, PLANES, LOW)
	LOOK_UP(HIGHS, PLANES, HIGH)
	LOOK_UP(ALIASES, PLANES, ALIAS)
	LEAQ     128(PLANES), AX
	CMPQ     AX, END
	JAE      found
	VPMOVB2M INDEX, K5
	VMOVDQA64 START, BLOCK
	VPSUBB   ONES, BLOCK, K5, BLOCK

block:
	// BLOCK counts down, and is 0 when the loop is at the draw's own.
	VPADDB    ONES, BLOCK, BLOCK
	VPTESTNMB BLOCK, BLOCK, K5
	MERGE(LOWS, LOW)
	MERGE(HIGHS, HIGH)
	MERGE(ALIASES, ALIAS)
	ADDQ      $128, AX
	CMPQ      AX, END
	JB        block

found:
	// As a byte, cell-coin keeps its value up to 127, and is otherwise more.
	VPUNPCKLBW HIGH, LOW, TMP
	VPUNPCKHBW HIGH, LOW, TMP2
	VPSUBUSW   COIN1, TMP, TMP
	VPSUBUSW   COIN2, TMP2, TMP2
	VPACKSSWB  TMP2, TMP, TMP
	VPTESTMB   TMP, TMP, K5
	VPBLENDMB  COLUMN, ALIAS, K5, COLUMN
	VPCMPUB    AT_MOST, THREE, TMP, K5, K5
	VPMAXUW    COIN1, COIN2, TMP
	VPCMPEQW   ONES, TMP, K6
	KORTESTQ   K5, K6
	JNE        doubted

	VPERMB COLUMN, TO_ITEMS, COLUMN
	CMPQ   SIZE, $8
	JNE    narrow
	EMIT(0, 8)
	EMIT(1, 8)
	EMIT(2, 8)
	EMIT(3, 8)
	EMIT(4, 8)
	EMIT(5, 8)
	EMIT(6, 8)
	EMIT(7, 8)
	NEXT

narrow:
	CMPQ      SIZE, $2
	JA        as32
	JEQ       as16
	VMOVDQU64 COLUMN, (DST)(I*1)
	NEXT

as16:
	EMIT(0, 2)
	EMIT(1, 2)
	NEXT

as32:
	EMIT(0, 4)
	EMIT(1, 4)
	EMIT(2, 4)
	EMIT(3, 4)
	NEXT

load:
	VMOVDQU64 0(WORDS)(I*4), Z0
	VMOVDQU64 64(WORDS)(I*4), Z1
	VMOVDQU64 128(WORDS)(I*4), Z2
	VMOVDQU64 192(WORDS)(I*4), Z3
	JMP       loaded

copied:
	VMOVDQU64 0(TABLES)(I*4), N0
	VMOVDQU64 64(TABLES)(I*4), N1
	VMOVDQU64 128(TABLES)(I*4), N2
	VMOVDQU64 192(TABLES)(I*4), N3
	JMP       indexed

bank:
	TESTQ    LANES, LANES
	JEQ      copied
	DIRECT(0, N0, COIN1)
	DIRECT(1, N1, COIN2)
	DIRECT(2, N2, INDEX)
	DIRECT(3, N3, TMP2)
	VPMAXUQ  COIN1, COIN2, COIN2
	VPMAXUQ  INDEX, TMP2, TMP2
	VPMAXUQ  COIN2, TMP2, TMP2
	VPCMPUQ  NOT_BELOW, COUNT, TMP2, K5
	KORTESTB K5, K5
	JNE      stop

indexed:
	VMOVDQA64 TO_TABLES, TABLE
	PICK(N0, N1, N2, N3, TABLE)
	VPERMB    OFFSETS, TABLE, OFFSET
	VPERMB    STARTS, TABLE, START
	VPERMB.Z  SIZES, N0, BYTE0, N0
	VPERMB.Z  SIZES, N1, BYTE0, N1
	VPERMB.Z  SIZES, N2, BYTE0, N2
	VPERMB.Z  SIZES, N3, BYTE0, N3
	JMP       located

doubted:
	// Put the draws in order. Those from empty tables are in doubt too, and get no item.
	VMOVDQU64 ·shuffles+byteShuffles_items(SB), TMP2
	VPERMB    COLUMN, TMP2, COLUMN
	VPERMB    SIZES, TABLE, TMP
	VPERMB    TMP, TMP2, TMP
	VPTESTNMB TMP, TMP, K7
	VPMOVM2B  K7, EMPTY
	VPMOVM2B  K5, TMP
	VPERMB    TMP, TMP2, TMP
	VPMOVB2M  TMP, K5
	KANDNQ    K5, K7, K5
	VPCMPEQW  ONES, COIN1, K6
	VPCMPEQW  ONES, COIN2, K7
	KUNPCKDQ  K6, K7, K6
	KORQ      K5, K6, K5
	KORTESTQ  K5, K5
	JEQ       spread
	TESTQ     TABLES, TABLES
	JEQ       mark
	TESTQ     LANES, LANES
	JNE       stop

mark:
	MARK

spread:
	// This is slower than EMIT, but fills the whole of each item.
	BSFQ         SIZE, CX
	MOVL         $64, AX
	SHRL         CX, AX
	VPBROADCASTB AX, STRIDE
	SHLQ         $6, CX
	LEAQ         ·shuffles(SB), AX
	VMOVDQU64    byteShuffles_spread(AX)(CX*1), INDEX
	MOVQ         I, AX
	IMULQ        SIZE, AX
	MOVQ         SIZE, CX

vector:
	VPERMB    EMPTY, INDEX, TMP
	VPERMB.Z  COLUMN, INDEX, ITEM, TMP2
	VPORD     TMP, TMP2, TMP
	VMOVDQU64 TMP, (DST)(AX*1)
	VPADDB    STRIDE, INDEX, INDEX
	ADDQ      $64, AX
	DECQ      CX
	JNE       vector
	NEXT

stop:
	// From here on no index is in range, so the steps only generate and mark.
	VPXORD COUNT, COUNT, COUNT
	KXNORQ K0, K0, K5
	MARK
	NEXT

drawn:
	DECQ   BUFFERS
	JEQ    save
	ADDQ   $const_bufferWords, sure+88(FP)
	MOVQ   SIZE, AX
	IMULQ  $const_bufferWords, AX
	ADDQ   AX, DST
	XORL   I, I
	TESTQ  TABLES, TABLES
	JEQ    step
	ADDQ   $(8*const_bufferWords), TABLES
	JMP    step

save:
	MOVQ  LANES, AX
	TESTQ AX, AX
	JEQ   done
	SAVE_LANES

done:
	VZEROUPPER
	RET
