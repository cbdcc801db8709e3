package dynamic

import (
	"runtime"

	"github.com/alias/alias/internal/kernel"
)

// A batch on a large table asks for its memory before it needs it, so that the
// cache misses overlap. None of these numbers changes any result.
const (
	cachedItems   = 1 << 16 // for updates, a table of more is large
	cachedMembers = 1 << 19 // for draws, which read far less
	chunk         = 128     // attempts at a draw between prefetches
	stride        = 16      // updates between prefetches
)

// prefetch starts loading the cells into the cache. There must be at least one.
func prefetch(cells []*uint32) {
	if kernel.AMD64 || kernel.ARM64 {
		prefetchCells(cells)
		return
	}
	// This loop is so short that the cache misses overlap.
	var seen uint32
	for _, cell := range cells {
		seen += *cell
	}
	runtime.KeepAlive(seen)
}

//go:noescape
func prefetchCells(cells []*uint32)

// prefetchMembers starts loading the members that these values choose.
func (t *Table) prefetchMembers(values []uint64) {
	var cells [chunk]*uint32
	for k, x := range values {
		g := &t.groups[t.tickets[x>>(64-ticketWidth)*uint64(len(t.tickets))>>ticketWidth]]
		cells[k] = &t.members[g.start+int(uint64(uint32(x))*uint64(g.len)>>32)]
	}
	prefetch(cells[:len(values)])
}

// prefetchUpdates starts loading what later updates of a batch will need: the
// items two strides on, and the members of those one stride on, which are found
// through their items.
func (t *Table) prefetchUpdates(items *[3 * stride]int) {
	var cells [3 * stride]*uint32
	for k := range stride {
		far, near := &t.items[items[2*stride+k]], &t.items[items[stride+k]]
		// An item may lie across two cache lines.
		cells[3*k], cells[3*k+1], cells[3*k+2] = &far.lo, &far.place, &near.lo
		if weight := near.weight(); weight != 0 {
			cells[3*k+2] = &t.members[t.group(rankOf(weight).level()).start+int(near.place)]
		}
	}
	prefetch(cells[:])
}
