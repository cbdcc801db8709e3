package simd

import (
	"math/bits"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Compare writes the set of the values that are above pivot and the set of those
// that equal it, and returns their sizes.
func Compare[F Float](above, equal []uint64, values []F, pivot F) (nAbove, nEqual int) {
	above, equal = above[:Words(len(values))], equal[:Words(len(values))]
	race.Read(values)
	done := 0
	for rest := asFloat32(values); len(rest) >= 64 && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector(); {
		part, a, e := wholeWords(rest), &above[done/64], &equal[done/64]
		if kernel.AMD64 && kernel.HasAVX512() {
			compareAVX512(a, e, part, float32(pivot))
		} else if kernel.AMD64 {
			compareAVX2(a, e, part, float32(pivot))
		} else if kernel.ARM64 {
			compareNEON(a, e, part, float32(pivot))
		}
		done, rest = done+len(part), rest[len(part):]
	}
	for ; done < len(values); done += 64 {
		above[done/64], equal[done/64] = compareWord(values[done:min(done+64, len(values))], pivot)
	}
	for i := range above {
		nAbove += bits.OnesCount64(above[i])
		nEqual += bits.OnesCount64(equal[i])
	}
	return nAbove, nEqual
}

func compareWord[F Float](values []F, pivot F) (above, equal uint64) {
	var atLeast uint64
	for j := len(values) - 1; j >= 0; j-- {
		above = 2*above + oneIf(values[j] > pivot)
		atLeast = 2*atLeast + oneIf(values[j] >= pivot)
	}
	return above, atLeast &^ above
}

// oneIf compiles to no branch.
func oneIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

//go:noescape
func compareAVX512(above, equal *uint64, values []float32, pivot float32)

//go:noescape
func compareAVX2(above, equal *uint64, values []float32, pivot float32)

//go:noescape
func compareNEON(above, equal *uint64, values []float32, pivot float32)
