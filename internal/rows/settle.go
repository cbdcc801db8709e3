package rows

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/simd"
)

// settle makes draw i, which starts with word, exactly, unless a weight is bad.
func settle[F simd.Float](row []F, word uint32, i int, more More) (item int, ok bool) {
	if item, sure := guessClosely(row, word); sure {
		return item, true
	}
	return drawExactly(len(row), func(j int) float64 { return float64(row[j]) }, word, i, more)
}

// drawExactly is settle in fixed point. It reads more only while the values of U
// that start with what it has read could give two items.
func drawExactly(width int, weight func(j int) float64, word uint32, i int, more More) (item int, ok bool) {
	var total fixed
	for j := range width {
		w := weight(j)
		if !(w >= 0 && w <= math.MaxFloat64) {
			return 0, false
		}
		total.addWeight(w)
	}
	// target is the least that U·total can be, given the values read so far.
	var target fixed
	for value, limb := uint64(word), fractionLimbs; ; value, limb = more(i, fractionLimbs-limb), limb-1 {
		target.addProduct(&total, value, limb)
		rest := target
		for j := range width {
			if item = j; rest.subtractWeight(weight(j)) {
				break
			}
		}
		// rest is the target less the item's running sum, so negative. The draw is
		// decided if the most that further values can add leaves it at or below 0.
		if passes := rest.addProduct(&total, 1, limb); !passes || rest == (fixed{}) || limb == 0 {
			return item, true
		}
	}
}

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
		high, low := bits.Mul64(total[i-limb], value)
		low, first := bits.Add64(low, carry, 0)
		sum, second := bits.Add64(x[i], low, 0)
		x[i], carry = sum, high+first+second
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
