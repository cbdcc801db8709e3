package alias

import (
	"fmt"
	"math"
	"sync"
)

// maskBits is the most items that a masked table can have.
const maskBits = 64

// FillMasked sets dst[i] to a draw from table which[i] of b, among the items
// that allowed[i] allows: bit j allows item j. Those keep their proportions, to
// a relative 2⁻²¹, and a draw takes the same time whatever its mask. If none of
// them can be drawn, the element gets no item; see [Index].
//
// The proportions are the table's, in which all items of a probability under
// 2⁻¹²⁶/n tie. To choose among such items by weight, use [FillRows].
//
// It is a different method from [FillBank]'s, so even with every bit set it
// draws other items from the same words. A bank's first masked draw gives it 4
// more bytes an item.
//
// dst may be which itself. FillMasked panics if dst overlaps an input in part,
// if the lengths differ, if a table of b has over 64 items, or on reaching an
// index that is out of range.
func FillMasked[S Source, I, J Index](src S, dst []I, b *Bank, which []J, allowed []uint64) {
	b.mustBeBuilt()
	if b.largest > maskBits {
		panic(fmt.Sprintf("alias: a mask covers %d items, and a table of the bank has %d", maskBits, b.largest))
	}
	items, tables := intsOf(dst), intsOf(which)
	mustPair(items, "which", tables)
	mustPair(items, "allowed", intsOf(allowed))
	rows := rowBatch{
		kind: maskedRows, width: max(b.largest, 1), singles: b.maskWeights(), scratch: new(rowScratch),
		bank: &bankBatch{bank: b, which: tables, greatest: greatest[J](), tables: make([]uint32, bufferWords)}, allowed: allowed,
	}
	_ = run(sourceOf(&src, items), pick{rows: &rows}, items) // a bank has no bad weight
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
	if b.masked.weights == nil || s.size > maskBits {
		return
	}
	var shares, rests [maskBits]float64
	b.columns(s).probabilities(shares[:s.size], rests[:s.size])
	for j, p := range shares[:s.size] {
		b.masked.weights[int(s.start)+j] = float32(p * 0x1p64)
	}
}

// lowBits[n] has the low n bits set.
var lowBits = func() (masks [maskBits + 1]uint64) {
	for n := range masks {
		masks[n] = 1<<n - 1
	}
	return masks
}()

func maskRowsGeneric(dst []float32, width int, weights []float32, spans []span, tables []uint32, allowed []uint64) {
	for i, table := range tables {
		s := spans[table]
		mask, row := allowed[i]&lowBits[s.size], dst[i*width:][:width]
		for j, w := range weights[s.start:][:width] {
			row[j] = math.Float32frombits(math.Float32bits(w) & -uint32(mask&1))
			mask >>= 1
		}
	}
}
