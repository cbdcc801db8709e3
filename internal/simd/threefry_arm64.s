//go:build !purego

#include "textflag.h"
#include "slots_arm64.h"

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

// func encryptNEON(key *schedule, words []uint32, ids *uint64)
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
