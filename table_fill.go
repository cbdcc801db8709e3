package alias

import "runtime"

// Fill draws an item into each element of dst. It gives the same items, and
// leaves r in the same state, as len(dst) calls of [Table.Sample].
func (t *Table) Fill(r *Rand, dst []int) {
	switch {
	case len(dst) <= 2: // too few to repay another call
		for i := range dst {
			dst[i] = t.Sample(r)
		}
	case len(dst) <= shortBatch:
		fillFew(r, dst, t)
	default:
		t.mustBeBuilt()
		_ = run(source{rand: r}, pick{table: t}, intsOf(dst))
	}
}

// FillTable draws an item of t into each element of dst, which may be of any
// integer type that holds the items. With a [Rand], it draws what [Table.Fill] does.
func FillTable[S Source, I Index](src S, dst []I, t *Table) {
	t.mustBeBuilt()
	mustHold[I](t.Len(), false)
	if r, ok := any(src).(*Rand); ok && len(dst) <= shortBatch {
		fillFew(r, dst, t)
		return
	}
	items := intsOf(dst)
	_ = run(sourceOf(src, items), pick{table: t}, items)
}

// shortBatch is the longest batch for which setting up run would cost more than it saves.
const shortBatch = 64

// fillFew draws from the words at hand up to the first mark, which is usually
// all the way, and makes the rest of the draws one by one.
func fillFew[I Index](r *Rand, dst []I, t *Table) {
	for len(dst) > 0 {
		if n := min(len(dst), -r.ahead); n > 2 && len(t.quick) > 0 {
			n = pickFew(&t.cells, r.words[bufferWords+r.ahead:][:n], dst)
			r.ahead += n
			if dst = dst[n:]; len(dst) == 0 {
				return
			}
		}
		dst[0], dst = I(t.Sample(r)), dst[1:]
	}
}

// touchAccepts reads the accepts of the marked draws. In a table of 1e8 items
// a tenth of the draws are marked, and each misses the cache on its accept.
// Reading them all before settling any overlaps the misses.
func (t *Table) touchAccepts(words []uint32, m *marks) {
	var touched float32
	for i := range m.all {
		touched += t.accept[uint64(words[i])*uint64(len(t.accept))>>32]
	}
	runtime.KeepAlive(touched)
}
