//go:build !purego

#include "textflag.h"
#include "slots_amd64.h"

// func toUniformAVX2(dst *float32, words []uint32)
TEXT ·toUniformAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), OTHER
	MOVQ         words_base+8(FP), SLOTS
	MOVQ         words_len+16(FP), I
	START
	VBROADCASTSS ·wordStep(SB), Y1
	PCALIGN      $32

loop:
	VMOVDQU   (SLOTS)(I*4), Y0
	VPSRLD    $8, Y0, Y0
	VCVTDQ2PS Y0, Y0
	VMULPS    Y1, Y0, Y0
	VMOVDQU   Y0, (OTHER)
	NEXT8(loop, 32)
	VZEROUPPER
	RET

// func toUniformAVX512(dst *float32, words []uint32)
TEXT ·toUniformAVX512(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), OTHER
	MOVQ         words_base+8(FP), SLOTS
	MOVQ         words_len+16(FP), LEFT
	MOVQ         $-1, ONES
	VBROADCASTSS ·wordStep(SB), Z1

loop:
	FIND_LIVE
	VPSRLD.Z  $8, (SLOTS), LIVE, Z0
	VCVTDQ2PS Z0, Z0
	VMULPS    Z1, Z0, Z0
	VMOVDQU32 Z0, LIVE, (OTHER)
	NEXT16(loop, 64)
	VZEROUPPER
	RET
