package simd

import "unsafe"

// Float is the type of a weight.
type Float interface{ float32 | float64 }

// FloatsAs returns s as a slice of another type of the same size.
func FloatsAs[To, From ~float32 | ~float64](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// asFloat32 returns values if they are float32s, which alone the assembly takes, and otherwise nothing.
func asFloat32[F Float](values []F) []float32 {
	if unsafe.Sizeof(values[0]) != 4 {
		return nil
	}
	return FloatsAs[float32](values)
}

// BitsOf returns values as integers of the same size.
func BitsOf[U int32 | int64 | uint32 | uint64, F Float](values []F) []U {
	return unsafe.Slice((*U)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
