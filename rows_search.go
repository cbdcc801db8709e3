package alias

import "math"

// A row is searched from the top of a tree: it is cut into at most fanOut
// sections, one of those is cut likewise, and so on down to a block of weights.
// This is every kernel's way for wide rows.
const (
	fanOut       = 32
	blockWeights = scratchWeights / fanOut
	blockGroup   = 4 * blockWeights // what a kernel sums at once
)

type sectionSums [fanOut]float64

// A row is the weights of one draw.
type row[F float] struct {
	numbers []F

	// If scratch is set, the numbers are logits.
	scratch           *rowScratch
	peak, temperature float32
}

// piece returns the weights from an index on: scratchWeights of them, or those before end.
func (r *row[F]) piece(from, end int) []F {
	numbers := r.numbers[from : from+min(end-from, scratchWeights)]
	if r.scratch == nil {
		return numbers
	}
	weights := r.scratch.weights()[:len(numbers)]
	subtractPeaks(weights, floatsAs[float32](numbers), len(numbers), r.peak)
	exponentiate(weights, r.temperature)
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

// scannedRow is the widest row that the portable kernel scans whole.
const scannedRow = 64

// scanRows guesses the items of words[from:], with no branch that depends on a word.
func scanRows[F float](weights []F, width int, words []uint32, items *chunk, m *marks, from int) {
	var memory [scannedRow]float64
	sums, margin := memory[:width], sumMargin(width)
	for i := from; i < len(words); i++ {
		total := 0.0
		for j, w := range weights[i*width:][:len(sums)] {
			if total += float64(w); w < 0 {
				total = math.NaN()
			}
			sums[j] = total
		}
		item, sure := noItem, total == 0
		if isOrdinary(total) {
			// A binary search, whose steps take the sign of a difference for a comparison.
			low, high := targets(words[i], total, margin)
			item = 0
			for n := uint(width); n > 1; n -= n / 2 {
				above := int(int64(math.Float64bits(low-sums[item+int(n/2)-1])) >> 63)
				item += int(n/2) &^ above
			}
			sure = sums[item] > high
		}
		if items[uint8(i)] = uint32(item); !sure {
			m.add(i)
		}
	}
}

// search finds a word's item in floating point. It is sure unless the word is
// near the item's edge, or the row has a bad weight or an extreme total.
// If rough, F must be float32, and a vector kernel sums the blocks.
func (r *row[F]) search(word uint32, rough bool) (item int, sure bool) {
	from, end := 0, len(r.numbers)
	size := blockWeights
	for size <= (end-1)/fanOut {
		size *= fanOut
	}
	var sums sectionSums
	total := r.sumSections(&sums, from, end, size, rough)
	if !isOrdinary(total) {
		return noItem, total == 0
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
	if size == blockWeights {
		return sumBlocks(sums, r.piece(from, end), rough)
	}
	for at := from; at < end; at += min(end-at, scratchWeights) {
		var blocks sectionSums
		sum := sumBlocks(&blocks, r.piece(at, end), rough)
		sums[(at-from)/size] += sum
		total += sum
	}
	return total
}

// total returns the sum of the weights, the same on every kernel.
func (r *row[F]) total() float64 {
	var sums sectionSums
	return r.sumSections(&sums, 0, len(r.numbers), math.MaxInt, false)
}

// sumBlocks sums each block of up to scratchWeights weights, and returns their total.
func sumBlocks[F float](sums *sectionSums, weights []F, rough bool) float64 {
	if rough {
		sumBlocksRoughly(sums, floatsAs[float32](weights))
	} else {
		for j := 0; j*blockWeights < len(weights); j++ {
			sums[j] = sumBlock(weights[j*blockWeights : min((j+1)*blockWeights, len(weights))])
		}
	}
	var a, b, c, d float64
	for j := 0; j < fanOut && j*blockWeights < len(weights); j += 4 {
		a, b, c, d = a+sums[j], b+sums[j+1], c+sums[j+2], d+sums[j+3]
	}
	return (a + b) + (c + d)
}

// sumBlock returns the sum of some weights, or NaN if one is negative.
func sumBlock[F float](weights []F) float64 {
	var a, b float64 // two chains halve the wait
	i := 0
	for ; i < len(weights)-1; i += 2 {
		x, y := weights[i], weights[i+1]
		if x < 0 || y < 0 {
			return math.NaN()
		}
		a, b = a+float64(x), b+float64(y)
	}
	if i < len(weights) {
		if weights[i] < 0 {
			return math.NaN()
		}
		a += float64(weights[i])
	}
	return a + b
}
