package rows

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/simd"
)

// Systematic resampling goes through the items, not the elements. Item j's edge is
// k times its running sum over the total, and its end, the first element that it and
// the items before it do not fill, is ⌈edge - U⌉. Ends are guessed in floating point
// a chunk at a time, and the few in doubt are settled exactly.

// A ScaledTotal is the approximate total of some weights, once multiplied by factor.
type ScaledTotal struct{ total, factor float64 }

// TotalOf adds up the weights for [Resample]. It is not ok if one is bad, or all are zero.
func TotalOf[F simd.Float](weights []F) (w ScaledTotal, ok bool) {
	var sum compensated
	for at := 0; at < len(weights); at += len(chunkAt(weights, at)) {
		sum.add(simd.Total(chunkAt(weights, at)))
	}
	if total := sum.value(); total >= 0x1p-960 && total <= 0x1p1020 {
		return ScaledTotal{total, 1}, true
	}
	return extremeTotal(weights, sum.value() < 1)
}

// extremeTotal is TotalOf for a total that must be scaled, or else is NaN for a reason.
func extremeTotal[F simd.Float](weights []F, tiny bool) (w ScaledTotal, ok bool) {
	w.factor = 0x1p-64
	if tiny {
		w.factor = 0x1p512
	}
	var sum compensated
	var scaled [simd.ChunkSize]float64
	for at := 0; at < len(weights); at += len(chunkAt(weights, at)) {
		chunk := chunkAt(weights, at)
		for _, weight := range chunk {
			if weight < 0 { // it could be scaled to -0
				return w, false
			}
		}
		sum.add(simd.Total(multiply(scaled[:], chunk, w.factor)))
	}
	w.total = sum.value()
	return w, w.total > 0
}

func chunkAt[F simd.Float](weights []F, at int) []F {
	return weights[at:][:min(len(weights)-at, simd.ChunkSize)]
}

func multiply[F simd.Float](dst []float64, weights []F, factor float64) []float64 {
	dst = dst[:len(weights)]
	for j, w := range weights {
		dst[j] = float64(w) * factor
	}
	return dst
}

// A compensated sum keeps what each addition rounds off, by Knuth's two-sum.
// Its value is NaN after an overflow.
type compensated struct{ sum, lost float64 }

func (c *compensated) add(x float64) {
	sum := c.sum + x
	kept := sum - c.sum
	c.sum, c.lost = sum, c.lost+((c.sum-(sum-kept))+(x-kept))
}

func (c *compensated) value() float64 { return c.sum + c.lost }

// Resample fills dst by systematic resampling, with a U that starts with word.
// It calls more for row 0.
func Resample[F simd.Float](dst simd.Ints, weights []F, w ScaledTotal, word uint32, more More) {
	// To clear the larger buffers would take as long as a short call does.
	r := resampler[F]{weights: weights, factor: w.factor, out: spreader{dst: dst}}
	if len(weights) <= 16 {
		r.ends = make([]uint64, 16)
	} else {
		r.ends = make([]uint64, simd.ChunkSize)
	}
	if dst.Len < 128 {
		r.out.starts = make([]uint32, 128)
	} else {
		r.out.starts = make([]uint32, 1024)
	}
	if w.factor != 1 {
		r.scaled = make([]float64, simd.ChunkSize)
	}
	r.gauge.init(dst.Len, w.total, word)

	if !r.guess() {
		exact := exactEdges[F]{weights: weights, k: uint64(dst.Len)}
		exact.init(word)
		for r.settle(&exact, more); !r.guess(); {
			r.settle(&exact, more)
		}
	}
	r.out.finish()
}

// A resampler is one call of Resample.
type resampler[F simd.Float] struct {
	weights []F
	at      int // where the next chunk starts
	factor  float64
	scaled  []float64 // room for a chunk, unless the factor is 1
	ends    []uint64
	gauge   gauge
	out     spreader
}

// guess draws from chunk after chunk. It stops at one that has an end in doubt.
func (r *resampler[F]) guess() (done bool) {
	for r.at < len(r.weights) {
		chunk := chunkAt(r.weights, r.at)
		var ends []uint64
		if r.scaled == nil {
			ends = guessEnds(r.ends, chunk, &r.gauge)
		} else {
			ends = guessEnds(r.ends, multiply(r.scaled, chunk, r.factor), &r.gauge)
		}
		if ends == nil {
			return false
		}
		r.at += len(chunk)
		r.out.add(ends, r.at)
	}
	return true
}

