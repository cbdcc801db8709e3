package simd

import "unsafe"

// Ints is a slice of any integer type. Behind it, a batch's code exists once and
// not once for each type. Floats pose as one only where their addresses matter.
type Ints struct {
	Base unsafe.Pointer
	Len  int
	Size int // of an element, in bytes
}

type element interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | float32
}

// IntsOf returns the memory of s.
func IntsOf[E element](s []E) Ints {
	return Ints{unsafe.Pointer(unsafe.SliceData(s)), len(s), int(unsafe.Sizeof(s[0]))}
}

// Unsigned is one type for each size of integer.
type Unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// As returns s as a slice. E must be of its elements' size.
func As[E Unsigned](s Ints) []E { return unsafe.Slice((*E)(s.Base), s.Len) }

// From returns the elements from i on, of which there must be some.
func (s Ints) From(i int) Ints { return Ints{unsafe.Add(s.Base, i*s.Size), s.Len - i, s.Size} }

// Bytes returns the memory of the first n elements.
func (s Ints) Bytes(n int) []byte { return unsafe.Slice((*byte)(s.Base), n*s.Size) }

// Set sets element i.
func (s Ints) Set(i, item int) {
	switch s.Size {
	case 1:
		As[uint8](s)[i] = uint8(item)
	case 2:
		As[uint16](s)[i] = uint16(item)
	case 4:
		As[uint32](s)[i] = uint32(item)
	default:
		As[uint64](s)[i] = uint64(item)
	}
}

// First returns the bits of the first element.
func (s Ints) First() uint64 {
	switch s.Size {
	case 1:
		return uint64(*(*uint8)(s.Base))
	case 2:
		return uint64(*(*uint16)(s.Base))
	case 4:
		return uint64(*(*uint32)(s.Base))
	}
	return *(*uint64)(s.Base)
}

// Overlaps reports whether s and t share memory.
func (s Ints) Overlaps(t Ints) bool {
	a, b := uintptr(s.Base), uintptr(t.Base)
	return a < b+uintptr(t.Len*t.Size) && b < a+uintptr(s.Len*s.Size)
}

// OverlapsInPart reports whether s and t share memory without being the same elements.
func (s Ints) OverlapsInPart(t Ints) bool { return s != t && s.Overlaps(t) }

// Maskable returns how many of the first n elements the AVX-512 kernel should take.
// A masked vector that overhangs a page not yet in memory costs over 100 ns, so the
// last few before the end of a page are left to the portable kernel.
func (s Ints) Maskable(n int) int {
	const page = 4096
	if int(-(uintptr(s.Base)+uintptr(n*s.Size))%page) < 16*s.Size {
		return n &^ 15
	}
	return n
}
