package alias

import (
	"math/bits"

	"github.com/alias/alias/internal/race"
)

// Sample draws one item from a table of the bank, as [Table.Sample] does. If
// that table is empty, it consumes a word all the same, and returns -1.
// It panics if there is no such table.
func (b *Bank) Sample(r *Rand, table int) int {
	b.mustBeBuilt()
	return b.sample(r, b.spans[table])
}

func (b *Bank) sample(r *Rand, s span) int {
	word := r.Uint32()
	product := uint64(word) * uint64(s.size)
	if item, marked := b.guess(product, b.quick[uint64(s.start)+product>>32]); !marked {
		return int(item)
	}
	return b.columns(s).settle(word, r.extension())
}

// Fill sets dst[i] to a draw from table which[i], exactly as
//
//	for i := range dst {
//		dst[i] = b.Sample(r, which[i])
//	}
//
// would, down to the panic when an index is out of range. dst may be which
// itself. Fill also panics if their lengths differ.
func (b *Bank) Fill(r *Rand, dst, which []int) { fillBank(r, dst, b, which) }

// FillBank sets dst[i] to a draw from table which[i] of b. The slices may be of
// any integer types, if that of dst holds the items of the largest table. With
// a [Rand], it draws what [Bank.Fill] does. An empty table gives no item; see [Index].
//
// dst may be which itself. With [Keys], they must not overlap in any other way.
// FillBank panics if their lengths differ, or on reaching an index that is out of range.
func FillBank[S Source, I, J Index](src S, dst []I, b *Bank, which []J) {
	mustHold[I](b.largest, b.empties > 0)
	if r, ok := any(src).(*Rand); ok {
		fillBank(r, dst, b, which)
		return
	}
	mustPair(intsOf(dst), "which", intsOf(which))
	runBank(sourceOf(&src, intsOf(dst)), dst, b, which)
}

func runBank[I, J Index](src source, dst []I, b *Bank, which []J) {
	b.mustBeBuilt()
	batch := bankBatch{bank: b, which: intsOf(which), greatest: greatest[J]()}
	if len(dst) <= shortBatch { // clearing a whole chunk would take as long as the draws
		batch.tables = make([]uint32, shortBatch)
	} else {
		batch.tables = make([]uint32, bufferWords)
	}
	_ = run(src, pick{bank: &batch}, intsOf(dst))
}

// fewBankDraws is how many draws it takes to repay setting up run.
const fewBankDraws = 32

// fillBank draws up to each mark, as fillTable does, wherever that is faster than
// run, which copies the indexes. The portable kernel finishes a draw before it
// reads the next index, so it also serves when an item is a later draw's index.
func fillBank[I, J Index](r *Rand, dst []I, b *Bank, which []J) {
	mustMatch(len(dst), "which", len(which))
	direct := false // whether a vector kernel reads which itself
	if items, tables := intsOf(dst), intsOf(which); len(dst) >= fewestForVector && hasVector() {
		// It starts again after each mark, and every draw from an empty table is one.
		direct = tables.size == 8 && b.seldomMarks() && b.empties == 0 && !items.overlaps(tables)
		if !direct && len(dst) >= fewBankDraws && !items.straddles(tables) {
			runBank(source{rand: r}, dst, b, which)
			return
		}
	}
	for len(dst) > 0 {
		b.mustBeBuilt()
		words, n := r.peek(len(dst)), 0
		if direct && len(words) >= fewestForVector {
			race.Read(which[:len(words)])
			race.Write(dst[:len(words)])
			var m marks
			n = m.before(pickBankVector(&b.cells, b.spans, intsOf(which), words, intsOf(dst), &m))
		}
		if n < len(words) {
			n += pickBankUntilMarked(&b.cells, b.spans, which[n:], words[n:], dst[n:])
		}
		if r.ahead += n; n < len(words) {
			dst[n] = I(b.sample(r, b.spans[which[n]]))
			n++
		}
		dst, which = dst[n:], which[n:]
	}
}

// A bankBatch is a bank, and the table that each element draws from.
type bankBatch struct {
	bank     *Bank
	which    ints
	greatest uint64 // of which's type
	// tables is the chunk's part of which. In a copy, the index that is checked is
	// the one that is used, whatever is written to which, by the batch or by a race.
	tables []uint32
}

// load copies up to n indexes from element at on, and returns how many. It
// stops short of one that is out of range, and panics if that is the first.
func (b *bankBatch) load(at, n int) int {
	which, spans := b.which.from(at), b.bank.spans
	n = which.load(b.tables[:n], uint32(min(uint64(len(spans)-1), b.greatest)))
	if n == 0 {
		index := which.first()
		if index > b.greatest { // so it is negative
			index |= ^b.greatest
		}
		if signed := bits.Len64(b.greatest)%8 != 0; signed {
			_ = spans[int64(index)]
		}
		_ = spans[index]
		panic("alias: which was changed during the batch") // the kernels need at least one draw
	}
	return n
}

func (b *bankBatch) guess(words []uint32, items ints, m *marks) {
	pickBank(&b.bank.cells, b.bank.spans, b.tables, words, items, m)
}

// columnsAt returns the table of the chunk's draw i.
func (b *bankBatch) columnsAt(i int) columns { return b.bank.columns(b.bank.spans[b.tables[i]]) }
