package rows

import (
	"math"
	"sort"

	"github.com/alias/alias/internal/simd"
)

// An estimate is a sum, and how far off it may be as a share of itself.
type estimate struct{ value, margin float64 }

// A goal is a share of a total. A sum below low surely holds less, and one that
// reaches high surely holds as much.
type goal struct{ low, high float64 }

func goalOf(p float32, total estimate) goal {
	if total.value != 0 && !isOrdinary(total.value, 0) {
		return goal{0, math.NaN()} // every sum is in doubt
	}
	share := float64(p) * total.value
	return goal{share * (1 - total.margin), share * (1 + total.margin)}
}

// nucleus finds the fewest heaviest items of a list that hold P of the total, by
// quickselect. It returns how many they are, and the key of the last.
//
// If total is nil, it is that of the list, and a sum that is too near to tell is done
// again exactly. Otherwise nucleus gives up on such a sum, or if the list holds too
// little, and returns 0 items.
func (s *sieve[F]) nucleus(list, weights []F, total *estimate) (last F, n int) {
	whole := estimate{sumOf(weights), sumMargin(len(weights))}
	goal := goalOf(s.P, whole)
	if total != nil {
		if goal = goalOf(s.P, estimate{total.value, total.margin + whole.margin}); !(whole.value >= goal.high) {
			return 0, 0
		}
	}
	var pivot F
	weight, gaveUp := 0.0, false // the weight is the pivot's
	// enough reports whether the items above the pivot, and some that equal it, hold enough.
	enough := func(sum float64, ties int) bool {
		switch {
		case sum < goal.low || sum >= goal.high:
			return sum >= goal.high
		case total != nil:
			gaveUp = true
			return true
		}
		return holdsShare(list, weights, pivot, weight, ties, s.P)
	}

	keys, rest, before := list, weights, 0.0 // the items in question, and the sum of those that rank before them
	for !gaveUp {
		place := choosePivot(keys)
		pivot, weight = keys[place], float64(rest[place])
		above, equal := simd.Compare(s.above, s.equal, keys, pivot)
		sum := before + sumOf(simd.Compress(s.heavy, rest, s.above))
		if above == 0 || !enough(sum, 0) {
			n += above
			if before = sum + float64(equal)*weight; above+equal == len(keys) || enough(before, equal) {
				last, n = pivot, n+1+sort.Search(equal-1, func(i int) bool { return enough(sum+float64(i+1)*weight, i+1) })
				break
			}
			n += equal
			s.invert(len(keys))
		}
		keys, rest = simd.Compress(s.keys, keys, s.above), simd.Compress(s.others, rest, s.above)
	}
	if gaveUp {
		return 0, 0
	}
	return last, n
}

// holdsShare reports, in exact arithmetic, whether the items above a key and the given
// number of those that equal it hold the share p of the total. The key has that weight.
func holdsShare[F simd.Float](keys, weights []F, key F, weight float64, ties int, p float32) bool {
	share, nEqual := newShare(p), 0
	var above, equal [64]uint64
	for at := 0; at < len(keys); at += 64 * len(equal) {
		// A flat row, which is where sums are exactly enough, has only items that equal the key.
		part := keys[at:min(at+64*len(equal), len(keys))]
		_, n := simd.Compare(above[:], equal[:], part, key)
		for j := 0; j < len(part) && n < len(part); j++ {
			if equal[j/64]>>(j%64)&1 == 0 {
				share.add(float64(weights[at+j]), 1, int(above[j/64]>>(j%64)&1))
			}
		}
		nEqual += n
	}
	share.add(weight, nEqual, ties)
	return share.isHeld()
}

// An exactShare tells whether some items hold a share of the total, whole·2^-shift.
// They do if held·2^shift ≥ total·whole.
type exactShare struct {
	whole      uint64
	shift      uint
	held, goal fixed
}

func newShare(p float32) exactShare {
	fraction, exponent := math.Frexp(float64(p))
	return exactShare{whole: uint64(fraction * (1 << 24)), shift: uint(24 - exponent)}
}

// add counts n items of one weight, of which some are held.
func (s *exactShare) add(weight float64, n, held int) {
	s.goal.addMultiple(weight, uint64(n)*s.whole, 0)
	s.held.addMultiple(weight, uint64(held), s.shift)
}

func (s *exactShare) isHeld() bool { return !s.held.less(&s.goal) }

// sumOf returns the sum of weights, within [sumMargin].
func sumOf[F simd.Float](weights []F) (total float64) {
	if len(weights) <= 2*simd.Block {
		return simd.SumBlock(weights)
	}
	var sums simd.BlockSums
	for ; len(weights) > 0; weights = weights[min(len(weights), simd.Run):] {
		total += simd.SumBlocksAsDefined(&sums, weights[:min(len(weights), simd.Run)])
	}
	return total
}

// estimateTotal returns the total weight of a whole row, without weighing it exactly.
func (s *sieve[F]) estimateTotal(row []F, peak F) estimate {
	margin := sumMargin(len(row))
	if s.temperature == 0 {
		return estimate{sumOf(row), margin}
	}
	var sums simd.BlockSums
	total := 0.0
	for rest := simd.FloatsAs[float32](row); len(rest) > 0; rest = rest[min(len(rest), simd.Run):] {
		total += simd.EstimateBlocks(&sums, rest[:min(len(rest), simd.Run)], float32(peak), s.temperature)
	}
	return estimate{total, margin + simd.EstimateError(len(row), total)}
}
