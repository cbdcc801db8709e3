//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define ITEMS  DI  // of this element
#define HAVE   R8  // how many it has
#define SPARE  R9  // twice the rounds that it may still make, less HAVE
#define WORDS  SI  // the next round
#define LAST   R10 // the last place where a round can start
#define QUICK  R11 // the table's cells
#define DONE   R12
#define K      R13
#define LANES  BX
#define COUNTS DX

#define SIZE  Y12
#define MASK  Y13
#define SAFE  Y14
#define NONE  Y15 // all bits set, which is no item

// REPEATS_OF adds to Y1 the lanes of Y0 that equal those of high, once that is moved up
// by so many lanes, within each half, with the last of low coming in.
#define REPEATS_OF(lanes, low, high) \
	VPALIGNR $(16-4*lanes), low, high, Y2 \
	VPCMPEQD Y2, Y0, Y2                   \
	VPOR     Y2, Y1, Y1

#define REPEATS_BACK(low, high) \
	REPEATS_OF(1, low, high) \
	REPEATS_OF(2, low, high) \
	REPEATS_OF(3, low, high)

// REPEATS_OF_TWO does so for two of the element's items, from the one at AX on.
#define REPEATS_OF_TWO(at) \
	VPBROADCASTD (4*at)(ITEMS)(AX*4), Y2   \
	VPBROADCASTD (4*at+4)(ITEMS)(AX*4), Y3 \
	VPCMPEQD     Y3, Y0, Y3                \
	VPCMPEQD     Y2, Y0, Y2                \
	VPOR         Y3, Y2, Y2                \
	VPOR         Y2, Y1, Y1

#define START(mask, safe) \
	MOVQ         items+0(FP), ITEMS                  \
	MOVQ         k+8(FP), K                          \
	MOVQ         c+16(FP), AX                        \
	VPBROADCASTD Cells_AliasMask(AX), mask           \
	VPBROADCASTD Cells_Safe(AX), safe                \
	VPCMPEQD     NONE, NONE, NONE                    \
	MOVQ         words_base+48(FP), WORDS            \
	MOVQ         words_len+56(FP), AX                \
	LEAQ         (-4*const_Round)(WORDS)(AX*4), LAST \
	LEAQ         ·newLanes(SB), LANES                \
	LEAQ         ·newCounts(SB), COUNTS              \
	XORL         DONE, DONE

// BEGIN_ELEMENT finds the next table, and leaves its size in CX and in the frame.
#define BEGIN_ELEMENT(sizes) \
	MOVQ         WORDS, AX                  \
	SUBQ         words_base+48(FP), AX      \
	SHRQ         $2, AX                     \
	MOVQ         AX, used+80(FP)            \
	CMPQ         DONE, tables_len+32(FP)    \
	JEQ          stop                       \
	MOVQ         tables_base+24(FP), AX     \
	MOVL         (AX)(DONE*4), AX           \
	MOVQ         c+16(FP), QUICK            \
	MOVQ         Cells_Spans(QUICK), CX     \
	VPBROADCASTD Span_Size(CX)(AX*8), sizes \
	MOVL         Span_Start(CX)(AX*8), HAVE \
	MOVL         Span_Size(CX)(AX*8), CX    \
	MOVQ         CX, size-8(SP)             \
	CMPL         K, CX                      \
	JHI          stop                       \
	MOVQ         Cells_Quick(QUICK), QUICK  \
	LEAQ         (QUICK)(HAVE*4), QUICK

// FETCH puts the cell for one of the next words in every lane of y. To work out the
// column again is quicker than to take it from a vector.
#define FETCH(at, y) \
	MOVL         (4*(at))(WORDS), AX \
	IMULQ        size-8(SP), AX      \
	SHRQ         $32, AX             \
	VPBROADCASTD (QUICK)(AX*4), y

#define FETCH_TWO(at, y) \
	FETCH(at, y)    \
	FETCH(at+1, Y1) \
	VPBLENDD $0xAA, Y1, y, y

