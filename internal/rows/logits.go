package rows

import (
	"math"

	"github.com/alias/alias/internal/portable"
	"github.com/alias/alias/internal/simd"
)

// DrawLogits draws from the softmax of rows of logits, as many as fit in the
// scratch. logProbs is nil, or gets the log-probability of each item drawn.
func (s *Scratch) DrawLogits(items *simd.Chunk, logProbs, logits []float32, width int, temperature float32, words []uint32, more More) (drawn int) {
	logits = logits[:len(words)*width]
	temperature = min(temperature, math.MaxFloat32) // dividing -Inf by +Inf would give NaN
	switch {
	case temperature == 0:
		return drawGreedily(items, logProbs, logits, width, len(words))
	case width > ScratchWeights:
		return s.drawWideLogits(items, logProbs, logits, width, temperature, words, more)
	}
	weights := s.Weights()
	simd.SubtractPeaks(weights, logits, width, leastPeak)
	simd.Exp(weights[:len(logits)], temperature)
	drawn = Draw(items, weights, width, words, more)
	if logProbs != nil {
		writeLogProbs(logProbs, items[:drawn], weights, width)
	}
	return drawn
}

// leastPeak gives a row of -Inf the weights 0.
const leastPeak = -math.MaxFloat32

func writeLogProbs(logProbs []float32, items []uint32, weights []float32, width int) {
	// In a pass of their own, the logarithms overlap in the CPU.
	var probabilities [simd.ChunkSize]float64
	for i, item := range items {
		r := row[float32]{numbers: weights[i*width:][:width]}
		switch {
		case int32(item) == simd.NoItem:
		case width <= simd.Block: // the row's total is that of its one block
			probabilities[i] = float64(r.numbers[item]) / simd.SumBlock(r.numbers)
		default:
			probabilities[i] = r.probability(int(item))
		}
	}
	for i, p := range probabilities[:len(items)] {
		logProbs[i] = float32(portable.Log(p))
	}
}

// drawWideLogits weighs each row a piece at a time, as often as it needs to.
func (s *Scratch) drawWideLogits(items *simd.Chunk, logProbs, logits []float32, width int, temperature float32, words []uint32, more More) (drawn int) {
	for i, word := range words {
		r := row[float32]{logits[i*width:][:width], s, leastPeak, temperature}
		for rest := r.numbers; len(rest) > 0; {
			n := min(len(rest), ScratchWeights)
			r.peak, rest = simd.SubtractPeaks(s.Weights(), rest[:n], n, r.peak), rest[n:]
		}
		item, ok := r.guess(word)
		if !ok {
			if item, ok = r.settle(word, i, more); !ok {
				return i
			}
		}
		items[i] = uint32(item)
		if logProbs != nil {
			logProbs[i] = float32(portable.Log(r.probability(item)))
		}
	}
	return len(words)
}

// drawGreedily draws from n rows at temperature 0.
func drawGreedily(items *simd.Chunk, logProbs, logits []float32, width, n int) (drawn int) {
	for i := range n {
		item, ok := argMax(logits[i*width:][:width])
		if !ok {
			return i
		}
		items[i] = uint32(item)
		switch {
		case logProbs == nil:
		case item == simd.NoItem:
			logProbs[i] = float32(math.Inf(-1))
		default:
			logProbs[i] = 0
		}
	}
	return n
}

// argMax returns the first greatest logit above -Inf. It is not ok if a logit is bad.
func argMax(logits []float32) (item int, ok bool) {
	item, peak := simd.NoItem, float32(math.Inf(-1))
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
