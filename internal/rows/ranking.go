package rows

import (
	"cmp"
	"math"
	"slices"
)

// A Ranking is the items that have a weight, the lightest first. It draws among those
// up to any rank, however little of the whole weight they hold.
type Ranking struct {
	Items []int32
	Sums  []float64 // for each item, the weights of it and those ranked before it
}

// Rank makes a ranking in place, of the weights in r.Sums. r.Items must be as long.
// It returns how many items have a weight.
func (r Ranking) Rank() (n int) {
	for item, w := range r.Sums {
		if w > 0 {
			r.Items[n] = int32(item)
			n++
		}
	}
	slices.SortFunc(r.Items[:n], func(a, b int32) int {
		if x, y := r.Sums[a], r.Sums[b]; x < y {
			return -1
		} else if x > y {
			return 1
		}
		return cmp.Compare(a, b)
	})
	sum := 0.0
	for _, item := range r.Items[:n] {
		sum += r.Sums[item]
		r.Sums[item] = sum
	}
	return n
}

// Draw returns the first item whose sum is above u times that of the last item,
// or else the last.
func (r Ranking) Draw(u float64) int32 {
	target := float64(u * r.Sums[r.Items[len(r.Items)-1]]) // rounded, and so never fused
	rank := 0
	for n := len(r.Items); n > 1; n -= n / 2 {
		// The sign of a difference stands for a comparison, which would be a branch.
		above := int(int64(math.Float64bits(target-r.Sums[r.Items[rank+n/2-1]])) >> 63)
		rank += n / 2 &^ above
	}
	return r.Items[rank]
}
