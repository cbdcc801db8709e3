package alias

import (
	"fmt"
	"unsafe"

	"github.com/alias/alias/internal/race"
)

// A Bank holds many tables, and draws from a different one for each element of
// a batch. It is immutable, and safe for use by many goroutines at once.
type Bank struct {
	quickLayout // that of the largest table
	spans       []span
	quick       []uint32 // the tables end to end
	accept      []float32
}

// A span is where one table lies in a bank. The assembly loads it whole.
type span struct{ size, start uint32 }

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
		quickLayout: layoutFor(largest),
		spans:       make([]span, len(tables)),
		quick:       alignedCells(int(items)),
		accept:      make([]float32, items),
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

// Fill sets dst[i] to a draw from table which[i], exactly as
//
//	for i := range dst {
//		dst[i] = tables[which[i]].Sample(r)
//	}
//
// would, down to the panic when an index is out of range. dst may be which
// itself. Fill also panics if their lengths differ.
func (b *Bank) Fill(r *Rand, dst, which []int) {
	if len(dst) != len(which) {
		panic(fmt.Sprintf("alias: Bank.Fill with %d elements in dst and %d in which", len(dst), len(which)))
	}
	// If an item is a later draw's index, the draws cannot be made side by side.
	chained := overlap(dst, which) && &dst[0] != &which[0]
	for len(dst) > 0 {
		words := r.peek(len(dst))
		n := vectorPart(len(words))
		if n == 0 || chained || !b.fillVector(r, words[:n], dst[:n], which[:n]) {
			n = pickBankGeneric(b, words, dst, which)
			if n < len(words) {
				r.ahead += n // first, since which[n] may be out of range
				c := b.columns(which[n])
				dst[n] = c.settle(r.Uint32(), r)
				dst, which = dst[n+1:], which[n+1:]
				continue
			}
		}
		r.ahead += n
		dst, which = dst[n:], which[n:]
	}
}

// overlap reports whether two slices of one length share an element.
func overlap(a, b []int) bool {
	x, y := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return max(x, y)-min(x, y) < uintptr(len(a))*unsafe.Sizeof(a[0])
}

// fillVector makes the draws, unless an index is out of range.
func (b *Bank) fillVector(r *Rand, words []uint32, dst, which []int) (inRange bool) {
	race.Read(which)
	race.Write(dst)
	if &dst[0] == &which[0] {
		var kept [bufferWords]int // a marked draw needs its index again
		which = kept[:copy(kept[:], which)]
	}
	var m marks
	marked, inRange := pickBankVector(b, words, &dst[0], &which[0], &m, shouldPrefetch(b.quick))
	if marked {
		for i := range m.all {
			dst[i] = b.columns(which[i]).settle(words[i], r)
		}
	}
	return inRange
}

func (b *Bank) columns(table int) columns {
	s := b.spans[table]
	return columns{b.accept[s.start:][:s.size], b.quick[s.start:][:s.size], b.aliasMask}
}
