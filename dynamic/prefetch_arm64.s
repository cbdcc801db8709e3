//go:build !purego

#include "textflag.h"

// func prefetchCells(cells []*uint32)
TEXT ·prefetchCells(SB), NOSPLIT, $0-24
	MOVD cells_base+0(FP), R0
	MOVD cells_len+8(FP), R1

loop:
	MOVD.P 8(R0), R2
	PRFM   (R2), PLDL1KEEP
	SUBS   $1, R1
	BNE    loop
	RET
