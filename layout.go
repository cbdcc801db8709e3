package alias

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
)

// A Table draws the items 0 to Len()-1 by weight. It is immutable, and safe for
// use by many goroutines at once. Make one with [New] or a [Builder].
//
// A table has a column for each item. Given a real number U that is uniform in
// [0,1), a draw takes column floor(U·n). It yields that column's own item if
// frac(U·n) is below the column's accept, and the column's alias otherwise.
type Table struct {
	cells    // derived from accept and alias
	accept   []float32
	alias    []int32
	drawable int  // how many items have a positive weight
	rebuilt  bool // whether a Builder has overwritten an earlier result with this one
}

// cells is all that a kernel sees of a table or a bank.
type cells struct {
	quickLayout
	quick []uint32
}

const (
	cacheLine    = 64
	cellsPerLine = cacheLine / 4

	// maxItems is 2³¹-1, or on a 32-bit target what the address space allows.
	maxItems = min(math.MaxInt32, math.MaxInt/16)
)

// resize gives t room for n columns, in the memory it has if that is enough.
// Each array starts on a cache line and is padded to the end of one.
func (t *Table) resize(n int) {
	if n > cap(t.quick) {
		stride := wholeLines(n)
		memory := alignedCells(3 * stride)
		t.quick = memory[:stride:stride]
		kernel.AskForHugePages(memory[:2*stride]) // the cells, and the accepts that settle their marks
		t.accept = unsafe.Slice((*float32)(unsafe.Pointer(&memory[stride])), stride)
		t.alias = unsafe.Slice((*int32)(unsafe.Pointer(&memory[2*stride])), stride)
	}
	t.quick, t.accept, t.alias = t.quick[:n], t.accept[:n], t.alias[:n]
	t.quickLayout = layoutFor(n)
}

func wholeLines(n int) int { return (n + cellsPerLine - 1) &^ (cellsPerLine - 1) }

// alignedCells returns n cells that start on a cache line.
func alignedCells(n int) []uint32 {
	// The allocator aligns a whole number of lines, but does not promise to.
	memory := make([]uint32, wholeLines(n))
	if cellsToLine(memory) != 0 {
		memory = make([]uint32, wholeLines(n)+cellsPerLine)
		memory = memory[cellsToLine(memory):]
	}
	return memory[:n]
}

func cellsToLine(memory []uint32) uintptr {
	return -uintptr(unsafe.Pointer(&memory[0])) % cacheLine / 4
}

// A quickLayout says how to read quick cells, which decide nearly every draw
// with one 32-bit word and one load.
//
// A word u is the start of U. The high half of u·n is the column, and the low
// half, the coin, puts frac(U·n)·2³² in [coin, coin+n). The column's threshold
// is accept·2³². Its quick cell is the first integer above the threshold whose low
// k bits are the alias, so it is at most 2ᵏ above. Hence:
//
//   - coin ≥ cell is surely the alias, unless coin+n passes 2³² into the next column;
//   - coin ≤ cell-(n+2ᵏ) is surely the column's own item.
//
// In wrapping arithmetic, max(coin-cell, coin) > 2³²-(n+2ᵏ) catches all the
// rest. Those draws are marked, and go to settle.
type quickLayout struct {
	aliasMask uint32 // 2ᵏ-1
	safe      uint32 // 2³²-(n+2ᵏ)
}

// layoutFor returns a layout that serves tables of up to n items.
func layoutFor(n int) quickLayout {
	span := uint32(1) << bits.Len32(uint32(n-1))
	return quickLayout{aliasMask: span - 1, safe: -(uint32(n) + span)}
}

// seldomMarks reports whether most chunks have no mark.
func (l quickLayout) seldomMarks() bool { return -l.safe <= 1<<20 }

// packGeneric derives quick cells from columns.
func (l quickLayout) packGeneric(quick []uint32, accept []float32, alias []int32) {
	accept, alias = accept[:len(quick)], alias[:len(quick)]
	// A cell that would pass 2³² stops at the top, where every coin is marked.
	highest := int64(^l.aliasMask) - 1
	for i := range quick {
		threshold, other := uint32(min(int64(accept[i]*0x1p32), highest)), uint32(alias[i])
		quick[i] = ((threshold - other) | l.aliasMask) + 1 + other
	}
}

// guessWord is guess for a word of a table.
func (t *Table) guessWord(word uint32) (item uint64, marked bool) {
	product := uint64(word) * uint64(len(t.quick))
	return t.guess(product, t.quick[product>>32])
}

// guess maps a word's product with n, and the cell of its column, to an item.
// The item is right unless the draw is marked.
func (l quickLayout) guess(product uint64, cell uint32) (item uint64, marked bool) {
	coin := uint32(product)
	past := coin - cell
	item = uint64(cell & l.aliasMask)
	if coin < past { // so the coin is below the cell
		item = product >> 32
	}
	return item, coin > l.safe || past > l.safe
}
