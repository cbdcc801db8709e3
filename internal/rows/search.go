package rows

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/simd"
)

// A row is searched from the top of a tree: it is cut into at most fanOut
// sections, one of those is cut likewise, and so on down to a block of weights.
// This is every kernel's way for wide rows.
const fanOut = ScratchWeights / simd.Block

type sectionSums [fanOut]float64

// A row is the weights of one draw.
type row[F float] struct {
	numbers []F

	// If scratch is set, the numbers are logits.
	scratch           *Scratch
	peak, temperature float32
}

// piece returns the weights from an index on: ScratchWeights of them, or those before end.
func (r *row[F]) piece(from, end int) []F {
	numbers := r.numbers[from : from+min(end-from, ScratchWeights)]
	if r.scratch == nil {
		return numbers
	}
	weights := r.scratch.Weights()[:len(numbers)]
	simd.SubtractPeaks(weights, floatsAs[float32](numbers), len(numbers), r.peak)
	simd.Exp(weights, r.temperature)
	return floatsAs[F](weights)
}

// sumMargin is how near a running sum a draw must be marked, as a share of the
// total, when a row is summed in float64. No sum has more roundings than the row
// has weights and sections.
func sumMargin(width int) float64 { return (float64(width) + 256) * 0x1p-51 }

// isOrdinary reports whether a total's targets neither underflow nor overflow.
func isOrdinary(total float64) bool { return total >= 0x1p-900 && total <= 0x1p1000 }

// targets returns the least and the most that U·total can be.
func targets(word uint32, total, margin float64) (low, high float64) {
	u := float64(word) * 0x1p-32
	return (u - margin) * total, (u + (0x1p-32 + margin)) * total
}

// guess is the fastest search.
func (r *row[F]) guess(word uint32) (item int, sure bool) {
	return r.search(word, unsafe.Sizeof(F(0)) == 4 && kernel.HasVector())
}

// search finds a word's item in floating point. It is sure unless the word is
// near the item's edge, or the row has a bad weight or an extreme total.
// If rough, F must be float32, and a vector kernel sums the blocks.
func (r *row[F]) search(word uint32, rough bool) (item int, sure bool) {
	from, end := 0, len(r.numbers)
	size := simd.Block
	for size <= (end-1)/fanOut {
		size *= fanOut
	}
	var sums sectionSums
	total := r.sumSections(&sums, from, end, size, rough)
	if !isOrdinary(total) {
		return simd.NoItem, total == 0
	}
	margin := sumMargin(end)
	if rough {
		// Each block errs by under 5·2⁻²⁴ of itself. A running sum and the total share
		// those errors, so the sum less U·total errs by no more than the total does.
		margin += 0x1p-21
	}
	low, high := targets(word, total, margin)
	running := 0.0
	for size > 1 {
		for _, sum := range sums[:(end-from-1)/size] {
			if running+sum > low {
				break
			}
			running, from = running+sum, from+size
		}
		end = from + min(end-from, size)
		if size /= fanOut; size > 1 {
			sums = sectionSums{}
			r.sumSections(&sums, from, end, size, rough)
		}
	}
	for j, w := range r.piece(from, end) {
		if running += float64(w); running > low {
			return from + j, running > high
		}
	}
	return 0, false
}

// sumSections cuts a stretch of the row into sections of the given size, and
// returns their total. sums must be zeros.
func (r *row[F]) sumSections(sums *sectionSums, from, end, size int, rough bool) (total float64) {
	if size == simd.Block {
		return sumBlocks(sums, r.piece(from, end), rough)
	}
	for at := from; at < end; at += min(end-at, ScratchWeights) {
		var blocks sectionSums
		sum := sumBlocks(&blocks, r.piece(at, end), rough)
		sums[(at-from)/size] += sum
		total += sum
	}
	return total
}

// probability returns an item's share of the total, the same on every kernel, or 0 for no item.
func (r *row[F]) probability(item int) float64 {
	if item == simd.NoItem {
		return 0
	}
	var sums sectionSums
	total := r.sumSections(&sums, 0, len(r.numbers), math.MaxInt, false)
	return float64(r.piece(item, item+1)[0]) / total
}

// sumBlocks sums each block of up to ScratchWeights weights, and returns their total.
func sumBlocks[F float](sums *sectionSums, weights []F, rough bool) float64 {
	if rough {
		simd.SumBlocks(sums[:], floatsAs[float32](weights))
	} else {
		simd.SumBlocksAsDefined(sums[:], weights)
	}
	var a, b, c, d float64
	for j := 0; j < fanOut && j*simd.Block < len(weights); j += 4 {
		a, b, c, d = a+sums[j], b+sums[j+1], c+sums[j+2], d+sums[j+3]
	}
	return (a + b) + (c + d)
}
