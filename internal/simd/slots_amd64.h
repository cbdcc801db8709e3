// For the steps that go through a slice of 32-bit values, its slots.

#define OTHER SI // the caller's memory that goes with the next slots

// AVX2 takes eight at a time, and AVX-512 sixteen.
#define SLOTS DI // AVX2: their end. AVX-512: the next sixteen.
#define I     DX // AVX2: counts them, from minus their number up to zero
#define LEFT  CX // AVX-512: how many are left
#define ONES  R8 // AVX-512: all bits set
#define LIVE  K1 // AVX-512: the lanes that have an element

// START expects the slice in SLOTS and I.
#define START \
	LEAQ (SLOTS)(I*4), SLOTS \
	NEGQ I

#define NEXT8(loop, bytes) \
	ADDQ $(bytes), OTHER \
	ADDQ $8, I           \
	JNZ  loop

// FIND_LIVE leaves a bit in AX for each element that is left, up to 64.
// BZHI reads a byte of the count, so it would take 256 for none.
#define FIND_LIVE \
	BZHIQ   LEFT, ONES, AX \
	CMPQ    LEFT, $64      \
	CMOVQHI ONES, AX       \
	KMOVQ   AX, LIVE

#define NEXT16(loop, bytes) \
	ADDQ $(bytes), OTHER \
	ADDQ $64, SLOTS      \
	SUBQ $16, LEFT       \
	JGT  loop

// These pick the low or the high halves of sixteen 64-bit values.
DATA halves<>+0(SB)/8, $0x0e0c0a0806040200
DATA halves<>+8(SB)/8, $0x1e1c1a1816141210
DATA halves<>+16(SB)/8, $0x0f0d0b0907050301
DATA halves<>+24(SB)/8, $0x1f1d1b1917151311
GLOBL halves<>(SB), RODATA|NOPTR, $32

#define LOWS  Z30
#define HIGHS Z31

#define LOAD_HALVES \
	VPMOVZXBD halves<>+0(SB), LOWS   \
	VPMOVZXBD halves<>+16(SB), HIGHS