// guessEnds returns the ends of the next chunk's items, or nil if one is in doubt.
// If they are all the same, it may return only the last.
func guessEnds[F simd.Float](ends []uint64, chunk []F, g *gauge) []uint64 {
	sum := simd.Total(chunk)
	g.advance(sum)
	if first := g.Read(0) >> g.Shift; first == (g.Read(sum)+g.Doubt)>>g.Shift {
		ends[0] = first
		return ends[:1]
	}
	if !simd.Ends(ends, chunk, &g.Ruler) {
		return nil
	}
	return ends[:len(chunk)]
}

// settle draws from the chunk at which guess stopped.
func (r *resampler[F]) settle(exact *exactEdges[F], more More) {
	chunk, g := chunkAt(r.weights, r.at), &r.gauge
	sum := 0.0
	for j, w := range chunk {
		sum += float64(w) * r.factor
		low := int64(g.Read(sum)) // may be just below 0
		end := max(low>>g.Shift, 0)
		for high := (low + int64(g.Doubt)) >> g.Shift; end < high && exact.covers(r.at+j, uint64(end), more); {
			end++
		}
		r.ends[j] = uint64(end)
	}
	r.at += len(chunk)
	r.out.add(r.ends[:len(chunk)], r.at)
}

// A gauge keeps a ruler set for the chunk in hand. For every U that starts with the
// word, edge + 1 - U is then strictly between an item's reading and that plus the
// doubt. If those have one whole part, it is the item's end.
type gauge struct {
	simd.Ruler
	before       compensated // the sum of the chunks so far
	zero, units  float64     // the ruler's constant, and its units in an element
	offset, slip float64     // the least that 1 - U can be, and the error of any reading
}

// wordSpan is how much of U its word leaves open.
const wordSpan = 0x1p-32

func (g *gauge) init(k int, total float64, word uint32) {
	g.Shift = uint64(51 - bits.Len64(uint64(k)+2))
	g.units = float64(int64(1) << g.Shift)
	g.zero = float64(int64(3) << (51 - g.Shift))
	g.Zero, g.Scale = math.Float64bits(g.zero), float64(k)/total
	g.offset = float64(^word) * wordSpan
	// In units of (k+2)·2⁻⁵³: the chunks' totals err by 67, but alike in a running sum
	// and in the whole, which leaves 34 in their ratio. The ruler's two roundings add
	// 8, and all the others under 10.
	g.slip = (float64(k) + 2) * 64 * 0x1p-53
}

// advance sets the ruler for the next chunk, whose total is sum.
func (g *gauge) advance(sum float64) {
	// A running sum within the chunk has a rounding for each weight.
	margin := g.slip + sum*g.Scale*(simd.ChunkSize+1)*0x1p-53
	g.Start = g.before.value()*g.Scale + (g.offset - margin) + g.zero
	g.Doubt = uint64(int64((wordSpan+2*margin)*g.units)) + 1
	g.before.add(sum)
}

// A spreader turns ends into elements, with no branch that the weights decide. It
// notes each item at the element where it would start. Where several would, the last
// is the one that has elements. A window of notes at a time is then spread over dst.
type spreader struct {
	dst    simd.Ints
	starts []uint32 // the window, whose length is a power of two
	done   int      // the elements before the window
	item   uint32   // of the last of those
}

// add takes the ends of the items just before next.
func (s *spreader) add(ends []uint64, next int) {
	for {
		ends = ends[noteStarts(s.starts, ends, uint32(next-len(ends)+1), uint64(s.done)+uint64(len(s.starts))):]
		if len(ends) == 0 {
			return
		}
		s.item = simd.Spread(s.dst.From(s.done), s.starts, s.item)
		s.done += len(s.starts)
		clear(s.starts)
	}
}

// noteStarts notes that item starts at the first end, and so on, until an end reaches
// the limit. It returns how many it took.
//
//go:noinline
func noteStarts(starts []uint32, ends []uint64, item uint32, limit uint64) (n int) {
	mask := uint64(len(starts) - 1)
	_ = starts[mask]
	for ; n < len(ends)-7 && ends[n+7] < limit; n, item = n+8, item+8 {
		e := (*[8]uint64)(ends[n : n+8])
		starts[e[0]&mask] = item
		starts[e[1]&mask] = item + 1
		starts[e[2]&mask] = item + 2
		starts[e[3]&mask] = item + 3
		starts[e[4]&mask] = item + 4
		starts[e[5]&mask] = item + 5
		starts[e[6]&mask] = item + 6
		starts[e[7]&mask] = item + 7
	}
	for ; n < len(ends) && ends[n] < limit; n, item = n+1, item+1 {
		starts[ends[n]&mask] = item
	}
	return n
}

func (s *spreader) finish() {
	if left := s.dst.Len - s.done; left > 0 {
		simd.Spread(s.dst.From(s.done), s.starts[:left], s.item)
	}
}
