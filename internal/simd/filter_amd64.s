//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// AVX2 and AVX-512 filter rows in the same way, which is in filter_amd64.h.
// This file has what differs: the registers, and the instructions that use masks.

#define JOB     R8
#define ROW     CX // the group's first row
#define FRAME   R13 // the first column's record
#define END     R12 // the end of the records
#define RECORD  DX // the next column's
#define STRIDE  R9 // the bytes of a row
#define STRIDE3 R10 // and of three

// The frame has a record of three vectors for each column, and four to spare.
#define WEIGHT 0
#define SUM    VECTOR
#define SORTED (2*VECTOR)
#define SIZE   (3*VECTOR)

// These names stand for the same numbers in either kernel. V0 to V7 are scratch.
#define RUNNING V8
#define TOTAL   V9 // before the cuts by share
#define SURE    V10
#define CUT     V11 // the least weight that is kept by rank
#define QUOTA   V12 // how many weights that equal it are kept
#define ZERO    V13
#define BITS    V14 // the greatest weight as an unsigned integer

#define NEXT(end, loop) \
	ADDQ $SIZE, RECORD \
	CMPQ RECORD, end   \
	JB   loop

// KEEP makes x the column's weights, and adds them to the running sums.
#define KEEP(x) \
	VMOVAPS x, WEIGHT(RECORD)    \
	VADDPS  x, RUNNING, RUNNING  \
	VMOVAPS RUNNING, SUM(RECORD)

#define RESTART \
	MOVQ    FRAME, RECORD \
	VMOVAPS ZERO, RUNNING

// EXCHANGE leaves the greater of x and place in place, and the lesser in out.
#define EXCHANGE(x, place, out) \
	VPMINSD x, place, out   \
	VPMAXSD x, place, place

// DOUBT_UNLESS_SAME takes the lanes in which two conditions differ out of SURE.
#define DOUBT_UNLESS_SAME(a, b) \
	VXORPS  a, b, b       \
	VANDNPS SURE, b, SURE

// TARGETS makes V4 and V5 the least and the most that U times the sum in RUNNING can be,
// and starts a count.
#define TARGETS \
	MOVQ         filterJob_words(JOB), AX  \
	VMOVUPS      (AX)(ROW*4), V5           \
	VPSRLD       $8, V5, V5                \
	VBROADCASTSS filterJob_margin(JOB), V0 \
	VPSUBD       V0, V5, V4                \
	VPADDD       V0, V5, V5                \
	VCVTDQ2PS    V4, V4                    \
	VCVTDQ2PS    V5, V5                    \
	VBROADCASTSS filterJob_step(JOB), V0   \
	VMULPS       V0, V4, V4                \
	VMULPS       V0, V5, V5                \
	VMULPS       RUNNING, V4, V4           \
	VMULPS       RUNNING, V5, V5           \
	VBROADCASTSS filterJob_width(JOB), V6  \
	VMOVAPS      V6, V7                    \
	ONES(V2)                               \
	MOVQ         FRAME, RECORD

// AVX2

#define LANES  8
#define VECTOR 32
#define V0     Y0
#define V1     Y1
#define V2     Y2
#define V3     Y3
#define V4     Y4
#define V5     Y5
#define V6     Y6
#define V7     Y7
#define V8     Y8
#define V9     Y9
#define V10    Y10
#define V11    Y11
#define V12    Y12
#define V13    Y13
#define V14    Y14

// These set the lanes of out in which a > b, or a = b, as integers.
#define GREATER(a, b, out) VPCMPGTD b, a, out
#define SAME(a, b, out)    VPCMPEQD b, a, out

#define ONES(out)     VPCMPEQD ZERO, ZERO, out
#define SIGNS(x, out) VMOVMSKPS x, out

#define ADD_IF_GREATER(x, cut, sum) \
	VPCMPGTD cut, x, V1 \
	VANDPS   x, V1, V1  \
	VADDPS   V1, sum, sum

// COUNT takes a running sum. The item, in V6, is the width less the number of those
// above V4. It is sure if V5 gives the same, in V7.
#define COUNT(sum) \
	VPCMPGTD V4, sum, V1 \
	VPCMPGTD V5, sum, V2 \
	VPADDD   V1, V6, V6  \
	VPADDD   V2, V7, V7

