package simd

import "unsafe"

// Several steps take or give a set of items as a bit for each: item j is bit j%64
// of word j/64.

// Words returns how many words hold a bit for each of n items.
func Words(n int) int { return int((uint(n) + 63) / 64) }

// longestPass bounds the values of a call into assembly, which the garbage
// collector cannot interrupt.
const longestPass = 16384

// asFloat32 returns values if they are float32s, which alone the assembly takes, and otherwise nothing.
func asFloat32[F Float](values []F) []float32 {
	if unsafe.Sizeof(values[0]) != 4 {
		return nil
	}
	return FloatsAs[float32](values)
}

// bitsOf returns values as integers of the same size.
func bitsOf[U uint32 | uint64, F Float](values []F) []U {
	return unsafe.Slice((*U)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// wholeWords returns the values that one call into assembly takes, 64 at a time.
func wholeWords(values []float32) []float32 {
	return values[:min(len(values)&^63, longestPass)]
}
