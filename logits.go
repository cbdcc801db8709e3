package alias

import (
	"fmt"
	"math"

	"github.com/alias/alias/internal/portable"
)

// FillLogits draws once from the softmax of each of len(dst) rows of logits,
// which lie end to end. Item j has the weight exp((logit j - the row's greatest
// logit) / temperature), by a float32 formula that is the same everywhere and
// within a relative 2⁻²⁰. Where that argument is below -87, as for a logit of
// -Inf, the weight is 0. The rest is as for [FillRows].
//
// Temperature 0 takes the first greatest logit. A negative or NaN temperature
// is an error, and so is a logit of NaN or +Inf.
//
// logProbs may be nil. Otherwise it is as long as dst, and gets the natural
// logarithm of the probability of each drawn item, or -Inf where there is none.
// At temperature 0 that probability is 1. FillLogits panics if logProbs overlaps
// logits in part.
func FillLogits[S Source, I Index](src S, dst []I, logits []float32, temperature float32, logProbs []float32) error {
	width := rowWidth(len(dst), "logits", len(logits))
	mustHold[I](width, true)
	if logProbs != nil {
		mustMatch(len(dst), "logProbs", len(logProbs))
		mustNotStraddle("logProbs", intsOf(logProbs), "logits", intsOf(logits))
	}
	items := intsOf(dst)
	words := sourceOf(&src, items)
	rows := rowBatch{
		kind: logitRows, width: width, singles: logits, scratch: new(rowScratch),
		// Dividing -Inf by +Inf would give NaN.
		temperature: min(temperature, math.MaxFloat32), logProbs: logProbs,
	}
	switch {
	case !(temperature >= 0):
		return fmt.Errorf("alias: temperature %v: it must be 0 or more", temperature)
	case temperature == 0:
		rows.kind = greedyRows
	case width > scratchWeights:
		rows.kind = longLogitRows
	}
	return run(words, pick{rows: &rows}, items)
}

func softmaxRow(logits []float32, temperature float32, scratch *rowScratch) row[float32] {
	peak := float32(-math.MaxFloat32) // so that a row of -Inf has weights of 0
	for rest := logits; len(rest) > 0; {
		n := min(len(rest), scratchWeights)
		peak, rest = subtractPeaks(scratch.weights(), rest[:n], n, peak), rest[n:]
	}
	return row[float32]{logits, scratch, peak, temperature}
}

// firstGreatest is the draw at temperature 0. It is not ok if a logit is bad.
func firstGreatest(logits []float32) (item int, ok bool) {
	item, peak := noItem, float32(math.Inf(-1))
	for j, logit := range logits {
		if !(logit <= peak) {
			if !(logit <= math.MaxFloat32) {
				return 0, false
			}
			item, peak = j, logit
		}
	}
	return item, true
}

// writeLogProbs writes the log-probabilities of the chunk's items.
func (b *rowBatch) writeLogProbs(items []uint32) {
	// In a pass of their own, the logarithms overlap in the CPU.
	var probabilities [bufferWords]float64
	weights := b.weights()
	for i, item := range items {
		switch {
		case int32(item) == noItem:
		case b.kind == greedyRows:
			probabilities[i] = 1
		case b.width <= blockWeights: // the row's total is that of its one block
			block := weights[i*b.width:][:b.width]
			probabilities[i] = float64(block[item]) / sumBlock(block)
		default:
			r := b.singleRow(i)
			total := r.total()
			probabilities[i] = float64(r.piece(int(item), int(item)+1)[0]) / total
		}
	}
	for i, p := range probabilities[:len(items)] {
		b.logProbs[b.first+i] = float32(portable.Log(p))
	}
}

func subtractPeaksGeneric(dst, logits []float32, width int, floor float32) (peak float32) {
	dst = dst[:len(logits)]
	for ; len(logits) > 0; dst, logits = dst[width:], logits[width:] {
		peak = floor
		for _, logit := range logits[:width] {
			if logit > peak {
				peak = logit
			}
		}
		for j, logit := range logits[:width] {
			dst[j] = logit - peak
		}
	}
	return peak
}

// expFormula has the constants of exp, where the assembly can read them.
type expFormula struct {
	least                  float32 // below this, the result would soon be subnormal
	log2e                  float32
	rounder                float32 // adding it rounds to a whole number, and leaves that plus 127 in the low bits
	ln2High, ln2Low        float32 // the first is short, so that its products are exact
	c5, c4, c3, c2, c1, c0 float32 // a minimax fit for |r| ≤ ln 2 / 2
}

var expConstants = expFormula{
	-87, 0x1.715476p+0, 0x1.8p23 + 127, 0x1.63p-1, -0x1.bd0106p-13,
	0x1.0fa772p-7, 0x1.573b4cp-5, 0x1.555a7p-3, 0x1.fffdc2p-2, 0x1.fffff6p-1, 1,
}

// exp returns eˣ for x ≤ 0, as 2ᵏ·eʳ with x = k·ln 2 + r. NaN gives NaN.
// The conversions keep the compiler from fusing, which would change the result.
func exp(x float32) float32 {
	c := &expConstants
	if x < c.least {
		return 0
	}
	rounded := float32(x*c.log2e) + c.rounder
	k := rounded - c.rounder
	r := x - float32(k*c.ln2High) - float32(k*c.ln2Low)
	p := float32(c.c5*r) + c.c4
	p = float32(p*r) + c.c3
	p = float32(p*r) + c.c2
	p = float32(p*r) + c.c1
	p = float32(p*r) + c.c0
	return p * math.Float32frombits(math.Float32bits(rounded)<<23)
}
