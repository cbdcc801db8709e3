// For the steps that give each row a lane, by transposing groups of eight rows.

#define ROWS   R0 // the group's first row
#define STRIDE R1 // the bytes of a row
#define LEFT   R3 // how many rows are left
#define ITEMS  R4
#define COLUMN R7 // the next columns of the group's first row
#define BYTES  R8 // of the columns that are left
#define NEXT   R9

// ADD_COLUMNS runs ADD_COLUMN on the next four columns, or those that the rows have.
// It goes back to columns, or on to summed.
#define ADD_COLUMNS \
	MOVD COLUMN, NEXT \
	ADD  $16, COLUMN \
	TRANSPOSE(NEXT, STRIDE, V0, V1, V2, V3) \
	TRANSPOSE(NEXT, STRIDE, V4, V5, V6, V7) \
	ADD_COLUMN(0, 4) \
	BEQ  summed \
	ADD_COLUMN(1, 5) \
	BEQ  summed \
	ADD_COLUMN(2, 6) \
	BEQ  summed \
	ADD_COLUMN(3, 7) \
	BNE  columns
