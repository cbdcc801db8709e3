//go:build !purego

#include "textflag.h"

// func prefetchCells(cells []*uint32)
TEXT ·prefetchCells(SB), NOSPLIT, $0-24
	MOVQ cells_base+0(FP), SI
	MOVQ cells_len+8(FP), CX

loop:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        loop
	RET
