// For the steps that give each row a lane, by transposing groups of rows.

// Their registers. AX is scratch.
#define ROWS    BX // the group's first row
#define LEFT    CX // how many rows are left
#define SUM     DX // the next running sums, in the frame
#define STRIDE  R9 // the bytes of a row
#define STRIDE3 R10 // and of three
#define ROW0    R11 // the next columns of the group's first row
#define ROW4    R12 // and of its fifth

// SETUP_STRIDES expects the width in AX.
#define SETUP_STRIDES \
	LEAQ (AX*4), STRIDE              \
	LEAQ (STRIDE)(STRIDE*2), STRIDE3

// ADD_COLUMNS transposes each 128 bits of a to d, and runs ADD_COLUMN on the columns
// that the rows have. AX counts their bytes. It goes back to columns, or on to summed.
#define ADD_COLUMNS(a, b, c, d, tmp, tmp2, size) \
	VUNPCKLPS b, a, tmp           \
	VUNPCKLPS d, c, tmp2          \
	VUNPCKHPS b, a, a             \
	VUNPCKHPS d, c, c             \
	VSHUFPS   $0x44, tmp2, tmp, b \
	ADD_COLUMN(0, b)              \
	CMPQ      AX, $4              \
	JEQ       summed              \
	VSHUFPS   $0xEE, tmp2, tmp, b \
	ADD_COLUMN(1, b)              \
	CMPQ      AX, $8              \
	JEQ       summed              \
	VSHUFPS   $0x44, c, a, b      \
	ADD_COLUMN(2, b)              \
	CMPQ      AX, $12             \
	JEQ       summed              \
	VSHUFPS   $0xEE, c, a, b      \
	ADD_COLUMN(3, b)              \
	ADDQ      $16, ROW0           \
	ADDQ      $16, ROW4           \
	ADDQ      $(4*size), SUM      \
	SUBQ      $16, AX             \
	JNZ       columns

// LOAD4 loads four columns of a row in each half of the eight.
#define LOAD4(first, second, x, y) \
	VMOVUPS     first, x         \
	VINSERTF128 $1, second, y, y

// LOAD4_WIDE loads four columns of a row in each quarter of the sixteen.
#define LOAD4_WIDE(first, second, third, fourth, x, z) \
	VMOVUPS      first, x         \
	VINSERTF32X4 $1, second, z, z \
	VINSERTF32X4 $2, third, z, z  \
	VINSERTF32X4 $3, fourth, z, z

// LOAD_8_ROWS loads four columns of each row into Y0 to Y3.
#define LOAD_8_ROWS \
	LOAD4((ROW0), (ROW4), X0, Y0) \
	LOAD4((ROW0)(STRIDE*1), (ROW4)(STRIDE*1), X1, Y1) \
	LOAD4((ROW0)(STRIDE*2), (ROW4)(STRIDE*2), X2, Y2) \
	LOAD4((ROW0)(STRIDE3*1), (ROW4)(STRIDE3*1), X3, Y3)

// LOAD_16_ROWS does so into Z0 to Z3. SI and DI follow the ninth row and the thirteenth.
#define LOAD_16_ROWS \
	LOAD4_WIDE((ROW0), (ROW4), (SI), (DI), X0, Z0) \
	LOAD4_WIDE((ROW0)(STRIDE*1), (ROW4)(STRIDE*1), (SI)(STRIDE*1), (DI)(STRIDE*1), X1, Z1) \
	LOAD4_WIDE((ROW0)(STRIDE*2), (ROW4)(STRIDE*2), (SI)(STRIDE*2), (DI)(STRIDE*2), X2, Z2) \
	LOAD4_WIDE((ROW0)(STRIDE3*1), (ROW4)(STRIDE3*1), (SI)(STRIDE3*1), (DI)(STRIDE3*1), X3, Z3) \
	ADDQ $16, SI \
	ADDQ $16, DI
