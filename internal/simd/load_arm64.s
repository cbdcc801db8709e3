//go:build !purego

#include "textflag.h"
#include "slots_arm64.h"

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