// FETCH_EIGHT is a gather by plain loads, which are faster.
#define FETCH_EIGHT(at, y) \
	FETCH_TWO(at, y)           \
	FETCH_TWO(at+2, Y4)        \
	FETCH_TWO(at+4, Y5)        \
	FETCH_TWO(at+6, Y6)        \
	VPBLENDD $0xCC, Y4, y, y   \
	VPBLENDD $0xCC, Y6, Y5, Y5 \
	VPBLENDD $0xF0, Y5, y, y

// GUESS_ROUND leaves the items of the next round in Y0, as for any table.
#define GUESS_ROUND \
	CMPQ      WORDS, LAST       \
	JHI       stop              \
	VMOVDQU   (WORDS), Y0       \
	VPSRLQ    $32, Y0, Y1       \
	VPMULLD   SIZE, Y0, Y2      \ // the coins
	VPMULUDQ  SIZE, Y0, Y0      \
	VPMULUDQ  SIZE, Y1, Y1      \
	VPSRLQ    $32, Y0, Y0       \
	VPBLENDD  $0xAA, Y1, Y0, Y0 \ // the columns
	FETCH_EIGHT(0, Y3)          \
	VPSUBD    Y3, Y2, Y1        \
	VPMAXUD   Y2, Y1, Y1        \ // the doubt
	VPCMPEQD  Y1, Y2, Y2        \ // the coin is not below the cell
	VPAND     MASK, Y3, Y3      \
	VPBLENDVB Y2, Y3, Y0, Y0    \
	VPMAXUD   SAFE, Y1, Y1      \
	VPCMPEQD  SAFE, Y1, Y1      \
	VPMOVMSKB Y1, AX            \
	INCL      AX                \
	JNE       stop

// FIND_REPEATS sets the lanes of Y1 whose item equals that of one of the seven lanes
// before, or an earlier item. It takes those eight at a time, from the end. Where there
// are fewer, what a round stored after them is more of the same.
#define FIND_REPEATS \
	VINSERTI128 $1, X0, NONE, Y5 \
	VPCMPEQD    Y5, Y0, Y1       \
	REPEATS_BACK(Y5, Y0)         \
	REPEATS_BACK(NONE, Y5)       \
	MOVQ        HAVE, CX         \
	TESTQ       CX, CX           \
	JEQ         found            \
earlier:                      \
	XORL        AX, AX           \
	SUBQ        $8, CX           \
	CMOVQGT     CX, AX           \
	REPEATS_OF_TWO(0)            \
	REPEATS_OF_TWO(2)            \
	REPEATS_OF_TWO(4)            \
	REPEATS_OF_TWO(6)            \
	JGT         earlier          \
found:

// ROUNDS makes rounds until the element is complete, or must stop.
#define ROUNDS \
round:                             \
	GUESS_ROUND                       \
	FIND_REPEATS                      \
	VMOVMSKPS Y1, AX                  \
	VPMOVZXBD (LANES)(AX*8), Y1       \
	VPERMD    Y0, Y1, Y0              \
	VMOVDQU   Y0, (ITEMS)(HAVE*4)     \
	MOVL      (COUNTS)(AX*4), AX      \
	ADDQ      AX, HAVE                \
	ADDQ      $(4*const_Round), WORDS \
	CMPQ      HAVE, K                 \
	JGE       complete                \
	SUBQ      $2, SPARE               \
	MOVQ      SPARE, AX               \
	ADDQ      HAVE, AX                \
	JGT       round

// func distinctAVX2(items *uint32, k int, c *Cells, tables, words []uint32) (done, used int)
TEXT ·distinctAVX2(SB), NOSPLIT, $8-88
	START(MASK, SAFE)

element:
	BEGIN_ELEMENT(SIZE)
	XORL HAVE, HAVE
	MOVL $(2*const_FreeRounds), SPARE
	ROUNDS

stop:
	MOVQ DONE, done+72(FP)
	VZEROUPPER
	RET

complete:
	LEAQ (ITEMS)(K*4), ITEMS
	INCQ DONE
	JMP  element

