package rows

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/simd"
)

// exactEdges compares the edges of a resampling with its elements, in whole numbers.
// Its arithmetic takes in only the limbs that the weights reach, which for ordinary
// weights are three or four. So it is quick even if every edge is in doubt.
type exactEdges[F simd.Float] struct {
	weights    []F
	k          uint64
	total, sum fixed
	summed     int // how many weights are in sum
	from, to   int // the limbs in use

	// U·total is at least least and at most most, given the values read so far. These
	// two start with productFraction limbs after the point, and then go on from from.
	least, most product
	values      int
}

const productFraction = 4 // limbs that hold a word and three more values of U

type product [productFraction + len(fixed{})]uint64

func (e *exactEdges[F]) init(word uint32) {
	lightest := uint64(math.MaxUint64) // less 1, so that a zero is passed over
	addWeights(&e.total, e.weights)
	for _, w := range e.weights {
		lightest = min(lightest, math.Float64bits(float64(w))<<1-1)
	}
	_, _, from := place(math.Float64frombits((lightest+1)>>1), 0)
	top := len(e.total) - 1
	for e.total[top] == 0 {
		top--
	}
	e.from, e.to = int(from), top+2 // one more, for a factor
	e.read(uint64(word))
}

// read appends a value to U.
func (e *exactEdges[F]) read(value uint64) {
	// The word has 32 bits, so each value ends in the middle of a limb.
	var shifted fixed
	n := e.to - e.from
	addMultiple(shifted[:n], e.total[e.from:e.to], 1<<32)
	e.values++
	limb := productFraction - e.values
	addMultiple(e.least[limb:], shifted[:n], value)
	if e.most = e.least; limb == 0 {
		return // the rest of U counts as zeros
	}
	// What is left of U is under one more of this value.
	addMultiple(e.most[limb:], shifted[:n], 1)
	for i, borrow := 0, uint64(1); borrow != 0; i++ {
		e.most[i], borrow = bits.Sub64(e.most[i], 0, borrow)
	}
}

// covers reports whether the item's edge is above element + U. It reads more of U
// only while that is open. The items must not go back from call to call.
func (e *exactEdges[F]) covers(item int, element uint64, more More) bool {
	addWeights(&e.sum, e.weights[e.summed:item+1])
	e.summed = item + 1
	for e.exceeds(element, &e.least) {
		if e.exceeds(element, &e.most) {
			return true
		}
		e.read(more(0, e.values-1))
	}
	return false
}

// exceeds reports whether k·sum is above element·total + p. Being whole, it is so
// just if it is above the whole part of that.
func (e *exactEdges[F]) exceeds(element uint64, p *product) bool {
	var left, right, borrow uint64
	var leftCarry, rightCarry uint64
	for i := e.from; i < e.to; i++ {
		leftCarry, left = multiplyAdd(e.sum[i], e.k, leftCarry, 0)
		rightCarry, right = multiplyAdd(e.total[i], element, rightCarry, p[productFraction+i-e.from])
		_, borrow = bits.Sub64(right, left, borrow)
	}
	return borrow != 0
}
