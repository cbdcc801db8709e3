// The generator for AVX-512, with the state of the eight lanes in S0 to S3.
// The root package includes it too.

#define S0 Z8
#define S1 Z9
#define S2 Z10
#define S3 Z11

// LOAD_LANES and SAVE_LANES expect l in AX.
#define LOAD_LANES \
	VMOVDQU64 0(AX), S0   \
	VMOVDQU64 64(AX), S1  \
	VMOVDQU64 128(AX), S2 \
	VMOVDQU64 192(AX), S3

#define SAVE_LANES \
	VMOVDQU64 S0, 0(AX)   \
	VMOVDQU64 S1, 64(AX)  \
	VMOVDQU64 S2, 128(AX) \
	VMOVDQU64 S3, 192(AX)

#define XOR3 $0x96

// GENERATE advances the lanes, and leaves their sixteen words in out and at to.
#define GENERATE(out, tmp, tmp2, to) \
	VPADDQ     S0, S3, out       \
	VPXORQ     S1, S3, tmp2      \
	VPSLLQ     $17, S1, tmp      \
	VPROLQ     $45, tmp2, S3     \
	VPTERNLOGQ XOR3, S0, S2, S1  \
	VPTERNLOGQ XOR3, S0, tmp, S2 \
	VPROLQ     $23, out, out     \
	VPADDQ     S0, out, out      \
	VPXORQ     tmp2, S0, S0      \
	VMOVDQU64  out, to
