package dynamic

import (
	"math"
	"math/bits"
)

// An exactSum is a sum of weights as an integer multiple of 2^-sumScale, least
// significant limb first. It has room for 2^31 times the largest float64, so
// nothing is ever rounded and nothing drifts.
type exactSum [36]uint64

const (
	sumPad   = 128 // bits below octave 0, where the last bits of a change can lie
	sumScale = octaveBias + sumPad
)

// add adds hi:lo·2^bit, where hi:lo is in two's complement. The sum must not
// become negative.
func (s *exactSum) add(hi, lo uint64, bit uint) {
	i, shift := bit/64, bit%64
	sign := uint64(int64(hi) >> 63)
	var carry uint64
	s[i], carry = bits.Add64(s[i], lo<<shift, 0)
	s[i+1], carry = bits.Add64(s[i+1], hi<<shift|lo>>1>>(63-shift), carry)
	s[i+2], carry = bits.Add64(s[i+2], sign<<shift|hi>>1>>(63-shift), carry)
	// Go on while there is a carry, or for a negative number a borrow.
	for i += 3; sign+carry != 0; i++ {
		s[i], carry = bits.Add64(s[i], sign, carry)
	}
}

// lastBit returns the bit of an exactSum that is worth the last bit of a level's weights.
func (l level) lastBit() uint { return uint(l.octave() - fracBits + sumPad) }

func (s *exactSum) addWeight(r rank) {
	s.add(0, r.significand(), r.level().lastBit())
}

func (s *exactSum) subWeight(r rank) {
	s.add(math.MaxUint64, -r.significand(), r.level().lastBit())
}

// bitLen returns the length in bits of a sum of weights, none of them above a level.
func (s *exactSum) bitLen(highest level) int {
	i := (highest.octave() + sumPad + 32) / 64 // there are under 2^31 weights
	for i > 0 && s[i] == 0 {
		i--
	}
	return 64*i + bits.Len64(s[i])
}

// anyBelow reports whether a sum of weights, none of them under a level, has a
// bit set below the given one.
func (s *exactSum) anyBelow(bit uint, lowest level) bool {
	set := s[bit/64] & (1<<(bit%64) - 1)
	for i := lowest.lastBit() / 64; i < bit/64; i++ {
		set |= s[i]
	}
	return set != 0
}

// from returns the 64 bits that start at bit.
func (s *exactSum) from(bit uint) uint64 {
	return s[bit/64]>>(bit%64) | s[bit/64+1]<<1<<(^bit%64)
}

// A fixed is a number of tickets in fixed point and two's complement. It holds
// any weight near a ticket's worth exactly, so most updates need not touch the
// exactSum.
type fixed struct{ hi, lo uint64 }

const (
	fixedPoint = 96 // bits after the point

	// The octaves that are near a ticket's worth. They include every level that
	// can hold tickets of its own.
	nearBelow, nearAbove = 32, 16
)

// near reports whether a level's weights fit a fixed.
func (lot *lottery) near(l level) bool {
	return uint(int(l)-(lot.unit-nearBelow)*steps) < (nearBelow+nearAbove)*steps
}

// inTickets converts a weight that is near a ticket's worth.
func (lot *lottery) inTickets(r rank) fixed {
	x := uint64(r) + 1 // the weight's own fraction, under its octave
	shift := uint(int(x>>fracBits) - lot.unit + fixedPoint - 63)
	hi, lo := bits.Mul64(x<<(63-fracBits)|1<<63, 1<<(shift%64))
	return fixed{hi, lo}
}

func (a fixed) plus(b fixed) fixed {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, _ := bits.Add64(a.hi, b.hi, carry)
	return fixed{hi, lo}
}

func (a fixed) minus(b fixed) fixed {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	hi, _ := bits.Sub64(a.hi, b.hi, borrow)
	return fixed{hi, lo}
}

func (a fixed) and(mask int64) fixed { return fixed{a.hi & uint64(mask), a.lo & uint64(mask)} }

// fixedBit returns the bit of an exactSum that is worth the last bit of a fixed.
func (lot *lottery) fixedBit() uint { return uint(lot.unit - fixedPoint + sumPad) }

// settle adds the changes to a sum.
func (lot *lottery) settle(s *exactSum) {
	change := lot.change.plus(lot.tailChange)
	s.add(change.hi, change.lo, lot.fixedBit())
}

// total returns the sum of the weights, rounded to 53 bits, as frac·2^exp.
// Unlike a float64, the pair cannot overflow.
func (t *Table) total() (frac float64, exp int) {
	if t.live == 0 {
		return 0, 0
	}
	// Between deals the total is worth at least one ticket, and at most all.
	bit := t.fixedBit()
	total := fixed{t.sum.from(bit + 64), t.sum.from(bit)}.plus(t.change).plus(t.tailChange)

	// Keep 63 bits, the last of them set if any bit that was cut off is.
	cut := uint(bits.Len64(total.hi)+1) % 64
	head := total.hi<<(-cut%64) | total.lo>>cut
	if total.lo<<(-cut%64) != 0 || t.sum.anyBelow(bit, t.base) {
		head |= 1
	}
	return float64(int64(head)), int(bit+cut) - sumScale
}

// ldexp is math.Ldexp, but quick where 2^exp is a normal float64.
func ldexp(frac float64, exp int) float64 {
	if exp < -1022 || exp > 1023 {
		return math.Ldexp(frac, exp)
	}
	return frac * math.Float64frombits(uint64(exp+1023)<<fracBits)
}

// share returns a weight divided by the total.
func (t *Table) share(weight float64) float64 {
	if weight == 0 {
		return 0
	}
	totalFrac, totalExp := t.total()
	frac, exp := math.Frexp(weight)
	return ldexp(frac/totalFrac, exp-totalExp)
}
