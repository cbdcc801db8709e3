package simd

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Allow copies rows that lie end to end, with none in place of each value that is
// not in its row's set. Each set starts a word. dst may be values.
func Allow[F Float](dst, values []F, width int, sets []uint64, none F) {
	words := Words(width)
	dst, sets = dst[:len(values)], sets[:len(values)/width*words]
	race.Read(values)
	race.Read(sets)
	// The assembly goes on to a multiple of 8 in each row, and so into the next.
	n := (len(values) - (-width & 7)) / width
	if n > 1 && n*width <= longestPass && &dst[0] != &values[0] && allowRows(dst, values, width, n, sets, none) {
		dst, values, sets = dst[n*width:], values[n*width:], sets[n*words:]
	}
	if width < 64 {
		allowGeneric(dst, values, width, sets, none)
		return
	}
	for ; len(values) > 0; dst, values, sets = dst[width:], values[width:], sets[words:] {
		for done := 0; done < width; {
			n := min((width-done)&^63, longestPass)
			if n == 0 || !allowRows(dst[done:], values[done:], n, 1, sets[done/64:], none) {
				n = min(width-done, 64)
				allowGeneric(dst[done:], values[done:][:n], n, sets[done/64:], none)
			}
			done += n
		}
	}
}

func allowRows[F Float](dst, values []F, width, rows int, sets []uint64, none F) (done bool) {
	to, from := asFloat32(dst), asFloat32(values)
	if from == nil || !kernel.AMD64 && !kernel.ARM64 || !kernel.HasVector() {
		return false
	}
	if kernel.AMD64 && kernel.HasAVX512() {
		allowAVX512(&to[0], &from[0], width, rows, &sets[0], float32(none))
	} else if kernel.AMD64 {
		allowAVX2(&to[0], &from[0], width, rows, &sets[0], float32(none))
	} else if kernel.ARM64 {
		allowNEON(&to[0], &from[0], width, rows, &sets[0], float32(none))
	}
	return true
}

// allowGeneric is Allow for rows of up to 64. It moves floats as integers, since the
// compiler would choose between floats with a branch.
func allowGeneric[F Float](dst, values []F, width int, sets []uint64, none F) {
	if unsafe.Sizeof(none) == 4 {
		allowBits(BitsOf[uint32](dst), BitsOf[uint32](values), width, sets, math.Float32bits(float32(none)))
	} else {
		allowBits(BitsOf[uint64](dst), BitsOf[uint64](values), width, sets, math.Float64bits(float64(none)))
	}
}

func allowBits[U uint32 | uint64](dst, values []U, width int, sets []uint64, none U) {
	dst = dst[:len(values)]
	for i, at := 0, 0; at < len(values); i++ {
		set, end := sets[i], at+width
		for ; at+4 <= end; at, set = at+4, set>>4 {
			x, y := (*[4]U)(values[at:at+4]), (*[4]U)(dst[at:at+4])
			y[0], y[1] = choose(set&1, x[0], none), choose(set&2, x[1], none)
			y[2], y[3] = choose(set&4, x[2], none), choose(set&8, x[3], none)
		}
		for ; at < end; at, set = at+1, set>>1 {
			dst[at] = choose(set&1, values[at], none)
		}
	}
}

func choose[U uint32 | uint64](bit uint64, x, none U) U {
	if bit == 0 {
		return none
	}
	return x
}

//go:noescape
func allowAVX512(dst, values *float32, width, rows int, sets *uint64, none float32)

//go:noescape
func allowAVX2(dst, values *float32, width, rows int, sets *uint64, none float32)

//go:noescape
func allowNEON(dst, values *float32, width, rows int, sets *uint64, none float32)
