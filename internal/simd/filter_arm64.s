//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "float_arm64.h"

// This follows filter_amd64.h step by step, and that file has the fuller comments.
// A group is eight rows, so each value takes a pair of registers: an even number
// and the next. Go's assembler names registers, so these take numbers instead.
#define IADD(m, n, d)  WORD $0x4ea08400+REGISTERS(m, n, d) // add v0.4s, v0.4s, v0.4s
#define ISUB(m, n, d)  WORD $0x6ea08400+REGISTERS(m, n, d) // sub v0.4s, v0.4s, v0.4s
#define IMAX(m, n, d)  WORD $0x4ea06400+REGISTERS(m, n, d) // smax v0.4s, v0.4s, v0.4s
#define IMIN(m, n, d)  WORD $0x4ea06c00+REGISTERS(m, n, d) // smin v0.4s, v0.4s, v0.4s
#define IGT(m, n, d)   WORD $0x4ea03400+REGISTERS(m, n, d) // cmgt v0.4s, v0.4s, v0.4s
#define IEQ(m, n, d)   WORD $0x6ea08c00+REGISTERS(m, n, d) // cmeq v0.4s, v0.4s, v0.4s
#define ITEST(m, n, d) WORD $0x4ea08c00+REGISTERS(m, n, d) // cmtst v0.4s, v0.4s, v0.4s
#define IAND(m, n, d)  WORD $0x4e201c00+REGISTERS(m, n, d) // and v0.16b, v0.16b, v0.16b
#define IOR(m, n, d)   WORD $0x4ea01c00+REGISTERS(m, n, d) // orr v0.16b, v0.16b, v0.16b
#define IXOR(m, n, d)  WORD $0x6e201c00+REGISTERS(m, n, d) // eor v0.16b, v0.16b, v0.16b
#define INSERT(m, n, d) WORD $0x6ea01c00+REGISTERS(m, n, d) // bit v0.16b, v0.16b, v0.16b

#define BOTH(op, m, n, d) \
	op(m, n, d) \
	op((m+1), (n+1), (d+1))

#define GREATER(a, b, out) BOTH(IGT, b, a, out)
#define MOVE(from, to)     BOTH(IOR, from, from, to)

// The pairs. Those from 0 to 15 are scratch.
#define RUNNING 16
#define EMPTY   18 // the rows that are sound and have only zeros
#define SURE    20
#define CUT     22 // the least weight that is kept by rank
#define QUOTA   24 // how many weights that equal it are kept
#define NONE    26 // zeros
#define ONE     30

#define JOB    R0
#define ROW    R1 // the group's first row
#define FRAME  R2 // the first column's record
#define END    R3 // the end of the records
#define RECORD R4 // the next column's
#define STRIDE R5 // the bytes of a row
#define RANKED R6 // the record after the last that is ranked

// The frame has a record of three pairs for each column, and four to spare.
#define WEIGHT 0
#define SUM    32
#define SORTED 64
#define SIZE   96

#define NEXT(end, loop) \
	ADD $SIZE, RECORD \
	CMP end, RECORD   \
	BLO loop

#define SPLAT(field, first, second) \
	MOVWU field(JOB), R7 \
	VDUP  R7, first.S4   \
	VDUP  R7, second.S4

// KEEP makes pair 0 the column's weights, and adds them to the running sums.
#define KEEP \
	FSTPQ (F0, F1), WEIGHT(RECORD)  \
	BOTH(FADD, 0, RUNNING, RUNNING) \
	FSTPQ (F16, F17), SUM(RECORD)

#define RESTART \
	MOVD FRAME, RECORD \
	MOVE(NONE, RUNNING)

#define EXCHANGE(x, place, out) \
	BOTH(IMIN, x, place, out) \
	BOTH(IMAX, x, place, place)

#define DOUBT_UNLESS_SAME(a, b) \
	BOTH(IXOR, a, b, b) \
	BOTH(CLEAR, b, SURE, SURE)

// func guessFilteredNEON(job *filterJob)
TEXT ·guessFilteredNEON(SB), 0, $6544-8
	MOVD  job+0(FP), JOB
	BOTH(IXOR, NONE, NONE, NONE)
	BITS(V28, V29)
	VDUP  V28.S[0], V30.S4
	VDUP  V28.S[0], V31.S4
	ADD   $16, RSP, FRAME
	MOVD  filterJob_width(JOB), R7
	LSL   $2, R7, STRIDE
	MOVD  $SIZE, R8
	MADD  R8, FRAME, R7, END
	MOVD  filterJob_ranked(JOB), R7
	MADD  R8, FRAME, R7, RANKED
	FSTPQ (F26, F27), SORTED(END)
	MOVD  filterJob_from(JOB), ROW

