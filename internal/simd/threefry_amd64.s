//go:build !purego

#include "textflag.h"
#include "slots_amd64.h"

// Threefry runs on four vectors at once, to hide its latency. Their first words
// are in Y0 to Y3, and their second in Y4 to Y7. AX is the key.
#define EACH(do, arg) \
	do(arg, 0, Y0, Y4, Y8)  \
	do(arg, 1, Y1, Y5, Y9)  \
	do(arg, 2, Y2, Y6, Y10) \
	do(arg, 3, Y3, Y7, Y11)

// SPLIT_IDS leaves its eight in the order 0 1 4 5 2 3 6 7, and FINISH undoes that.
#define SPLIT_IDS(from, i, x, y, tmp) \
	VMOVDQU (64*i)(from), tmp              \
	VSHUFPS $0x88, (64*i+32)(from), tmp, x \
	VSHUFPS $0xDD, (64*i+32)(from), tmp, y

#define ADD_PAIR(first, i, x, y, tmp) \
	VPADDD first, x, x \
	VPADDD Y13, y, y

#define ADD_KEY(pair) \
	VPBROADCASTD (8*pair)(AX), Y12   \
	VPBROADCASTD (8*pair+4)(AX), Y13 \
	EACH(ADD_PAIR, Y12)

#define ROUND(bits, i, x, y, tmp) \
	VPADDD y, x, x          \
	VPSLLD $(bits), y, tmp  \
	VPSRLD $(32-bits), y, y \
	VPXOR  x, tmp, tmp      \
	VPXOR  tmp, y, y

// BYTE_ROUND rotates by whole bytes, with a shuffle.
#define BYTE_ROUND(shuffle, i, x, y, tmp) \
	VPADDD  y, x, x       \
	VPSHUFB shuffle, y, y \
	VPXOR   x, y, y

#define THREE_ROUNDS(pair) \
	ADD_KEY(pair)   \
	EACH(ROUND, 13) \
	EACH(ROUND, 15) \
	EACH(ROUND, 26)

#define EIGHT_ROUNDS(pair) \
	THREE_ROUNDS(pair)    \
	EACH(ROUND, 6)        \
	ADD_KEY((pair+1))     \
	EACH(ROUND, 17)       \
	EACH(ROUND, 29)       \
	EACH(BYTE_ROUND, Y14) \
	EACH(BYTE_ROUND, Y15)

// FINISH is the half of the last round that the first word needs.
#define FINISH(first, i, x, y, tmp) \
	VPADDD  y, x, x               \
	VPADDD  first, x, x           \
	VPERMQ  $0xD8, x, x           \
	VMOVDQU x, (32*i)(SLOTS)(I*4)

DATA rotations<>+0(SB)/8, $0x0504070601000302 // by 16 bits
DATA rotations<>+8(SB)/8, $0x0d0c0f0e09080b0a
DATA rotations<>+16(SB)/8, $0x0407060500030201 // by 24
DATA rotations<>+24(SB)/8, $0x0c0f0e0d080b0a09
GLOBL rotations<>(SB), RODATA|NOPTR, $32

// func encryptAVX2(key *schedule, words []uint32, ids *uint64)
TEXT ·encryptAVX2(SB), NOSPLIT, $0-40
	MOVQ           key+0(FP), AX
	MOVQ           words_base+8(FP), SLOTS
	MOVQ           words_len+16(FP), I
	MOVQ           ids+32(FP), OTHER
	START
	VBROADCASTI128 rotations<>+0(SB), Y14
	VBROADCASTI128 rotations<>+16(SB), Y15

loop:
	EACH(SPLIT_IDS, OTHER)
	EIGHT_ROUNDS(0)
	EIGHT_ROUNDS(2)
	THREE_ROUNDS(4)
	VPBROADCASTD (8*5)(AX), Y12
	EACH(FINISH, Y12)
	ADDQ         $256, OTHER
	ADDQ         $32, I
	JNZ          loop
	VZEROUPPER
	RET

// The same rounds, on one vector.
#undef EACH
#define EACH(do, arg) \
	do(arg, 0, Y0, Y4, Y8)

// func encryptFewAVX2(key *schedule, words []uint32, ids *uint64)
//
// A vector has four ids from R8 on, and four from R9 on. Neither may start after
// R10, so the last fours overlap.
TEXT ·encryptFewAVX2(SB), NOSPLIT, $0-40
	MOVQ           key+0(FP), AX
	MOVQ           words_base+8(FP), SLOTS
	MOVQ           words_len+16(FP), R10
	MOVQ           ids+32(FP), OTHER
	SUBQ           $4, R10
	XORL           R8, R8
	VBROADCASTI128 rotations<>+0(SB), Y14
	VBROADCASTI128 rotations<>+16(SB), Y15

