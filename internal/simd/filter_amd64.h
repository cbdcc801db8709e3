// The body of guessFilteredAVX2 and guessFilteredAVX512. filterJob says what it does.

	VXORPS  ZERO, ZERO, ZERO
	LEAQ    (const_cacheLine-1)(SP), FRAME
	ANDQ    $-const_cacheLine, FRAME
	MOVQ    filterJob_width(JOB), AX
	LEAQ    (AX*4), STRIDE
	LEAQ    (STRIDE)(STRIDE*2), STRIDE3
	IMULQ   $SIZE, AX
	LEAQ    (FRAME)(AX*1), END
	VMOVAPS ZERO, SORTED(END)              // what follows the last weight
	MOVQ    filterJob_from(JOB), ROW

group:
	MOVQ  FRAME, RECORD
	MOVQ  filterJob_rows(JOB), SI
	TESTQ SI, SI
	JNE   rows
	MOVQ  filterJob_columns(JOB), SI
	MOVQ  filterJob_first(JOB), BX
	ADDQ  ROW, BX

gather:
	MOVQ    (SI), AX
	VMOVUPS (AX)(BX*4), V0
	VMOVAPS V0, WEIGHT(RECORD)
	ADDQ    $const_sliceSize, SI
	NEXT(END, gather)
	JMP     loaded

rows:
	// SI, DI, BX and R11 go along the group's rows 0, 4, 8 and 12.
	MOVQ  ROW, AX
	IMULQ STRIDE, AX
	ADDQ  AX, SI
	LEAQ  (SI)(STRIDE*4), DI
	LEAQ  (SI)(STRIDE*8), BX
	LEAQ  (DI)(STRIDE*8), R11

transpose:
	LOAD4((SI), (DI), (BX), (R11), X0, V0)
	LOAD4((SI)(STRIDE*1), (DI)(STRIDE*1), (BX)(STRIDE*1), (R11)(STRIDE*1), X1, V1)
	LOAD4((SI)(STRIDE*2), (DI)(STRIDE*2), (BX)(STRIDE*2), (R11)(STRIDE*2), X2, V2)
	LOAD4((SI)(STRIDE3*1), (DI)(STRIDE3*1), (BX)(STRIDE3*1), (R11)(STRIDE3*1), X3, V3)
	VUNPCKLPS V1, V0, V4
	VUNPCKLPS V3, V2, V5
	VUNPCKHPS V1, V0, V6
	VUNPCKHPS V3, V2, V7
	VSHUFPS   $0x44, V5, V4, V0
	VSHUFPS   $0xEE, V5, V4, V1
	VSHUFPS   $0x44, V7, V6, V2
	VSHUFPS   $0xEE, V7, V6, V3
	VMOVAPS   V0, WEIGHT(RECORD)
	VMOVAPS   V1, (WEIGHT+SIZE)(RECORD)
	VMOVAPS   V2, (WEIGHT+2*SIZE)(RECORD)
	VMOVAPS   V3, (WEIGHT+3*SIZE)(RECORD)
	ADDQ      $16, SI
	ADDQ      $16, DI
	ADDQ      $16, BX
	ADDQ      $16, R11
	ADDQ      $(4*SIZE), RECORD
	CMPQ      RECORD, END
	JB        transpose

loaded:
	// Allow. V4 and V5 are the halves of the masks, and V2 is the column's bit.
	ONES(V7)
	VMOVAPS V7, V4
	VMOVAPS V7, V5
	VMOVAPS V7, SURE
	VMOVAPS ZERO, BITS
	RESTART
	MOVQ    filterJob_masks(JOB), AX
	TESTQ   AX, AX
	JNE     masked
	CMPQ    filterJob_ranked(JOB), $0
	JNE     sort
	JMP     half

masked:
	LEAQ (AX)(ROW*8), AX
	LOAD_MASKS(V4, V5)

