//go:build !purego

package alias

import (
	"unsafe"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"

	"github.com/alias/alias/internal/kernel"
)

func detectVector() (vector []kernel.ID, prefetchFrom int) {
	x := &cpu.X86
	if !x.HasAVX2 {
		return nil, 0
	}
	vector = []kernel.ID{kernel.AVX2}
	// The kernel does not use VBMI2. The CPUs without it, Skylake to Cooper Lake,
	// are those that slow the whole core down for 512-bit work.
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasBMI2 && x.HasAVX512VBMI2 {
		vector = append(vector, kernel.AVX512)
	}
	// Prefetching costs a pass. It pays once the 4-byte cells are eight times the
	// size of the second-level cache, and nowhere did it pay below 8 MiB.
	return vector, 2 * max(cpuid.CPU.Cache.L2, 1<<20)
}

func shouldPrefetch(c *cells) bool { return len(c.quick) >= kernel.PrefetchFrom }

// These are the most that a kernel keeps in registers.
const (
	registerCellsAVX2   = 32
	registerCellsAVX512 = 128
	registerSpansAVX512 = 64
)

// maskable returns how many of the first n elements of s the AVX-512 kernel should
// take. A masked vector that overhangs a page not yet in memory costs over 100 ns,
// so the last few before the end of a page are left to the portable kernel.
func maskable(s ints, n int) int {
	const page = 4096
	if int(-(uintptr(s.base)+uintptr(n*s.size))%page) < 16*s.size {
		return n &^ 15
	}
	return n
}

func generateVector(l *lanes, words *chunk) (done bool) {
	switch kernel.Active {
	case kernel.AVX512:
		generateAVX512(l, words)
	case kernel.AVX2:
		generateAVX2(l, words)
	default:
		return false
	}
	return true
}

func encryptVector(key *threefry, words []uint32, ids []uint64) (done int) {
	switch {
	case kernel.Active == kernel.AVX512 && len(words) >= 4: // the latency is that of a few in Go
		done = len(words)
		encryptAVX512(key, words, &ids[0])
	case kernel.Active == kernel.AVX2 && len(words) >= 32:
		done = len(words) &^ 31
		encryptAVX2(key, words[:done], &ids[0])
	}
	return done
}

func toUniformVector(dst []float32, words []uint32) (done int) {
	switch {
	case kernel.Active == kernel.AVX512:
		if done = maskable(intsOf(dst), len(words)); done > 0 {
			toUniformAVX512(&dst[0], words[:done])
		}
	case kernel.Active == kernel.AVX2 && len(words) >= 8:
		done = len(words) &^ 7
		toUniformAVX2(&dst[0], words[:done])
	}
	return done
}

func pickTableVector(c *cells, words []uint32, items ints, m *marks) (done int) {
	switch {
	case kernel.Active == kernel.AVX512:
		if done = maskable(items, len(words)); done > 0 {
			pickTableAVX512(c, words[:done], items.base, m, items.size, shouldPrefetch(c))
		}
	case kernel.Active == kernel.AVX2 && len(words) >= 8:
		done = len(words) &^ 7
		pickTableAVX2(c, words[:done], items.base, m, items.size, shouldPrefetch(c))
	}
	return done
}

// hasPickFew reports whether pickFewVector pays for n items.
func hasPickFew(n int) bool { return kernel.Active == kernel.AVX512 && 4 <= n && n <= 32 }

func pickFewVector(c *cells, words []uint32, items ints) (sure int) {
	return pickFewAVX512(c, words, items.base, items.size)
}

func generateAndPickVector(c *cells, l *lanes, words *chunk, items ints, buffers int, m *marks) (sure int, done bool) {
	switch {
	case shouldPrefetch(c):
	case kernel.Active == kernel.AVX512:
		return generateAndPickAVX512(c, l, words, items.base, buffers, m, items.size), true
	case kernel.Active == kernel.AVX2 && len(c.quick) > registerCellsAVX2:
		// Lookups in memory leave the arithmetic units free to generate words.
		// Those in AVX2's registers do not.
		return generateAndPickAVX2(c, l, words, items.base, buffers, m, items.size), true
	}
	return 0, false
}