loop:
	LEAQ         4(R8), R9
	CMPQ         R8, R10
	CMOVQGT      R10, R8
	CMPQ         R9, R10
	CMOVQGT      R10, R9
	VMOVDQU      (OTHER)(R8*8), Y8
	VSHUFPS      $0x88, (OTHER)(R9*8), Y8, Y0
	VSHUFPS      $0xDD, (OTHER)(R9*8), Y8, Y4
	EIGHT_ROUNDS(0)
	EIGHT_ROUNDS(2)
	THREE_ROUNDS(4)
	VPBROADCASTD (8*5)(AX), Y12
	VPADDD       Y12, Y0, Y0
	VPADDD       Y4, Y0, Y0
	VPERMQ       $0xD8, Y0, Y0
	VMOVDQU      X0, (SLOTS)(R8*4)
	VEXTRACTI128 $1, Y0, (SLOTS)(R9*4)
	ADDQ         $8, R8
	CMPQ         R9, R10
	JLT          loop
	VZEROUPPER
	RET

#undef EACH
#undef SPLIT_IDS
#undef ADD_KEY
#undef ROUND
#undef THREE_ROUNDS
#undef EIGHT_ROUNDS
#undef FINISH

// Threefry runs on four vectors at once, to hide its latency. Their first words
// are in Z0 to Z3, and their second in Z4 to Z7. BX is the key.
#define EACH(do, arg) \
	do(arg, 0, Z0, Z4) \
	do(arg, 1, Z1, Z5) \
	do(arg, 2, Z2, Z6) \
	do(arg, 3, Z3, Z7)

// LOAD_IDS loads eight ids from the ith on. If there are none it points at the
// first: to mask a load from a page that is not yet in memory takes over 100 ns.
#define LOAD_IDS(i, to) \
	KSHIFTRQ    $(i), LIVE, K2     \
	LEAQ        (8*(i))(OTHER), AX \
	CMPQ        LEFT, $(i)         \
	CMOVQLE     OTHER, AX          \
	VMOVDQU64.Z (AX), K2, to

#define SPLIT_IDS(tmp, i, x, y) \
	LOAD_IDS(16*i, x)       \
	LOAD_IDS(16*i+8, tmp)   \
	VMOVDQA64 x, y          \
	VPERMT2D  tmp, LOWS, x  \
	VPERMT2D  tmp, HIGHS, y

#define ADD_KEY(pair, i, x, y) \
	VPADDD.BCST (8*pair)(BX), x, x   \
	VPADDD.BCST (8*pair+4)(BX), y, y

#define ROUND(bits, i, x, y) \
	VPADDD y, x, x       \
	VPROLD $(bits), y, y \
	VPXORD x, y, y

#define THREE_ROUNDS(pair, a, b, c) \
	EACH(ADD_KEY, pair) \
	EACH(ROUND, a)      \
	EACH(ROUND, b)      \
	EACH(ROUND, c)

#define EIGHT_ROUNDS(pair) \
	THREE_ROUNDS(pair, 13, 15, 26)     \
	EACH(ROUND, 6)                     \
	THREE_ROUNDS((pair+1), 17, 29, 16) \
	EACH(ROUND, 24)

// FINISH is the half of the last round that the first word needs.
#define FINISH(pair, i, x, y) \
	VPADDD      y, x, x              \
	VPADDD.BCST (8*pair)(BX), x, x   \
	KSHIFTRQ    $(16*i), LIVE, K2    \
	VMOVDQU32   x, K2, (64*i)(SLOTS)

// func encryptAVX512(key *schedule, words []uint32, ids *uint64)
TEXT ·encryptAVX512(SB), NOSPLIT, $0-40
	MOVQ key+0(FP), BX
	MOVQ words_base+8(FP), SLOTS
	MOVQ words_len+16(FP), LEFT
	MOVQ ids+32(FP), OTHER
	MOVQ $-1, ONES
	LOAD_HALVES

loop:
	FIND_LIVE
	EACH(SPLIT_IDS, Z8)
	EIGHT_ROUNDS(0)
	EIGHT_ROUNDS(2)
	THREE_ROUNDS(4, 13, 15, 26)
	EACH(FINISH, 5)
	ADDQ $512, OTHER
	ADDQ $256, SLOTS
	SUBQ $64, LEFT
	JGT  loop
	VZEROUPPER
	RET
