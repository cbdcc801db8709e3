package simd

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Rescale multiplies each row by a power of two that puts its greatest weight, unless
// that is 0, between 2⁻⁶⁷ and 2⁴¹. A product errs by under 2⁻²³ of itself plus 2⁻⁴⁹ of the
// greatest. If a weight is negative, infinite or NaN, then its product is not finite
// or the result is not ok. It may write up to [Slack] elements more.
func Rescale[F Float](dst []float32, weights []F, width int) (ok bool) {
	dst, ok = dst[:len(weights)], true
	race.Read(weights)
	done, first, single := 0, unsafe.Pointer(unsafe.SliceData(weights)), unsafe.Sizeof(F(0)) == 4
	if kernel.AMD64 && kernel.HasAVX512() && single && width <= 8 && len(weights)%(4*width) == 0 {
		lanes := uint16(1<<width - 1)
		if done = len(weights); width <= 4 {
			ok = rescale32AVX512(&dst[0], first, done, 4*width, 0x1111*lanes, 0)
		} else {
			ok = rescale32AVX512(&dst[0], first, done, 2*width, 0x0101*lanes, math.MaxUint16)
		}
	} else if kernel.AMD64 && kernel.HasVector() {
		if done = len(weights); single {
			ok = rescale32AVX2(&dst[0], first, done, width)
		} else {
			ok = rescale64AVX2(&dst[0], first, done, width)
		}
	} else if kernel.ARM64 && kernel.HasVector() && len(weights) >= width+3 {
		// These read whole vectors, past the end of a row.
		if done = (len(weights) - (-width & 3)) / width * width; single {
			ok = rescale32NEON(&dst[0], first, done, width)
		} else {
			ok = rescale64NEON(&dst[0], first, done, width)
		}
	}
	for ; done < len(weights); done += width {
		row, most := weights[done:][:width], F(0)
		for _, w := range row {
			ok = ok && w >= 0 && float64(w) <= math.MaxFloat64
			most = max(most, w)
		}
		// The complement of an exponent's bits is that of the reciprocal, times 2.
		scale := min(math.Float64frombits(^math.Float64bits(float64(most))&(0x7ff<<52)), 0x1p1023)
		for j, w := range row {
			dst[done+j] = float32(float64(w) * scale)
		}
	}
	return ok
}

//go:noescape
func rescale32AVX512(dst *float32, weights unsafe.Pointer, n, step int, lanes, paired uint16) (ok bool)

//go:noescape
func rescale32AVX2(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)

//go:noescape
func rescale64AVX2(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)

//go:noescape
func rescale32NEON(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)

//go:noescape
func rescale64NEON(dst *float32, weights unsafe.Pointer, n, width int) (ok bool)
