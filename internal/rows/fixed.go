package rows

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/simd"
)

// A fixed is a whole number, its least significant limb first, that wraps
// around. It has room for the sum of 2³¹ float64s in units of the least, times
// a word and three more values of U.
type fixed [(1074+1024+31+32)/64 + 1 + fractionLimbs]uint64

const fractionLimbs = 3

// place returns w·2^(1074+shift) as two limbs, and the place of the lower.
func place(w float64, shift uint) (low, high uint64, limb uint) {
	raw := math.Float64bits(w) &^ (1 << 63) // of -0
	exponent, significand := uint(raw>>52), raw&(1<<52-1)
	if exponent > 0 {
		significand, shift = significand|1<<52, shift+exponent-1
	}
	return significand << (shift % 64), significand >> (64 - shift%64), shift / 64
}

// addWeight adds w to a total.
func (x *fixed) addWeight(w float64) {
	low, high, i := place(w, 0)
	var carry uint64
	for ; low|high|carry != 0; i++ {
		x[i], carry = bits.Add64(x[i], low, carry)
		low, high = high, 0
	}
}

// subtractWeight takes w from a product, and reports whether that made it negative.
func (x *fixed) subtractWeight(w float64) bool {
	low, high, i := place(w, 32+64*fractionLimbs)
	var borrow uint64
	for ; low|high|borrow != 0 && i < uint(len(x)); i++ {
		x[i], borrow = bits.Sub64(x[i], low, borrow)
		low, high = high, 0
	}
	return borrow != 0
}

// addProduct adds total·value, from the given limb up, and reports whether x wrapped around.
func (x *fixed) addProduct(total *fixed, value uint64, limb int) bool {
	var carry uint64
	for i := limb; i < len(x); i++ {
		carry, x[i] = multiplyAdd(total[i-limb], value, x[i], carry)
	}
	return carry != 0
}

// addMultiple adds n·w·2^shift to a total.
func (x *fixed) addMultiple(w float64, n uint64, shift uint) {
	low, high, i := place(w, shift)
	top, high := bits.Mul64(high, n)
	middle, low := bits.Mul64(low, n)
	middle, carry := bits.Add64(middle, high, 0)
	for top, carry = top+carry, 0; low|middle|top|carry != 0; i++ {
		x[i], carry = bits.Add64(x[i], low, carry)
		low, middle, top = middle, top, 0
	}
}

func (x *fixed) less(y *fixed) bool {
	i := len(x) - 1
	for i > 0 && x[i] == y[i] {
		i--
	}
	return x[i] < y[i]
}

// addWeights adds weights to x. Most lie in the limbs of the one before, and those
// are added up in registers.
func addWeights[F simd.Float](x *fixed, weights []F) {
	for len(weights) > 0 {
		var a, b, c, carry uint64
		_, _, limb := place(float64(weights[0]), 0)
		for ; len(weights) > 0; weights = weights[1:] {
			low, high, at := place(float64(weights[0]), 0)
			if at != limb && low|high != 0 {
				break
			}
			a, carry = bits.Add64(a, low, 0)
			b, carry = bits.Add64(b, high, carry)
			c += carry
		}
		addMultiple(x[limb:], []uint64{a, b, c}, 1)
	}
}

// addMultiple adds x·y to z, which must have room.
func addMultiple(z, x []uint64, y uint64) {
	var carry uint64
	for i := range x {
		carry, z[i] = multiplyAdd(x[i], y, z[i], carry)
	}
	for i := len(x); carry != 0; i++ {
		z[i], carry = bits.Add64(z[i], carry, 0)
	}
}

// multiplyAdd returns x·y + a + b, which cannot overflow.
func multiplyAdd(x, y, a, b uint64) (high, low uint64) {
	high, low = bits.Mul64(x, y)
	low, first := bits.Add64(low, a, 0)
	low, second := bits.Add64(low, b, 0)
	return high + first + second, low
}
