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
	most, _ := build.Max(weights)
	if most == 0 {
		return 0, weightsError(weights)
	}
	// Scaled so that the heaviest is in [2³⁰, 2³¹), an item holds a ticket for
	// each whole unit, and one more that wins only with the fraction left over.
	// The power of two is in two factors, since it may not fit a float64.
	_, exponent := math.Frexp(most)
	half := (31 - exponent) / 2
	first, second := powerOfTwo(half), powerOfTwo(31-exponent-half)
	var tickets uint64
	for _, w := range weights {
		tickets += uint64(int64(float64(w)*first*second)) + 1
	}
	for {
		ticket := int64(uint64n(tickets, r))
		for i, w := range weights {
			scaled := float64(float64(w) * first * second)
			whole := int64(scaled)
			if ticket > whole {
				ticket -= whole + 1
				continue
			}
			if w > 0 {
				scaled = max(scaled, math.SmallestNonzeroFloat64)
			}
			if ticket < whole || bernoulli(scaled-float64(whole), r) {
				return i, nil
			}
			break
		}
	}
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
