package build

import (
	"math"
	"unsafe"
)

// A Weight is any integer or floating-point type.
type Weight interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// Max returns the largest weight. If one is negative, infinite or NaN, it returns 0
// and that weight's index, which is otherwise -1.
func Max[W Weight](weights []W) (most float64, bad int) {
	for i, weight := range weights {
		w := float64(weight)
		if !(w >= 0 && w <= math.MaxFloat64) {
			return 0, i
		}
		if w > most {
			most = w
		}
	}
	return most, -1
}

// Measure returns the weights as float64s, with their total. If they have to be
// converted or rescaled, that is done into scratch. It is not ok if their [Max] is 0.
func Measure[W Weight](weights []W, scratch []int64) (floats []float64, total float64, ok bool) {
	converted := asFloats(scratch)[:len(weights)]
	floats = converted
	if one := W(1); unsafe.Sizeof(one) == 8 && one/2 != 0 {
		floats = unsafe.Slice((*float64)(unsafe.Pointer(&weights[0])), len(weights))
	} else {
		for i, w := range weights {
			converted[i] = float64(w)
		}
	}
	total = Sum(floats)
	scale := scaleFor(total)
	if scale == 1 {
		return floats, total, true
	}
	if most, _ := Max(floats); most == 0 {
		return nil, 0, false
	}
	for i, w := range floats {
		converted[i] = rescale(w, scale)
	}
	return converted, Sum(converted), true
}

func asFloats(scratch []int64) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(&scratch[0])), len(scratch))
}

// scaleFor returns the factor that brings a total within the range of the
func scaleFor(total float64) float64 {
	switch {
	case total < minTotal:
		return 0x1p256
	case total <= maxTotal:
		return 1
	}
	return 0x1p-256
}

func rescale(weight, scale float64) float64 {
	scaled := float64(weight * scale)
	if scaled == 0 && weight > 0 {
		return math.SmallestNonzeroFloat64 // it must stay drawable
	}
	return scaled
}
