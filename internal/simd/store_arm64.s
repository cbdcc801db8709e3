//go:build !purego

#include "textflag.h"
#include "slots_arm64.h"

// TO16 leaves the low halves of eight items in V0.
#define TO16 \
	FLDPQ.P 32(SLOTS), (F0, F1) \
	VUZP1   V1.H8, V0.H8, V0.H8

// TO64 stores four items. Only NoItem has the top bit set. V7 is all ones.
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
