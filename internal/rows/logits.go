package rows

import (
	"math"

	"github.com/alias/alias/internal/portable"
	"github.com/alias/alias/internal/simd"
)

// DrawLogits draws from the softmax of rows of logits, up to [FitLogits] of them.
// logProbs is nil, or gets the log-probability of each item drawn.
func (s *Scratch) DrawLogits(items *simd.Chunk, logProbs, logits []float32, width int, temperature float32, words []uint32, more More) (drawn int) {
	temperature = min(temperature, math.MaxFloat32) // dividing -Inf by +Inf would give NaN
	switch {
	case temperature == 0:
		return DrawGreedily(items[:len(words)], logProbs, logits, width)
	case width > weighedRow:
		return s.drawWideLogits(items, logProbs, logits, width, temperature, words, more)
	}
	weights := s.weighRows(logits[:len(words)*width], width, temperature)
	drawn = Draw(items, weights, width, words, more)
	if logProbs != nil {
		writeLogProbs(logProbs, items[:drawn], weights, width)
	}
	return drawn
}

// weighRows returns the weights of rows of logits, with slack.
func (s *Scratch) weighRows(logits []float32, width int, temperature float32) []float32 {
	weights := s.Weights()
	simd.SubtractPeaks(weights, logits, width, leastPeak)
	simd.Exp(weights[:len(logits)], temperature)
	return weights
}

// weighedRow is the widest row of logits that is faster to weigh whole, among others.
const weighedRow = 256

// FitLogits is [Fit] for rows of logits, of which wide ones take turns in the scratch.
func FitLogits(width int) int {
	if width > weighedRow {
		return simd.ChunkSize
	}
	return Fit(width)
}

// leastPeak gives a row of -Inf the weights 0.
const leastPeak = -math.MaxFloat32

// writeLogProbs takes rows of up to ScratchWeights.
func writeLogProbs(logProbs []float32, items []uint32, weights []float32, width int) {
	// In a pass of their own, the logarithms overlap in the CPU.
	var probabilities [simd.ChunkSize]float64
	var sums simd.BlockSums
	for i, item := range items {
		switch row := weights[i*width:][:width]; {
		case int32(item) == simd.NoItem:
		case width <= simd.Block: // the row's total is that of its one block
			probabilities[i] = float64(row[item]) / simd.SumBlock(row)
		default:
			probabilities[i] = float64(row[item]) / simd.SumBlocksAsDefined(&sums, row)
		}
	}
	for i, p := range probabilities[:len(items)] {
		logProbs[i] = float32(portable.Log(p))
	}
}

// DrawGreedily is [Scratch.DrawLogits] at temperature 0, for any number of rows up to a chunk.
func DrawGreedily(items []uint32, logProbs, logits []float32, width int) (drawn int) {
	drawn = simd.ArgMax(items, logits, width)
	if logProbs != nil {
		for i, item := range items[:drawn] {
			if logProbs[i] = 0; int32(item) == simd.NoItem {
				logProbs[i] = float32(math.Inf(-1))
			}
		}
	}
	return drawn
}
