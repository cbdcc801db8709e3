package simd

import (
	"math/bits"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Compress copies the values that are in a set to the start of dst, and returns
// them. dst must have room for all the values, and may be values itself.
func Compress[F Float](dst, values []F, set []uint64) []F {
	dst, set = dst[:len(values)], set[:Words(len(values))]
	race.Read(values)
	done, n := 0, 0
	for rest := asFloat32(values); len(rest) >= 64 && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector(); {
		to, part := &asFloat32(dst)[n], wholeWords(rest)
		if kernel.AMD64 && kernel.HasAVX512() {
			n += compressAVX512(to, part, &set[done/64])
		} else if kernel.AMD64 {
			n += compressAVX2(to, part, &set[done/64])
		} else if kernel.ARM64 {
			n += compressNEON(to, part, &set[done/64])
		}
		done, rest = done+len(part), rest[len(part):]
	}
	for ; done < len(values); done += 64 {
		for word := set[done/64] & lowBits[min(len(values)-done, 64)]; word != 0; word &= word - 1 {
			dst[n] = values[done+bits.TrailingZeros64(word)]
			n++
		}
	}
	return dst[:n]
}

// setLanes[b] lists the set bits of the byte b, a byte for each.
//
//nolint:unused // the assembly reads it
var setLanes = func() (lists [256]uint64) {
	for b := 1; b < len(lists); b++ {
		lists[b] = lists[b&(b-1)]<<8 | uint64(bits.TrailingZeros(uint(b)))
	}
	return lists
}()

//go:noescape
func compressAVX512(dst *float32, values []float32, set *uint64) (n int)

//go:noescape
func compressAVX2(dst *float32, values []float32, set *uint64) (n int)

//go:noescape
func compressNEON(dst *float32, values []float32, set *uint64) (n int)
