//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

// SETUP_MASKS makes R8 the bytes of a row, and CX count up to zero through the
// tables at R11 and the masks at R12.
#define SETUP_MASKS \
	SHLQ $2, R8           \
	LEAQ (R11)(CX*4), R11 \
	LEAQ (R12)(CX*8), R12 \
	NEGQ CX

// FIND_TABLE leaves the row's size in DX and its start in SI. R10 is the spans.
#define FIND_TABLE \
	MOVL (R11)(CX*4), AX           \
	MOVL Span_Size(R10)(AX*8), DX  \
	MOVL Span_Start(R10)(AX*8), SI

// func maskRowsAVX2(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)
TEXT ·maskRowsAVX2(SB), NOSPLIT, $0-64
	MOVQ      dst+0(FP), DI
	MOVQ      width+8(FP), R8
	MOVQ      weights+16(FP), R9
	MOVQ      spans+24(FP), R10
	MOVQ      tables_base+32(FP), R11
	MOVQ      tables_len+40(FP), CX
	MOVQ      allowed+56(FP), R12
	LEAQ      ·lowBits(SB), R13
	VPMOVZXBD toSigns<>(SB), Y7
	SETUP_MASKS

row:
	FIND_TABLE
	MOVQ (R12)(CX*8), AX
	ANDQ (R13)(DX*8), AX
	LEAQ (R9)(SI*4), SI
	XORL BX, BX

columns:
	SIGNS(Y0)
	VMASKMOVPS (SI)(BX*1), Y0, Y0
	VMOVUPS    Y0, (DI)(BX*1)
	SHRQ       $8, AX
	ADDQ       $32, BX
	CMPQ       BX, R8
	JB         columns

	ADDQ R8, DI
	INCQ CX
	JNZ  row
	VZEROUPPER
	RET

// func maskRowsAVX512(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)
TEXT ·maskRowsAVX512(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ width+8(FP), R8
	MOVQ weights+16(FP), R9
	MOVQ spans+24(FP), R10
	MOVQ tables_base+32(FP), R11
	MOVQ tables_len+40(FP), CX
	MOVQ allowed+56(FP), R12
	SETUP_MASKS

row:
	FIND_TABLE
	BZHIQ     DX, (R12)(CX*8), AX
	KMOVB     AX, K1
	VMOVUPS.Z (R9)(SI*4), K1, Y0
	VMOVUPS   Y0, (DI)
	CMPQ      R8, $32
	JA        wider

next:
	ADDQ R8, DI
	INCQ CX
	JNZ  row
	VZEROUPPER
	RET

wider:
	LEAQ (R9)(SI*4), SI
	MOVL $32, BX

columns:
	SHRQ      $8, AX
	KMOVB     AX, K1
	VMOVUPS.Z (SI)(BX*1), K1, Y0
	VMOVUPS   Y0, (DI)(BX*1)
	ADDQ      $32, BX
	CMPQ      BX, R8
	JB        columns
	JMP       next
