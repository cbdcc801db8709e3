// For the steps that work on floats.

// Go's assembler lacks these. They take the numbers of registers, in Go's order:
// FSUB(m, n, d) is d = n - m. scripts/check-encodings.sh checks them.
#define REGISTERS(m, n, d) ((m<<16)|(n<<5)|d)
#define FADD(m, n, d)  WORD $0x4e20d400+REGISTERS(m, n, d) // fadd v0.4s, v0.4s, v0.4s
#define FADDP(m, n, d) WORD $0x6e20d400+REGISTERS(m, n, d) // faddp v0.4s, v0.4s, v0.4s
#define FSUB(m, n, d)  WORD $0x4ea0d400+REGISTERS(m, n, d) // fsub v0.4s, v0.4s, v0.4s
#define FMUL(m, n, d)  WORD $0x6e20dc00+REGISTERS(m, n, d) // fmul v0.4s, v0.4s, v0.4s
#define FMLA(m, n, d)  WORD $0x4e20cc00+REGISTERS(m, n, d) // fmla v0.4s, v0.4s, v0.4s
#define FMLS(m, n, d)  WORD $0x4ea0cc00+REGISTERS(m, n, d) // fmls v0.4s, v0.4s, v0.4s
#define FDIV(m, n, d)  WORD $0x6e20fc00+REGISTERS(m, n, d) // fdiv v0.4s, v0.4s, v0.4s
#define FMIN(m, n, d)  WORD $0x4ea0f400+REGISTERS(m, n, d) // fmin v0.4s, v0.4s, v0.4s
#define FMAX(m, n, d)  WORD $0x4e20f400+REGISTERS(m, n, d) // fmax v0.4s, v0.4s, v0.4s
#define FCMEQ(m, n, d) WORD $0x4e20e400+REGISTERS(m, n, d) // fcmeq v0.4s, v0.4s, v0.4s
#define FCMGE(m, n, d) WORD $0x6e20e400+REGISTERS(m, n, d) // fcmge v0.4s, v0.4s, v0.4s
#define FCMGT(m, n, d) WORD $0x6ea0e400+REGISTERS(m, n, d) // fcmgt v0.4s, v0.4s, v0.4s
#define CLEAR(m, n, d)  WORD $0x4e601c00+REGISTERS(m, n, d) // bic v0.16b, v0.16b, v0.16b
#define COPY(n, d)     WORD $0x4ea01c00+REGISTERS(n, n, d) // orr v0.16b, v0.16b, v0.16b
#define TO_EXPONENT(n, d) WORD $0x4f375400+REGISTERS(0, n, d) // shl v0.4s, v0.4s, #23
#define FMAXV(n, d)    WORD $0x6e30f800+REGISTERS(0, n, d) // fmaxv s0, v0.4s
#define FMINV(n, d)    WORD $0x6eb0f800+REGISTERS(0, n, d) // fminv s0, v0.4s
#define SCVTF(n, d)    WORD $0x4f28e400+REGISTERS(0, n, d) // scvtf v0.4s, v0.4s, #24
#define FCVTL(n, d)    WORD $0x0e617800+REGISTERS(0, n, d) // fcvtl v0.2d, v0.2s
#define FCVTL2(n, d)   WORD $0x4e617800+REGISTERS(0, n, d) // fcvtl2 v0.2d, v0.4s
#define FCVTXN(n, d)   WORD $0x2e616800+REGISTERS(0, n, d) // fcvtxn v0.2s, v0.2d
#define FCVTXN2(n, d)  WORD $0x6e616800+REGISTERS(0, n, d) // fcvtxn2 v0.4s, v0.2d

// These work on two float64s.
#define FADD2D(m, n, d)  WORD $0x4e60d400+REGISTERS(m, n, d) // fadd v0.2d, v0.2d, v0.2d
#define FADDP2D(m, n, d) WORD $0x6e60d400+REGISTERS(m, n, d) // faddp v0.2d, v0.2d, v0.2d
#define FMUL2D(m, n, d)  WORD $0x6e60dc00+REGISTERS(m, n, d) // fmul v0.2d, v0.2d, v0.2d
#define FMIN2D(m, n, d)  WORD $0x4ee0f400+REGISTERS(m, n, d) // fmin v0.2d, v0.2d, v0.2d
#define FMAX2D(m, n, d)  WORD $0x4e60f400+REGISTERS(m, n, d) // fmax v0.2d, v0.2d, v0.2d
#define FMINP2D(m, n, d) WORD $0x6ee0f400+REGISTERS(m, n, d) // fminp v0.2d, v0.2d, v0.2d
#define FMAXP2D(m, n, d) WORD $0x6e60f400+REGISTERS(m, n, d) // fmaxp v0.2d, v0.2d, v0.2d

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// BITS puts 1, 2, 4 and 8 in the lanes of low, and 16 to 128 in those of high.
#define BITS(low, high) \
	MOVD   $0x8040201008040201, R15 \
	VDUP   R15, low.D2              \
	VUXTL  low.B8, low.H8           \
	VUXTL2 low.H8, high.S4          \
	VUXTL  low.H4, low.S4

// TRANSPOSE loads four columns of the next four rows, and leaves a column in each register.
// It overwrites V8 to V11.
#define TRANSPOSE(row, stride, a, b, c, d) \
	VLD1.P (row)(stride), [a.S4] \
	VLD1.P (row)(stride), [b.S4] \
	VLD1.P (row)(stride), [c.S4] \
	VLD1.P (row)(stride), [d.S4] \
	VTRN1  b.S4, a.S4, V8.S4     \
	VTRN2  b.S4, a.S4, V9.S4     \
	VTRN1  d.S4, c.S4, V10.S4    \
	VTRN2  d.S4, c.S4, V11.S4    \
	VZIP1  V10.D2, V8.D2, a.D2   \
	VZIP1  V11.D2, V9.D2, b.D2   \
	VZIP2  V10.D2, V8.D2, c.D2   \
	VZIP2  V11.D2, V9.D2, d.D2
