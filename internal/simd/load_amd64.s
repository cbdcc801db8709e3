//go:build !purego

#include "textflag.h"
#include "slots_amd64.h"

// KEEP8 stores the indexes in Y0, and keeps the greatest so far in Y2.
#define KEEP8 \
	VMOVDQU Y0, (SLOTS)(I*4) \
	VPMAXUD Y0, Y2, Y2

// func loadAVX2(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)
//
//	Y2  the greatest index, and at least last    Y3  last
TEXT ·loadAVX2(SB), NOSPLIT, $0-49
	MOVQ         dst_base+0(FP), SLOTS
	MOVQ         dst_len+8(FP), I
	MOVQ         indexes+24(FP), OTHER
	MOVQ         size+32(FP), AX
	START
	VBROADCASTSS last+40(FP), Y3
	VMOVDQA      Y3, Y2
	CMPQ         AX, $4
	JA           wide
	JEQ          from32
	CMPQ         AX, $2
	JEQ          from16

from8:
	VPMOVZXBD (OTHER), Y0
	KEEP8
	NEXT8(from8, 8)
	JMP       check

from16:
	VPMOVZXWD (OTHER), Y0
	KEEP8
	NEXT8(from16, 16)
	JMP       check

from32:
	VMOVDQU (OTHER), Y0
	KEEP8
	NEXT8(from32, 32)
	JMP     check

wide:
	// Now the greatest high halves must be 0.
	VPSRLQ  $32, Y3, Y3
	VMOVDQA Y3, Y2
	PCALIGN $32

from64:
	VMOVDQU (OTHER), Y0
	VMOVDQU 32(OTHER), Y1
	VPMAXUD Y0, Y1, Y4
	VPMAXUD Y4, Y2, Y2
	VSHUFPS $0x88, Y1, Y0, Y0
	VPERMQ  $0xD8, Y0, Y0
	VMOVDQU Y0, (SLOTS)(I*4)
	NEXT8(from64, 64)

check:
	VPXOR  Y3, Y2, Y2
	VPTEST Y2, Y2
	SETEQ  inRange+48(FP)
	VZEROUPPER
	RET

// KEEP16 stores the indexes in Z0, held to last, and keeps the greatest so far in Z2.
#define KEEP16 \
	VPMAXUD   Z0, Z2, Z2  \
	VPMINUD   Z3, Z0, Z0  \
	VMOVDQU32 Z0, (SLOTS)

// KEEP16_WIDE does so for the 64-bit indexes in Z0 and Z1, and ors them into Z4.
#define KEEP16_WIDE \
	VPTERNLOGQ $0xFE, Z0, Z1, Z4 \
	VPERMT2D   Z1, LOWS, Z0      \
	KEEP16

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
	KEEP16
	NEXT16(from8, 16)
	JMP         check

from16:
	FIND_LIVE
	VPMOVZXWD.Z (OTHER), LIVE, Z0
	KEEP16
	NEXT16(from16, 32)
	JMP         check

from32:
	FIND_LIVE
	VMOVDQU32.Z (OTHER), LIVE, Z0
	KEEP16
	NEXT16(from32, 64)
	JMP         check

from64:
	LOAD_HALVES
	VPXOR X4, X4, X4

whole64:
	CMPQ      LEFT, $16
	JLT       last64
	VMOVDQU64 (OTHER), Z0
	VMOVDQU64 64(OTHER), Z1
	KEEP16_WIDE
	NEXT16(whole64, 128)
	JMP       check64

last64:
	FIND_LIVE
	KSHIFTRW    $8, LIVE, K2
	VMOVDQU64.Z (OTHER), LIVE, Z0
	VMOVDQU64.Z 64(OTHER), K2, Z1
	KEEP16_WIDE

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
