package alias

import (
	"fmt"
	"unsafe"

	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/simd"
)

// A Bank holds many tables, and draws from a different one for each element of a
// batch. It is immutable, and safe for use by many goroutines at once. Make one
// with [NewBank] or [NewBankRows]. To replace tables, use a [BankBuilder].
type Bank struct {
	cells   // the tables end to end, in a layout that serves the largest
	spans   []span
	accept  []float32
	largest int // the most items that a table has
	empties int // how many tables have nothing to draw
	masked  *lazyWeights
	ranks   *lazyRanks
}

// A span is where one table lies in a bank. The assembly trusts it to lie within quick.
//
// A table with nothing to draw has size 0, and starts at a column of zeros. Its
// coin is always 0, which that column's cell marks.
type span = simd.Span

// columnsFor returns how many columns of a bank a table of this size takes up.
func columnsFor(size int) int { return max(size, 1) }

// NewBank returns a bank of copies of the tables. The bank takes 8 bytes for each
// item and 8 for each table.
//
// A [Builder] overwrites its table each time, so two results of one Builder are
// an error. Use [NewBankRows] to build many tables at once.
//
// The error matches [ErrEmpty] if there is no table or one is nil, and
// [ErrTooMany] if they have over 2³¹-1 items in all.
func NewBank(tables ...*Table) (*Bank, error) {
	var items uint64
	for i, t := range tables {
		if t == nil || t.Len() == 0 {
			return nil, errNoTable(i)
		}
		items += uint64(t.Len())
	}
	if err := checkNotOverwritten(tables); err != nil {
		return nil, err
	}
	return makeBank(len(tables), items, func(i int, accept []float32, alias []int32) (int, error) {
		return tables[i].copyTo(accept, alias), nil
	})
}

// checkNotOverwritten looks for two results of one Builder. It compares their
// memory, which a copy of the Table struct shares too.
func checkNotOverwritten(tables []*Table) error {
	last := map[*uint32]int{}
	for i, t := range tables {
		if t.rebuilt {
			last[&t.quick[0]] = i
		}
	}
	for i, t := range tables {
		if j, ok := last[&t.quick[0]]; ok && j != i {
			return fmt.Errorf("alias: tables %d and %d of the bank come from one Builder, which keeps only its last table; "+
				"make each with New, or use NewBankRows", min(i, j), max(i, j))
		}
	}
	return nil
}

// NewBankRows returns a bank whose table i is the one that [New] builds from
// weights[offsets[i]:offsets[i+1]]. So there is one more offset than there are
// tables, as in a compressed sparse row matrix or a graph's edge list.
//
// A row may have no weights, or only zeros. Its table is then empty, and a draw
// from it has all bits set: -1, or the maximum of an unsigned type.
//
// It builds in place, with under 1 MB of memory besides the bank's, and neither
// keeps nor changes its arguments.
//
// The error for a bad weight names its row and column, and wraps a [*WeightError]
// with its index in weights. The error matches [ErrEmpty] if there are no rows,
// and [ErrTooMany] if there are over 2³¹-1 items. An offset that is out of range
// or out of order is an error too.
func NewBankRows[W Weight, I Index](weights []W, offsets []I) (*Bank, error) {
	if len(offsets) < 2 {
		return nil, fmt.Errorf("%w: even one row needs 2 offsets, but offsets has %d", ErrEmpty, len(offsets))
	}
	var columns uint64
	longest := 0
	for i, offset := range offsets {
		switch {
		case offset < 0 || uint64(offset) > uint64(len(weights)):
			return nil, fmt.Errorf("alias: offsets[%d] is %d, outside the %d weights", i, offset, len(weights))
		case i == 0:
		case offset < offsets[i-1]:
			return nil, fmt.Errorf("alias: offsets[%d] is %d, less than the %d before it", i, offset, offsets[i-1])
		default:
			size := int(offset - offsets[i-1])
			columns, longest = columns+uint64(columnsFor(size)), max(longest, size)
		}
	}
	memory := build.NewRows(longest)
	return makeBank(len(offsets)-1, columns, func(i int, accept []float32, alias []int32) (int, error) {
		row := weights[offsets[i]:offsets[i+1]]
		if build.Row(memory, accept, alias, row) {
			return len(row), nil
		}
		if _, bad := build.Max(row); bad >= 0 {
			return 0, &rowError{WeightError{int(offsets[i]) + bad, float64(row[bad])}, i, bad, false}
		}
		return 0, nil
	})
}

func errNoTable(i int) error { return fmt.Errorf("%w in table %d of the bank", ErrEmpty, i) }

func (t *Table) copyTo(accept []float32, alias []int32) (size int) {
	copy(accept, t.accept)
	return copy(alias, t.alias)
}

// makeBank returns a bank with memory for the given number of columns, which is
// at least the room of all its tables. write puts each table's columns at the
// start of the memory that is left, and returns its size.
func makeBank(tables int, columns uint64, write func(table int, accept []float32, alias []int32) (size int, err error)) (*Bank, error) {
	if err := checkCount(columns); err != nil {
		return nil, err
	}
	b := &Bank{spans: make([]span, tables), masked: new(lazyWeights), ranks: new(lazyRanks)}
	accept, quick := make([]float32, columns), alignedCells(int(columns))
	kernel.AskForHugePages(quick)
	// The aliases wait in the cells until the largest table, and so the layout, is known.
	alias := unsafe.Slice((*int32)(unsafe.Pointer(&quick[0])), columns)
	end := 0
	for i := range b.spans {
		size, err := write(i, accept[end:], alias[end:])
		if err != nil {
			return nil, err
		}
		if size == 0 {
			b.empties++
		}
		b.spans[i], b.largest = span{Size: uint32(size), Start: uint32(end)}, max(b.largest, size)
		end += columnsFor(size)
	}
	b.cells, b.accept = cells{layoutFor(columnsFor(b.largest)), quick[:end]}, accept[:end]
	b.pack(b.quick, accept, alias)
	return b, nil
}

// Len returns the number of tables.
func (b *Bank) Len() int { return len(b.spans) }

// Table returns a copy of table i, or nil if that table is empty. It takes time
// in proportion to the table's size, and panics if there is no such table.
func (b *Bank) Table(i int) *Table {
	b.mustBeBuilt()
	c := b.columns(b.spans[i])
	if len(c.accept) == 0 {
		return nil
	}
	t := new(Table)
	t.resize(len(c.accept))
	c.copyTo(t.accept, t.alias)
	t.derive()
	return t
}

func (c columns) copyTo(accept []float32, alias []int32) (size int) {
	for i, cell := range c.quick {
		alias[i] = int32(cell & c.aliasMask)
	}
	return copy(accept, c.accept)
}

func (b *Bank) mustBeBuilt() {
	if len(b.spans) == 0 {
		panic("alias: draw from a zero Bank; make one with NewBank")
	}
}

func (b *Bank) columns(s span) columns {
	return columns{b.accept[s.Start:][:s.Size], b.quick[s.Start:][:s.Size], b.aliasMask}
}
