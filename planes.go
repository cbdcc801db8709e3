package alias

import (
	"math"

	"github.com/alias/alias/internal/kernel"
)

// Vector kernels draw from small tables by byte planes, with which one lookup serves
// as many draws as a vector has bytes. A short cell is the top 16 bits of the quick
// cell plus one, and stops at 2¹⁶-1. It is less than 2 above accept·2¹⁶. The two bytes
// of the short cells, and the aliases, are three planes. A kernel derives them at each call.
//
// The top bits of a word, times n, give a column and a 16-bit coin, and put
// frac(U·n)·2¹⁶ in [coin, coin+w). Hence:
//
//   - coin ≥ cell is surely the alias, unless coin+w passes 2¹⁶;
//   - coin ≤ cell-(w+2) is surely the column's own item.
//
// AVX2 and NEON multiply 16 bits, so w is n. A draw is safe if max(coin-cell, coin) ≤
// 2¹⁶-(n+2), in 16 bits. The rest, about 2n in 65,536, are guessed again from their whole words.
//
// AVX-512 multiplies 24 bits, so w is 2. It marks the rest, which are 4 in 65,536:
// the three coins below the cell, and the greatest coin.

// These are the most items of a table that a kernel draws from planes.
const (
	planeItemsAVX2   = 112
	planeItemsAVX512 = 256
	planeItemsNEON   = 64
)

// These bound the banks that AVX-512 draws from planes.
const (
	planeCellsAVX512     = 1024
	planeBankItemsAVX512 = 128 // of each table
)

// fitsPlanes reports whether c suits a kernel that has room for so many items.
func (c *cells) fitsPlanes(most int) bool {
	return len(c.quick) <= most && c.aliasMask <= math.MaxUint8
}

// repaysPlanes reports whether so many draws are worth deriving the planes for, on AVX2 and NEON.
func (c *cells) repaysPlanes(draws int) bool {
	if len(c.quick) <= 8 { // whole cells are quick to look up too
		return draws >= 128
	}
	return draws >= max(64, 2*len(c.quick))
}

// bankSuitsPlanes reports whether planes are the way to make so many draws from a bank.
func (c *cells) bankSuitsPlanes(spans []span, draws int) bool {
	return kernel.AMD64 && draws >= bufferWords && kernel.HasAVX512() && len(spans) <= registerSpansAVX512 &&
		len(c.quick) <= min(planeCellsAVX512, 2*draws) && c.aliasMask < planeBankItemsAVX512
}

// planeShuffles are the byte shuffles of guessPlanesAVX512.
type planeShuffles struct {
	bytes    [4][64]uint8 // pick byte 0, 1, 2 or 3 of each 32 bits
	evens    [64]uint8
	coins    [64]uint8    // picks bytes 1 and 2 of each product
	columns  [64]uint8    // picks byte 3 of each product, in packed order
	tables   [64]uint8    // picks byte 0 of each index, in packed order
	items    [4][64]uint8 // for items of 1, 2, 4 and 8 bytes: byte i of each goes to the ith vector
	spread   [4][64]uint8 // picks the draw that each byte of such items belongs to
	lowBytes [4]uint64    // a mask of the low byte of each such item
}

var shuffles = func() (s planeShuffles) {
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
