// For the steps that go through a slice of 32-bit values, its slots, eight at a time.

#define SLOTS R0 // the next eight
#define LEFT  R1 // how many are left
#define OTHER R2 // the caller's memory that goes with the next eight

#define NEXT(loop) \
	SUBS $8, LEFT \
	BNE  loop
