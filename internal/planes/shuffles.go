package planes

// byteShuffles are the shuffles of guessAVX512.
//
//nolint:unused // the assembly reads them
type byteShuffles struct {
	bytes    [4][64]uint8 // pick byte 0, 1, 2 or 3 of each 32 bits
	evens    [64]uint8
	coins    [64]uint8    // picks bytes 1 and 2 of each product
	columns  [64]uint8    // picks byte 3 of each product, in packed order
	tables   [64]uint8    // picks byte 0 of each index, in packed order
	items    [4][64]uint8 // for items of 1, 2, 4 and 8 bytes: byte i of each goes to the ith vector
	spread   [4][64]uint8 // picks the draw that each byte of such items belongs to
	lowBytes [4]uint64    // a mask of the low byte of each such item
}

//nolint:unused // the assembly reads it
var shuffles = func() (s byteShuffles) {
	for i := range uint8(64) {
		for b := range uint8(4) {
			s.bytes[b][i] = 4*i + b
		}
		s.evens[i], s.coins[i] = 2*i, i/2*4+1+i%2
		// Packing takes eight draws from each of two vectors by turns.
		packed := i/32*8 + i%32/8*16 + i%8
		s.columns[packed], s.tables[packed] = 4*i+3, 4*i
		for log := range s.items {
			size, perVector := uint8(1)<<log, uint8(64)>>log
			s.items[log][i%perVector*size+i/perVector] = packed
			s.spread[log][i] = i / size
			s.lowBytes[log] |= 1 << (i % perVector * size)
		}
	}
	return s
}()
