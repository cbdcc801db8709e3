package rows

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/simd"
)

// A search finds an item from the top of a tree. It cuts the row into sections, cuts
// one of those likewise, and so on down to a block of weights. This is every kernel's
// way for wide rows. It sees only sums, so the weights need not be in memory.
type search struct {
	from, end int // the stretch that has the item
	size      int // of its sections
	sums      simd.BlockSums

	running   float64 // the sum before from
	low, high float64 // the least and the most that U·total can be
}

const fanOut = len(simd.BlockSums{})

// Among this few runs, a branch finds the item's sooner than a search of every sum does.
const fewRuns = 4

// A sumFunc sums each block of a run of the row into the search's sums, and returns the
// total. It has no pointer for a parameter, since that would move the search to the heap.
type sumFunc func(from, end int) float64

// start returns the total of a row. Its runs are added in order.
func (s *search) start(width int, sum sumFunc) (total float64) {
	s.from, s.end, s.running = 0, width, 0
	return s.cut(sum)
}

// cut sums each section of the stretch, and returns their total.
func (s *search) cut(sum sumFunc) (total float64) {
	if s.end-s.from <= simd.Run {
		s.size = simd.Block
		return sum(s.from, s.end)
	}
	runs := (s.end-s.from-1)/(fanOut*simd.Run) + 1 // in a section
	var sections simd.BlockSums
	for i, at := 0, s.from; at < s.end; i++ {
		end := at + min(s.end-at, simd.Run)
		run := sum(at, end)
		sections[i/runs] += run
		total, at = total+run, end
	}
	s.size, s.sums = runs*simd.Run, sections
	return total
}

// descend narrows the stretch to the block of a word's item. The margin covers the
// errors of the sums, as a share of the total.
func (s *search) descend(word uint32, total, margin float64, sum sumFunc) {
	s.low, s.high = targets(word, total, margin)
	for {
		// The sums after the stretch's own are stale. Rounding may pass all of its own,
		// which leaves it empty.
		sums := s.sums[:]
		if s.end-s.from <= fewRuns*simd.Run && s.size == simd.Run {
			sums = sums[:fewRuns]
		}
		i, before, _ := simd.Locate(sums, s.running, s.low)
		s.from += int(min(int64(i)*int64(s.size), int64(s.end-s.from)))
		s.end, s.running = s.from+min(s.end-s.from, s.size), before
		if s.size == simd.Block || s.from == s.end {
			return
		}
		s.cut(sum)
	}
}

// widen moves the targets apart after a descent. It reports whether the item is still
// sure not to come before the stretch.
func (s *search) widen(by float64) bool {
	s.low, s.high = s.low-by, s.high+by
	return s.running <= s.low || s.from == 0
}

// findItem finds the item among the weights of the stretch. It is sure unless the word
// is near the item's edge.
func findItem[F simd.Float](s *search, block []F) (item int, sure bool) {
	j, _, running := simd.Locate(block, s.running, s.low)
	return s.from + j, j < len(block) && running > s.high
}

// sumMargin is how near a running sum a draw must be marked, as a share of the
// total, when a row is summed in float64. No sum has more roundings than the row
// has weights and sections.
func sumMargin(width int) float64 { return (float64(width) + 256) * 0x1p-51 }

// From this total on, what a target can lose to underflow is nothing beside its margin.
const leastOrdinary = 0x1p-1000

// targets returns the least and the most that U·total can be, for a finite total above 0.
func targets(word uint32, total, margin float64) (low, high float64) {
	if total < leastOrdinary {
		return tinyTargets(word, total, margin)
	}
	return ordinaryTargets(word, total, margin)
}

func ordinaryTargets(word uint32, total, margin float64) (low, high float64) {
	u := float64(word) * 0x1p-32
	return (u - margin) * total, (u + (0x1p-32 + margin)) * total
}

// tinyTargets counts in units of the least float64. Every sum is a whole number of
// those, so it is above a target exactly if it is above the target rounded down.
func tinyTargets(word uint32, total, margin float64) (low, high float64) {
	const shift, normal = 1074 << 52, 1 << 52 // the bits of a subnormal are its units
	bits := math.Float64bits(total)
	units := math.Float64frombits(bits + shift)
	if bits < normal {
		units = float64(int64(bits))
	}
	roundDown := func(units float64) float64 {
		if units < normal {
			return math.Float64frombits(uint64(int64(max(units, 0))))
		}
		return math.Float64frombits(math.Float64bits(units) - shift)
	}
	low, high = ordinaryTargets(word, units, margin)
	return roundDown(low), roundDown(high)
}

// guess is the fastest search of a row of weights. It is not sure if a weight is bad.
func guess[F simd.Float](row []F, word uint32) (item int, sure bool) {
	if unsafe.Sizeof(F(0)) != 4 || !kernel.HasVector() {
		return guessClosely(row, word)
	}
	var s search
	sum := func(from, end int) float64 { return simd.SumBlocks(&s.sums, simd.FloatsAs[float32](row[from:end])) }
	total := s.start(len(row), sum)
	if !(total > 0 && total <= math.MaxFloat64) {
		return simd.NoItem, total == 0
	}
	// Each block errs by under 5·2⁻²⁴ of itself. A running sum and the total share
	// those errors, so the sum less U·total errs by no more than the total does.
	s.descend(word, total, sumMargin(len(row))+0x1p-21, sum)
	return findItem(&s, row[s.from:s.end])
}

// guessClosely is guess with every sum in float64.
func guessClosely[F simd.Float](row []F, word uint32) (item int, sure bool) {
	var s search
	sum := func(from, end int) float64 { return simd.SumBlocksAsDefined(&s.sums, row[from:end]) }
	total := s.start(len(row), sum)
	if total > math.MaxFloat64 {
		return guessShrunk(row, word)
	} else if !(total > 0) {
		return simd.NoItem, total == 0
	}
	s.descend(word, total, sumMargin(len(row)), sum)
	return findItem(&s, row[s.from:s.end])
}

// shrink brings a total that overflows into range. A weight that underflows instead
// is far too small beside that total to matter to a guess.
const shrink = 0x1p-64

// guessShrunk is guessClosely for a row that has no negative weight, and whose total overflows.
func guessShrunk[F simd.Float](row []F, word uint32) (item int, sure bool) {
	var s search
	sum := func(from, end int) (total float64) {
		for j := 0; from < end; j++ {
			block, sum := row[from:from+min(end-from, simd.Block)], 0.0
			for _, w := range block {
				sum += float64(w) * shrink
			}
			s.sums[j], total, from = sum, total+sum, from+len(block)
		}
		return total
	}
	total := s.start(len(row), sum)
	if total > math.MaxFloat64 {
		return 0, false
	}
	s.descend(word, total, sumMargin(len(row)), sum)
	var block [simd.Block]float64
	for j, w := range row[s.from:s.end] {
		block[j] = float64(w) * shrink
	}
	return findItem(&s, block[:s.end-s.from])
}
