//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The ends of a batch in NEON: where words and indexes come from, and where items go.
//
// Each function goes through a slice of 32-bit values, eight at a time.
#define SLOTS R0 // the next eight
#define LEFT  R1 // how many are left
#define OTHER R2 // the caller's memory that goes with the next eight

#define NEXT(loop) \
	SUBS $8, LEFT \
	BNE  loop

// KEEP stores the indexes in V0 and V1, and keeps the greatest so far in V4 and V5.
#define KEEP \
	FSTPQ.P (F0, F1), 32(SLOTS) \
	VUMAX   V0.S4, V4.S4, V4.S4 \
	VUMAX   V1.S4, V5.S4, V5.S4

#define FROM16 \
	VUXTL2 V0.H8, V1.S4 \
	VUXTL  V0.H4, V0.S4

// func loadNEON(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)
//
//	V4, V5  the greatest index, and at least last    V6  last
TEXT ·loadNEON(SB), NOSPLIT, $0-49
	MOVD  dst_base+0(FP), SLOTS
	MOVD  dst_len+8(FP), LEFT
	MOVD  indexes+24(FP), OTHER
	MOVD  size+32(FP), R3
	MOVWU last+40(FP), R4
	VDUP  R4, V6.S4
	VMOV  V6.B16, V4.B16
	VMOV  V6.B16, V5.B16
	TBNZ  $3, R3, wide
	TBNZ  $2, R3, from32
	TBNZ  $1, R3, from16

from8:
	FMOVD.P 8(OTHER), F0
	VUXTL   V0.B8, V0.H8
	FROM16
	KEEP
	NEXT(from8)
	B       check

from16:
	FMOVQ.P 16(OTHER), F0
	FROM16
	KEEP
	NEXT(from16)
	B       check

from32:
	FLDPQ.P 32(OTHER), (F0, F1)
	KEEP
	NEXT(from32)
	B       check

wide:
	// Now the greatest high halves must be 0.
	VDUP R4, V6.D2
	VMOV V6.B16, V4.B16
	VMOV V6.B16, V5.B16

from64:
	FLDPQ   32(OTHER), (F2, F3)
	FLDPQ.P 64(OTHER), (F0, F1)
	VUMAX   V0.S4, V1.S4, V16.S4
	VUMAX   V2.S4, V3.S4, V17.S4
	VUMAX   V16.S4, V4.S4, V4.S4
	VUMAX   V17.S4, V5.S4, V5.S4
	VUZP1   V1.S4, V0.S4, V0.S4
	VUZP1   V3.S4, V2.S4, V1.S4
	FSTPQ.P (F0, F1), 32(SLOTS)
	NEXT(from64)

check:
	VUMAX V5.S4, V4.S4, V4.S4
	VEOR  V6.B16, V4.B16, V4.B16
	VMOV  V4.D[0], R3
	VMOV  V4.D[1], R4
	ORR   R4, R3
	CMP   $0, R3
	CSET  EQ, R3
	MOVB  R3, inRange+48(FP)
	RET

// TO16 leaves the low halves of eight items in V0.
#define TO16 \
	FLDPQ.P 32(SLOTS), (F0, F1) \
	VUZP1   V1.H8, V0.H8, V0.H8

// TO64 stores four items. Only noItem has the top bit set. V7 is all ones.
#define TO64(items) \
	VCMEQ   V7.S4, items.S4, V2.S4 \
	VZIP2   V2.S4, items.S4, V3.S4 \
	VZIP1   V2.S4, items.S4, V2.S4 \
	FSTPQ.P (F2, F3), 32(OTHER)

// func storeNEON(dst unsafe.Pointer, size int, items []uint32)
//
// size is 1, 2 or 8.
TEXT ·storeNEON(SB), NOSPLIT, $0-40
	MOVD  dst+0(FP), OTHER
	MOVD  size+8(FP), R3
	MOVD  items_base+16(FP), SLOTS
	MOVD  items_len+24(FP), LEFT
	VMOVI $0xFF, V7.B16
	TBNZ  $3, R3, to64
	TBNZ  $1, R3, to16

