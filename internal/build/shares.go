package build

import (
	"math"

	"github.com/alias/alias/internal/kernel"
)

// The first half of the build: weights become shares that fill the table exactly.

// Block is how many weights are added up at a time.
const Block = 1 << 16

// Sum adds up the weights, or returns NaN if one is negative. Adding block by
// block keeps it within 2⁻³⁶ at any length, which trimming absorbs.
func Sum(weights []float64) float64 {
	total := 0.0
	for len(weights) > 0 {
		n := min(len(weights), Block)
		total += sumBlock(weights[:n])
		weights = weights[n:]
	}
	return total
}

func sumBlock(weights []float64) float64 {
	var a, b, c, d float64 // four chains of additions run side by side
	for ; len(weights) >= 4; weights = weights[4:] {
		if weights[0] < 0 || weights[1] < 0 || weights[2] < 0 || weights[3] < 0 {
			return math.NaN()
		}
		a, b, c, d = a+weights[0], b+weights[1], c+weights[2], d+weights[3]
	}
	total := (a + b) + (c + d)
	for _, w := range weights {
		if w < 0 {
			return math.NaN()
		}
		total += w
	}
	return total
}

// factorFor returns the units that go to a unit of weight.
func factorFor(n int, total float64) float64 { return float64(n) / total * fullColumn }

// apportion turns weights into shares, at factor units to a unit of weight. It
// rounds a share below one column to a float32, its accept, and any other down
// to whole units. It returns by how many units they overfill the table, and how
// many weights are zero. excess may be the memory of weights.
func apportion(accept []float32, excess []int64, weights []float64, factor float64) (surplus int64, zeros int) {
	done := 0
	if kernel.AMD64 && kernel.HasVector() {
		done = len(weights) &^ 3
		for from := 0; from < done; from += kernel.LongestCall {
			s, z := apportionAVX2(&accept[from], &excess[from], weights[from:min(from+kernel.LongestCall, done)], factor)
			surplus, zeros = surplus+s, zeros+z
		}
	}
	for i := done; i < len(weights); i++ {
		if weights[i] == 0 {
			zeros++
		}
		accept[i], excess[i] = shareOf(weights[i], factor)
		surplus += excess[i]
	}
	return surplus, zeros
}

//go:noescape
func apportionAVX2(accept *float32, excess *int64, weights []float64, factor float64) (surplus int64, zeros int)

func shareOf(weight, factor float64) (accept float32, excess int64) {
	share := weight * factor
	if share < minAccept*fullColumn {
		share = 0
		if weight != 0 {
			share = minAccept * fullColumn
		}
	}
	rounded, excess := float32(share), int64(share)-fullColumn
	// A small item has the units of its rounded share. A branch would be a coin toss.
	return rounded / fullColumn, excess + (int64(rounded)-int64(share))&(excess>>63)
}

// trimLarge spreads the surplus, of either sign, over the items that fill a
// column, and returns what is left. None changes by more than a relative 2⁻²⁴.
// Left alone, the surplus would fall on one item: 1% of it, at a million items.
func trimLarge(excess []int64, surplus int64) int64 {
	for i := 0; i < len(excess) && surplus != 0; i++ {
		if e := excess[i]; e >= 0 {
			cut := cutOf(e, surplus)
			excess[i] -= cut
			surplus -= cut
		}
	}
	return surplus
}

// cutOf returns how much of the surplus a large item takes.
func cutOf(excess, surplus int64) int64 {
	room := (excess + fullColumn) >> 24
	return max(-room, min(surplus, room, excess))
}

// trimSmall works off the rest of the surplus by moving accepts to the next
// float32. A step is twice the most that rounding added, so there are enough of
// them, and less than one step, 2⁻²⁴ of a column, is left in the end.
func trimSmall(accept []float32, excess []int64, surplus int64) (left int64) {
	const exactFrom = 0x1p-8 // smaller accepts move by less than a unit
	for i := 0; i < len(excess) && surplus != 0; i++ {
		if excess[i] > 0 || accept[i] < exactFrom || excess[i] == 0 && surplus < 0 {
			continue
		}
		b := math.Float32bits(min(accept[i], 1)) + 1
		if surplus > 0 {
			b -= 2
		}
		next := math.Float32frombits(b)
		cut := excess[i] - (int64(next*fullColumn) - fullColumn)
		if max(cut, -cut) <= max(surplus, -surplus) {
			accept[i] = next
			excess[i] -= cut
			surplus -= cut
		}
	}
	return surplus
}
