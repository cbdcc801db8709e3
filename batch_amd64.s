//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The ends of a batch in AVX2: where words and indexes come from, and where items go.
//
// Each function goes through a slice of 32-bit values, eight at a time.
#define I     DX // counts them, from minus their number up to zero
#define SLOTS DI // their end
#define OTHER SI // the caller's memory that goes with the next eight

// START expects the slice in SLOTS and I.
#define START \
	LEAQ (SLOTS)(I*4), SLOTS \
	NEGQ I

#define NEXT(loop, bytes) \
	ADDQ $(bytes), OTHER \
	ADDQ $8, I           \
	JNZ  loop

// KEEP stores the indexes in Y0, and keeps the greatest so far in Y2.
#define KEEP \
	VMOVDQU Y0, (SLOTS)(I*4) \
	VPMAXUD Y0, Y2, Y2

// func loadAVX2(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)
//
//	Y2  the greatest index, and at least last    Y3  last
TEXT ·loadAVX2(SB), NOSPLIT, $0-49
	MOVQ         dst_base+0(FP), SLOTS
	MOVQ         dst_len+8(FP), I
	MOVQ         indexes+24(FP), OTHER
	MOVQ         size+32(FP), AX
	START
	VBROADCASTSS last+40(FP), Y3
	VMOVDQA      Y3, Y2
	CMPQ         AX, $4
	JA           wide
	JEQ          from32
	CMPQ         AX, $2
	JEQ          from16

from8:
	VPMOVZXBD (OTHER), Y0
	KEEP
	NEXT(from8, 8)
	JMP       check

from16:
	VPMOVZXWD (OTHER), Y0
	KEEP
	NEXT(from16, 16)
	JMP       check

from32:
	VMOVDQU (OTHER), Y0
	KEEP
	NEXT(from32, 32)
	JMP     check

wide:
	// Now the greatest high halves must be 0.
	VPSRLQ  $32, Y3, Y3
	VMOVDQA Y3, Y2
	PCALIGN $32

from64:
	VMOVDQU (OTHER), Y0
	VMOVDQU 32(OTHER), Y1
	VPMAXUD Y0, Y1, Y4
	VPMAXUD Y4, Y2, Y2
	VSHUFPS $0x88, Y1, Y0, Y0
	VPERMQ  $0xD8, Y0, Y0
	VMOVDQU Y0, (SLOTS)(I*4)
	NEXT(from64, 64)

check:
	VPXOR  Y3, Y2, Y2
	VPTEST Y2, Y2
	SETEQ  inRange+48(FP)
	VZEROUPPER
	RET

// TO16 leaves the low halves of eight items in X0. Y2 is a mask of the bits to keep.
#define TO16 \
	VPAND     (SLOTS)(I*4), X2, X0   \
	VPAND     16(SLOTS)(I*4), X2, X1 \
	VPACKUSDW X1, X0, X0

// func storeAVX2(dst unsafe.Pointer, size int, items []uint32)
//
// size is 1, 2 or 8.
TEXT ·storeAVX2(SB), NOSPLIT, $0-40
	MOVQ     dst+0(FP), OTHER
	MOVQ     size+8(FP), AX
	MOVQ     items_base+16(FP), SLOTS
	MOVQ     items_len+24(FP), I
	START
	VPCMPEQD X2, X2, X2
	VPSRLD   $16, X2, X2
	CMPQ     AX, $2
	JA       to64
	JEQ      to16
	VPSRLD   $8, X2, X2
	PCALIGN  $32

to8:
	TO16
	VPACKUSWB X0, X0, X0
	VMOVQ     X0, (OTHER)
	NEXT(to8, 8)
	JMP       done
	PCALIGN $32

to16:
	TO16
	VMOVDQU X0, (OTHER)
	NEXT(to16, 16)
	JMP     done
	PCALIGN $32

to64:
	VPMOVSXDQ (SLOTS)(I*4), Y0
	VPMOVSXDQ 16(SLOTS)(I*4), Y1
	VMOVDQU   Y0, (OTHER)
	VMOVDQU   Y1, 32(OTHER)
	NEXT(to64, 64)

done:
	VZEROUPPER
	RET

// func toUniformAVX2(dst *float32, words []uint32)
TEXT ·toUniformAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), OTHER
	MOVQ         words_base+8(FP), SLOTS
	MOVQ         words_len+16(FP), I
	START
	VBROADCASTSS ·rowConstants+rowLimits_step(SB), Y1
	PCALIGN      $32

loop:
	VMOVDQU   (SLOTS)(I*4), Y0
	VPSRLD    $8, Y0, Y0
	VCVTDQ2PS Y0, Y0
	VMULPS    Y1, Y0, Y0
	VMOVDQU   Y0, (OTHER)
	NEXT(loop, 32)
	VZEROUPPER
	RET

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

// func encryptAVX2(key *threefry, words []uint32, ids *uint64)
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
