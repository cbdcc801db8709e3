package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// EstimateBlocks estimates the sum of the [Weight] of the logits in each block, and
// returns the total. [EstimateError] says how well. There are up to [Run] logits. The
// peak is finite, and no logit is NaN or above it.
func EstimateBlocks(sums *BlockSums, logits []float32, peak, temperature float32) (total float64) {
	// Outside this range, the constants below could overflow or lose bits.
	if !kernel.AMD64 && !kernel.ARM64 || !kernel.HasVector() || temperature < 0x1p-100 || temperature > 0x1p100 {
		var weights [Run + Slack]float32
		Weigh(weights[:], logits, peak, temperature)
		return SumBlocksAsDefined(sums, weights[:len(logits)])
	}
	race.Read(logits)
	floor, scale := -80*temperature, float32(math.Log2E/float64(temperature))
	whole := len(logits) &^ (blockGroup - 1)
	if whole > 0 {
		total = estimateGroups(sums[:], logits[:whole], peak, floor, scale)
	}
	if whole < len(logits) {
		last := noLogits
		copy(last[:], logits[whole:])
		total += estimateGroups(sums[whole/Block:], last[:], peak, floor, scale)
	}
	return total
}

// EstimateError bounds the sum of the errors of some or all of the blocks of a row, as a
// share of their estimated total.
//
// A kernel takes d = logit - peak as the definition does. It splits d·scale into a whole
// k and a rest f without rounding the product, and estimates the weight as 2ᵏ times a
// polynomial in f. With x = d/temperature, the relative errors are, in units of 2⁻²⁴:
//
//	|x|  from rounding x, in the definition
//	4    from the definition's formula for eˣ (its test finds 3.2)
//	|x|  from rounding scale
//	4    from f and the polynomial (TestEstimatesOfOneWeight)
//	6    from the additions in a block
//
// So the blocks err by 14 units, and twice the mean of |x| by weight. An item's
// share of them is eˣ/total, so that mean is their entropy less ln total, and the
// entropy is at most ln width. One more unit covers the products of errors.
//
// The bound leaves out the e⁻⁸⁰ that a logit adds when it is raised to the floor, or pads a
// group. A row's total is at least 1, so any margin for rounding in float64 covers those.
func EstimateError(width int, total float64) float64 {
	// Read as a number, the bits of a float64 are under its logarithm by less than 0.09.
	log2 := float64(int64(math.Float64bits(float64(width)/total)))*0x1p-52 - (1023 - 0.09)
	return (15 + 2*math.Ln2*log2) * 0x1p-24
}

var noLogits = func() (group [blockGroup]float32) {
	for i := range group {
		group[i] = minusInf
	}
	return group
}()

// exp2Formula has the constants of an estimate, where the assembly can read them.
//
//nolint:unused // the assembly reads it
type exp2Formula struct {
	rounder            float32
	c4, c3, c2, c1, c0 float32
	c5                 float64 // a factor of the whole polynomial, so that its first step only adds
}

// The polynomial is that of expConstants, with r = f·ln 2.
//
//nolint:unused // the assembly reads it
var exp2Constants = func() exp2Formula {
	const ln2, c0 = math.Ln2, 0x1.78f192p+9 // the reciprocal of its leading coefficient
	return exp2Formula{
		0x1.8p23 + 127,
		c0 * 0x1.573b4cp-5 * ln2 * ln2 * ln2 * ln2,
		c0 * 0x1.555a7p-3 * ln2 * ln2 * ln2,
		c0 * 0x1.fffdc2p-2 * ln2 * ln2,
		c0 * 0x1.fffff6p-1 * ln2,
		c0, 1 / c0,
	}
}()

// exp2Table is exp2Formula for AVX-512, which can look up 32 powers at once. There k is a
// multiple of 1/32, which leaves f so small that a quadratic is enough.
//
//nolint:unused // the assembly reads it
type exp2Table struct {
	powers  [32]float32 // of 2, by 32nds
	rounder float32
	c1, c0  float32
	c2      float64
}

// The quadratic is Taylor's, with the nearest line to the cubic term added. It errs by
// 0.9 units, its rounding by 1 and the table by 1, which is within the 4 of [EstimateError].
//
//nolint:unused // the assembly reads it
var exp2Steps = func() exp2Table {
	const ln2, c0 = math.Ln2, 0x1.0a6a4cp+2 // 2/ln² 2, rounded
	t := exp2Table{rounder: 0x1.8p23 / 32, c1: c0 * ln2 * (1 + ln2*ln2/(8*64*64)), c0: c0, c2: 1 / c0}
	for i := range t.powers {
		t.powers[i] = float32(math.Exp2(float64(i) / 32))
	}
	return t
}()

func estimateGroups(sums []float64, logits []float32, peak, floor, scale float32) (total float64) {
	sums = sums[:len(logits)/Block]
	if kernel.AMD64 && kernel.HasAVX512() {
		return estimateAVX512(&sums[0], logits, peak, floor, scale)
	} else if kernel.AMD64 {
		return estimateAVX2(&sums[0], logits, peak, floor, scale)
	} else if kernel.ARM64 {
		return estimateNEON(&sums[0], logits, peak, floor, scale)
	}
	panic("unreachable")
}

//go:noescape
func estimateAVX512(sums *float64, logits []float32, peak, floor, scale float32) (total float64)

//go:noescape
func estimateAVX2(sums *float64, logits []float32, peak, floor, scale float32) (total float64)

//go:noescape
func estimateNEON(sums *float64, logits []float32, peak, floor, scale float32) (total float64)
