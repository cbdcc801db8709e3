// What rows_amd64.s and rows_avx512_amd64.s share.

// Predicates of VCMPPS. Only the last two hold for a NaN.
#define EQUAL     $0x00
#define LESS      $0x11
#define AT_MOST   $0x12
#define ABOVE     $0x1E
#define AT_LEAST  $0x1D
#define NOT_EQUAL $0x04
#define NOT_LESS  $0x15

#define STEP           ·rowConstants+rowLimits_step(SB)
#define LEAST_TOTAL    ·rowConstants+rowLimits_leastTotal(SB)
#define GREATEST_TOTAL ·rowConstants+rowLimits_greatestTotal(SB)

// The registers of pickRows. AX is scratch.
#define ROWS    BX // the group's first row
#define LEFT    CX // how many rows are left
#define SUM     DX // the next running sums, in the frame
#define WORDS   SI
#define ITEMS   DI
#define MARKS   R8
#define STRIDE  R9 // the bytes of a row
#define STRIDE3 R10 // and of three
#define ROW0    R11 // the next columns of the group's first row
#define ROW4    R12 // and of its fifth

// SETUP_STRIDES expects the width in AX.
#define SETUP_STRIDES \
	LEAQ (AX*4), STRIDE              \
	LEAQ (STRIDE)(STRIDE*2), STRIDE3

#define FIRST_SUM \
	LEAQ (const_cacheLine-1)(SP), SUM \
	ANDQ $-const_cacheLine, SUM

// ADD_COLUMNS transposes each 128 bits of a to d, and adds the columns that the
// rows have. AX counts their bytes. It goes back to columns, or on to summed.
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

// STORE_SUMS finishes the sums of four blocks, from their parts in Y0 to Y3.
#define STORE_SUMS(loop) \
	VHADDPS      Y1, Y0, Y0                \
	VHADDPS      Y3, Y2, Y2                \
	VHADDPS      Y2, Y0, Y0                \
	VEXTRACTF128 $1, Y0, X1                \
	VADDPS       X1, X0, X0                \
	VCVTPS2PD    X0, Y0                    \
	VMOVUPD      Y0, (DI)                  \
	ADDQ         $32, DI                   \
	ADDQ         $(4*const_blockGroup), SI \
	SUBQ         $const_blockGroup, CX     \
	JGT          loop

// SETUP_MASKS makes R8 the bytes of a row, and CX count up to zero through the
// tables at R11 and the masks at R12.
#define SETUP_MASKS \
	SHLQ $2, R8           \
	LEAQ (R11)(CX*4), R11 \
	LEAQ (R12)(CX*8), R12 \
	NEGQ CX

// FIND_TABLE leaves the row's size in DX and its start in SI. R10 is the spans.
#define FIND_TABLE \
	MOVL (R11)(CX*4), AX           \
	MOVL span_size(R10)(AX*8), DX  \
	MOVL span_start(R10)(AX*8), SI

// SETUP_PEAKS expects the width in DX and the number of logits in R8. It leaves
// their end in R8, the bytes of a row in DX, the number of logits in its last
// vector in CX, and the bytes before that in BX.
#define SETUP_PEAKS(lanes) \
	LEAQ (SI)(R8*4), R8 \
	LEAQ -1(DX), BX     \
	ANDQ $-lanes, BX    \
	MOVQ DX, CX         \
	SUBQ BX, CX         \
	SHLQ $2, BX         \
	SHLQ $2, DX

// GREATEST takes the row's other vectors into most, in two chains. The label lanes must follow it.
#define GREATEST(most, other, floor, size) \
	MOVQ      BX, AX                        \
	TESTQ     AX, AX                        \
	JEQ       lanes                         \
	VMOVAPS   floor, other                  \
	SUBQ      $size, AX                     \
	VMAXPS    (SI)(AX*1), other, other      \
	JEQ       join                          \
	greatest:                               \
	VMAXPS    (-size)(SI)(AX*1), most, most \
	SUBQ      $(2*size), AX                 \
	JLT       join                          \
	VMAXPS    (SI)(AX*1), other, other      \
	JGT       greatest                      \
	join:                                   \
	VMAXPS    other, most, most

// SUBTRACT spreads the greatest of each four lanes of peak over them, writes the
// row less that, and goes back to row if there is another. last is its last vector.
#define SUBTRACT(peak, tmp, last, size) \
	VPERMILPS $0x4E, peak, tmp \
	VMAXPS    tmp, peak, peak  \
	VPERMILPS $0xB1, peak, tmp \
	VMAXPS    tmp, peak, peak  \
	XORL      AX, AX           \
	TESTQ     BX, BX           \
	JEQ       end              \
	subtract:                  \
	VMOVUPS   (SI)(AX*1), tmp  \
	VSUBPS    peak, tmp, tmp   \
	VMOVUPS   tmp, (DI)(AX*1)  \
	ADDQ      $size, AX        \
	CMPQ      AX, BX           \
	JB        subtract         \
	end:                       \
	VSUBPS    peak, last, last \
	VMOVUPS   last, (DI)(BX*1) \
	ADDQ      DX, SI           \
	ADDQ      DX, DI           \
	CMPQ      SI, R8           \
	JB        row
