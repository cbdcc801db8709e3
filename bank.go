package alias

import (
	"fmt"
	"unsafe"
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
	raceRead(which)
	raceWrite(dst)
	switch {
	case !overlap(dst, which):
		b.fillApart(r, dst, which)
	case &dst[0] == &which[0]:
		b.fillInPlace(r, dst)
	default:
		b.fillOneByOne(r, dst, which)
	}
}

// overlap reports whether two slices of one length share an element.
func overlap(a, b []int) bool {
	x, y := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return max(x, y)-min(x, y) < uintptr(len(a))*unsafe.Sizeof(a[0])
}

func (b *Bank) fillApart(r *Rand, dst, which []int) {
	for len(dst) > 0 {
		words := r.peek(len(dst))
		var m marks
		marked, inRange := pickBank(b, words, dst, which, &m)
		if !inRange {
			b.fillOneByOne(r, dst, which) // up to the panic
			return
		}
		r.ahead += len(words)
		if marked {
			for i := range m.all {
				dst[i] = b.columns(which[i]).settle(words[i], r)
			}
		}
		dst, which = dst[len(words):], which[len(words):]
	}
}

// fillInPlace sets the indexes aside, since a marked draw needs its own again.
func (b *Bank) fillInPlace(r *Rand, dst []int) {
	var which [bufferWords]int
	for len(dst) > 0 {
		n := copy(which[:len(r.peek(len(dst)))], dst)
		b.fillApart(r, dst[:n], which[:n])
		dst = dst[n:]
	}
}

func (b *Bank) fillOneByOne(r *Rand, dst, which []int) {
	for i := range dst {
		c := b.columns(which[i])
		dst[i] = c.settle(r.Uint32(), r)
	}
}

func (b *Bank) columns(table int) columns {
	s := b.spans[table]
	return columns{b.accept[s.start:][:s.size], b.quick[s.start:][:s.size], b.aliasMask}
}
