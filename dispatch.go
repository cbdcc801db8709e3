package alias

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/planes"
	"github.com/alias/alias/internal/race"
	"github.com/alias/alias/internal/simd"
)

// The steps of the generator, tables and banks. Each is built as those of package
// simd are: it gives the first elements to the active kernel's assembly, and the
// rest to alias_generic.go.

// Kernel names the code that makes batch draws on this CPU: "avx512", "avx2",
// "neon" or "generic". They all draw the same items.
//
// The purego build tag selects the generic kernel. On amd64 alone, so does
// GODEBUG=cpu.avx2=off, and GODEBUG=cpu.avx512f=off selects avx2. On arm64
// GODEBUG has no effect, since Go itself requires NEON.
func Kernel() string { return kernel.Active.String() }

// These are the most that a kernel keeps in registers.
//
//nolint:unused // the assembly reads them
const (
	registerCellsAVX2   = 32
	registerCellsAVX512 = 128
	registerSpansAVX512 = 64
)

func shouldPrefetch(c *cells) bool { return len(c.quick) >= kernel.PrefetchFrom }

// forPlanes returns c as package planes knows it.
func (c *cells) forPlanes() *planes.Cells {
	return &planes.Cells{AliasMask: c.aliasMask, Safe: c.safe, Quick: c.quick}
}

// generate advances every lane until words is full.
func generate(l *lanes, words *simd.Chunk) {
	if kernel.AMD64 && kernel.HasAVX512() {
		generateAVX512(l, words)
	} else if kernel.AMD64 && kernel.HasVector() {
		generateAVX2(l, words)
	} else if kernel.ARM64 && kernel.HasVector() {
		generateNEON(l, words)
	} else {
		generateGeneric(l, words)
	}
}

//go:noescape
func generateAVX512(l *lanes, words *simd.Chunk)

//go:noescape
func generateAVX2(l *lanes, words *simd.Chunk)

//go:noescape
func generateNEON(l *lanes, words *simd.Chunk)

// guessTable guesses an item for each word, and marks those in doubt. There must
// be a word, and m must be zeros.
func guessTable(c *cells, words []uint32, items simd.Ints, m *simd.Marks) {
	switch done := guessTableVector(c, words, items, m); {
	case done == len(words):
	case items.Size == 1:
		guessTableGeneric(c, words, simd.As[uint8](items), m, done)
	case items.Size == 2:
		guessTableGeneric(c, words, simd.As[uint16](items), m, done)
	case items.Size == 4:
		guessTableGeneric(c, words, simd.As[uint32](items), m, done)
	default:
		guessTableGeneric(c, words, simd.As[uint64](items), m, done)
	}
}

// guessTableVector is the assembly's part of guessTable.
func guessTableVector(c *cells, words []uint32, items simd.Ints, m *simd.Marks) (done int) {
	race.Read(c.quick[:1])
	race.Write(items.Bytes(len(words)))
	if planes.SuitTable(len(c.quick), c.aliasMask, len(words)) {
		done = len(words)
		planes.Guess(c.forPlanes(), words, items, m)
	} else if kernel.AMD64 && kernel.HasAVX512() {
		if done = items.Maskable(len(words)); done > 0 {
			guessTableAVX512(c, words[:done], items.Base, m, items.Size, shouldPrefetch(c))
		}
	} else if kernel.AMD64 && kernel.HasVector() && len(words) >= 8 {
		done = len(words) &^ 7
		guessTableAVX2(c, words[:done], items.Base, m, items.Size, shouldPrefetch(c))
	} else if kernel.ARM64 && kernel.HasVector() && len(words) >= 8 {
		done = len(words) &^ 7
		guessTableNEON(c, words[:done], items.Base, m, items.Size)
	}
	return done
}

//go:noescape
func guessTableAVX512(c *cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, prefetch bool)

//go:noescape
func guessTableAVX2(c *cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, prefetch bool)

//go:noescape
func guessTableNEON(c *cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int)

// fewestForVector is how many draws it takes to repay the call of a general vector kernel.
const fewestForVector = 16

// suitsGuessFew reports whether guessFew is the way to make so many draws.
func suitsGuessFew(c *cells, draws int) bool {
	return kernel.AMD64 && kernel.HasAVX512() && 4 <= draws && (draws <= 32 || draws <= 64 && len(c.quick) <= cellsPerLine)
}

// guessFew is guessTable with little to set up. It returns how many draws come
// before the first that is in doubt.
func guessFew(c *cells, words []uint32, items simd.Ints) (sure int) {
	if race.Enabled { // and otherwise these would keep it from being inlined
		race.Read(c.quick[:1])
		race.Write(items.Bytes(len(words)))
	}
	if kernel.AMD64 {
		return guessFewAVX512(c, words, items.Base, items.Size)
	}
	return 0
}

