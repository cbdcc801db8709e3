// For the steps that give each row a lane, by transposing groups of eight rows.

#define ROWS   R0 // the group's first row
#define STRIDE R1 // the bytes of a row
#define LEFT   R3 // how many rows are left
#define ITEMS  R4
#define COLUMN R7 // the next columns of the group's first row
#define BYTES  R8 // of the columns that are left
#define NEXT   R9

// TRANSPOSE loads four columns of the next four rows, and leaves a column in each register.
#define TRANSPOSE(a, b, c, d) \
	VLD1.P (NEXT)(STRIDE), [a.S4] \
	VLD1.P (NEXT)(STRIDE), [b.S4] \
	VLD1.P (NEXT)(STRIDE), [c.S4] \
	VLD1.P (NEXT)(STRIDE), [d.S4] \
	VTRN1  b.S4, a.S4, V8.S4      \
	VTRN2  b.S4, a.S4, V9.S4      \
	VTRN1  d.S4, c.S4, V10.S4     \
	VTRN2  d.S4, c.S4, V11.S4     \
	VZIP1  V10.D2, V8.D2, a.D2    \
	VZIP1  V11.D2, V9.D2, b.D2    \
	VZIP2  V10.D2, V8.D2, c.D2    \
	VZIP2  V11.D2, V9.D2, d.D2

// ADD_COLUMNS runs ADD_COLUMN on the next four columns, or those that the rows have.
// It goes back to columns, or on to summed.
#define ADD_COLUMNS \
	MOVD COLUMN, NEXT \
	ADD  $16, COLUMN \
	TRANSPOSE(V0, V1, V2, V3) \
	TRANSPOSE(V4, V5, V6, V7) \
	ADD_COLUMN(0, 4) \
	BEQ  summed \
	ADD_COLUMN(1, 5) \
	BEQ  summed \
	ADD_COLUMN(2, 6) \
	BEQ  summed \
	ADD_COLUMN(3, 7) \
	BNE  columns
