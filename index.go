package alias

import (
	"fmt"
	"math"
	"unsafe"
)

// Index is any integer type that can hold an item or the number of a table.
//
// Where nothing can be drawn, an element gets the mark for no item, which has all
// bits set: -1, or the greatest value of an unsigned type. A function panics before
// it writes anything if the type cannot hold every item, and that mark where it
// can occur. So a uint8 serves a table of 256 items, but rows of only 255.
type Index interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// greatest returns the greatest value of type I.
func greatest[I Index]() uint64 {
	ones := ^I(0)
	most := uint64(math.MaxUint64) >> (64 - 8*unsafe.Sizeof(ones))
	if ones < 0 {
		return most >> 1
	}
	return most
}

// mustHold panics unless I holds each of n items and, if nothing may be drawn,
// tells them from the mark for that.
func mustHold[I Index](n int, mayBeNothing bool) {
	if ^I(0) > 0 && mayBeNothing {
		if uint64(n) > greatest[I]() {
			panic(fmt.Sprintf("alias: %T is too narrow for %d items and the mark for no item", I(0), n))
		}
	} else if n > 0 && uint64(n-1) > greatest[I]() {
		panic(fmt.Sprintf("alias: %T is too narrow for %d items", I(0), n))
	}
}

// mustMatch panics unless the named slice, of the given length, is as long as dst.
func mustMatch(dst int, name string, length int) {
	if length != dst {
		panic(fmt.Sprintf("alias: %d elements in dst and %d in %s", dst, length, name))
	}
}

// ints is a slice of any integer type. Behind it, a batch's code exists once
// and not once for each type. Floats pose as one only to be checked for overlap.
type ints struct {
	base unsafe.Pointer
	len  int
	size int // of an element, in bytes
}

func intsOf[I Index | float32](s []I) ints {
	return ints{unsafe.Pointer(unsafe.SliceData(s)), len(s), int(unsafe.Sizeof(s[0]))}
}

// unsigned is one type for each size of integer.
type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// elements returns s as a slice. E must be of its elements' size.
func elements[E unsigned](s ints) []E { return unsafe.Slice((*E)(s.base), s.len) }

// from returns the elements from i on, of which there must be some.
func (s ints) from(i int) ints { return ints{unsafe.Add(s.base, i*s.size), s.len - i, s.size} }

// bytes returns the memory of the first n elements.
func (s ints) bytes(n int) []byte { return unsafe.Slice((*byte)(s.base), n*s.size) }

func (s ints) set(i, item int) {
	switch s.size {
	case 1:
		elements[uint8](s)[i] = uint8(item)
	case 2:
		elements[uint16](s)[i] = uint16(item)
	case 4:
		elements[uint32](s)[i] = uint32(item)
	default:
		elements[uint64](s)[i] = uint64(item)
	}
}

// first returns the bits of the first element.
func (s ints) first() uint64 {
	switch s.size {
	case 1:
		return uint64(*(*uint8)(s.base))
	case 2:
		return uint64(*(*uint16)(s.base))
	case 4:
		return uint64(*(*uint32)(s.base))
	}
	return *(*uint64)(s.base)
}

func (s ints) overlaps(t ints) bool {
	a, b := uintptr(s.base), uintptr(t.base)
	return a < b+uintptr(t.len*t.size) && b < a+uintptr(s.len*s.size)
}

// straddles reports whether s and t share memory without being the same elements.
func (s ints) straddles(t ints) bool { return s != t && s.overlaps(t) }

// mustPair panics unless the named input has an element for each of dst, and is
// either dst itself or apart from it.
func mustPair(dst ints, name string, input ints) {
	mustMatch(dst.len, name, input.len)
	mustNotStraddle("dst", dst, name, input)
}

func mustNotStraddle(outputName string, output ints, inputName string, input ints) {
	if output.straddles(input) {
		panic("alias: " + outputName + " overlaps " + inputName)
	}
}
