package alias

import "math/rand/v2"

// Sample draws one item. It consumes one word of r.
//
//go:nosplit
func (t *Table) Sample(r *Rand) int {
	if r.ahead == 0 {
		return t.sampleRefilled(r)
	}
	word := r.words[r.ahead&(bufferWords-1)]
	r.ahead++
	product := uint64(word) * uint64(len(t.quick))
	if column := product >> 32; column < uint64(len(t.quick)) { // false only of a zero Table
		if item, marked := t.guess(product, t.quick[column]); !marked {
			return int(item)
		}
	}
	return t.settle(word, r)
}

// Sample's two rare paths are out of line, which keeps its spills away, and its
// frame small enough to skip the stack check, a tenth of the cost of a draw.

//go:noinline
func (t *Table) settle(word uint32, r *Rand) int {
	t.mustBeBuilt()
	return t.columns().settle(word, r.extension())
}

//go:noinline
func (t *Table) sampleRefilled(r *Rand) int {
	r.refill()
	return t.Sample(r)
}

// SampleFrom draws one item with randomness from src, which is how to use a
// [rand.ChaCha8] for draws that must be unpredictable.
//
// It reads U from successive Uint64 values, most significant first, until the
// draw is decided: nearly always one value, and never more than four. So
// SampleFrom(r) and Sample(r) draw different items from the same [Rand].
func (t *Table) SampleFrom(src rand.Source) int {
	t.mustBeBuilt()
	u := src.Uint64()
	product := u >> 32 * uint64(len(t.quick))
	if item, marked := t.guess(product, t.quick[product>>32]); !marked {
		return int(item)
	}
	c := t.columns()
	d := c.start(u, 64)
	for !c.decided(&d) {
		c.extend(&d, src.Uint64())
	}
	return c.item(&d)
}