group:
	MOVD FRAME, RECORD
	MOVD filterJob_rows(JOB), R7
	CBNZ R7, rows
	MOVD filterJob_columns(JOB), R7
	MOVD filterJob_first(JOB), R9
	ADD  ROW, R9

gather:
	MOVD.P const_sliceSize(R7), R8
	ADD    R9<<2, R8
	FLDPQ  (R8), (F0, F1)
	FSTPQ  (F0, F1), WEIGHT(RECORD)
	NEXT(END, gather)
	B      loaded

rows:
	MADD STRIDE, R7, ROW, R7

transpose:
	MOVD  R7, R8
	ADD   $16, R7
	TRANSPOSE(R8, STRIDE, V0, V2, V4, V6)
	TRANSPOSE(R8, STRIDE, V1, V3, V5, V7)
	FSTPQ (F0, F1), WEIGHT(RECORD)
	FSTPQ (F2, F3), (WEIGHT+SIZE)(RECORD)
	FSTPQ (F4, F5), (WEIGHT+2*SIZE)(RECORD)
	FSTPQ (F6, F7), (WEIGHT+3*SIZE)(RECORD)
	ADD   $(4*SIZE), RECORD
	CMP   END, RECORD
	BLO   transpose

loaded:
	// Allow. 8 and 10 are the halves of the masks, 4 the column's bit, and 6 the least weight.
	BOTH(IEQ, NONE, NONE, 8)
	MOVE(8, 10)
	MOVE(NONE, 6)
	RESTART
	MOVD  filterJob_masks(JOB), R7
	CBZ   R7, half
	ADD   ROW<<3, R7
	VLD1  (R7), [V0.S4, V1.S4, V2.S4, V3.S4]
	VUZP1 V1.S4, V0.S4, V8.S4
	VUZP1 V3.S4, V2.S4, V9.S4
	VUZP2 V1.S4, V0.S4, V10.S4
	VUZP2 V3.S4, V2.S4, V11.S4

half:
	MOVE(ONE, 4)
	ADD  $(32*SIZE), RECORD, R8
	CMP  END, R8
	CSEL HI, END, R8, R8

allow:
	FLDPQ WEIGHT(RECORD), (F0, F1)
	BOTH(ITEST, 8, 4, 2)
	BOTH(IAND, 2, 0, 0)
	BOTH(IADD, 4, 4, 4)
	BOTH(FMIN, 0, 6, 6)
	KEEP
	NEXT(R8, allow)
	MOVE(10, 8)
	CMP   END, RECORD
	BLO   half

	BOTH(FCMGE, NONE, 6, SURE)
	BOTH(FCMEQ, NONE, RUNNING, EMPTY)
	BOTH(IAND, SURE, EMPTY, EMPTY)
	SPLAT(filterJob_maxTotal, V0, V1)
	BOTH(FCMGE, RUNNING, 0, 0)
	BOTH(IAND, 0, SURE, SURE)

	// Sort. R9 is the first record of the pass, and R10 says which of its pairs to read.
	CMP  FRAME, RANKED
	BEQ  ranked
	MOVD FRAME, R9
	MOVD $WEIGHT, R10

pass:
	MOVD R9, RECORD
	MOVE(NONE, 8)
	MOVE(NONE, 10)
	MOVE(NONE, 12)
	MOVE(NONE, 14)

insert:
	ADD   R10, RECORD, R7
	FLDPQ (R7), (F0, F1)
	EXCHANGE(0, 8, 2)
	EXCHANGE(2, 10, 0)
	EXCHANGE(0, 12, 2)
	EXCHANGE(2, 14, 0)
	FSTPQ (F0, F1), SORTED(RECORD)
	NEXT(END, insert)
	FSTPQ (F8, F9), SORTED(R9)
	FSTPQ (F10, F11), (SORTED+SIZE)(R9)
	FSTPQ (F12, F13), (SORTED+2*SIZE)(R9)
	FSTPQ (F14, F15), (SORTED+3*SIZE)(R9)
	MOVD  $SORTED, R10
	ADD   $(4*SIZE), R9
	CMP   RANKED, R9
	BLS   pass

	RESTART

total:
	FLDPQ SORTED(RECORD), (F0, F1)
	BOTH(FADD, 0, RUNNING, RUNNING)
	NEXT(RANKED, total)

	// 8 and 10 are the low and high shares of the total, and 12 is the greatest weight that is dropped.
	SPLAT(filterJob_lowP, V8, V9)
	SPLAT(filterJob_highP, V10, V11)
	BOTH(FMUL, RUNNING, 8, 8)
	BOTH(FMUL, RUNNING, 10, 10)
	FLDPQ SORTED(RANKED), (F12, F13)
	FLDPQ SORTED(FRAME), (F22, F23)
	MOVE(CUT, RUNNING)
	MOVE(ONE, QUOTA)
	ADD   $SIZE, FRAME, RECORD
	CMP   RANKED, RECORD
	BHS   found

