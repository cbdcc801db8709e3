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

// The last turn of a search for one peak ends with the logits, and so may overlap the one before.
#define NEXT_TURN(bytes) \
	CMPQ    SI, DI       \
	JEQ     done         \
	ADDQ    $(bytes), SI \
	CMPQ    SI, DI       \
	JLS     loop         \
	MOVQ    DI, SI       \
	JMP     loop

// GREATEST_LANE leaves the greatest lane of Y0 in its lowest.
#define GREATEST_LANE \
	VEXTRACTF128 $1, Y0, X1    \
	VMAXPS       X1, X0, X0    \
	VPERMILPS    $0x4E, X0, X1 \
	VMAXPS       X1, X0, X0    \
	VPERMILPS    $0xB1, X0, X1 \
	VMAXPS       X1, X0, X0

// OR_NAN makes X0 a NaN unless AX is 0.
#define OR_NAN \
	NEGL  AX         \
	SHRL  $1, AX     \
	VMOVD AX, X1     \
	VPOR  X1, X0, X0

// func peakAVX2(logits []float32) (peak float32)
TEXT ·peakAVX2(SB), NOSPLIT, $0-28
	MOVQ    logits_base+0(FP), SI
	MOVQ    logits_len+8(FP), CX
	LEAQ    -128(SI)(CX*4), DI
	VMOVUPS (SI), Y0
	VMOVAPS Y0, Y1
	VPXOR   X2, X2, X2
	PCALIGN $32

loop:
	PREFETCHT0 2048(SI)
	PREFETCHT0 2112(SI)
	VMOVUPS (SI), Y4
	VMOVUPS 32(SI), Y5
	VMOVUPS 64(SI), Y6
	VMOVUPS 96(SI), Y7
	VCMPPS  UNORDERED, Y5, Y4, Y8
	VCMPPS  UNORDERED, Y7, Y6, Y9
	VMAXPS  Y5, Y4, Y4
	VMAXPS  Y7, Y6, Y6
	VMAXPS  Y4, Y0, Y0
	VMAXPS  Y6, Y1, Y1
	VPOR    Y9, Y8, Y8
	VPOR    Y8, Y2, Y2
	NEXT_TURN(128)

done:
	VMAXPS    Y1, Y0, Y0
	GREATEST_LANE
	VMOVMSKPS Y2, AX
	OR_NAN
	VMOVSS    X0, peak+24(FP)
	VZEROUPPER
	RET

// func peakAVX512(logits []float32) (peak float32)
TEXT ·peakAVX512(SB), NOSPLIT, $0-28
	MOVQ    logits_base+0(FP), SI
	MOVQ    logits_len+8(FP), CX
	LEAQ    -256(SI)(CX*4), DI
	VMOVUPS (SI), Z0
	VMOVAPS Z0, Z1
	KXORW   K3, K3, K3

loop:
	VMOVUPS (SI), Z4
	VMOVUPS 64(SI), Z5
	VMOVUPS 128(SI), Z6
	VMOVUPS 192(SI), Z7
	VCMPPS  UNORDERED, Z5, Z4, K1
	VCMPPS  UNORDERED, Z7, Z6, K2
	VMAXPS  Z5, Z4, Z4
	VMAXPS  Z7, Z6, Z6
	VMAXPS  Z4, Z0, Z0
	VMAXPS  Z6, Z1, Z1
	KORW    K2, K1, K1
	KORW    K1, K3, K3
	NEXT_TURN(256)

done:
	VMAXPS        Z1, Z0, Z0
	VEXTRACTF32X8 $1, Z0, Y1
	VMAXPS        Y1, Y0, Y0
	GREATEST_LANE
	KMOVW         K3, AX
	OR_NAN
	VMOVSS        X0, peak+24(FP)
	VZEROUPPER
	RET
