//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_arm64.h"
#include "doubles_arm64.h"

#define USHL2D(m, n, d) WORD $0x6ee04400+REGISTERS(m, n, d) // ushl v0.2d, v0.2d, v0.2d

// V20 to V24 hold the ruler, and V25 the bits that doubt could change.
// READ turns the running sums in v, whose number is n, into ends.
#define READ(v, n) \
	FMUL2D(20, n, n)             \
	FADD2D(21, n, n)             \
	VSUB V22.D2, v.D2, v.D2      \
	VADD V24.D2, v.D2, V8.D2     \
	VEOR v.B16, V8.B16, V8.B16   \
	VORR V8.B16, V25.B16, V25.B16 \
	USHL2D(23, n, n)

// READ_EIGHT takes weights a to h in V0 to V3. The first four then go down one lane
// and the rest down the other, so only their totals are added across lanes. Each lane
// of V16 is the sum of all the weights before, and V17 is zeros.
#define READ_EIGHT(loop) \
	VZIP1 V2.D2, V0.D2, V4.D2           \ // a e
	VZIP2 V2.D2, V0.D2, V5.D2           \ // b f
	VZIP1 V3.D2, V1.D2, V6.D2           \ // c g
	VZIP2 V3.D2, V1.D2, V7.D2           \ // d h
	FADD2D(4, 5, 5)                     \
	FADD2D(5, 6, 6)                     \
	FADD2D(6, 7, 7)                     \ // abcd efgh
	VZIP1 V7.D2, V17.D2, V0.D2          \ // 0 abcd
	FADDP2D(7, 7, 1)                    \
	FADD2D(16, 0, 0)                    \
	FADD2D(1, 16, 16)                   \
	FADD2D(0, 4, 4)                     \
	FADD2D(0, 5, 5)                     \
	FADD2D(0, 6, 6)                     \
	FADD2D(0, 7, 7)                     \
	READ(V4, 4)                         \
	READ(V5, 5)                         \
	READ(V6, 6)                         \
	READ(V7, 7)                         \
	VST4.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R2) \
	SUBS  $8, R1                        \
	BNE   loop

// func endsNEON(ends []uint64, weights unsafe.Pointer, size int, r *Ruler) (sum float64, changed uint64)
TEXT ·endsNEON(SB), NOSPLIT, $0-64
	MOVD ends_base+0(FP), R2
	MOVD ends_len+8(FP), R1
	MOVD weights+24(FP), R0
	MOVD size+32(FP), R3
	MOVD r+40(FP), R4
	MOVD Ruler_Scale(R4), R5
	VDUP R5, V20.D2
	MOVD Ruler_Start(R4), R5
	VDUP R5, V21.D2
	MOVD Ruler_Zero(R4), R5
	VDUP R5, V22.D2
	MOVD Ruler_Shift(R4), R5
	NEG  R5, R5              // to the right
	VDUP R5, V23.D2
	MOVD Ruler_Doubt(R4), R5
	VDUP R5, V24.D2
	ZERO(V16)
	ZERO(V17)
	ZERO(V25)
	TBNZ $2, R3, singles

doubles:
	LOAD_DOUBLES
	READ_EIGHT(doubles)
	B done

singles:
	LOAD_SINGLES
	READ_EIGHT(singles)

done:
	VMOV  V25.D[0], R5
	VMOV  V25.D[1], R6
	ORR   R6, R5
	FMOVD F16, sum+48(FP)
	MOVD  R5, changed+56(FP)
	RET
