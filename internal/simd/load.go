package simd

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Load fills dst from indexes, up to the first whose bits are above last, and
// returns how many it copied. dst must have room for a multiple of 16.
func Load(dst []uint32, indexes Ints, last uint32) int {
	race.Read(indexes.Bytes(len(dst)))
	done, inRange := 0, false
	if kernel.AMD64 && kernel.HasAVX512() {
		done = indexes.Maskable(len(dst))
		inRange = done > 0 && loadAVX512(dst[:done], indexes.Base, indexes.Size, last)
	} else if kernel.AMD64 && kernel.HasVector() && len(dst) >= 8 {
		done = len(dst) &^ 7
		inRange = loadAVX2(dst[:done], indexes.Base, indexes.Size, last)
	} else if kernel.ARM64 && kernel.HasVector() && len(dst) >= 8 {
		done = len(dst) &^ 7
		inRange = loadNEON(dst[:done], indexes.Base, indexes.Size, last)
	}
	if !inRange {
		done = 0 // the portable loop finds the place
	}
	if done == len(dst) {
		return done
	}
	switch dst, indexes = dst[done:], indexes.From(done); indexes.Size {
	case 1:
		return done + loadGeneric(dst, As[uint8](indexes), last)
	case 2:
		return done + loadGeneric(dst, As[uint16](indexes), last)
	case 4:
		return done + loadGeneric(dst, As[uint32](indexes), last)
	}
	return done + loadGeneric(dst, As[uint64](indexes), last)
}

func loadGeneric[E Unsigned](dst []uint32, indexes []E, last uint32) int {
	indexes = indexes[:len(dst)]
	i, most := 0, uint64(last)
	for ; i < len(dst)-3; i += 4 {
		from, to := (*[4]E)(indexes[i:]), (*[4]uint32)(dst[i:])
		a, b, c, d := uint64(from[0]), uint64(from[1]), uint64(from[2]), uint64(from[3])
		if a > most || b > most || c > most || d > most {
			break
		}
		to[0], to[1], to[2], to[3] = uint32(a), uint32(b), uint32(c), uint32(d)
	}
	for ; i < len(dst); i++ {
		index := uint64(indexes[i])
		if index > most {
			break
		}
		dst[i] = uint32(index)
	}
	return i
}

//go:noescape
func loadAVX512(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)

//go:noescape
func loadAVX2(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)

//go:noescape
func loadNEON(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)
