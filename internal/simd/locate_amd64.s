//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_amd64.h"

// These have no branch on a value, so the CPU can go on to the next row meanwhile. They
// keep every running sum in the frame, after start, and set a bit of BX for each that is
// above the target. A last bit stands for none.
#define SUMS DI

#define SETUP(running, target_) \
	MOVQ         values+0(FP), SI        \
	VBROADCASTSD start+16(FP), running   \
	VBROADCASTSD target+24(FP), target_  \
	LEAQ         (8+63)(SP), SUMS        \
	ANDQ         $-64, SUMS              \
	VMOVSD       X8, -8(SUMS)            \
	MOVQ         $(1<<const_Block), BX   \
	CMPQ         size+8(FP), $4

#define NOTE(shift) \
	SHLQ $(shift), AX \
	ORQ  AX, BX

// BX is never zero, so a CPU without BMI1, which runs TZCNT as BSF, gets the same result.
#define FIRST_ABOVE \
	TZCNTQ BX, BX             \
	VMOVSD -8(SUMS)(BX*8), X0 \
	VMOVSD (SUMS)(BX*8), X1

#define EACH(do) \
	do(0, Y0) \
	do(1, Y1) \
	do(2, Y2) \
	do(3, Y3) \
	do(4, Y4) \
	do(5, Y5) \
	do(6, Y6) \
	do(7, Y7)

#define LOAD32(n, y) VCVTPS2PD (16*n)(SI), y
#define LOAD64(n, y) VMOVUPD (32*n)(SI), y

#define ACCUMULATE(n, y) \
	VPSLLDQ    $8, y, Y10           \
	VADDPD     Y10, y, y            \
	VUNPCKHPD  y, y, Y10            \
	VPERM2F128 $0x08, Y10, Y10, Y10 \
	VADDPD     Y10, y, y            \
	VPERMPD    $0xFF, y, Y10        \
	VADDPD     Y8, y, y             \
	VADDPD     Y10, Y8, Y8          \
	VMOVAPD    y, (32*n)(SUMS)      \
	VCMPPD     ABOVE, Y9, y, y      \
	VMOVMSKPD  y, AX                \
	NOTE(4*n)

// func locateAVX2(values unsafe.Pointer, size uintptr, start, target float64) (i int, before, with float64)
TEXT ·locateAVX2(SB), NOSPLIT, $336-56
	SETUP(Y8, Y9)
	JEQ singles
	EACH(LOAD64)
	JMP loaded

singles:
	EACH(LOAD32)

loaded:
	EACH(ACCUMULATE)
	FIRST_ABOVE
	MOVQ   BX, i+32(FP)
	VMOVSD X0, before+40(FP)
	VMOVSD X1, with+48(FP)
	VZEROUPPER
	RET

#undef EACH
#undef LOAD32
#undef LOAD64
#undef ACCUMULATE

#define EACH(do) \
	do(0, Z0) \
	do(1, Z1) \
	do(2, Z2) \
	do(3, Z3)

#define LOAD32(n, z) VCVTPS2PD (32*n)(SI), z
#define LOAD64(n, z) VMOVUPD (64*n)(SI), z

// ADD_EARLIER adds to each lane the one that is so many lanes before it. Z11 is 0.
#define ADD_EARLIER(lanes, z) \
	VALIGNQ $(8-lanes), Z11, z, Z10 \
	VADDPD  Z10, z, z

// Z12 has the index of the last lane.
#define ACCUMULATE(n, z) \
	ADD_EARLIER(1, z)        \
	ADD_EARLIER(2, z)        \
	ADD_EARLIER(4, z)        \
	VPERMPD z, Z12, Z10      \
	VADDPD  Z8, z, z         \
	VADDPD  Z10, Z8, Z8      \
	VMOVAPD z, (64*n)(SUMS)  \
	VCMPPD  ABOVE, Z9, z, K1 \
	KMOVB   K1, AX           \
	NOTE(8*n)

// func locateAVX512(values unsafe.Pointer, size uintptr, start, target float64) (i int, before, with float64)
TEXT ·locateAVX512(SB), NOSPLIT, $336-56
	VPXOR      X11, X11, X11
	VPTERNLOGD $0xFF, Z11, Z11, Z12
	SETUP(Z8, Z9)
	JEQ        singles
	EACH(LOAD64)
	JMP        loaded

singles:
	EACH(LOAD32)

loaded:
	EACH(ACCUMULATE)
	FIRST_ABOVE
	MOVQ   BX, i+32(FP)
	VMOVSD X0, before+40(FP)
	VMOVSD X1, with+48(FP)
	VZEROUPPER
	RET
