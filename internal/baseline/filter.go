package baseline

import "math"

// This file is the glue that a program needs around an unfiltered draw.

// MaskRows copies rows of up to 64 weights, with zeros for the items that are not allowed.
func MaskRows(dst, weights []float32, allowed []uint64) {
	width := len(weights) / len(allowed)
	for i, mask := range allowed {
		to := dst[i*width:][:width]
		for j, w := range weights[i*width:][:width] {
			to[j], mask = Mask(w, mask), mask>>1
		}
	}
}

// MaskColumns is MaskRows for weights that are kept as a column for each item.
func MaskColumns(dst []float32, columns [][]float32, allowed []uint64) {
	for i, mask := range allowed {
		to := dst[i*len(columns):][:len(columns)]
		for j, column := range columns {
			to[j], mask = Mask(column[i], mask), mask>>1
		}
	}
}

// TopThree copies rows with zeros for all but the three heaviest items, without a
// branch that the weights decide. It keeps all that tie for third place.
func TopThree(dst, weights []float32, width int) {
	for ; len(weights) > 0; dst, weights = dst[width:], weights[width:] {
		var first, second, third uint32 // weights order as their bits do
		row, to := weights[:width], dst[:width]
		for _, w := range row {
			x := math.Float32bits(w)
			first, second, third = max(first, x), max(second, min(first, x)), max(third, min(second, x))
		}
		for j, w := range row {
			x := math.Float32bits(w)
			if x < third {
				x = 0
			}
			to[j] = math.Float32frombits(x)
		}
	}
}

// Best fills best with the greatest logits, and items with their places, in one pass.
func Best(best []float32, items []int32, logits []float32) {
	for i := range best {
		best[i] = float32(math.Inf(-1))
	}
	last := len(best) - 1
	least := best[last]
	for j, logit := range logits {
		if logit > least {
			i := last
			for ; i > 0 && logit > best[i-1]; i-- {
				best[i], items[i] = best[i-1], items[i-1]
			}
			best[i], items[i] = logit, int32(j)
			least = best[last]
		}
	}
}
