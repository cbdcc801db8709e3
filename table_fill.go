package alias

import "runtime"

// Fill draws an item into each element of dst. It gives the same items, and
// leaves r in the same state, as len(dst) calls of [Table.Sample].
func (t *Table) Fill(r *Rand, dst []int) {
	if len(dst) <= 2 { // too few to repay setting up a kernel
		for i := range dst {
			dst[i] = t.Sample(r)
		}
		return
	}
	t.mustBeBuilt()
	if items := intsOf(dst); !t.fillShort(r, items) {
		_ = run(source{rand: r}, pick{table: t}, items)
	}
}

// FillTable draws an item of t into each element of dst, which may be of any
// integer type that holds the items. With a [Rand], it draws what [Table.Fill] does.
func FillTable[S Source, I Index](src S, dst []I, t *Table) {
	t.mustBeBuilt()
	mustHold[I](t.Len(), false)
	items := intsOf(dst)
	if r, ok := any(src).(*Rand); !ok || items.size < 4 || !t.fillShort(r, items) {
		_ = run(sourceOf(src, items), pick{table: t}, items)
	}
}

// fillShort makes a short batch of 32- or 64-bit items if all its words are at
// hand and none is marked, as is usual. The loop in run would double its cost.
func (t *Table) fillShort(r *Rand, dst ints) (done bool) {
	const short = 64
	if dst.len == 0 || dst.len > min(short, -r.ahead) {
		return false
	}
	var m marks
	pickTable(&t.cells, r.words[bufferWords+r.ahead:][:dst.len], dst, &m)
	if m[0] != 0 {
		return false
	}
	r.ahead += dst.len
	return true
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
