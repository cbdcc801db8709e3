package simd

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Store sets the first elements of dst to items. [NoItem] keeps all its bits set.
func Store(dst Ints, items []uint32) {
	if dst.Size == 4 {
		copy(As[uint32](dst), items)
		return
	}
	race.Write(dst.Bytes(len(items)))
	done := 0
	if kernel.AMD64 && kernel.HasAVX512() {
		if done = dst.Maskable(len(items)); done > 0 {
			storeAVX512(dst.Base, dst.Size, items[:done])
		}
	} else if kernel.AMD64 && kernel.HasVector() && len(items) >= 8 {
		done = len(items) &^ 7
		storeAVX2(dst.Base, dst.Size, items[:done])
	} else if kernel.ARM64 && kernel.HasVector() && len(items) >= 8 {
		done = len(items) &^ 7
		storeNEON(dst.Base, dst.Size, items[:done])
	}
	if done == len(items) {
		return
	}
	switch dst, items = dst.From(done), items[done:]; dst.Size {
	case 1:
		storeGeneric(As[uint8](dst), items)
	case 2:
		storeGeneric(As[uint16](dst), items)
	default:
		storeGeneric(As[uint64](dst), items)
	}
}

func storeGeneric[E Unsigned](dst []E, items []uint32) {
	dst = dst[:len(items)]
	for i, item := range items {
		dst[i] = E(int32(item))
	}
}

//go:noescape
func storeAVX512(dst unsafe.Pointer, size int, items []uint32)

//go:noescape
func storeAVX2(dst unsafe.Pointer, size int, items []uint32)

//go:noescape
func storeNEON(dst unsafe.Pointer, size int, items []uint32)
