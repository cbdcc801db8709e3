package simd

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Locate finds the first value whose running sum, from start, is above target. It returns
// that value's index, and the sums before and with it. If there is none, the index is the
// number of values.
//
// The order of the additions depends on the kernel. In every order, a sum has only the
// values up to its own, and is rounded once for each, so one margin serves all kernels.
func Locate[F Float](values []F, start, target float64) (i int, before, with float64) {
	if kernel.AMD64 && kernel.HasVector() && len(values) == Block {
		race.Read(values)
		first, size := unsafe.Pointer(&values[0]), unsafe.Sizeof(values[0])
		if kernel.HasAVX512() {
			return locateAVX512(first, size, start, target)
		}
		return locateAVX2(first, size, start, target)
	}
	for i, value := range values {
		if with = start + float64(value); with > target {
			return i, start, with
		}
		start = with
	}
	return len(values), 0, 0
}

//go:noescape
func locateAVX512(values unsafe.Pointer, size uintptr, start, target float64) (i int, before, with float64)

//go:noescape
func locateAVX2(values unsafe.Pointer, size uintptr, start, target float64) (i int, before, with float64)
