// For the steps that take weights of either size as float64s. Include float_arm64.h first.

// These load the next eight weights at R0 into V0 to V3.
#define LOAD_DOUBLES \
	VLD1.P 64(R0), [V0.D2, V1.D2, V2.D2, V3.D2]

#define LOAD_SINGLES \
	VLD1.P 32(R0), [V4.S4, V5.S4] \
	FCVTL(4, 0)                   \
	FCVTL2(4, 1)                  \
	FCVTL(5, 2)                   \
	FCVTL2(5, 3)
