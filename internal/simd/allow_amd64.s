//go:build !purego

#include "textflag.h"
#include "float_amd64.h"

// DI and SI are a row of dst and of values, and DX is its bytes. CX counts the rows.
// BX is the row's set, and R8 its byte for the eight values at offset AX.

// EACH_EIGHT expects the width in DX. Y6 is none.
#define EACH_EIGHT(allow) \
	SHLQ    $2, DX         \
	row:                   \
	XORL    AX, AX         \
	MOVQ    BX, R8         \
	eight:                 \
	allow                  \
	VMOVUPS Y0, (DI)(AX*1) \
	INCQ    R8             \
	ADDQ    $32, AX        \
	CMPQ    AX, DX         \
	JB      eight          \
	ADDQ    $255, AX       \
	SHRQ    $8, AX         \
	LEAQ    (BX)(AX*8), BX \
	ADDQ    DX, SI         \
	ADDQ    DX, DI         \
	DECQ    CX             \
	JNZ     row

// Y7 is toSigns.
#define BLEND \
	VPBROADCASTB (R8), Y0 \
	VPSLLVD      Y7, Y0, Y0 \
	VBLENDVPS    Y0, (SI)(AX*1), Y6, Y0

// func allowAVX2(dst, values *float32, width, rows int, sets *uint64, none float32)
TEXT ·allowAVX2(SB), NOSPLIT, $0-44
	MOVQ         dst+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         width+16(FP), DX
	MOVQ         rows+24(FP), CX
	MOVQ         sets+32(FP), BX
	VBROADCASTSS none+40(FP), Y6
	VPMOVZXBD    toSigns<>(SB), Y7
	EACH_EIGHT(BLEND)
	VZEROUPPER
	RET

#define MASKED_BLEND \
	KMOVB     (R8), K1 \
	VBLENDMPS (SI)(AX*1), Y6, K1, Y0

// func allowAVX512(dst, values *float32, width, rows int, sets *uint64, none float32)
TEXT ·allowAVX512(SB), NOSPLIT, $0-44
	MOVQ         dst+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         width+16(FP), DX
	MOVQ         rows+24(FP), CX
	MOVQ         sets+32(FP), BX
	VBROADCASTSS none+40(FP), Y6
	EACH_EIGHT(MASKED_BLEND)
	VZEROUPPER
	RET
