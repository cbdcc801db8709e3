// The generator for AVX2. The root package includes it too.

// ROTL rotates each 64-bit lane of x left.
#define ROTL(bits, x, tmp) \
	VPSLLQ $(bits), x, tmp  \
	VPSRLQ $(64-bits), x, x \
	VPOR   tmp, x, x

// STEP advances four xoshiro256++ lanes and stores their outputs.
#define STEP(s0, s1, s2, s3, out, tmp, to) \
	VPADDQ  s0, s3, out  \
	ROTL(23, out, tmp)   \
	VPADDQ  s0, out, out \
	VMOVDQU out, to      \
	VPSLLQ  $17, s1, out \
	VPXOR   s0, s2, s2   \
	VPXOR   s1, s3, s3   \
	VPXOR   s2, s1, s1   \
	VPXOR   s3, s0, s0   \
	VPXOR   out, s2, s2  \
	ROTL(45, s3, tmp)

// LOAD_LANES and SAVE_LANES move the state of four lanes, from lane i on. AX is l.
#define LOAD_LANES(i, s0, s1, s2, s3) \
	VMOVDQU (8*i)(AX), s0     \
	VMOVDQU (8*i+64)(AX), s1  \
	VMOVDQU (8*i+128)(AX), s2 \
	VMOVDQU (8*i+192)(AX), s3

#define SAVE_LANES(i, s0, s1, s2, s3) \
	VMOVDQU s0, (8*i)(AX)     \
	VMOVDQU s1, (8*i+64)(AX)  \
	VMOVDQU s2, (8*i+128)(AX) \
	VMOVDQU s3, (8*i+192)(AX)

// GENERATE_BUFFER advances the lanes at AX until the words at DI are full. It keeps
// their state in Y0 to Y7, and also changes Y8 to Y11, CX and DI.
#define GENERATE_BUFFER \
	LEAQ    (4*const_bufferWords)(DI), CX  \
	LOAD_LANES(0, Y0, Y1, Y2, Y3)          \
	LOAD_LANES(4, Y4, Y5, Y6, Y7)          \
	PCALIGN $32                            \
	generate:                              \
	STEP(Y0, Y1, Y2, Y3, Y8, Y9, 0(DI))    \
	STEP(Y4, Y5, Y6, Y7, Y10, Y11, 32(DI)) \
	ADDQ    $64, DI                        \
	CMPQ    DI, CX                         \
	JB      generate                       \
	SAVE_LANES(0, Y0, Y1, Y2, Y3)          \
	SAVE_LANES(4, Y4, Y5, Y6, Y7)
