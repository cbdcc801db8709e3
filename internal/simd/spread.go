package simd

import (
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Spread sets the first elements of dst to the running maximum of starts, which begins
// at item, and returns its last value. So an item fills the elements from where it
// starts up to where the next does. It may change starts.
func Spread(dst Ints, starts []uint32, item uint32) (last uint32) {
	if done := len(starts) &^ 15; done > 0 && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector() {
		if dst.Size == 4 {
			item = runningMax(As[uint32](dst)[:done], starts, item)
		} else {
			item = runningMax(starts[:done], starts, item)
			Store(dst, starts[:done])
		}
		if done == len(starts) {
			return item
		}
		dst, starts = dst.From(done), starts[done:]
	}
	switch dst.Size {
	case 1:
		return spreadGeneric(As[uint8](dst), starts, item)
	case 2:
		return spreadGeneric(As[uint16](dst), starts, item)
	case 4:
		return spreadGeneric(As[uint32](dst), starts, item)
	}
	return spreadGeneric(As[uint64](dst), starts, item)
}

// Inlined, its maximum would become a branch.
//
//go:noinline
func spreadGeneric[E Unsigned](dst []E, starts []uint32, item uint32) uint32 {
	dst = dst[:len(starts)]
	i := 0
	for ; i < len(starts)-1; i += 2 {
		a, b := starts[i], starts[i+1]
		dst[i], item = E(max(item, a)), max(item, max(a, b))
		dst[i+1] = E(item)
	}
	if i < len(starts) {
		item = max(item, starts[i])
		dst[i] = E(item)
	}
	return item
}

func runningMax(dst, starts []uint32, item uint32) (last uint32) {
	race.Write(dst)
	if kernel.AMD64 && kernel.HasAVX512() {
		runningMaxAVX512(dst, &starts[0], item)
	} else if kernel.AMD64 {
		runningMaxAVX2(dst, &starts[0], item)
	} else if kernel.ARM64 {
		runningMaxNEON(dst, &starts[0], item)
	}
	return dst[len(dst)-1]
}

//go:noescape
func runningMaxAVX512(dst []uint32, starts *uint32, item uint32)

//go:noescape
func runningMaxAVX2(dst []uint32, starts *uint32, item uint32)

//go:noescape
func runningMaxNEON(dst []uint32, starts *uint32, item uint32)
