package simd

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// A Ruler measures running sums of weights in elements of a result, in fixed point.
//
// Start holds a constant so large that every sum·Scale + Start has one exponent. The
// bits of that float, less the constant's, are then a whole number of 2^-Shift.
type Ruler struct {
	Scale, Start float64
	Zero         uint64 // the bits of the constant
	Shift        uint64
	Doubt        uint64 // how far above a reading the truth may lie
}

// Read returns the reading for a running sum.
func (r *Ruler) Read(sum float64) uint64 { return math.Float64bits(sum*r.Scale+r.Start) - r.Zero }

// Ends sets each end to the whole part of the reading for the running sum of the
// weights up to its own. It is sure unless the doubt of some reading reaches the next
// whole number. A running sum errs by no more than if it were added up in order.
func Ends[F Float](ends []uint64, weights []F, r *Ruler) (sure bool) {
	ends = ends[:len(weights)]
	var sum float64
	var changed uint64 // the bits that doubt could change
	done := 0
	if len(weights) >= 8 && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector() {
		race.Read(weights)
		done = len(weights) &^ 7
		base, size := unsafe.Pointer(&weights[0]), int(unsafe.Sizeof(weights[0]))
		if kernel.AMD64 && kernel.HasAVX512() {
			sum, changed = endsAVX512(ends[:done], base, size, r)
		} else if kernel.AMD64 {
			sum, changed = endsAVX2(ends[:done], base, size, r)
		} else if kernel.ARM64 {
			sum, changed = endsNEON(ends[:done], base, size, r)
		}
	}
	scale, start, zero, shift, doubt := r.Scale, r.Start, r.Zero, r.Shift%64, r.Doubt
	for j := done; j < len(weights); j++ {
		sum += float64(weights[j])
		reading := math.Float64bits(sum*scale+start) - zero
		changed |= reading ^ (reading + doubt)
		ends[j] = reading >> shift
	}
	return changed>>shift == 0
}

//go:noescape
func endsAVX512(ends []uint64, weights unsafe.Pointer, size int, r *Ruler) (sum float64, changed uint64)

//go:noescape
func endsAVX2(ends []uint64, weights unsafe.Pointer, size int, r *Ruler) (sum float64, changed uint64)

//go:noescape
func endsNEON(ends []uint64, weights unsafe.Pointer, size int, r *Ruler) (sum float64, changed uint64)
