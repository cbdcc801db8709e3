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
func (s *exactSum) add(hi, lo uint64, bit int) {
	i, shift := bit/64, uint(bit%64)
	sign := uint64(int64(hi) >> 63)
	var carry uint64
	s[i], carry = bits.Add64(s[i], lo<<shift, 0)
	s[i+1], carry = bits.Add64(s[i+1], hi<<shift|lo>>(64-shift), carry)
	s[i+2], carry = bits.Add64(s[i+2], sign<<shift|hi>>(64-shift), carry)
	// Go on while there is a carry, or for a negative number a borrow.
	for i += 3; sign+carry != 0; i++ {
		s[i], carry = bits.Add64(s[i], sign, carry)
	}
}

func (s *exactSum) addWeight(r rank) {
	s.add(0, r.significand(), r.level().octave()-fracBits+sumPad)
}

func (s *exactSum) subWeight(r rank) {
	s.add(math.MaxUint64, -r.significand(), r.level().octave()-fracBits+sumPad)
}

// bitLen returns the length of the integer in bits.
func (s *exactSum) bitLen() int {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i] != 0 {
			return 64*i + bits.Len64(s[i])
		}
	}
	return 0
}

// from returns the 64 bits that start at bit.
func (s *exactSum) from(bit int) uint64 { return shiftRight(s[bit/64+1], s[bit/64], bit%64) }

// rounded returns the sum, rounded to 53 bits, as frac·2^exp. Unlike a
// float64, the pair cannot overflow.
func (s *exactSum) rounded() (frac float64, exp int) {
	// Keep 63 bits, the last of them set if any bit that was cut off is.
	cut := max(s.bitLen()-63, 0)
	head := s.from(cut)
	rest := s[cut/64] << (64 - cut%64)
	for _, limb := range s[:cut/64] {
		rest |= limb
	}
	if rest != 0 {
		head |= 1
	}
	return float64(int64(head)), cut - sumScale
}

// A change is what the weights above the tail have gained since the last deal,
// in two's complement, as a multiple of 2^-changeScale tickets. Those weights
// lie within 46 octaves, so 128 bits hold it exactly, and most updates need not
// touch the exactSum.
type change struct{ hi, lo uint64 }

const changeScale = 96

// scaled returns a weight above the tail on the scale of a change.
func (lot *lottery) scaled(r rank) (hi, lo uint64) {
	x := uint64(r) + 1 // the weight's own fraction, under its octave
	shift := uint(int(x>>fracBits) - lot.unit + changeScale - 63)
	return bits.Mul64(x<<(63-fracBits)|1<<63, 1<<(shift%64))
}

func (c change) plus(hi, lo uint64) change {
	lo, carry := bits.Add64(c.lo, lo, 0)
	hi, _ = bits.Add64(c.hi, hi, carry)
	return change{hi, lo}
}

func (c change) minus(hi, lo uint64) change {
	lo, borrow := bits.Sub64(c.lo, lo, 0)
	hi, _ = bits.Sub64(c.hi, hi, borrow)
	return change{hi, lo}
}

// settle adds the change to a sum.
func (lot *lottery) settle(s *exactSum) {
	s.add(lot.change.hi, lot.change.lo, lot.unit-changeScale+sumPad)
}

// total returns the sum of the weights, rounded to 53 bits, as frac·2^exp.
func (t *Table) total() (frac float64, exp int) {
	sum := t.sum
	t.settle(&sum)
	return sum.rounded()
}

// share returns a weight divided by the total.
func (t *Table) share(weight float64) float64 {
	if weight == 0 {
		return 0
	}
	totalFrac, totalExp := t.total()
	frac, exp := math.Frexp(weight)
	return math.Ldexp(frac/totalFrac, exp-totalExp)
}
