package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Maxima writes the greatest of each 64 values, or floor if that is greater.
// It reports whether all the values are at least least, which a NaN is not.
func Maxima[F Float](maxima, values []F, least, floor F) (ok bool) {
	maxima = maxima[:Words(len(values))]
	race.Read(values)
	done, ok := 0, true
	for rest := asFloat32(values); len(rest) >= 64 && ok && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector(); {
		to, part := &asFloat32(maxima)[done/64], wholeWords(rest)
		if kernel.AMD64 && kernel.HasAVX512() {
			ok = maximaAVX512(to, part, float32(least), float32(floor))
		} else if kernel.AMD64 {
			ok = maximaAVX2(to, part, float32(least), float32(floor))
		} else if kernel.ARM64 {
			ok = maximaNEON(to, part, float32(least), float32(floor))
		}
		done, rest = done+len(part), rest[len(part):]
	}
	for ; done < len(values) && ok; done += 64 {
		maxima[done/64], ok = maxOf(values[done:min(done+64, len(values))], least, floor)
	}
	return ok
}

// maxOf is fastest when few values are above floor, since the CPU then foresees its branches.
func maxOf[F Float](values []F, least, floor F) (most F, ok bool) {
	most = floor
	for j := 0; j < len(values); j += 8 {
		for ; least < 0 && j <= len(values)-8; j += 8 { // least is -Inf, so only a NaN is bad
			v := (*[8]F)(values[j : j+8])
			if v[0] <= most && v[1] <= most && v[2] <= most && v[3] <= most && v[4] <= most && v[5] <= most && v[6] <= most && v[7] <= most {
				continue
			}
			break
		}
		for _, x := range values[j:min(j+8, len(values))] {
			if x < least || math.IsNaN(float64(x)) {
				return 0, false
			}
			if x > most {
				most = x
			}
		}
	}
	return most, true
}

//go:noescape
func maximaAVX512(maxima *float32, values []float32, least, floor float32) (ok bool)

//go:noescape
func maximaAVX2(maxima *float32, values []float32, least, floor float32) (ok bool)

//go:noescape
func maximaNEON(maxima *float32, values []float32, least, floor float32) (ok bool)
