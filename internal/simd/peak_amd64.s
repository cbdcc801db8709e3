//go:build !purego

#include "textflag.h"
#include "float_amd64.h"

// SETUP_PEAKS expects the width in DX and the number of logits in R8. It leaves
// their end in R8, the bytes of a row in DX, the number of logits in its last
// vector in CX, and the bytes before that in BX.
#define SETUP_PEAKS(lanes) \
	LEAQ (SI)(R8*4), R8 \
	LEAQ -1(DX), BX     \
	ANDQ $-lanes, BX    \
	MOVQ DX, CX         \
	SUBQ BX, CX         \
	SHLQ $2, BX         \
	SHLQ $2, DX

// FIND_MAX takes the row's other vectors into most, in two chains. The label lanes must follow it.
#define FIND_MAX(most, other, floor, size) \
	MOVQ      BX, AX                        \
	TESTQ     AX, AX                        \
	JEQ       lanes                         \
	VMOVAPS   floor, other                  \
	SUBQ      $size, AX                     \
	VMAXPS    (SI)(AX*1), other, other      \
	JEQ       join                          \
	greatest:                               \
	VMAXPS    (-size)(SI)(AX*1), most, most \
	SUBQ      $(2*size), AX                 \
	JLT       join                          \
	VMAXPS    (SI)(AX*1), other, other      \
	JGT       greatest                      \
	join:                                   \
	VMAXPS    other, most, most

// SUBTRACT spreads the greatest of each four lanes of peak over them, writes the
// row less that, and goes back to row if there is another. last is its last vector.
#define SUBTRACT(peak, tmp, last, size) \
	VPERMILPS $0x4E, peak, tmp \
	VMAXPS    tmp, peak, peak  \
	VPERMILPS $0xB1, peak, tmp \
	VMAXPS    tmp, peak, peak  \
	XORL      AX, AX           \
	TESTQ     BX, BX           \
	JEQ       end              \
	subtract:                  \
	VMOVUPS   (SI)(AX*1), tmp  \
	VSUBPS    peak, tmp, tmp   \
	VMOVUPS   tmp, (DI)(AX*1)  \
	ADDQ      $size, AX        \
	CMPQ      AX, BX           \
	JB        subtract         \
	end:                       \
	VSUBPS    peak, last, last \
	VMOVUPS   last, (DI)(BX*1) \
	ADDQ      DX, SI           \
	ADDQ      DX, DI           \
	CMPQ      SI, R8           \
	JB        row

// func subtractPeaksAVX2(dst *float32, logits []float32, width int, floor float32) (peak float32)
//
//	Y6  the logits of a row's last vector    Y5  floor
TEXT ·subtractPeaksAVX2(SB), NOSPLIT, $0-52
	MOVQ         dst+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), R8
	MOVQ         width+32(FP), DX
	VBROADCASTSS floor+40(FP), Y5
	SETUP_PEAKS(8)
	LEAQ         ·lowBits(SB), AX
	MOVQ         (AX)(CX*8), AX
	VPMOVZXBD    toSigns<>(SB), Y7
	SIGNS(Y6)

row:
	VMASKMOVPS (SI)(BX*1), Y6, Y2
	VBLENDVPS  Y6, Y2, Y5, Y2
	VMAXPS     Y5, Y2, Y0
	FIND_MAX(Y0, Y1, Y5, 32)

lanes:
	VPERM2F128 $1, Y0, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	SUBTRACT(Y0, Y1, Y2, 32)

	VMOVSS X0, peak+48(FP)
	VZEROUPPER
	RET

// func subtractPeaksAVX512(dst *float32, logits []float32, width int, floor float32) (peak float32)
//
//	K1  the logits of a row's last vector    Z7  floor
TEXT ·subtractPeaksAVX512(SB), NOSPLIT, $0-52
	MOVQ         dst+0(FP), DI
	MOVQ         logits_base+8(FP), SI
	MOVQ         logits_len+16(FP), R8
	MOVQ         width+32(FP), DX
	VBROADCASTSS floor+40(FP), Z7
	SETUP_PEAKS(16)
	MOVL         $0xFFFF, AX
	BZHIL        CX, AX, AX
	KMOVW        AX, K1

row:
	VMOVAPS    Z7, Z2
	VMOVUPS    (SI)(BX*1), K1, Z2
	VMAXPS     Z7, Z2, Z0
	FIND_MAX(Z0, Z1, Z7, 64)

lanes:
	VSHUFF32X4 $0x4E, Z0, Z0, Z1
	VMAXPS     Z1, Z0, Z0
	VSHUFF32X4 $0xB1, Z0, Z0, Z1
	VMAXPS     Z1, Z0, Z0
	SUBTRACT(Z0, Z1, Z2, 64)

	VMOVSS X0, peak+48(FP)
	VZEROUPPER
	RET