//go:noescape
func guessFewAVX512(c *cells, words []uint32, items unsafe.Pointer, size int) (sure int)

// generateAndGuess is generate and guessTable, for up to the given number of
// buffers. It stops after one that has marks, and returns the draws before the last.
func generateAndGuess(c *cells, l *lanes, words *simd.Chunk, items simd.Ints, buffers int, m *simd.Marks) (sure int) {
	race.Read(c.quick[:1])
	race.Write(items.Bytes(buffers * bufferWords))
	if kernel.AMD64 && planes.SuitTable(len(c.quick), c.aliasMask, bufferWords) {
		return planes.GenerateAndGuess(c.forPlanes(), (*planes.Lanes)(l), words, items, buffers, m)
	} else if kernel.AMD64 && kernel.HasAVX512() && !shouldPrefetch(c) {
		return generateAndGuessAVX512(c, l, words, items.Base, buffers, m, items.Size)
	} else if kernel.AMD64 && kernel.HasVector() {
		// Lookups in memory leave the arithmetic units free to generate words. AVX-512
		// comes here to prefetch, since then memory sets the pace.
		return generateAndGuessAVX2(c, l, words, items.Base, buffers, m, items.Size, shouldPrefetch(c))
	}
	for ; ; sure += bufferWords {
		generate(l, words)
		guessTable(c, words[:], items.From(sure), m)
		if buffers--; buffers == 0 || m.Any() {
			return sure
		}
	}
}

//go:noescape
func generateAndGuessAVX512(c *cells, l *lanes, words *simd.Chunk, items unsafe.Pointer, buffers int, m *simd.Marks, size int) (sure int)

//go:noescape
func generateAndGuessAVX2(c *cells, l *lanes, words *simd.Chunk, items unsafe.Pointer, buffers int, m *simd.Marks, size int, prefetch bool) (sure int)

// guessBank is guessTable with the table at spans[tables[i]] for word i. The indexes
// must be in range, up to the end of the last vector of 16.
func guessBank(c *cells, spans []span, tables, words []uint32, items simd.Ints, m *simd.Marks) {
	switch done := guessBankVector(c, spans, simd.IntsOf(tables), words, items, m); {
	case done == len(words):
	case items.Size == 1:
		guessBankGeneric(c, spans, tables, words, simd.As[uint8](items), m, done)
	case items.Size == 2:
		guessBankGeneric(c, spans, tables, words, simd.As[uint16](items), m, done)
	case items.Size == 4:
		guessBankGeneric(c, spans, tables, words, simd.As[uint32](items), m, done)
	default:
		guessBankGeneric(c, spans, tables, words, simd.As[uint64](items), m, done)
	}
}

// guessBankVector is the assembly's part of guessBank. It also takes 64-bit indexes,
// "direct" from the caller: it checks those, and does nothing if one is out of range.
func guessBankVector(c *cells, spans []span, tables simd.Ints, words []uint32, items simd.Ints, m *simd.Marks) (done int) {
	race.Read(spans[:1])
	race.Read(tables.Bytes(len(words)))
	race.Write(items.Bytes(len(words)))
	direct, n := tables.Size == 8, items.Maskable(len(words))
	if direct {
		n &^= 15
	}
	if kernel.AMD64 && kernel.HasAVX512() && n >= 48 { // AVX2 has less to set up
		return guessBankAVX512(c, spans, tables.Base, words[:n], items.Base, m, items.Size, direct, shouldPrefetch(c))
	} else if kernel.AMD64 && kernel.HasVector() && len(words) >= 8 {
		return guessBankAVX2(c, spans, tables.Base, words[:len(words)&^7], items.Base, m, items.Size, direct, shouldPrefetch(c))
	} else if kernel.ARM64 && kernel.HasVector() && len(words) >= 8 {
		return guessBankNEON(c, spans, tables.Base, words[:len(words)&^7], items.Base, m, items.Size, direct)
	}
	return 0
}

//go:noescape
func guessBankAVX512(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, direct, prefetch bool) (done int)

//go:noescape
func guessBankAVX2(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, direct, prefetch bool) (done int)

//go:noescape
func guessBankNEON(c *cells, spans []span, tables unsafe.Pointer, words []uint32, items unsafe.Pointer, m *simd.Marks, size int, direct bool) (done int)

// pack derives quick cells from columns.
func (l quickLayout) pack(quick []uint32, accept []float32, alias []int32) {
	done := 0
	if kernel.AMD64 && kernel.HasVector() {
		done = len(quick) &^ 7
		for from := 0; from < done; from += kernel.LongestCall {
			packAVX2(quick[from:min(from+kernel.LongestCall, done)], &accept[from], &alias[from], l.aliasMask)
		}
	}
	l.packGeneric(quick[done:], accept[done:], alias[done:])
}

//go:noescape
func packAVX2(quick []uint32, accept *float32, alias *int32, aliasMask uint32)
