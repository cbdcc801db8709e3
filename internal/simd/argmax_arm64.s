//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_arm64.h"
#include "transpose_arm64.h"

// ADD_COLUMN sets the zero flag if the column is the last. FMAX keeps a NaN.
#define ADD_COLUMN(first, second) \
	FCMGT(16, first, 8)            \
	FCMGT(17, second, 9)           \
	FMAX(first, 16, 16)            \
	FMAX(second, 17, 17)           \
	VBIT V8.B16, V20.B16, V18.B16  \
	VBIT V9.B16, V20.B16, V19.B16  \
	VSUB V21.S4, V20.S4, V20.S4    \
	SUBS $4, BYTES

// func argMaxNEON(logits *float32, width int, items []uint32) (done int)
//
//	V16, V17  the peaks      V20  the column      V22  -Inf
//	V18, V19  their items    V21  all bits set    V23  +Inf
TEXT ·argMaxNEON(SB), NOSPLIT, $0-48
	MOVD  logits+0(FP), ROWS
	MOVD  width+8(FP), STRIDE
	LSL   $2, STRIDE
	MOVD  items_base+16(FP), ITEMS
	MOVD  items_len+24(FP), LEFT
	MOVD  $·infinities(SB), R2
	VLD2R (R2), [V22.S4, V23.S4]
	VMOVI $0xFF, V21.B16
	MOVD  $0, R2

group:
	MOVD ROWS, COLUMN
	MOVD STRIDE, BYTES
	COPY(22, 16)
	COPY(22, 17)
	COPY(21, 18)
	COPY(21, 19)
	ZERO(V20)

columns:
	ADD_COLUMNS

summed:
	FMAX(17, 16, 0)
	FMAXV(0, 0)
	FCMPS   F23, F0
	BPL     end
	FSTPQ.P (F18, F19), 32(ITEMS)
	ADD     STRIDE<<3, ROWS
	ADD     $8, R2
	CMP     LEFT, R2
	BLT     group

end:
	MOVD R2, done+40(FP)
	RET

// func skipBelowNEON(logits []float32, peak float32) (n int)
TEXT ·skipBelowNEON(SB), NOSPLIT, $0-40
	MOVD  logits_base+0(FP), R0
	MOVD  logits_len+8(FP), R1
	FMOVS peak+24(FP), F16
	MOVD  $0, R2
	ANDS  $-const_skipped, R1
	BEQ   end

loop:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	FMAX(4, 0, 0)
	FMAX(5, 1, 1)
	FMAX(6, 2, 2)
	FMAX(7, 3, 3)
	FMAX(2, 0, 0)
	FMAX(3, 1, 1)
	FMAX(1, 0, 0)
	FMAXV(0, 0)
	FCMPS  F16, F0
	BEQ    end
	ADD    $const_skipped, R2
	CMP    R1, R2
	BLT    loop

end:
	MOVD R2, n+32(FP)
	RET