// LOAD4 loads four columns of every fourth row. AVX2 has room for two such rows.
#define LOAD4(first, second, third, fourth, x, out) \
	VMOVUPS     first, x             \
	VINSERTF128 $1, second, out, out

// LOAD_MASKS splits the masks at AX into their halves.
#define LOAD_MASKS(low, high) \
	VMOVUPS (AX), V0                \
	VSHUFPS $0x88, 32(AX), V0, low  \
	VSHUFPS $0xDD, 32(AX), V0, high \
	VPERMPD $0xD8, low, low         \
	VPERMPD $0xD8, high, high

// ALLOW loads a column, with zeros in the lanes where masks lacks bit.
#define ALLOW(masks, bit, from, out) \
	VPAND    masks, bit, out \
	VPCMPEQD bit, out, out   \
	VPAND    from, out, out

#define STORE_MARKS(to) \
	VMOVMSKPS SURE, AX \
	NOTL      AX       \
	MOVB      AX, to

// func guessFilteredAVX2(job *filterJob)
TEXT ·guessFilteredAVX2(SB), 0, $6592-8
	MOVQ job+0(FP), JOB

#include "filter_amd64.h"

	VZEROUPPER
	RET

// AVX-512

#undef LANES
#undef VECTOR
#undef V0
#undef V1
#undef V2
#undef V3
#undef V4
#undef V5
#undef V6
#undef V7
#undef V8
#undef V9
#undef V10
#undef V11
#undef V12
#undef V13
#undef V14
#undef ONES
#undef SIGNS
#undef ADD_IF_GREATER
#undef COUNT
#undef GREATER
#undef SAME
#undef LOAD4
#undef LOAD_MASKS
#undef ALLOW
#undef STORE_MARKS

#define LANES  16
#define VECTOR 64
#define V0     Z0
#define V1     Z1
#define V2     Z2
#define V3     Z3
#define V4     Z4
#define V5     Z5
#define V6     Z6
#define V7     Z7
#define V8     Z8
#define V9     Z9
#define V10    Z10
#define V11    Z11
#define V12    Z12
#define V13    Z13
#define V14    Z14

#define GREATER(a, b, out) \
	VPCMPGTD b, a, K1 \
	VPMOVM2D K1, out

#define SAME(a, b, out) \
	VPCMPEQD b, a, K1 \
	VPMOVM2D K1, out

#define ONES(out) VPTERNLOGD $0xFF, ZERO, ZERO, out

#define SIGNS(x, out) \
	VPMOVD2M x, K1 \
	KMOVW    K1, out

#define ADD_IF_GREATER(x, cut, sum) \
	VPCMPGTD cut, x, K1 \
	VADDPS   x, sum, K1, sum

#define COUNT(sum) \
	VPCMPGTD V4, sum, K2    \
	VPCMPGTD V5, sum, K3    \
	VPADDD   V2, V6, K2, V6 \
	VPADDD   V2, V7, K3, V7

#define LOAD4(first, second, third, fourth, x, out) \
	VMOVUPS      first, x             \
	VINSERTF32X4 $1, second, out, out \
	VINSERTF32X4 $2, third, out, out  \
	VINSERTF32X4 $3, fourth, out, out

#define LOAD_MASKS(low, high) \
	VPMOVZXBD halves<>+0(SB), low   \
	VPMOVZXBD halves<>+16(SB), high \
	VMOVUPS   (AX), V0              \
	VPERMI2D  64(AX), V0, low       \
	VPERMI2D  64(AX), V0, high

#define ALLOW(masks, bit, from, out) \
	VPTESTMD  masks, bit, K1 \
	VMOVAPS.Z from, K1, out

#define STORE_MARKS(to) \
	VPTESTNMD SURE, SURE, K1 \
	KMOVW     K1, to

// These pick the low or the high halves of sixteen 64-bit values.
DATA halves<>+0(SB)/8, $0x0e0c0a0806040200
DATA halves<>+8(SB)/8, $0x1e1c1a1816141210
DATA halves<>+16(SB)/8, $0x0f0d0b0907050301
DATA halves<>+24(SB)/8, $0x1f1d1b1917151311
GLOBL halves<>(SB), RODATA|NOPTR, $32

// func guessFilteredAVX512(job *filterJob)
TEXT ·guessFilteredAVX512(SB), 0, $13120-8
	MOVQ job+0(FP), JOB

#include "filter_amd64.h"

	VZEROUPPER
	RET
