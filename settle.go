package alias

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/simd"
)

// This file makes draws exactly, for the few that a quick cell cannot decide.

// columns is one table's columns, in a Table or in a Bank.
type columns struct {
	accept    []float32
	quick     []uint32 // read for the aliases, since it is likelier to be in the cache
	aliasMask uint32
}

func (t *Table) columns() columns { return columns{t.accept, t.quick, t.aliasMask} }

// settle makes the draw of element i, which starts with word. It reads more only
// if the word leaves the draw undecided, so a kernel may mark too many.
func (c columns) settle(word uint32, src source, i int) int {
	if len(c.quick) == 0 {
		return simd.NoItem
	}
	// Most marks come from the coarseness of a cell, and the accept itself decides.
	n := uint64(len(c.quick))
	product := uint64(word) * n
	if item, sure := c.decide(product>>32, int64(uint32(product)), int64(n), 0x1p32); sure {
		return item
	}
	// The next value nearly always decides the rest, by as many bits as a float64 holds.
	next := src.more(i, 0)
	carry, low := bits.Mul64(next, n)
	product += carry
	if item, sure := c.decide(product>>32, int64(uint32(product))<<20|int64(low>>44), 2, 0x1p52); sure {
		return item
	}
	d := c.start(uint64(word), 32)
	for c.extend(&d, next); !c.decided(&d); {
		c.extend(&d, src.more(i, d.limbs-1))
	}
	return c.item(&d)
}

// decide makes a draw whose frac(U·n)·scale is in [coin, coin+width). It is sure unless
// that interval has the column's threshold inside it, or passes the column's end.
func (c columns) decide(column uint64, coin, width int64, scale float64) (item int, sure bool) {
	threshold, low, high := float64(c.accept[column])*scale, float64(coin), float64(coin+width)
	item = int(c.quick[column] & c.aliasMask)
	if low < threshold {
		item = int(column)
	}
	// The side of the threshold is a toss-up, so a product spares a branch on it.
	return item, (threshold-low)*(high-threshold) <= 0 && high <= scale
}

// A partialDraw is U·n for the bits of U read so far. The true U·n lies in
// [column + coin, column + coin + n·2^-known).
//
// The coin is a fraction of known bits, held as an integer in limbs, the most
// significant first. The first limb has 32 bits if the draw began with a word.
type partialDraw struct {
	column    uint64
	coin      [4]uint64
	limbs     int
	firstBits uint
}

// start begins a draw with the first 32 or 64 bits of U.
func (c columns) start(u uint64, width uint) partialDraw {
	column, coin := bits.Mul64(u<<(64-width), uint64(len(c.quick)))
	return partialDraw{column: column, coin: [4]uint64{coin >> (64 - width)}, limbs: 1, firstBits: width}
}

// extend appends 64 bits to U.
func (c columns) extend(d *partialDraw, u uint64) {
	carry, low := bits.Mul64(u, uint64(len(c.quick)))
	d.column += d.add(carry)
	d.coin[d.limbs] = low
	d.limbs++
}

// add adds x to the coin's last limb, and returns the carry into the column.
func (d *partialDraw) add(x uint64) uint64 {
	for i := d.limbs - 1; i >= 0; i-- {
		d.coin[i], x = bits.Add64(d.coin[i], x, 0)
	}
	if d.firstBits == 32 {
		x, d.coin[0] = d.coin[0]>>32, d.coin[0]&math.MaxUint32
	}
	return x
}

// compare compares the coin with accept, and returns the sign of coin - accept.
func (d *partialDraw) compare(accept float32) int {
	if accept == 1 {
		return -1
	}
	// Each step moves a limb's worth of accept before the point. All are exact.
	rest, radix := float64(accept), 0x1p64
	if d.firstBits == 32 {
		radix = 0x1p32
	}
	for _, limb := range d.coin[:d.limbs] {
		rest = float64(rest * radix)
		whole := uint64(rest)
		if limb != whole {
			if limb < whole {
				return -1
			}
			return 1
		}
		rest, radix = rest-float64(whole), 0x1p64
	}
	if rest > 0 {
		return -1
	}
	return 0
}

// decided reports whether every U that starts as d does falls in one column and
// on one side of its accept. After four values, the rest of U counts as zeros.
func (c columns) decided(d *partialDraw) bool {
	if d.limbs == len(d.coin) {
		return true
	}
	end := *d
	if end.add(uint64(len(c.quick))) != 0 {
		// The interval reaches the end of the column, or passes it.
		if end.coin != [4]uint64{} {
			return false
		}
		accept := c.accept[d.column]
		return accept == 1 || d.compare(accept) >= 0
	}
	accept := c.accept[d.column]
	return d.compare(accept) >= 0 || end.compare(accept) <= 0
}

func (c columns) item(d *partialDraw) int {
	if d.compare(c.accept[d.column]) < 0 {
		return int(d.column)
	}
	return int(c.quick[d.column] & c.aliasMask)
}
