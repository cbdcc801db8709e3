package alias

import (
	"fmt"

	"github.com/alias/alias/internal/rows"
	"github.com/alias/alias/internal/simd"
)

// FillLogits draws once from the softmax of each of len(dst) rows of logits, which
// lie end to end. Item j has the weight exp((logit j - the row's greatest logit) /
// temperature), by a float32 formula that is the same everywhere and within a
// relative 2⁻²⁰. The weight is 0 if the exponent is below -87, as it is for a
// logit of -Inf. The rest is as for [FillRows], filters included.
//
// Temperature 0 takes the first greatest logit. A negative or NaN temperature
// is an error, and so is a logit of NaN or +Inf.
//
// logProbs may be nil. Otherwise it is as long as dst, and gets the natural
// logarithm of the probability of each drawn item, or -Inf for a row that gives no
// item. At temperature 0 that probability is 1. FillLogits panics if logProbs
// overlaps logits in part.
func FillLogits[S Source, I Index](src S, dst []I, logits []float32, temperature float32, logProbs []float32, filters ...Filter) error {
	width := rowWidth(len(dst), "logits", len(logits))
	mustHold[I](width, true)
	if logProbs != nil {
		mustMatch(len(dst), "logProbs", len(logProbs))
		mustNotOverlapInPart("logProbs", simd.IntsOf(logProbs), "logits", simd.IntsOf(logits))
	}
	items := simd.IntsOf(dst)
	switch {
	case !(temperature >= 0):
		return fmt.Errorf("alias: temperature %v: it must be 0 or more", temperature)
	case len(filters) > 0:
		return fillFilteredLogits(sourceOf(&src, items), items, logits, width, temperature, logProbs, filters)
	case temperature == 0:
		return fillGreedily(sourceOf(&src, items), items, logits, width, logProbs)
	}
	return fillLogits(sourceOf(&src, items), items, logits, width, temperature, logProbs)
}

func fillLogits(src source, dst simd.Ints, logits []float32, width int, temperature float32, logProbs []float32) error {
	src = src.start()
	var items simd.Chunk
	var scratch rows.Scratch
	for at := 0; at < dst.Len; {
		n := src.ready(min(dst.Len-at, rows.FitLogits(width)))
		drawn := scratch.DrawLogits(&items, logProbs, logits[at*width:], width, temperature, src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(logits[at*width:][:width], nil, at, true)
		}
		if logProbs != nil {
			logProbs = logProbs[n:]
		}
	}
	return nil
}

// fillGreedily needs no scratch, and looks at no word. Each row still takes one.
func fillGreedily(src source, dst simd.Ints, logits []float32, width int, logProbs []float32) error {
	src = src.start()
	var items simd.Chunk
	for at := 0; at < dst.Len; {
		n := src.ready(dst.Len - at)
		src.peek(at, n)
		drawn := rows.DrawGreedily(items[:n], logProbs, logits[at*width:], width)
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(logits[at*width:][:width], nil, at, true)
		}
		if logProbs != nil {
			logProbs = logProbs[n:]
		}
	}
	return nil
}
