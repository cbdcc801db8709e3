//go:build !purego

#include "textflag.h"
#include "slots_amd64.h"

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
	NEXT8(to8, 8)
	JMP       done
	PCALIGN $32

to16:
	TO16
	VMOVDQU X0, (OTHER)
	NEXT8(to16, 16)
	JMP     done
	PCALIGN $32

to64:
	VPMOVSXDQ (SLOTS)(I*4), Y0
	VPMOVSXDQ 16(SLOTS)(I*4), Y1
	VMOVDQU   Y0, (OTHER)
	VMOVDQU   Y1, 32(OTHER)
	NEXT8(to64, 64)

done:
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
	NEXT16(to8, 16)
	JMP         done

to16:
	FIND_LIVE
	VMOVDQU32.Z (SLOTS), LIVE, Z0
	VPMOVDW     Z0, Y0
	VMOVDQU16   Y0, LIVE, (OTHER)
	NEXT16(to16, 32)
	JMP         done

to64:
	FIND_LIVE
	KSHIFTRW    $8, LIVE, K2
	VPMOVSXDQ.Z (SLOTS), LIVE, Z0
	VPMOVSXDQ.Z 32(SLOTS), K2, Z1
	VMOVDQU64   Z0, LIVE, (OTHER)
	VMOVDQU64   Z1, K2, 64(OTHER)
	NEXT16(to64, 128)

done:
	VZEROUPPER
	RET
