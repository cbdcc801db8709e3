package alias

import (
	"math"

	"github.com/alias/alias/internal/race"
)

// The steps of a batch of rows, dispatched as those in dispatch.go are.

// rowLimits has constants where the assembly can read them.
type rowLimits struct {
	step float32 // of a word's top 24 bits
	// A row is marked unless its total is 0 or between these, where its target
	// neither underflows nor overflows.
	leastTotal, greatestTotal float32
}

var rowConstants = rowLimits{0x1p-24, 0x1p-90, 0x1p127}

// pickNarrowRows guesses the items of as many rows as the active kernel takes,
// and marks those in doubt. It may read weights past the last row.
func pickNarrowRows(weights []float32, width int, words []uint32, items *chunk, m *marks) (done int) {
	// The kernels read four columns at a time.
	rows := min(len(words), (len(weights)-(-width&3))/width)
	if rows <= 0 {
		return 0
	}
	race.Read(weights[:rows*width])
	return pickRowsVector(&weights[0], width, narrowMargin(width), words[:rows], items, m)
}

// sumBlocksRoughly is sumBlocks in float32, to a relative 5·2⁻²⁴. There must be a vector kernel.
func sumBlocksRoughly(sums *sectionSums, weights []float32) {
	race.Read(weights)
	whole := len(weights) &^ (blockGroup - 1)
	ok := whole == 0 || sumBlocksVector(&sums[0], weights[:whole])
	if whole < len(weights) {
		var last [blockGroup]float32
		copy(last[:], weights[whole:])
		ok = sumBlocksVector(&sums[whole/blockWeights], last[:]) && ok
	}
	if !ok {
		sums[0] = math.NaN()
	}
}

// shorten rounds weights to float32, within a relative 3·2⁻²⁴ or an absolute
// 2⁻¹⁴⁸, and never to zero. It returns how many it did.
func shorten(dst []float32, weights []float64) (done int) {
	race.Read(weights)
	return shortenVector(dst, weights)
}

// maskRows writes a row of the given width for each table: the weights of its
// allowed items, and zeros. There must be a table. It may write up to slack elements more.
func maskRows(dst []float32, width int, weights []float32, spans []span, tables []uint32, allowed []uint64) {
	race.Read(weights[:1])
	race.Read(allowed[:len(tables)])
	if !maskRowsVector(&dst[0], width, &weights[0], &spans[0], tables, &allowed[0]) {
		maskRowsGeneric(dst, width, weights, spans, tables, allowed)
	}
}

// subtractPeaks writes each logit less its row's peak: the greatest of the row
// and floor. It returns the last peak, and may write up to slack elements more.
// Whether a NaN becomes the peak depends on the kernel.
func subtractPeaks(dst, logits []float32, width int, floor float32) (peak float32) {
	race.Read(logits)
	if peak, done := subtractPeaksVector(&dst[0], logits, width, floor); done {
		return peak
	}
	return subtractPeaksGeneric(dst, logits, width, floor)
}

// exponentiate replaces each x with exp(x/temperature), and may go on for up to slack elements more.
func exponentiate(xs []float32, temperature float32) {
	if !exponentiateVector(xs, temperature) {
		for i, x := range xs {
			xs[i] = exp(x / temperature)
		}
	}
}