func pickBankVector(c *cells, spans []span, tables ints, words []uint32, items ints, m *marks) (done int) {
	direct, n := tables.size == 8, maskable(items, len(words))
	if direct {
		n &^= 15
	}
	switch {
	case kernel.Active == kernel.AVX512 && n >= 48: // AVX2 has less to set up
		done = pickBankAVX512(c, spans, tables.base, words[:n], items.base, m, items.size, direct, shouldPrefetch(c))
	case kernel.Active != kernel.Generic && len(words) >= 8:
		done = pickBankAVX2(c, spans, tables.base, words[:len(words)&^7], items.base, m, items.size, direct, shouldPrefetch(c))
	}
	return done
}

func loadVector(dst []uint32, indexes ints, last uint32) (done int) {
	switch {
	case kernel.Active == kernel.AVX512:
		if n := maskable(indexes, len(dst)); n > 0 && loadAVX512(dst[:n], indexes.base, indexes.size, last) {
			return n
		}
	case kernel.Active == kernel.AVX2 && len(dst) >= 8:
		if n := len(dst) &^ 7; loadAVX2(dst[:n], indexes.base, indexes.size, last) {
			return n
		}
	}
	return 0
}

func storeVector(dst ints, items []uint32) (done int) {
	switch {
	case kernel.Active == kernel.AVX512:
		if done = maskable(dst, len(items)); done > 0 {
			storeAVX512(dst.base, dst.size, items[:done])
		}
	case kernel.Active == kernel.AVX2 && len(items) >= 8:
		done = len(items) &^ 7
		storeAVX2(dst.base, dst.size, items[:done])
	}
	return done
}

func pickRowsVector(weights *float32, width, margin int, words []uint32, items *chunk, m *marks) (done int) {
	markBytes := (*[bufferWords / 8]uint8)(unsafe.Pointer(m))
	if kernel.Active == kernel.AVX512 && len(words) >= 16 {
		done = len(words) &^ 15
		pickRowsAVX512(weights, width, margin, words[:done], &items[0], &markBytes[0])
	}
	if all := len(words) &^ 7; kernel.Active != kernel.Generic && done < all {
		rest := (*float32)(unsafe.Add(unsafe.Pointer(weights), 4*width*done))
		pickRowsAVX2(rest, width, margin, words[done:all], &items[done], &markBytes[done/8])
		done = all
	}
	return done
}

func sumBlocksVector(sums *float64, weights []float32) (noneNegative bool) {
	if kernel.Active == kernel.AVX512 {
		return sumBlocksAVX512(sums, weights)
	}
	return sumBlocksAVX2(sums, weights)
}

func shortenVector(dst []float32, weights []float64) (done int) {
	if kernel.Active != kernel.Generic && len(weights) >= 8 {
		done = len(weights) &^ 7
		shortenAVX2(&dst[0], weights[:done])
	}
	return done
}

func maskRowsVector(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64) (done bool) {
	switch kernel.Active {
	case kernel.AVX512:
		maskRowsAVX512(dst, width, weights, spans, tables, allowed)
	case kernel.AVX2:
		maskRowsAVX2(dst, width, weights, spans, tables, allowed)
	default:
		return false
	}
	return true
}

func subtractPeaksVector(dst *float32, logits []float32, width int, floor float32) (peak float32, done bool) {
	switch kernel.Active {
	case kernel.AVX512:
		return subtractPeaksAVX512(dst, logits, width, floor), true
	case kernel.AVX2:
		return subtractPeaksAVX2(dst, logits, width, floor), true
	}
	return 0, false
}

func exponentiateVector(xs []float32, temperature float32) (done bool) {
	switch kernel.Active {
	case kernel.AVX512:
		exponentiateAVX512(xs, temperature)
	case kernel.AVX2:
		exponentiateAVX2(xs, temperature)
	default:
		return false
	}
	return true
}

