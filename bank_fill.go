package alias

import (
	"math/bits"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/planes"
	"github.com/alias/alias/internal/simd"
)

// Sample draws one item from a table of the bank, as [Table.Sample] does. If
// that table is empty, it consumes a word all the same, and returns -1.
// It panics if there is no such table.
func (b *Bank) Sample(r *Rand, table int) int {
	b.mustBeBuilt()
	return b.sample(r, b.spans[table])
}

func (b *Bank) sample(r *Rand, s span) int {
	if r == nil {
		return b.sampleFresh(s)
	}
	word := r.Uint32()
	product := uint64(word) * uint64(s.Size)
	if item, marked := b.guess(product, b.quick[uint64(s.Start)+product>>32]); !marked {
		return int(item)
	}
	return b.columns(s).settle(word, source{rand: r}, 0)
}

func (b *Bank) sampleFresh(s span) int {
	if s.Size == 0 {
		return simd.NoItem
	}
	var fresh *Rand
	return b.columns(s).sampleFrom(fresh.Uint64(), fresh)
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
// any integer types, but the type of dst must hold every item of the largest
// table. With a [Rand], it draws what [Bank.Fill] does. An empty table gives no
// item; see [Index].
//
// dst may be which itself. With [Keys], the two slices must not overlap in any
// other way. FillBank panics if their lengths differ, or on reaching an index that
// is out of range.
func FillBank[S Source, I, J Index](src S, dst []I, b *Bank, which []J) {
	mustHold[I](b.largest, b.empties > 0)
	if r, ok := any(src).(*Rand); ok {
		fillBank(r, dst, b, which)
		return
	}
	mustPair(simd.IntsOf(dst), "which", simd.IntsOf(which))
	keyed := sourceOf(&src, simd.IntsOf(dst))
	if len(dst) == 1 && len(b.spans) > 0 {
		if word := [1]uint32{keyed.keys.firstWord()}; guessBankUntilMarked(&b.cells, b.spans, which, word[:], dst) == 1 {
			return
		}
	}
	b.fillChunks(keyed, simd.IntsOf(dst), indexesOf(which))
}

// fewBankDraws is how many draws it takes to repay setting up for chunks.
const fewBankDraws = 32

// fillBank draws up to each mark, as fillTable does, wherever that is faster than
// fillChunks, which copies the indexes. The portable kernel finishes a draw before
// it reads the next index, so it also serves when an item is a later draw's index.
func fillBank[I, J Index](r *Rand, dst []I, b *Bank, which []J) {
	mustMatch(len(dst), "which", len(which))
	if len(dst) == 1 { // too few to repay another call
		b.mustBeBuilt()
		dst[0] = I(b.sample(r, b.spans[which[0]]))
		return
	}
	direct := false // whether a vector kernel reads which itself
	if items, tables := simd.IntsOf(dst), simd.IntsOf(which); len(dst) >= fewestForVector && kernel.HasVector() {
		// It starts again after each mark, and every draw from an empty table is one.
		direct = tables.Size == 8 && b.seldomMarks() && b.empties == 0 && !items.Overlaps(tables)
		if !direct && len(dst) >= fewBankDraws && !items.OverlapsInPart(tables) {
			b.fillChunks(source{rand: r}, items, indexesOf(which))
			return
		}
	}
	r = r.orFresh()
	for len(dst) > 0 {
		b.mustBeBuilt()
		if direct && r.ahead == 0 && b.suitsPlanes(len(dst)) {
			n := b.fillByPlanes(r, simd.IntsOf(dst), simd.IntsOf(which))
			dst, which = dst[n:], which[n:]
			continue
		}
		words, n := r.peek(len(dst)), 0
		if direct && len(words) >= fewestForVector {
			var m simd.Marks
			if n = m.Before(guessBankVector(&b.cells, b.spans, simd.IntsOf(which), words, simd.IntsOf(dst), &m)); n < len(words) {
				n += guessBankUntilMarked(&b.cells, b.spans, which[n:], words[n:], dst[n:])
			}
		} else {
			n = guessBankUntilMarked(&b.cells, b.spans, which, words, dst)
		}
		if r.ahead += n; n < len(words) {
			dst[n] = I(b.sample(r, b.spans[which[n]]))
			n++
		}
		dst, which = dst[n:], which[n:]
	}
}

func (b *Bank) fillChunks(src source, dst simd.Ints, which indexes) {
	b.mustBeBuilt()
	src = src.start().keepIDs(dst)
	var tables []uint32
	if dst.Len <= shortBatch { // clearing a whole chunk would take as long as the draws
		tables = make([]uint32, shortBatch)
	} else {
		tables = make([]uint32, simd.ChunkSize)
	}
	for at := 0; at < dst.Len; {
		if src.keys == nil && src.rand.ahead == 0 && which.Size == 8 && b.suitsPlanes(dst.Len-at) {
			at += b.fillByPlanes(src.rand, dst.From(at), which.From(at))
			continue
		}
		n := which.load(tables[:src.ready(dst.Len-at)], at, b.spans)
		words := src.peek(at, n)
		var m simd.Marks
		if b.suitsPlanes(n) {
			planes.GuessBank(b.forPlanes(), b.spans, (*simd.Chunk)(tables), (*simd.Chunk)(words), dst.From(at), &m)
		} else if guessBank(&b.cells, b.spans, tables, words, dst.From(at), &m); b.empties > 0 {
			clearEmpties(b.spans, tables[:n], dst.From(at), &m)
		}
		for i := range m.All {
			dst.Set(at+i, b.columns(b.spans[tables[i]]).settle(words[i], src, at+i))
		}
		src.advance(n)
		at += n
	}
}

func (b *Bank) suitsPlanes(draws int) bool {
	return planes.SuitBank(len(b.spans), len(b.quick), b.aliasMask, draws)
}

// fillByPlanes makes the first draws of a batch, up to a mark, and returns how many.
// r's buffer must be empty, and it is empty again only if there was no mark.
func (b *Bank) fillByPlanes(r *Rand, dst, which simd.Ints) int {
	var m simd.Marks
	r.seedIfZero()
	sure := planes.GenerateAndGuessBank(b.forPlanes(), b.spans, which, (*planes.Lanes)(&r.lanes), &r.words, dst, min(dst.Len, kernel.LongestCall)/bufferWords, &m)
	read := m.Before(bufferWords)
	r.ahead = read - bufferWords
	return sure + read
}

// clearEmpties gives no item to draws from empty tables, and unmarks them, wherever
// marks are too many to settle one by one. The indexes must be in range.
func clearEmpties(spans []span, tables []uint32, items simd.Ints, m *simd.Marks) {
	switch items.Size {
	case 1:
		clearEmptiesOf(spans, tables, simd.As[uint8](items), m)
	case 2:
		clearEmptiesOf(spans, tables, simd.As[uint16](items), m)
	case 4:
		clearEmptiesOf(spans, tables, simd.As[uint32](items), m)
	default:
		clearEmptiesOf(spans, tables, simd.As[uint64](items), m)
	}
}

func clearEmptiesOf[E simd.Unsigned](spans []span, tables []uint32, items []E, m *simd.Marks) {
	const fewMarks = 3
	first := unsafe.Pointer(&spans[0])
	for part, marks := range m {
		if bits.OnesCount64(marks) <= fewMarks {
			continue
		}
		tables := tables[64*part : min(64*part+64, len(tables))]
		items := items[64*part:][:len(tables)]
		var empties int64
		for i := len(tables) - 1; i >= 0; i-- {
			s := (*span)(unsafe.Add(first, uintptr(tables[i])*unsafe.Sizeof(span{})))
			empty := (int64(s.Size) - 1) >> 63 // all ones or zero: a branch would be a guess
			items[i] |= E(empty)
			empties = 2*empties - empty
		}
		m[part] &^= uint64(empties)
	}
}

// indexes says which table of a bank each element draws from.
type indexes struct {
	simd.Ints
	max uint64 // of the caller's type
}

func indexesOf[J Index](which []J) indexes { return indexes{simd.IntsOf(which), maxOf[J]()} }

// load fills tables with the indexes from element at on, and returns how many. It
// stops short of one that is out of range, and panics if that is the first.
//
// In a copy, the index that is checked is the one that is used, whatever is
// written to the caller's, by the batch or by a race.
func (x indexes) load(tables []uint32, at int, spans []span) int {
	n := simd.Load(tables, x.From(at), uint32(min(uint64(len(spans)-1), x.max)))
	if n == 0 {
		index := x.From(at).First()
		if index > x.max { // so it is negative
			index |= ^x.max
		}
		if signed := bits.Len64(x.max)%8 != 0; signed {
			_ = spans[int64(index)]
		}
		_ = spans[index]
		panic("alias: the slice of table indexes was changed during the draw") // the kernels need at least one draw
	}
	return n
}
