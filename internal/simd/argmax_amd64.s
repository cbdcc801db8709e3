//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"
#include "transpose_amd64.h"

#define ITEMS R8
#define DONE  R13

#define ADD_COLUMN(i, y) \
	VCMPPS    ABOVE, Y8, y, Y6     \
	VCMPPS    NOT_LESS, Y13, y, Y7 \
	VMAXPS    y, Y8, Y8            \
	VBLENDVPS Y6, Y10, Y9, Y9      \
	VPOR      Y7, Y11, Y11         \
	VPSUBD    Y12, Y10, Y10

// func argMaxAVX2(logits *float32, width int, items []uint32) (done int)
//
//	Y8  the peaks      Y10  the column      Y12  all bits set
//	Y9  their items    Y11  the bad rows    Y13  +Inf
TEXT ·argMaxAVX2(SB), NOSPLIT, $0-48
	MOVQ         logits+0(FP), ROWS
	MOVQ         width+8(FP), AX
	SETUP_STRIDES
	MOVQ         items_base+16(FP), ITEMS
	MOVQ         items_len+24(FP), LEFT
	XORL         DONE, DONE
	VPXOR        X11, X11, X11
	VPCMPEQD     Y12, Y12, Y12
	VBROADCASTSS ·infinities+4(SB), Y13

group:
	MOVQ         ROWS, ROW0
	LEAQ         (ROW0)(STRIDE*4), ROW4
	MOVQ         STRIDE, AX
	VBROADCASTSS ·infinities+0(SB), Y8
	VMOVDQA      Y12, Y9
	VPXOR        X10, X10, X10

columns:
	LOAD_8_ROWS
	ADD_COLUMNS(Y0, Y1, Y2, Y3, Y4, Y5, 0)

summed:
	VPTEST  Y11, Y11
	JNZ     end
	VMOVDQU Y9, (ITEMS)(DONE*4)
	LEAQ    (ROWS)(STRIDE*8), ROWS
	ADDQ    $8, DONE
	CMPQ    DONE, LEFT
	JLT     group

end:
	MOVQ DONE, done+40(FP)
	VZEROUPPER
	RET

#undef ADD_COLUMN

#define ADD_COLUMN(i, z) \
	VCMPPS    ABOVE, Z8, z, K1     \
	VCMPPS    LESS, Z13, z, K2, K2 \
	VMAXPS    z, Z8, Z8            \
	VMOVDQA32 Z10, K1, Z9          \
	VPSUBD    Z12, Z10, Z10

// func argMaxAVX512(logits *float32, width int, items []uint32) (done int)
//
// Its registers are those of argMaxAVX2, but K2 has the good rows.
TEXT ·argMaxAVX512(SB), NOSPLIT, $0-48
	MOVQ         logits+0(FP), ROWS
	MOVQ         width+8(FP), AX
	SETUP_STRIDES
	MOVQ         items_base+16(FP), ITEMS
	MOVQ         items_len+24(FP), LEFT
	XORL         DONE, DONE
	VPTERNLOGD   $0xFF, Z12, Z12, Z12
	VBROADCASTSS ·infinities+4(SB), Z13

group:
	MOVQ         ROWS, ROW0
	LEAQ         (ROW0)(STRIDE*4), ROW4
	LEAQ         (ROW0)(STRIDE*8), SI
	LEAQ         (ROW4)(STRIDE*8), DI
	MOVQ         STRIDE, AX
	VBROADCASTSS ·infinities+0(SB), Z8
	VMOVDQA32    Z12, Z9
	VPXOR        X10, X10, X10
	KXNORW       K0, K0, K2

columns:
	LOAD_16_ROWS
	ADD_COLUMNS(Z0, Z1, Z2, Z3, Z4, Z5, 0)

summed:
	KORTESTW  K2, K2
	JCC       end
	VMOVDQU32 Z9, (ITEMS)(DONE*4)
	LEAQ      (ROWS)(STRIDE*8), ROWS
	LEAQ      (ROWS)(STRIDE*8), ROWS
	ADDQ      $16, DONE
	CMPQ      DONE, LEFT
	JLT       group

end:
	MOVQ DONE, done+40(FP)
	VZEROUPPER
	RET

// func skipBelowAVX2(logits []float32, peak float32) (n int)
TEXT ·skipBelowAVX2(SB), NOSPLIT, $0-40
	MOVQ         logits_base+0(FP), SI
	MOVQ         logits_len+8(FP), CX
	VBROADCASTSS peak+24(FP), Y2
	XORL         AX, AX
	ANDQ         $-const_skipped, CX
	JEQ          end

loop:
	VMOVUPS   (SI)(AX*4), Y0
	VMOVUPS   32(SI)(AX*4), Y1
	VMAXPS    64(SI)(AX*4), Y0, Y0
	VMAXPS    96(SI)(AX*4), Y1, Y1
	VMAXPS    Y1, Y0, Y0
	VCMPPS    EQUAL, Y2, Y0, Y0
	VMOVMSKPS Y0, BX
	TESTL     BX, BX
	JNZ       end
	ADDQ      $const_skipped, AX
	CMPQ      AX, CX
	JLT       loop

end:
	MOVQ AX, n+32(FP)
	VZEROUPPER
	RET
