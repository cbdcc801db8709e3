//go:build !purego

#include "textflag.h"
#include "float_amd64.h"

// A product with a subnormal is slow, on some CPUs a hundred times, but a sum is not. So
// this computes (w + lift)·scale - lift·scale. The lift is the least normal float, which
// adds to a subnormal exactly, or else a power of two too small to change the row's
// greatest weight. Lift and scale both follow that weight's exponent, so their product is fixed.
//
// These are that exponent's mask and its least value, its excess over the lift's, its
// sum with the scale's, and the product.
DATA for32<>+0(SB)/8, $(0x100000001*(255<<23))
DATA for32<>+8(SB)/8, $(0x100000001*(27<<23))
DATA for32<>+16(SB)/8, $(0x100000001*(26<<23))
DATA for32<>+24(SB)/8, $(0x100000001*(256<<23))
DATA for32<>+32(SB)/8, $(0x100000001*((256-127-26)<<23))
GLOBL for32<>(SB), RODATA|NOPTR, $40

DATA for64<>+0(SB)/8, $(2047<<52)
DATA for64<>+8(SB)/8, $(56<<52)
DATA for64<>+16(SB)/8, $(55<<52)
DATA for64<>+24(SB)/8, $(2086<<52)
DATA for64<>+32(SB)/8, $((2086-1023-55)<<52)
GLOBL for64<>(SB), RODATA|NOPTR, $40

// One body serves both sizes of float, since it works on exponents as integers.
//
//	DX  the bytes of a row              R8  the end of the weights    Y6  the lanes of a row's last vector
//	BX  those before its last vector    Y8  the least weight          Y9 to Y13  the constants above

// SETUP expects the bytes of all weights in R8, and the constants at R9.
#define SETUP \
	ADDQ         SI, R8            \
	LEAQ         -1(DX), BX        \
	ANDQ         $-32, BX          \
	MOVQ         DX, CX            \
	SUBQ         BX, CX            \
	LEAQ         ·lowBits(SB), AX  \
	MOVQ         (AX)(CX*2), AX    \
	VPMOVZXBD    toSigns<>(SB), Y7 \
	SIGNS(Y6)                      \
	VPBROADCASTQ 0(R9), Y9 \
	VPBROADCASTQ 8(R9), Y10 \
	VPBROADCASTQ 16(R9), Y11 \
	VPBROADCASTQ 24(R9), Y12 \
	VPBROADCASTQ 32(R9), Y13 \
	VPXOR        X8, X8, X8

// FIND_MAX leaves a row's last vector in Y2, and its greatest weight in each 64 bits of Y0.
#define FIND_MAX(min) \
	VMASKMOVPS (SI)(BX*1), Y6, Y2 \
	VMOVAPS    Y2, Y0             \
	min        Y8, Y2, Y8         \
	MOVQ       BX, AX             \
	TESTQ      AX, AX             \
	JEQ        lanes              \
	greatest:                     \
	VMOVUPS    -32(SI)(AX*1), Y1  \
	VPMAXSD    Y1, Y0, Y0         \
	min        Y8, Y1, Y8         \
	SUBQ       $32, AX            \
	JNZ        greatest           \
	lanes:                        \
	VPERM2F128 $1, Y0, Y0, Y1     \
	VPMAXSD    Y1, Y0, Y0         \
	VPSHUFD    $0x4E, Y0, Y1      \
	VPMAXSD    Y1, Y0, Y0

// MULTIPLY writes the row, with store, and goes back to row if there is another.
#define MULTIPLY(add, fmsub, store) \
	VPAND   Y9, Y0, Y0         \
	VPMAXSD Y10, Y0, Y0        \
	VPSUBD  Y11, Y0, Y3        \
	VPSUBD  Y0, Y12, Y0        \
	MOVQ    DI, R9             \
	XORL    AX, AX             \
	TESTQ   BX, BX             \
	JEQ     last               \
	multiply:                  \
	add     (SI)(AX*1), Y3, Y1 \
	fmsub   Y13, Y0, Y1        \
	store                      \
	ADDQ    $32, AX            \
	CMPQ    AX, BX             \
	JB      multiply           \
	last:                      \
	add     Y2, Y3, Y1         \
	fmsub   Y13, Y0, Y1        \
	store                      \
	ADDQ    DX, SI             \
	LEAQ    (DI)(R11*4), DI    \
	CMPQ    SI, R8             \
	JB      row

