package rows

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// cut applies the cuts to a list of numbers, in place, and returns the list's weights.
// The list must hold every item that ranks before one of its own.
//
// If there is a cut by P, either the list has all the weight that K leaves, or total
// is that of the row. Then cut returns nil unless it can be sure of the result.
func (s *sieve[F]) cut(list []F, peak F, total *estimate) (weights []F) {
	if s.K < len(list) {
		s.keepFirst(list, list, s.kth(list, s.K), s.K, s.none)
	}
	weights, heaviest := list, float64(peak)
	if s.temperature > 0 {
		weights, heaviest = s.weights[:len(list)], 1
		simd.Weigh(simd.FloatsAs[float32](s.weights), simd.FloatsAs[float32](list), float32(peak), s.temperature)
	}
	if s.P < 1 {
		last, n := s.nucleus(list, weights, total)
		if n == 0 {
			return nil
		}
		s.keepFirst(weights, list, last, n, 0)
	}
	if s.MinP > 0 {
		s.keepFirst(weights, weights, leastWeight[F](s.MinP, heaviest), len(weights), 0)
	}
	return weights
}

// leastWeight returns p·heaviest, rounded up.
func leastWeight[F simd.Float](p float32, heaviest float64) F {
	least := F(float64(p) * heaviest)
	if unsafe.Sizeof(least) == 4 { // so the product is exact in float64
		up := math.Float64bits(float64(least)-float64(p)*heaviest) >> 63
		return F(math.Float32frombits(math.Float32bits(float32(least)) + uint32(up)))
	}
	// The fused difference has its sign set just if the product was rounded down.
	up := math.Float64bits(math.FMA(-float64(p), heaviest, float64(least))) >> 63
	return F(math.Float64frombits(math.Float64bits(float64(least)) + up))
}

// keepFirst puts none in dst for each key but those above last, and the first of
// those that equal it, up to n in all.
func (s *sieve[F]) keepFirst(dst, keys []F, last F, n int, none F) {
	above, _ := simd.Compare(s.above, s.equal, keys, last)
	for i, ties := 0, n-above; ties > 0 && i < simd.Words(len(keys)); i++ {
		s.above[i] |= firstMembers(s.equal[i], ties)
		ties -= bits.OnesCount64(s.equal[i])
	}
	simd.Allow(dst, dst, len(dst), s.above, none)
}

// kth returns the kth greatest of keys, by quickselect.
func (s *sieve[F]) kth(keys []F, k int) F {
	for {
		pivot := keys[choosePivot(keys)]
		above, equal := simd.Compare(s.above, s.equal, keys, pivot)
		if above < k {
			if k -= above + equal; k <= 0 {
				return pivot
			}
			s.invert(len(keys))
		}
		keys = simd.Compress(s.keys, keys, s.above)
	}
}

// invert makes s.above the set of the n keys that were below the pivot.
func (s *sieve[F]) invert(n int) {
	for i := range simd.Words(n) {
		s.above[i] = ^(s.above[i] | s.equal[i])
	}
}

// choosePivot returns the place of the median of three keys. They are taken at random,
// so that no input is slow. The choice changes no result.
func choosePivot[F simd.Float](keys []F) int {
	n := uint64(len(keys))
	a, random := bits.Mul64(rand.Uint64(), n)
	b, random := bits.Mul64(random, n)
	c, _ := bits.Mul64(random, n)
	if keys[a] > keys[b] {
		a, b = b, a
	}
	switch {
	case keys[c] < keys[a]:
		return int(a)
	case keys[c] > keys[b]:
		return int(b)
	}
	return int(c)
}
