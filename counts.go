package alias

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/alias/alias/internal/binomial"
)

// fewDraws is the most draws for each item that Counts makes one by one.
// It picks the method, so seeded counts depend on it.
const fewDraws = 32

// Counts sets dst[i] to how often item i comes up in the given number of draws.
// It takes O(n) time however many they are, and allocates nothing.
//
// The counts are multinomial over [Table.Probabilities], with no normal
// approximation, and add up to draws. They are not a tally of what Fill would draw
// from r. Counts always consumes four words of r, and seeds another generator with
// them. It panics unless dst has an element for each item.
//
// A table holds its weights to within a relative 2⁻²². That error starts to show
// in counts above 1e13.
func (t *Table) Counts(r *Rand, draws uint64, dst []uint64) {
	if t.Len() == 0 {
		panic("alias: Counts of a zero Table; make one with New")
	}
	if len(dst) != t.Len() {
		panic(fmt.Sprintf("alias: Table.Counts with %d elements in dst for %d items", len(dst), t.Len()))
	}
	first, second := r.Uint64(), r.Uint64()
	clear(dst)
	if draws <= fewDraws*uint64(len(dst)) {
		t.tally(NewStream(first, second), draws, dst)
		return
	}

	// Each item takes a binomial part of the draws that those before it left.
	t.conditionals(dst)
	src := rand.NewPCG(first, second)
	for i, encoded := range dst {
		p := math.Float64frombits(encoded)
		dst[i] = binomial.Draw(src, draws, math.Abs(p))
		if math.Signbit(p) {
			dst[i] = draws - dst[i]
		}
		draws -= dst[i]
	}
}

func (t *Table) tally(r *Rand, draws uint64, dst []uint64) {
	var buffer [bufferWords]int
	for draws > 0 {
		items := buffer[:min(draws, bufferWords)]
		t.Fill(r, items)
		for _, item := range items {
			dst[item]++
		}
		draws -= uint64(len(items))
	}
}

// conditionals sets each element of dst, which is zero, to the bits of a
// float64: that item's probability p, given that no earlier item was drawn.
// Above ½ it is -(1-p) instead. Nothing is found by subtraction, so both keep
// their precision when they are tiny.
func (t *Table) conditionals(dst []uint64) {
	// What an item has in other columns adds up in fixed point, as fine as fits.
	column := uint64(1) << (63 - bits.Len(uint(len(dst))))
	scale := float64(column)
	for i, accept := range t.accept {
		dst[t.alias[i]] += column - uint64(int64(float64(accept)*scale))
	}
	var sum, lost float64 // of the later items' shares, and what rounding took from it
	for i := len(dst) - 1; i >= 0; i-- {
		share, later := float64(int64(dst[i]))+float64(float64(t.accept[i])*scale), sum+lost
		small, large, sign := share, sum, uint64(0)
		if share > sum {
			small, large = sum, share
		}
		sum += share
		lost += small - (sum - large)
		if share > later {
			share, sign = later, 1<<63
		}
		if share > 0 {
			share /= sum + lost
		}
		dst[i] = math.Float64bits(share) | sign
	}
}
