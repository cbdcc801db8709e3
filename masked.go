package alias

import (
	"fmt"
	"sync"

	"github.com/alias/alias/internal/rows"
	"github.com/alias/alias/internal/simd"
)

// maskBits is the most items that a masked table can have.
const maskBits = 64

// FillMasked sets dst[i] to a draw from table which[i] of b, among the items that
// allowed[i] allows: bit j allows item j. The allowed items keep their
// proportions, to within a relative 2⁻²¹, and a draw takes the same time whatever
// its mask. If no allowed item can be drawn, the element gets no item; see
// [Index].
//
// A table of n items raises any positive probability under 2⁻¹²⁶/n to that value,
// so such items are equally likely. To choose among such items by weight, use
// [FillRows].
//
// FillMasked and [FillBank] draw different items from the same seed, even if every
// item is allowed. The first masked draw from a bank allocates 4 bytes for each of
// its items.
//
// dst may be which itself. FillMasked panics if dst overlaps an input in part,
// if the lengths differ, if a table of b has over 64 items, or on reaching an
// index that is out of range.
func FillMasked[S Source, I, J Index](src S, dst []I, b *Bank, which []J, allowed []uint64) {
	b.mustBeBuilt()
	if b.largest > maskBits {
		panic(fmt.Sprintf("alias: a mask covers %d items, and a table of the bank has %d", maskBits, b.largest))
	}
	items, tables := simd.IntsOf(dst), simd.IntsOf(which)
	mustPair(items, "which", tables)
	mustPair(items, "allowed", simd.IntsOf(allowed))
	b.fillMasked(sourceOf(&src, items), items, indexesOf(which), allowed)
}

func (b *Bank) fillMasked(src source, dst simd.Ints, which indexes, allowed []uint64) {
	src = src.start()
	var items, tables simd.Chunk
	var scratch rows.Scratch
	weights, masked, width := b.maskWeights(), scratch.Weights(), max(b.largest, 1)
	for at, fit := 0, rows.Fit(width); at < dst.Len; {
		n := which.load(tables[:src.ready(min(dst.Len-at, fit))], at, b.spans)
		simd.MaskRows(masked, width, weights, b.spans, tables[:n], allowed[at:])
		rows.Draw(&items, masked, width, src.peek(at, n), src.moreFrom(at)) // a bank has no bad weight
		at = src.emit(dst, at, items[:n])
	}
}

// lazyWeights has a weight for each column of a bank, once a masked draw needs them.
type lazyWeights struct {
	once    sync.Once
	weights []float32
}

func (b *Bank) maskWeights() []float32 {
	b.masked.once.Do(func() {
		// The kernels read a whole row's width from any table's start.
		b.masked.weights = make([]float32, cap(b.accept)+maskBits)
		for _, s := range b.spans {
			b.weigh(s)
		}
	})
	return b.masked.weights
}

// weigh brings a table's weights for masked draws up to date, if there are any.
// They are its probabilities, scaled so that none is subnormal.
func (b *Bank) weigh(s span) {
	if b.masked.weights == nil || s.Size > maskBits {
		return
	}
	var shares, rests [maskBits]float64
	b.columns(s).probabilities(shares[:s.Size], rests[:s.Size])
	for j, p := range shares[:s.Size] {
		b.masked.weights[int(s.Start)+j] = float32(p * 0x1p64)
	}
}
