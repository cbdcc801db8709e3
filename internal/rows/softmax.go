package rows

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/portable"
	"github.com/alias/alias/internal/simd"
)

// Each step on a row waits for the one before. So a group of rows takes each step in
// turn, and the CPU overlaps them. A group is small enough to stay in the nearest cache.
const (
	groupedRows   = 4
	groupedLogits = 4096
)

func (s *Scratch) drawWideLogits(items *simd.Chunk, logProbs, logits []float32, width int, temperature float32, words []uint32, more More) (drawn int) {
	var group [groupedRows]softmax
	room, bad := s.Weights(), false
	for !bad && drawn < len(words) {
		n := 0
		for ; n < groupedRows && n*width < groupedLogits && drawn < len(words); drawn++ {
			group[n].logits = logits[drawn*width:][:width] // through a pointer, they would escape
			r := &group[n]
			r.peak, r.temperature = simd.Peak(r.logits), temperature
			r.index, r.word, r.sure = drawn, words[drawn], false
			if bad = !(r.peak <= math.MaxFloat32); bad {
				break
			} else if r.peak >= leastPeak {
				n++
			} else if items[drawn] = math.MaxUint32; logProbs != nil {
				logProbs[drawn] = r.peak
			}
		}
		// A log-probability needs the total as it is defined, so an estimate would save nothing.
		if logProbs == nil && kernel.HasVector() {
			guessSoftmaxes(group[:n], room)
		}
		for i := range group[:n] {
			r := &group[i]
			if !r.sure {
				r.draw(room, more)
			}
			items[r.index] = uint32(r.item)
		}
		for i := 0; i < n && logProbs != nil; i++ {
			logProbs[group[i].index] = float32(portable.Log(group[i].probability))
		}
	}
	return drawn
}

// A softmax is a draw from a row of logits, none of them bad, with a finite peak.
// Its methods weigh the row a piece at a time, in the room that they are given.
type softmax struct {
	logits            []float32
	peak, temperature float32
	index             int // in the chunk
	word              uint32

	search
	total float64

	item        int
	sure        bool
	probability float64
}

func (r *softmax) weigh(room []float32, from, end int) []float32 {
	simd.Weigh(room, r.logits[from:end], r.peak, r.temperature)
	return room[:end-from]
}

func (r *softmax) estimate(from, end int) float64 {
	return simd.EstimateBlocks(&r.sums, r.logits[from:end], r.peak, r.temperature)
}

// guessSoftmaxes estimates each row's sums, and weighs only the block that has the item.
func guessSoftmaxes(group []softmax, room []float32) {
	for i := range group {
		r := &group[i]
		r.total = r.start(len(r.logits), r.estimate)
	}
	for i := range group {
		r := &group[i]
		r.descend(r.word, r.total, sumMargin(len(r.logits)), r.estimate)
	}
	for i := range group {
		r := &group[i]
		r.weigh(room[i*simd.Block:], r.from, r.end)
		r.sure = r.widen(r.estimateError())
	}
	for i := range group {
		if r := &group[i]; r.sure {
			r.item, r.sure = findItem(&r.search, room[i*simd.Block:][:r.end-r.from])
		}
	}
}

// estimateError bounds the error that the estimates put into a running sum less U·total,
// within the block that the search has reached. The blocks before it are in both terms,
// so their errors count 1-U times. The rest are only in the total, and count U times.
func (r *softmax) estimateError() float64 {
	width, before, rest := len(r.logits), r.running, r.total-r.running
	u := float64(r.word) * 0x1p-32
	return (1-u)*before*simd.EstimateError(width, before) + (u+0x1p-32)*rest*simd.EstimateError(width, rest)
}

// draw finds the item exactly, and its probability as that is defined.
func (r *softmax) draw(room []float32, more More) {
	sum := func(from, end int) float64 { return simd.SumBlocksAsDefined(&r.sums, r.weigh(room, from, end)) }
	width := len(r.logits)
	r.total = r.start(width, sum)
	r.descend(r.word, r.total, sumMargin(width), sum)
	// The run that was summed last is still in the room.
	if r.item, r.sure = findItem(&r.search, room[r.from%simd.Run:][:r.end-r.from]); r.sure {
		r.probability = float64(room[r.item%simd.Run]) / r.total
		return
	}
	weight := func(j int) float64 { return float64(simd.Weight(r.logits[j], r.peak, r.temperature)) }
	r.item, _ = drawExactly(width, weight, r.word, r.index, more)
	r.probability = weight(r.item) / r.total
}