to8:
	TO16
	VUZP1   V0.B16, V0.B16, V0.B16
	FMOVD.P F0, 8(OTHER)
	NEXT(to8)
	RET

to16:
	TO16
	FMOVQ.P F0, 16(OTHER)
	NEXT(to16)
	RET

to64:
	FLDPQ.P 32(SLOTS), (F0, F1)
	TO64(V0)
	TO64(V1)
	NEXT(to64)
	RET

// Go's assembler lacks these. scripts/check-encodings.sh checks them.
#define FRACTION0 WORD $0x6f28e400 // ucvtf v0.4s, v0.4s, #24
#define FRACTION1 WORD $0x6f28e421 // ucvtf v1.4s, v1.4s, #24

// func toUniformNEON(dst *float32, words []uint32)
TEXT ·toUniformNEON(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), OTHER
	MOVD words_base+8(FP), SLOTS
	MOVD words_len+16(FP), LEFT

loop:
	FLDPQ.P 32(SLOTS), (F0, F1)
	VUSHR   $8, V0.S4, V0.S4
	VUSHR   $8, V1.S4, V1.S4
	FRACTION0
	FRACTION1
	FSTPQ.P (F0, F1), 32(OTHER)
	NEXT(loop)
	RET

// Threefry runs on four vectors at once, to hide its latency. Their first words
// are in V0 to V3, and their second in V4 to V7. The key is in V16 to V27.
#define EACH(do, arg) \
	do(arg, V0, V4, V8)  \
	do(arg, V1, V5, V9)  \
	do(arg, V2, V6, V10) \
	do(arg, V3, V7, V11)

#define SPLIT_IDS(from, x, y, tmp) \
	VLD2.P 32(from), [V12.S4, V13.S4] \
	VADD   V16.S4, V12.S4, x.S4       \
	VADD   V17.S4, V13.S4, y.S4

#define ROUND(bits, x, y, tmp) \
	VADD y.S4, x.S4, x.S4         \
	VSHL $(bits), y.S4, tmp.S4    \
	VSRI $(32-bits), y.S4, tmp.S4 \
	VEOR x.B16, tmp.B16, y.B16

#define ADD_FIRST(key, x, y, tmp) \
	VADD key.S4, x.S4, x.S4

#define ADD_SECOND(key, x, y, tmp) \
	VADD key.S4, y.S4, y.S4

#define ROUNDS(a, b, c, d, first) \
	EACH(ROUND, a)         \
	EACH(ROUND, b)         \
	EACH(ROUND, c)         \
	EACH(ROUND, d)         \
	EACH(ADD_FIRST, first)

// func encryptNEON(key *threefry, words []uint32, ids *uint64)
TEXT ·encryptNEON(SB), NOSPLIT, $0-40
	MOVD    key+0(FP), R3
	MOVD    words_base+8(FP), SLOTS
	MOVD    words_len+16(FP), LEFT
	MOVD    ids+32(FP), OTHER
	VLD4R.P 16(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R3), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD4R   (R3), [V24.S4, V25.S4, V26.S4, V27.S4]

loop:
	EACH(SPLIT_IDS, OTHER)
	ROUNDS(13, 15, 26, 6, V18)
	EACH(ADD_SECOND, V19)
	ROUNDS(17, 29, 16, 24, V20)
	EACH(ADD_SECOND, V21)
	ROUNDS(13, 15, 26, 6, V22)
	EACH(ADD_SECOND, V23)
	ROUNDS(17, 29, 16, 24, V24)
	EACH(ADD_SECOND, V25)
	ROUNDS(13, 15, 26, 6, V26)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(SLOTS)
	SUBS   $16, LEFT
	BNE    loop
	RET