func packVector(quick []uint32, accept []float32, alias []int32, aliasMask uint32) (done int) {
	if kernel.Active == kernel.Generic {
		return 0
	}
	done = len(quick) &^ 7
	for from := 0; from < done; from += longestCall {
		packAVX2(quick[from:min(from+longestCall, done)], &accept[from], &alias[from], aliasMask)
	}
	return done
}

// In the AVX2 kernel, the length of the slice of 32-bit values is a positive
// multiple of 8. An item takes size bytes.

//go:noescape
func generateAVX2(l *lanes, words *chunk)

// encryptAVX2 needs a multiple of 32.
//
//go:noescape
func encryptAVX2(key *threefry, words []uint32, ids *uint64)

//go:noescape
func toUniformAVX2(dst *float32, words []uint32)

//go:noescape
func pickTableAVX2(c *cells, words []uint32, items unsafe.Pointer, m *marks, size int, prefetch bool)

//go:noescape
func generateAndPickAVX2(c *cells, l *lanes, words *chunk, items unsafe.Pointer, buffers int, m *marks, size int) (sure int)

//go:noescape
func pickBankAVX2(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *marks, size int, direct, prefetch bool) (done int)

//go:noescape
func packAVX2(quick []uint32, accept *float32, alias *int32, aliasMask uint32)

//go:noescape
func loadAVX2(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)

//go:noescape
func storeAVX2(dst unsafe.Pointer, size int, items []uint32)

// The AVX-512 kernel masks the last vector, so it takes from 1 to bufferWords elements.

//go:noescape
func generateAVX512(l *lanes, words *chunk)

//go:noescape
func encryptAVX512(key *threefry, words []uint32, ids *uint64)

//go:noescape
func toUniformAVX512(dst *float32, words []uint32)

//go:noescape
func pickFewAVX512(c *cells, words []uint32, items unsafe.Pointer, size int) (sure int)

//go:noescape
func pickTableAVX512(c *cells, words []uint32, items unsafe.Pointer, m *marks, size int, prefetch bool)

//go:noescape
func generateAndPickAVX512(c *cells, l *lanes, words *chunk, items unsafe.Pointer, buffers int, m *marks, size int) (sure int)

// pickBankAVX512 follows all the indexes in the last vector of tables. So it needs
// a multiple of 16 if direct, and otherwise that whole vector to be in range.
//
//go:noescape
func pickBankAVX512(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *marks, size int, direct, prefetch bool) (done int)

// loadAVX512 writes whole vectors, so dst must have room for the last.
//
//go:noescape
func loadAVX512(dst []uint32, indexes unsafe.Pointer, size int, last uint32) (inRange bool)

//go:noescape
func storeAVX512(dst unsafe.Pointer, size int, items []uint32)

// For rows, see dispatch_rows.go. pickRows takes a positive multiple of 8 rows, or of 16 in AVX-512.

//go:noescape
func pickRowsAVX2(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)

//go:noescape
func sumBlocksAVX2(sums *float64, weights []float32) (noneNegative bool)

//go:noescape
func shortenAVX2(dst *float32, weights []float64)

//go:noescape
func maskRowsAVX2(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64)

//go:noescape
func subtractPeaksAVX2(dst *float32, logits []float32, width int, floor float32) (peak float32)

//go:noescape
func exponentiateAVX2(xs []float32, temperature float32)

//go:noescape
func pickRowsAVX512(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8)

//go:noescape
func sumBlocksAVX512(sums *float64, weights []float32) (noneNegative bool)

//go:noescape
func maskRowsAVX512(dst *float32, width int, weights *float32, spans *span, tables []uint32, allowed *uint64)

//go:noescape
func subtractPeaksAVX512(dst *float32, logits []float32, width int, floor float32) (peak float32)

//go:noescape
func exponentiateAVX512(xs []float32, temperature float32)