half:
	VPSRLD  $31, V7, V2
	LEAQ    (32*SIZE)(RECORD), DI
	CMPQ    DI, END
	CMOVQHI END, DI

allow:
	ALLOW(V4, V2, WEIGHT(RECORD), V0)
	VPADDD  V2, V2, V2
	VPMAXUD V0, BITS, BITS
	KEEP(V0)
	NEXT(DI, allow)
	VMOVAPS V5, V4
	CMPQ    RECORD, END
	JB      half
	VMOVAPS RUNNING, TOTAL
	CMPQ    filterJob_ranked(JOB), $0
	JEQ     ranked

sort:
	// Sort the ranked weights and one more, four to a pass. R11 is the record of
	// that one, BX the first of the pass, and SI says which of its vectors to read.
	MOVQ  filterJob_ranked(JOB), AX
	IMULQ $SIZE, AX
	LEAQ  (FRAME)(AX*1), R11
	MOVQ  FRAME, BX
	MOVL  $WEIGHT, SI

pass:
	MOVQ    BX, RECORD
	VMOVAPS ZERO, V4
	VMOVAPS ZERO, V5
	VMOVAPS ZERO, V6
	VMOVAPS ZERO, V7

insert:
	// The first four that are pushed out are zeros, and the four greatest take their place.
	VMOVAPS (RECORD)(SI*1), V0
	VPMAXUD V0, BITS, BITS
	EXCHANGE(V0, V4, V1)
	EXCHANGE(V1, V5, V0)
	EXCHANGE(V0, V6, V1)
	EXCHANGE(V1, V7, V0)
	VMOVAPS V0, SORTED(RECORD)
	NEXT(END, insert)
	VMOVAPS V4, SORTED(BX)
	VMOVAPS V5, (SORTED+SIZE)(BX)
	VMOVAPS V6, (SORTED+2*SIZE)(BX)
	VMOVAPS V7, (SORTED+3*SIZE)(BX)
	MOVL    $SORTED, SI
	ADDQ    $(4*SIZE), BX
	CMPQ    BX, R11
	JBE     pass

	MOVQ    FRAME, RECORD
	VMOVAPS ZERO, TOTAL

total:
	VADDPS SORTED(RECORD), TOTAL, TOTAL
	NEXT(R11, total)

	// Go down the ranks to the cut. V4 and V5 are the low and high shares of the
	// total, V3 the sum so far, and V6 the greatest weight that is dropped.
	VBROADCASTSS filterJob_lowP(JOB), V4
	VBROADCASTSS filterJob_highP(JOB), V5
	VMULPS       TOTAL, V4, V4
	VMULPS       TOTAL, V5, V5
	VMOVAPS      SORTED(R11), V6
	VMOVAPS      SORTED(FRAME), CUT
	VMOVAPS      CUT, RUNNING
	VMOVAPS      CUT, V3
	ONES(QUOTA)
	VPSRLD       $31, QUOTA, QUOTA
	LEAQ         SIZE(FRAME), RECORD
	CMPQ         RECORD, R11
	JAE          found

rank:
	VMOVAPS SORTED(RECORD), V0
	GREATER(V4, V3, V1)        // kept
	GREATER(V5, V3, V2)
	DOUBT_UNLESS_SAME(V1, V2)
	VADDPS  V0, V3, V3
	VANDPS  V0, V1, V2
	VADDPS  V2, RUNNING, RUNNING
	VANDNPS V0, V1, V2
	VPMAXSD V2, V6, V6
	GREATER(CUT, V0, V2)
	VANDPS  V1, V2, V2         // kept, and below the cut so far
	VANDNPS QUOTA, V2, QUOTA
	VPSUBD  V1, QUOTA, QUOTA
	VXORPS  CUT, V0, V0
	VANDPS  V2, V0, V0
	VXORPS  V0, CUT, CUT
	NEXT(R11, rank)