// DIFFERS_BACK clears the bits of k whose lane of Z0 equals the one so many before it.
#define DIFFERS_BACK(lanes, k) \
	VALIGND $(16-(lanes)), Z11, Z0, Z1 \
	VPCMPD  $4, Z1, Z0, k, k

#define DIFFERS_BACK_THREE(lanes) \
	DIFFERS_BACK(lanes, K1)   \
	DIFFERS_BACK(lanes-1, K2) \
	DIFFERS_BACK(lanes-2, K3)

// This one needs k to be more than a round, and makes both free rounds in one vector.
// Z12 to Z14 are SIZE, MASK and SAFE at that width, and Z11 is NONE.
//
// func distinctAVX512(items *uint32, k int, c *Cells, tables, words []uint32) (done, used int)
TEXT ·distinctAVX512(SB), NOSPLIT, $8-88
	START(Z13, Z14)
	VPBROADCASTD X15, Z11
	MOVL         $0x5555, AX
	KMOVW        AX, K7

element:
	BEGIN_ELEMENT(Z12)
	LEAQ      (4*const_Round)(WORDS), AX
	CMPQ      AX, LAST
	JHI       stop
	VMOVDQU32 (WORDS), Z0
	VPSRLQ    $32, Z0, Z1
	VPMULLD   Z12, Z0, Z2       // the coins
	VPMULUDQ  Z12, Z0, Z3
	VPMULUDQ  Z12, Z1, Z0
	VPSHUFD   $0xF5, Z3, K7, Z0 // the columns
	MOVQ      c+16(FP), AX
	CMPL      Cells_AliasMask(AX), $64
	JCC       fetch

	// Every table fits four registers.
	MOVQ        $-1, AX
	BZHIQ       CX, AX, AX
	KMOVQ       AX, K1
	KSHIFTRQ    $16, K1, K2
	KSHIFTRQ    $32, K1, K3
	KSHIFTRQ    $48, K1, K4
	VMOVDQU32.Z (QUICK), K1, Z3
	VMOVDQU32.Z 64(QUICK), K2, Z4
	VMOVDQU32.Z 128(QUICK), K3, Z5
	VMOVDQU32.Z 192(QUICK), K4, Z6
	VPERMT2D    Z4, Z0, Z3
	VPERMT2D    Z6, Z0, Z5
	VPSLLD      $26, Z0, Z1
	VPMOVD2M    Z1, K1
	VMOVDQA32   Z5, K1, Z3
	JMP         choose

fetch:
	FETCH_EIGHT(0, Y3)
	FETCH_EIGHT(8, Y7)
	VINSERTI64X4 $1, Y7, Z3, Z3

choose:
	VPSUBD   Z3, Z2, Z1
	VPMAXUD  Z2, Z1, Z1      // the doubt
	VPCMPUD  $6, Z14, Z1, K1
	KORTESTW K1, K1
	JNE      stop
	VPCMPEQD Z1, Z2, K1      // the coin is not below the cell
	VPANDD   Z13, Z3, K1, Z0

	KXNORW K0, K0, K1
	KXNORW K0, K0, K2
	KXNORW K0, K0, K3
	DIFFERS_BACK_THREE(3)
	DIFFERS_BACK_THREE(6)
	DIFFERS_BACK_THREE(9)
	DIFFERS_BACK_THREE(12)
	DIFFERS_BACK_THREE(15)
	KANDW  K2, K1, K1
	KANDW  K3, K1, K1

	VPCOMPRESSD Z0, K1, Z0
	VMOVDQU32   Z0, (ITEMS)
	KMOVW       K1, AX
	POPCNTL     AX, HAVE
	ADDQ        $(8*const_Round), WORDS
	CMPQ        HAVE, K
	JLT         more

complete:
	LEAQ (ITEMS)(K*4), ITEMS
	INCQ DONE
	JMP  element

more:
	XORL SPARE, SPARE
	ROUNDS

stop:
	MOVQ DONE, done+72(FP)
	VZEROUPPER
	RET
