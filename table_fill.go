package alias

import (
	"math"
	"runtime"

	"github.com/alias/alias/internal/simd"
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
	items := simd.IntsOf(dst)
	keyed := sourceOf(&src, items)
	if len(dst) == 1 {
		if item, marked := t.guessWord(keyed.keys.firstWord()); !marked {
			dst[0] = I(item)
			return
		}
	}
	t.fillChunks(keyed, items)
}

// shortBatch is the length up to which setting up for chunks always costs more than it saves.
const shortBatch = 64

// fillTable leaves long batches to fillChunks. In others it draws from the words at hand
// up to the first mark, which is usually all the way, and has Sample make that draw.
func fillTable[I Index](r *Rand, dst []I, t *Table) {
	if len(dst) <= 3 { // too few to repay another call
		for i := range dst {
			dst[i] = I(t.Sample(r))
		}
		return
	}
	t.mustBeBuilt()
	if r == nil || len(dst) > shortBatch && (len(dst) >= 2*bufferWords || !t.seldomMarks()) {
		t.fillChunks(source{rand: r}, simd.IntsOf(dst))
		return
	}
	for len(dst) > 0 {
		words, n := r.peek(len(dst)), 0
		if suitsGuessFew(&t.cells, len(words)) {
			n = guessFew(&t.cells, words, simd.IntsOf(dst))
		} else if len(words) >= fewestForVector {
			var m simd.Marks
			n = m.Before(guessTableVector(&t.cells, words, simd.IntsOf(dst), &m))
		}
		if n < len(words) {
			n += guessUntilMarked(&t.cells, words[n:], dst[n:])
		}
		if r.ahead += n; n < len(words) {
			dst[n] = I(t.Sample(r))
			n++
		}
		dst = dst[n:]
	}
}

func (t *Table) fillChunks(src source, dst simd.Ints) {
	src = src.start().keepIDs(dst)
	var later *backlog
	if !t.seldomMarks() && src.ids == nil {
		later = new(backlog)
	}
	for at := 0; at < dst.Len; {
		var m simd.Marks
		var words []uint32
		if n := src.ready(dst.Len - at); n == bufferWords && src.keys == nil && src.rand.ahead == 0 {
			at += src.rand.refillAndGuess(&t.cells, dst.From(at), &m)
			words = src.peek(at, n)
		} else {
			words = src.peek(at, n)
			guessTable(&t.cells, words, dst.From(at), &m)
		}
		for i := range m.All {
			if later != nil {
				later.add(t, src, dst, at+i, words[i])
			} else {
				dst.Set(at+i, t.columns().settle(words[i], src, at+i))
			}
		}
		src.advance(len(words))
		at += len(words)
	}
	if later != nil {
		later.settle(t, src, dst)
	}
}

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

func (b *backlog) add(t *Table, src source, dst simd.Ints, at int, word uint32) {
	b.draws[b.len].at, b.draws[b.len].word = at, word
	if b.len++; b.len == len(b.draws) {
		b.settle(t, src, dst)
	}
}

func (b *backlog) settle(t *Table, src source, dst simd.Ints) {
	var touched uint32
	for _, d := range b.draws[:b.len] {
		column := uint64(d.word) * uint64(len(t.accept)) >> 32
		touched ^= math.Float32bits(t.accept[column]) ^ t.quick[column]
	}
	runtime.KeepAlive(touched)
	for _, d := range b.draws[:b.len] {
		dst.Set(d.at, t.columns().settle(d.word, src, d.at))
	}
	b.len = 0
}