rank:
	FLDPQ SORTED(RECORD), (F0, F1)
	GREATER(8, RUNNING, 2) // kept
	GREATER(10, RUNNING, 4)
	DOUBT_UNLESS_SAME(2, 4)
	BOTH(FADD, 0, RUNNING, RUNNING)
	BOTH(CLEAR, 2, 0, 4)
	BOTH(IMAX, 4, 12, 12)
	GREATER(CUT, 0, 4)
	BOTH(IAND, 2, 4, 4)    // kept, and below the cut so far
	BOTH(CLEAR, 4, QUOTA, QUOTA)
	BOTH(ISUB, 2, QUOTA, QUOTA)
	BOTH(INSERT, 4, 0, CUT)
	NEXT(RANKED, rank)

found:
	SPLAT(filterJob_tolerance, V0, V1)
	BOTH(ISUB, 12, CUT, 2)
	GREATER(0, 2, 0)
	GREATER(12, NONE, 2)
	BOTH(IAND, 2, 0, 0)
	BOTH(CLEAR, 0, SURE, SURE)
	RESTART

drop:
	FLDPQ WEIGHT(RECORD), (F0, F1)
	GREATER(QUOTA, NONE, 2)
	BOTH(IADD, CUT, 2, 2)
	GREATER(0, 2, 2)
	BOTH(IEQ, 0, CUT, 4)
	BOTH(IADD, 4, QUOTA, QUOTA)
	BOTH(IAND, 2, 0, 0)
	KEEP
	NEXT(END, drop)

ranked:
	MOVWU filterJob_minP(JOB), R7
	CBZ   R7, filtered
	MOVD  FRAME, RECORD
	MOVE(NONE, 8)

heaviest:
	FLDPQ WEIGHT(RECORD), (F0, F1)
	BOTH(IMAX, 0, 8, 8)
	NEXT(END, heaviest)

	SPLAT(filterJob_minP, V10, V11)
	BOTH(FMUL, 8, 10, 12)
	MOVE(12, 14)
	BOTH(FMLS, 8, 10, 14)
	GREATER(NONE, 14, 14)
	BOTH(ISUB, 14, 12, 12)
	SPLAT(filterJob_tolerance, V14, V15)
	BOTH(ISUB, 14, 12, 8)
	BOTH(IADD, 14, 12, 10)
	RESTART

light:
	FLDPQ WEIGHT(RECORD), (F0, F1)
	GREATER(8, 0, 2) // dropped
	GREATER(10, 0, 4)
	DOUBT_UNLESS_SAME(2, 4)
	BOTH(CLEAR, 2, 0, 0)
	KEEP
	NEXT(END, light)

filtered:
	// 8 and 10 are the least and the most that U·total can be.
	MOVD  filterJob_words(JOB), R7
	ADD   ROW<<2, R7
	FLDPQ (R7), (F10, F11)
	VUSHR $8, V10.S4, V10.S4
	VUSHR $8, V11.S4, V11.S4
	SPLAT(filterJob_margin, V0, V1)
	BOTH(ISUB, 0, 10, 8)
	BOTH(IADD, 0, 10, 10)
	SCVTF(8, 8)
	SCVTF(9, 9)
	SCVTF(10, 10)
	SCVTF(11, 11)
	BOTH(FMUL, RUNNING, 8, 8)
	BOTH(FMUL, RUNNING, 10, 10)
	SPLAT(filterJob_width, V12, V13)
	MOVE(12, 14)
	MOVD  FRAME, RECORD

count:
	FLDPQ SUM(RECORD), (F0, F1)
	GREATER(0, 8, 2)
	GREATER(0, 10, 4)
	BOTH(IADD, 2, 12, 12)
	BOTH(IADD, 4, 14, 14)
	NEXT(END, count)

	BOTH(IEQ, 12, 14, 0)
	BOTH(IAND, 0, SURE, SURE)
	SPLAT(filterJob_minTotal, V0, V1)
	GREATER(RUNNING, 0, 0)
	BOTH(IAND, 0, SURE, SURE)
	BOTH(IOR, EMPTY, SURE, SURE)
	BOTH(IOR, EMPTY, 12, 12)
	MOVD  filterJob_items(JOB), R7
	ADD   ROW<<2, R7
	FSTPQ (F12, F13), (R7)
	BOTH(CLEAR, SURE, 28, 0)
	VORR  V1.B16, V0.B16, V0.B16
	VADDV V0.S4, V0
	MOVD  filterJob_marks(JOB), R7
	ADD   ROW>>3, R7
	VST1  V0.B[0], (R7)

	ADD  $8, ROW
	MOVD filterJob_to(JOB), R7
	CMP  R7, ROW
	BLO  group
	RET
