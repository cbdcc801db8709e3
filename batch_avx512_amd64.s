//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The ends of a batch in AVX-512: where words and indexes come from, and where items go.
//
// Each function goes through a slice of 32-bit values, sixteen at a time.
#define SLOTS DI // the next sixteen
#define LEFT  CX // how many are left
#define OTHER SI // the caller's memory that goes with the next sixteen
#define ONES  R8 // all bits set
#define LIVE  K1 // the lanes that have an element

// FIND_LIVE leaves a bit in AX for each element that is left, up to 64.
// BZHI reads a byte of the count, so it would take 256 for none.
#define FIND_LIVE \
	BZHIQ   LEFT, ONES, AX \
	CMPQ    LEFT, $64      \
	CMOVQHI ONES, AX       \
	KMOVQ   AX, LIVE

#define NEXT(loop, bytes) \
	ADDQ $(bytes), OTHER \
	ADDQ $64, SLOTS      \
	SUBQ $16, LEFT       \
	JGT  loop

// These pick the low or the high halves of sixteen 64-bit values.
DATA halves<>+0(SB)/8, $0x0e0c0a0806040200
DATA halves<>+8(SB)/8, $0x1e1c1a1816141210
DATA halves<>+16(SB)/8, $0x0f0d0b0907050301
DATA halves<>+24(SB)/8, $0x1f1d1b1917151311
GLOBL halves<>(SB), RODATA|NOPTR, $32

#define LOWS  Z30
#define HIGHS Z31

#define LOAD_HALVES \
	VPMOVZXBD halves<>+0(SB), LOWS   \
	VPMOVZXBD halves<>+16(SB), HIGHS

// KEEP stores the indexes in Z0, held to last, and keeps the greatest so far in Z2.
#define KEEP \
	VPMAXUD   Z0, Z2, Z2  \
	VPMINUD   Z3, Z0, Z0  \
	VMOVDQU32 Z0, (SLOTS)

// KEEP64 does so for the 64-bit indexes in Z0 and Z1, and ors them into Z4.
#define KEEP64 \
	VPTERNLOGQ $0xFE, Z0, Z1, Z4 \
	VPERMT2D   Z1, LOWS, Z0      \
	KEEP

// func loadAVX512(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)
//
//	Z2  the greatest index    Z3  last
TEXT ·loadAVX512(SB), NOSPLIT, $0-49
	MOVQ         dst_base+0(FP), SLOTS
	MOVQ         dst_len+8(FP), LEFT
	MOVQ         indexes+24(FP), OTHER
	MOVQ         size+32(FP), AX
	MOVQ         $-1, ONES
	VBROADCASTSS last+40(FP), Z3
	VPXOR        X2, X2, X2
	CMPQ         AX, $4
	JA           from64
	JEQ          from32
	CMPQ         AX, $2
	JEQ          from16

from8:
	FIND_LIVE
	VPMOVZXBD.Z (OTHER), LIVE, Z0
	KEEP
	NEXT(from8, 16)
	JMP         check

from16:
	FIND_LIVE
	VPMOVZXWD.Z (OTHER), LIVE, Z0
	KEEP
	NEXT(from16, 32)
	JMP         check

from32:
	FIND_LIVE
	VMOVDQU32.Z (OTHER), LIVE, Z0
	KEEP
	NEXT(from32, 64)
	JMP         check

from64:
	LOAD_HALVES
	VPXOR X4, X4, X4

whole64:
	CMPQ      LEFT, $16
	JLT       last64
	VMOVDQU64 (OTHER), Z0
	VMOVDQU64 64(OTHER), Z1
	KEEP64
	NEXT(whole64, 128)
	JMP       check64

last64:
	FIND_LIVE
	KSHIFTRW    $8, LIVE, K2
	VMOVDQU64.Z (OTHER), LIVE, Z0
	VMOVDQU64.Z 64(OTHER), K2, Z1
	KEEP64

check64:
	VPSRLQ   $32, Z4, Z4
	VPTESTMQ Z4, Z4, K2
	KORTESTW K2, K2
	JNE      done

check:
	VPCMPUD  $6, Z3, Z2, K2 // above
	KORTESTW K2, K2

done:
	SETEQ inRange+48(FP)
	VZEROUPPER
	RET

// func storeAVX512(dst unsafe.Pointer, size int, items []uint32)
//
// size is 1, 2 or 8.
TEXT ·storeAVX512(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), OTHER
	MOVQ size+8(FP), AX
	MOVQ items_base+16(FP), SLOTS
	MOVQ items_len+24(FP), LEFT
	MOVQ $-1, ONES
	CMPQ AX, $2
	JA   to64
	JEQ  to16

to8:
	FIND_LIVE
	VMOVDQU32.Z (SLOTS), LIVE, Z0
	VPMOVDB     Z0, X0
	VMOVDQU8    X0, LIVE, (OTHER)
	NEXT(to8, 16)
	JMP         done

to16:
	FIND_LIVE
	VMOVDQU32.Z (SLOTS), LIVE, Z0
	VPMOVDW     Z0, Y0
	VMOVDQU16   Y0, LIVE, (OTHER)
	NEXT(to16, 32)
	JMP         done

to64:
	FIND_LIVE
	KSHIFTRW    $8, LIVE, K2
	VPMOVSXDQ.Z (SLOTS), LIVE, Z0
	VPMOVSXDQ.Z 32(SLOTS), K2, Z1
	VMOVDQU64   Z0, LIVE, (OTHER)
	VMOVDQU64   Z1, K2, 64(OTHER)
	NEXT(to64, 128)

done:
	VZEROUPPER
	RET

// func toUniformAVX512(dst *float32, words []uint32)
TEXT ·toUniformAVX512(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), OTHER
	MOVQ         words_base+8(FP), SLOTS
	MOVQ         words_len+16(FP), LEFT
	MOVQ         $-1, ONES
	VBROADCASTSS ·rowConstants+rowLimits_step(SB), Z1

loop:
	FIND_LIVE
	VPSRLD.Z  $8, (SLOTS), LIVE, Z0
	VCVTDQ2PS Z0, Z0
	VMULPS    Z1, Z0, Z0
	VMOVDQU32 Z0, LIVE, (OTHER)
	NEXT(loop, 64)
	VZEROUPPER
	RET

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

// func encryptAVX512(key *threefry, words []uint32, ids *uint64)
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
