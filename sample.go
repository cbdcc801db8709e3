package alias

import "math/rand/v2"

// Sample draws one item, and returns its index. It consumes one 32-bit word of r.
// A nil r means fresh randomness.
//
//go:nosplit
func (t *Table) Sample(r *Rand) int {
	if r == nil || r.ahead == 0 {
		return t.sampleUnbuffered(r)
	}
	word := r.words[r.ahead&(bufferWords-1)]
	r.ahead++
	product := uint64(word) * uint64(len(t.quick))
	if column := product >> 32; column < uint64(len(t.quick)) { // false only of a zero Table
		if item, marked := t.guess(product, t.quick[column]); !marked {
			return int(item)
		}
	}
	return t.settleLast(r)
}

// Sample's two rare paths are out of line, which keeps its spills away, and its
// frame small enough to skip the stack check, a tenth of the cost of a draw.

// settleLast draws from the word that r gave last.
//
//go:noinline
func (t *Table) settleLast(r *Rand) int {
	t.mustBeBuilt()
	return t.columns().settle(r.words[(r.ahead-1)&(bufferWords-1)], source{rand: r}, 0)
}

// sampleUnbuffered is for a Rand that has run out of words, or is nil.
//
//go:noinline
func (t *Table) sampleUnbuffered(r *Rand) int {
	if r != nil {
		r.refill()
		return t.Sample(r)
	}
	t.mustBeBuilt()
	u := rand.Uint64()
	if item, marked := t.guessWord(uint32(u >> 32)); !marked {
		return int(item)
	}
	return t.columns().sampleFrom(u, (*Rand)(nil))
}

// SampleFrom draws one item with randomness from src, which is how to use a
// [rand.ChaCha8] for draws that must be unpredictable.
//
// It nearly always calls src.Uint64 once, and never more than four times. Sample
// reads only 32 bits, so SampleFrom(r) and Sample(r) draw different items from the
// same [Rand]. A nil src means fresh randomness.
func (t *Table) SampleFrom(src rand.Source) int {
	if src == nil {
		return t.Sample(nil)
	}
	t.mustBeBuilt()
	u := src.Uint64()
	if item, marked := t.guessWord(uint32(u >> 32)); !marked {
		return int(item)
	}
	return t.columns().sampleFrom(u, src)
}

// sampleFrom makes the draw whose U starts with u, and goes on with values of src.
func (c columns) sampleFrom(u uint64, src rand.Source) int {
	d := c.start(u, 64)
	for !c.decided(&d) {
		c.extend(&d, src.Uint64())
	}
	return c.item(&d)
}

// A Sampler is a table with a [Rand] of its own. It is not safe for concurrent
// use: give each goroutine its own Sampler of the shared table. Make one with
// [Table.Sampler].
//
// A copy of a Sampler repeats the original's draws, so a copy can roll it back.
type Sampler struct {
	table *Table
	rand  Rand
}

const zeroSampler = "alias: draw from a zero Sampler; make one with Table.Sampler"

// Sampler returns a sampler that draws from t with NewRand(seed).
func (t *Table) Sampler(seed uint64) *Sampler {
	s := &Sampler{table: t}
	s.rand.Seed(seed, 0)
	return s
}

// Sample draws one item.
func (s *Sampler) Sample() int {
	if s.table == nil {
		panic(zeroSampler)
	}
	return s.table.Sample(&s.rand)
}

// SampleBatch draws an item into each element of dst, as [Table.Fill] does.
func (s *Sampler) SampleBatch(dst []int) {
	if s.table == nil && len(dst) > 0 {
		panic(zeroSampler)
	}
	s.table.Fill(&s.rand, dst)
}
