package rows

import (
	"math"

	"github.com/alias/alias/internal/kernel"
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

func (s *Scratch) drawWideLogits(items *simd.Chunk, logProbs, logits []float32, width int, temperature float32, words []uint32, more More) (drawn int) {
	for i, word := range words {
		row := logits[i*width:][:width]
		r := softmax{row, simd.Peak(row), temperature}
		if !(r.peak <= math.MaxFloat32) {
			return i
		}
		item, sure, probability := simd.NoItem, r.peak < leastPeak, 0.0
		// A log-probability needs the total as it is defined, so an estimate would save nothing.
		if !sure && logProbs == nil && kernel.HasVector() {
			item, sure = r.guess(s.Weights(), word)
		}
		if !sure {
			item, probability = r.draw(s.Weights(), word, i, more)
		}
		if items[i] = uint32(item); logProbs != nil {
			logProbs[i] = float32(portable.Log(probability))
		}
	}
	return len(words)
}

// A softmax is a row of logits, none of them bad, with a finite peak.
// Its methods weigh it a piece at a time, in the room that they are given.
type softmax struct {
	logits            []float32
	peak, temperature float32
}

func (r *softmax) weigh(room []float32, from, end int) []float32 {
	simd.Weigh(room, r.logits[from:end], r.peak, r.temperature)
	return room[:end-from]
}

// guess estimates the sums, and weighs only the block that has the item.
func (r *softmax) guess(room []float32, word uint32) (item int, sure bool) {
	var s search
	sum := func(from, end int) float64 {
		return simd.EstimateBlocks(&s.sums, r.logits[from:end], r.peak, r.temperature)
	}
	width := len(r.logits)
	total := s.start(width, sum)
	// In a running sum less U·total, a block's error counts 1-U times if the sum has
	// that block's estimate, and -U times otherwise.
	share := (float64(max(word, ^word)) + 1) * 0x1p-32
	s.descend(word, total, sumMargin(width)+share*simd.EstimateError(width, total), sum)
	return pick(&s, r.weigh(room, s.from, s.end))
}

// draw makes draw i exactly, and returns its item's probability as that is defined.
func (r *softmax) draw(room []float32, word uint32, i int, more More) (item int, probability float64) {
	var s search
	sum := func(from, end int) float64 { return simd.SumBlocksAsDefined(&s.sums, r.weigh(room, from, end)) }
	weight := func(j int) float64 { return float64(simd.Weight(r.logits[j], r.peak, r.temperature)) }
	width := len(r.logits)
	total := s.start(width, sum)
	s.descend(word, total, sumMargin(width), sum)
	// The run that was summed last is still in the room.
	item, sure := pick(&s, room[s.from%simd.Run:][:s.end-s.from])
	if !sure {
		item, _ = drawExactly(width, weight, word, i, more)
	}
	return item, weight(item) / total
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
