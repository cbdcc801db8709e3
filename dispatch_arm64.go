//go:build !purego

package alias

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
)

// Go requires NEON of every arm64 CPU. Its kernel does not prefetch.
func detectVector() (vector []kernel.ID, prefetchFrom int) {
	return []kernel.ID{kernel.NEON}, math.MaxInt
}

// whole returns how many of n elements the NEON kernel takes, in groups of eight.
func whole(n int) int {
	if kernel.Active != kernel.NEON {
		return 0
	}
	return n &^ 7
}

func hasPickFew(int) bool                      { return false }
func pickFewVector(*cells, []uint32, ints) int { panic("unreachable") }

func generateAndPickVector(*cells, *lanes, *chunk, ints, int, *marks) (int, bool) { return 0, false }

func generateVector(l *lanes, words *chunk) (done bool) {
	if done = kernel.Active == kernel.NEON; done {
		generateNEON(l, words)
	}
	return done
}

func encryptVector(key *threefry, words []uint32, ids []uint64) (done int) {
	if done = whole(len(words)) &^ 15; done > 0 {
		encryptNEON(key, words[:done], &ids[0])
	}
	return done
}

func toUniformVector(dst []float32, words []uint32) (done int) {
	if done = whole(len(words)); done > 0 {
		toUniformNEON(&dst[0], words[:done])
	}
	return done
}

func pickTableVector(c *cells, words []uint32, items ints, m *marks) (done int) {
	if done = whole(len(words)); done > 0 {
		pickTableNEON(c, words[:done], items.base, m, items.size)
	}
	return done
}

func pickBankVector(c *cells, spans []span, tables ints, words []uint32, items ints, m *marks) (done int) {
	if n := whole(len(words)); n > 0 {
		done = pickBankNEON(c, spans, tables.base, words[:n], items.base, m, items.size, tables.size == 8)
	}
	return done
}

func loadVector(dst []uint32, indexes ints, last uint32) (done int) {
	if n := whole(len(dst)); n > 0 && loadNEON(dst[:n], indexes.base, indexes.size, last) {
		return n
	}
	return 0
}

func storeVector(dst ints, items []uint32) (done int) {
	if done = whole(len(items)); done > 0 {
		storeNEON(dst.base, dst.size, items[:done])
	}
	return done
}

func pickRowsVector(weights *float32, width, margin int, words []uint32, items *chunk, m *marks) (done int) {
	if done = whole(len(words)); done > 0 {
		pickRowsNEON(weights, width, margin, words[:done], &items[0], (*uint8)(unsafe.Pointer(m)))
	}
	return done
}

func sumBlocksVector(sums *float64, weights []float32) (noneNegative bool) {
	return sumBlocksNEON(sums, weights)
}

func shortenVector(dst []float32, weights []float64) (done int) {
	if done = whole(len(weights)); done > 0 {
		shortenNEON(&dst[0], weights[:done])
	}
	return done
}

func maskRowsVector(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64) (done bool) {
	if done = kernel.Active == kernel.NEON; done {
		maskRowsNEON(dst, width, weights, spans, tables, allowed)
	}
	return done
}

func subtractPeaksVector(dst *float32, logits []float32, width int, floor float32) (peak float32, done bool) {
	if done = kernel.Active == kernel.NEON && width >= 4; done {
		peak = subtractPeaksNEON(dst, logits, width, floor)
	}
	return peak, done
}

func exponentiateVector(xs []float32, temperature float32) (done bool) {
	if done = kernel.Active == kernel.NEON; done {
		exponentiateNEON(xs, temperature)
	}
	return done
}

func packVector([]uint32, []float32, []int32, uint32) (done int) { return 0 }

// The length of the slice of 32-bit values is a positive multiple of 8.
// An item takes size bytes.

//go:noescape
func generateNEON(l *lanes, words *chunk)

// encryptNEON needs a multiple of 16.
//
//go:noescape
func encryptNEON(key *threefry, words []uint32, ids *uint64)

//go:noescape
func toUniformNEON(dst *float32, words []uint32)

//go:noescape
func pickTableNEON(c *cells, words []uint32, items unsafe.Pointer, m *marks, size int)

//go:noescape
func pickBankNEON(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *marks, size int, direct bool) (done int)

//go:noescape
func loadNEON(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)

//go:noescape
func storeNEON(dst unsafe.Pointer, size int, items []uint32)

// For rows, see dispatch_rows.go.

//go:noescape
func pickRowsNEON(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)

//go:noescape
func sumBlocksNEON(sums *float64, weights []float32) (noneNegative bool)

//go:noescape
func shortenNEON(dst *float32, weights []float64)

//go:noescape
func maskRowsNEON(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64)

//go:noescape
func subtractPeaksNEON(dst *float32, logits []float32, width int, floor float32) (peak float32)

//go:noescape
func exponentiateNEON(xs []float32, temperature float32)
