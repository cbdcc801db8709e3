// For the steps that work on floats.

// Predicates of VCMPPS. Only those from NOT_EQUAL on hold for a NaN.
#define EQUAL     $0x00
#define LESS      $0x11
#define AT_MOST   $0x12
#define ABOVE     $0x1E
#define AT_LEAST  $0x1D
#define NOT_EQUAL $0x04
#define NOT_LESS  $0x15
#define UNORDERED $0x03

// Shifting by these moves bit j to the sign of lane j.
DATA toSigns<>+0(SB)/8, $0x18191a1b1c1d1e1f
GLOBL toSigns<>(SB), RODATA|NOPTR, $8

// SIGNS spreads the low eight bits of AX over the signs of out. Y7 is toSigns.
#define SIGNS(out) \
	VMOVD        AX, X0       \
	VPBROADCASTD X0, out      \
	VPSLLVD      Y7, out, out
