package alias

import (
	"runtime"

	"github.com/alias/alias/internal/race"
)

// Fill draws an item into each element of dst. It gives the same items, and
// leaves r in the same state, as len(dst) calls of [Table.Sample].
func (t *Table) Fill(r *Rand, dst []int) { fillTable(r, dst, t) }

// FillTable draws an item of t into each element of dst, which may be of any
// integer type that holds the items. With a [Rand], it draws what [Table.Fill] does.
func FillTable[S Source, I Index](src S, dst []I, t *Table) {
	t.mustBeBuilt()
	mustHold[I](t.Len(), false)
	if r, ok := any(src).(*Rand); ok {
		fillTable(r, dst, t)
		return
	}
	items := intsOf(dst)
	_ = run(sourceOf(&src, items), pick{table: t}, items)
}

// fillTable leaves long batches to run. In others it draws from the words at hand
// up to the first mark, which is usually all the way, and has Sample make that draw.
func fillTable[I Index](r *Rand, dst []I, t *Table) {
	if len(dst) <= 2 { // too few to repay another call
		for i := range dst {
			dst[i] = I(t.Sample(r))
		}
		return
	}
	t.mustBeBuilt()
	c := &t.cells
	if len(dst) > shortBatch && (len(dst) >= 2*bufferWords || !c.seldomMarks()) {
		_ = run(source{rand: r}, pick{table: t}, intsOf(dst))
		return
	}
	race.Read(c.quick[:1])
	race.Write(dst)
	for len(dst) > 0 {
		words, n := r.peek(len(dst)), 0
		if hasPickFew(len(words)) {
			n = pickFewVector(c, words, intsOf(dst))
		} else if len(words) >= fewestForVector {
			var m marks
			n = m.before(pickTableVector(c, words, intsOf(dst), &m))
		}
		if n < len(words) {
			n += pickUntilMarked(c, words[n:], dst[n:])
		}
		if r.ahead += n; n < len(words) {
			dst[n] = I(t.Sample(r))
			n++
		}
		dst = dst[n:]
	}
}

const (
	shortBatch      = 64 // up to here, setting up run always costs more than it saves
	fewestForVector = 16 // below this, so does a call of a general vector kernel
)

// A backlog holds marked draws of a large table, each of which misses the cache
// on its accept. Settled together, they wait for memory once. Settling takes no
// words from the stream, so it can be put off as long as the order is kept.
type backlog struct {
	draws [32]struct {
		at   int
		word uint32
	}
	len int
}

// add takes the marked draws of the chunk that starts at element at.
func (b *backlog) add(t *Table, src source, dst ints, at int, words []uint32, m *marks) {
	for i := range m.all {
		b.draws[b.len].at, b.draws[b.len].word = at+i, words[i]
		if b.len++; b.len == len(b.draws) {
			b.settle(t, src, dst)
		}
	}
}

func (b *backlog) settle(t *Table, src source, dst ints) {
	var touched float32
	for _, d := range b.draws[:b.len] {
		touched += t.accept[uint64(d.word)*uint64(len(t.accept))>>32]
	}
	runtime.KeepAlive(touched)
	for _, d := range b.draws[:b.len] {
		dst.set(d.at, t.columns().settle(d.word, src.extension(d.at)))
	}
	b.len = 0
}
