package alias

import (
	"math/bits"
	"runtime"

	"github.com/alias/alias/internal/race"
)

// Fill draws an item into each element of dst. It gives the same items, and
// leaves r in the same state, as len(dst) calls of [Table.Sample].
func (t *Table) Fill(r *Rand, dst []int) {
	if len(dst) <= 2 { // too few to repay setting up a kernel
		for i := range dst {
			dst[i] = t.Sample(r)
		}
		return
	}
	for len(dst) > 0 {
		words := r.peek(len(dst))
		if len(words) == bufferWords && len(dst) > 2*bufferWords && canFuse(t) {
			dst = t.fillFused(r, dst)
			words = r.peek(len(dst))
		}
		n := vectorPart(len(words))
		if n > 0 {
			t.fillVector(r, words[:n], dst[:n])
		} else if n = pickGeneric(t, words, dst); n < len(words) {
			dst[n] = t.settle(words[n], r)
			n++
		}
		r.ahead += n
		dst = dst[n:]
	}
}

func (t *Table) fillVector(r *Rand, words []uint32, dst []int) {
	race.Read(t.quick[:1]) // also stops a zero Table short of the assembly
	race.Write(dst)
	var m marks
	if pickVector(t, words, &dst[0], &m, shouldPrefetch(t.quick)) {
		t.settleMarked(r, words, dst, &m)
	}
}

func (t *Table) settleMarked(r *Rand, words []uint32, dst []int, m *marks) {
	// In a table of 1e8 items a tenth of the draws are marked, and each misses
	// the cache on its accept. Reading them all first overlaps the misses.
	var touched float32
	for i := range m.all {
		touched += t.accept[uint64(words[i])*uint64(len(t.accept))>>32]
	}
	runtime.KeepAlive(touched)

	c := t.columns()
	for i := range m.all {
		dst[i] = c.settle(words[i], r)
	}
}

// marks has a bit for each draw of a chunk that its kernel could not vouch for.
type marks [bufferWords / 64]uint64

// all yields the marked draws in order.
func (m *marks) all(yield func(int) bool) {
	for i, set := range m {
		for ; set != 0; set &= set - 1 {
			if !yield(64*i + bits.TrailingZeros64(set)) {
				return
			}
		}
	}
}

// A Sampler is a table with a [Rand] of its own. It is not safe for concurrent
// use: give each goroutine its own Sampler of the shared table.
type Sampler struct {
	table *Table
	rand  *Rand
}

// Sampler returns a sampler that draws from t with NewRand(seed).
func (t *Table) Sampler(seed uint64) *Sampler {
	return &Sampler{table: t, rand: NewRand(seed)}
}

// Sample draws one item.
func (s *Sampler) Sample() int { return s.table.Sample(s.rand) }

// SampleBatch draws an item into each element of dst, as [Table.Fill] does.
func (s *Sampler) SampleBatch(dst []int) { s.table.Fill(s.rand, dst) }