#define STORE32 \
	VMOVUPS Y1, (R9) \
	ADDQ    $32, R9

#define STORE64 \
	VCVTPD2PSY Y1, X1   \
	VMOVUPS    X1, (R9) \
	ADDQ       $16, R9

// func rescale32AVX2(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)
TEXT ·rescale32AVX2(SB), NOSPLIT, $0-33
	MOVQ dst+0(FP), DI
	MOVQ weights+8(FP), SI
	MOVQ n+16(FP), R8
	MOVQ width+24(FP), R11
	SHLQ $2, R8
	LEAQ (R11*4), DX
	LEAQ for32<>(SB), R9
	SETUP

row:
	FIND_MAX(VMINPS)
	VPSHUFD $0xB1, Y0, Y1
	VPMAXSD Y1, Y0, Y0
	MULTIPLY(VADDPS, VFMSUB213PS, STORE32)

	VPXOR  X0, X0, X0
	VCMPPS LESS, Y0, Y8, Y8
	VPTEST Y8, Y8
	SETEQ  ok+32(FP)
	VZEROUPPER
	RET

// func rescale64AVX2(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)
TEXT ·rescale64AVX2(SB), NOSPLIT, $0-33
	MOVQ dst+0(FP), DI
	MOVQ weights+8(FP), SI
	MOVQ n+16(FP), R8
	MOVQ width+24(FP), R11
	SHLQ $3, R8
	LEAQ (R11*8), DX
	LEAQ for64<>(SB), R9
	SETUP

row:
	FIND_MAX(VMINPD)
	MULTIPLY(VADDPD, VFMSUB213PD, STORE64)

	VPXOR  X0, X0, X0
	VCMPPD LESS, Y0, Y8, Y8
	VPTEST Y8, Y8
	SETEQ  ok+32(FP)
	VZEROUPPER
	RET

// func rescale32AVX512(dst *float32, weights unsafe.Pointer, n, step int, lanes, paired uint16) (ok bool)
//
// It spreads step weights over the given lanes, so that each row has a quarter of the
// vector, or two quarters if those are paired. Its registers are those of rescale32AVX2.
TEXT ·rescale32AVX512(SB), NOSPLIT, $0-41
	MOVQ         dst+0(FP), DI
	MOVQ         weights+8(FP), SI
	MOVQ         n+16(FP), R8
	MOVQ         step+24(FP), DX
	KMOVW        lanes+32(FP), K1
	KMOVW        paired+34(FP), K2
	VPBROADCASTQ for32<>+0(SB), Z9
	VPBROADCASTQ for32<>+8(SB), Z10
	VPBROADCASTQ for32<>+16(SB), Z11
	VPBROADCASTQ for32<>+24(SB), Z12
	VPBROADCASTQ for32<>+32(SB), Z13
	LEAQ         ·lowBits(SB), AX
	KMOVW        (AX)(DX*8), K3
	VPXOR        X8, X8, X8
	XORL         AX, AX

rows:
	// VEXPANDPS could do the load itself, but under Bochs 2.7 that faults past the last weight.
	VMOVUPS.Z     (SI)(AX*4), K3, Z2
	VEXPANDPS.Z   Z2, K1, Z2
	VMINPS        Z8, Z2, Z8
	VPANDD        Z9, Z2, Z0
	VSHUFF32X4    $0xB1, Z0, Z0, Z1
	VPMAXSD       Z1, Z0, K2, Z0
	VPSHUFD       $0x4E, Z0, Z1
	VPMAXSD       Z1, Z0, Z0
	VPSHUFD       $0xB1, Z0, Z1
	VPMAXSD       Z1, Z0, Z0
	VPMAXSD       Z10, Z0, Z0
	VPSUBD        Z11, Z0, Z3
	VPSUBD        Z0, Z12, Z0
	VADDPS        Z2, Z3, Z1
	VFMSUB213PS   Z13, Z0, Z1
	VCOMPRESSPS.Z Z1, K1, Z1
	VMOVUPS       Z1, (DI)(AX*4)
	ADDQ          DX, AX
	CMPQ          AX, R8
	JLT           rows

	VPXOR    X0, X0, X0
	VCMPPS   LESS, Z0, Z8, K1
	KORTESTW K1, K1
	SETEQ    ok+40(FP)
	VZEROUPPER
	RET
