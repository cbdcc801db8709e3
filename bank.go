package alias

import "fmt"

// A Bank holds many tables, and draws from a different one for each element of
// a batch. It is immutable, and safe for use by many goroutines at once.
type Bank struct {
	cells   // the tables end to end, in a layout that serves the largest
	spans   []span
	accept  []float32
	largest int // the most items that a table has
	empties int // how many tables have nothing to draw
}

// A span is where one table lies in a bank. The assembly loads it whole, and
// trusts it to lie within quick.
//
// A table with nothing to draw has size 0, and starts at a cell that holds
// emptyCell. Its coin is always 0, so every kernel marks its draws.
type span struct{ size, start uint32 }

const emptyCell = 1

// NewBank returns a bank of copies of the tables. It keeps 8 bytes an item and
// 8 a table.
//
// The error matches [ErrEmpty] if there is no table or one is nil, and
// [ErrTooMany] if they have over 2³¹-1 items in all.
func NewBank(tables ...*Table) (*Bank, error) {
	var items uint64
	largest := 0
	for i, t := range tables {
		if t == nil || t.Len() == 0 {
			return nil, fmt.Errorf("%w in table %d of the bank", ErrEmpty, i)
		}
		items += uint64(t.Len())
		largest = max(largest, t.Len())
	}
	if err := checkCount(items); err != nil {
		return nil, err
	}
	b := &Bank{
		cells:   cells{layoutFor(largest), alignedCells(int(items))},
		spans:   make([]span, len(tables)),
		accept:  make([]float32, items),
		largest: largest,
	}
	start := 0
	for i, t := range tables {
		b.spans[i] = span{size: uint32(t.Len()), start: uint32(start)}
		b.pack(b.quick[start:start+t.Len()], t.accept, t.alias)
		start += copy(b.accept[start:], t.accept)
	}
	return b, nil
}

// Len returns the number of tables.
func (b *Bank) Len() int { return len(b.spans) }

func (b *Bank) mustBeBuilt() {
	if len(b.spans) == 0 {
		panic("alias: draw from a zero Bank; make one with NewBank")
	}
}

func (b *Bank) columns(s span) columns {
	return columns{b.accept[s.start:][:s.size], b.quick[s.start:][:s.size], b.aliasMask}
}
