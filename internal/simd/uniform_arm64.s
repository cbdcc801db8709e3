//go:build !purego

#include "textflag.h"
#include "slots_arm64.h"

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
