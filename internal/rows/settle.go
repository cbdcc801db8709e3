package rows

import (
	"math"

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
