package alias

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/build"
)

// Choose draws one index by weight, exactly, in O(n) time and without building
// anything. For more than a few draws from the same weights, use a [Table].
// A nil r means fresh randomness.
//
// The errors are those of [New].
func Choose[W Weight](r *Rand, weights []W) (int, error) {
	if err := checkCount(uint64(len(weights))); err != nil {
		return 0, err
	}
	most := heaviest(weights)
	if most == 0 {
		return 0, weightsError(weights)
	}
	// Scaled so that the heaviest is in [2³⁰, 2³¹), an item holds a ticket for
	// each whole unit, and one more that wins only with the fraction left over.
	// The power of two is in two factors, since it may not fit a float64.
	_, exponent := math.Frexp(most)
	half := (31 - exponent) / 2
	first, second := powerOfTwo(half), powerOfTwo(31-exponent-half)
	tickets := uint64(len(weights))
	for _, w := range weights {
		tickets += uint64(int64(float64(w) * first * second))
	}
	for {
		i, place := holder(weights, first, second, int64(uint64n(tickets, r)))
		if place < -1 {
			return i, nil
		}
		scaled := float64(float64(weights[i]) * first * second)
		if weights[i] > 0 {
			scaled = max(scaled, math.SmallestNonzeroFloat64)
		}
		if bernoulli(scaled-math.Floor(scaled), r) {
			return i, nil
		}
	}
}

// heaviest returns the largest weight, or 0 if one is not valid. It compares bits,
// which have the order of the weights and need no branch.
func heaviest[W Weight](weights []W) float64 {
	var most uint64
	for _, w := range weights {
		most = max(most, math.Float64bits(float64(w)))
	}
	if most > math.Float64bits(math.MaxFloat64) { // a bad weight, or -0
		checked, _ := build.Max(weights)
		return checked
	}
	return math.Float64frombits(most)
}

// holder returns the item that holds a ticket, and the ticket's place counted back
// from the end of that item's tickets: -1 is its last.
func holder[W Weight](weights []W, first, second float64, ticket int64) (item int, place int64) {
	for i, w := range weights {
		if ticket -= int64(float64(w)*first*second) + 1; ticket < 0 {
			return i, ticket
		}
	}
	panic("alias: weights were changed during Choose")
}

func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(1023+exponent) << 52) }

// uint64n returns a uniform integer in [0,n), by Lemire's method.
func uint64n(n uint64, r *Rand) uint64 {
	for {
		result, low := bits.Mul64(r.Uint64(), n)
		if low >= n || low >= -n%n {
			return result
		}
	}
}

// bernoulli returns true with probability p, which is below 1, exactly.
func bernoulli(p float64, r *Rand) bool {
	for p > 0 {
		p = float64(p * 0x1p64)
		whole := uint64(p)
		if u := r.Uint64(); u != whole {
			return u < whole
		}
		p -= float64(whole)
	}
	return false
}