found:
	VBROADCASTSS filterJob_tolerance(JOB), V0
	VPSUBD       V6, CUT, V1
	GREATER(V0, V1, V0)
	GREATER(V6, ZERO, V1)
	VANDPS       V1, V0, V0
	VANDNPS      SURE, V0, SURE

	// Unless weights tie at a cut, or MinP follows, one pass both drops and counts.
	SAME(V6, CUT, V0)
	VANDPS  V1, V0, V0
	SIGNS(V0, AX)
	ORL     filterJob_minP(JOB), AX
	JNE     ties
	VMOVAPS V6, CUT
	TARGETS
	VMOVAPS ZERO, V3

dropAndCount:
	VMOVAPS WEIGHT(RECORD), V0
	ADD_IF_GREATER(V0, CUT, V3)
	COUNT(V3)
	NEXT(END, dropAndCount)
	JMP     counted

ties:
	RESTART

drop:
	// While the quota lasts, a weight need only be above the integer before the cut.
	VMOVAPS WEIGHT(RECORD), V0
	GREATER(QUOTA, ZERO, V1)
	VPADDD  CUT, V1, V1
	GREATER(V0, V1, V1)
	SAME(V0, CUT, V2)
	VPADDD  V2, QUOTA, QUOTA
	VANDPS  V1, V0, V0
	KEEP(V0)
	NEXT(END, drop)

ranked:
	CMPL    filterJob_minP(JOB), $0
	JEQ     filtered
	RESTART
	VMOVAPS ZERO, V4

heaviest:
	VPMAXSD WEIGHT(RECORD), V4, V4
	NEXT(END, heaviest)

	// The least weight to keep is minP times the heaviest, rounded up. The fused
	// difference has its sign set just if the product was rounded down.
	VBROADCASTSS filterJob_minP(JOB), V5
	VMULPS       V4, V5, V6
	VMOVAPS      V6, V7
	VFNMADD231PS V4, V5, V7
	VPSRLD       $31, V7, V7
	VPADDD       V7, V6, V6
	VBROADCASTSS filterJob_tolerance(JOB), V7
	VPSUBD       V7, V6, V4
	VPADDD       V7, V6, V5
	RESTART

light:
	VMOVAPS WEIGHT(RECORD), V0
	GREATER(V4, V0, V1)        // dropped
	GREATER(V5, V0, V2)
	DOUBT_UNLESS_SAME(V1, V2)
	VANDNPS V0, V1, V0
	KEEP(V0)
	NEXT(END, light)

filtered:
	TARGETS

count:
	VMOVAPS SUM(RECORD), V0
	COUNT(V0)
	NEXT(END, count)

counted:
	// A row is sound if no weight but -0 has a sign, and its total is not too large or NaN.
	ONES(V0)
	VPSLLD       $31, V0, V0
	VPMINUD      BITS, V0, V0
	SAME(BITS, V0, V1)
	VBROADCASTSS filterJob_maxTotal(JOB), V0
	VPMINUD      TOTAL, V0, V0
	SAME(TOTAL, V0, V0)
	VANDPS       V0, V1, V1
	VBROADCASTSS filterJob_minTotal(JOB), V0
	GREATER(RUNNING, V0, V0)
	VANDPS       V0, SURE, SURE
	SAME(V6, V7, V0)
	VANDPS       V0, SURE, SURE
	SAME(TOTAL, ZERO, V0)      // nothing to draw
	VORPS        V0, SURE, SURE
	VORPS        V0, V6, V6
	VANDPS       V1, SURE, SURE
	MOVQ         filterJob_items(JOB), AX
	VMOVUPS      V6, (AX)(ROW*4)
	MOVQ         ROW, BX
	SHRQ         $3, BX
	ADDQ         filterJob_marks(JOB), BX
	STORE_MARKS((BX))

	ADDQ $LANES, ROW
	CMPQ ROW, filterJob_to(JOB)
	JB   group
