package alias

import (
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Each step of a batch has a function here. It offers the work to the active
// kernel's assembly, through a function named for the step and ending in Vector
// that each dispatch_GOARCH.go defines. That returns how many elements it did,
// which may be none, and the portable kernel does the rest.

// longestCall bounds the elements of a call into assembly, which the garbage
// collector cannot interrupt.
const longestCall = 4096

func init() {
	vector, prefetchFrom := detectVector()
	kernel.Available = append([]kernel.ID{kernel.Generic}, vector...)
	kernel.Active, kernel.PrefetchFrom = kernel.Available[len(vector)], prefetchFrom
}

// Kernel names the code that makes batch draws on this CPU: "avx512", "avx2",
// "neon" or "generic". They all draw the same items.
//
// The purego build tag selects the generic kernel. On amd64 alone, so does
// GODEBUG=cpu.avx2=off, and GODEBUG=cpu.avx512f=off selects avx2. On arm64
// GODEBUG has no effect, since Go itself requires NEON.
func Kernel() string { return kernel.Active.String() }

// generate advances every lane until words is full.
func generate(l *lanes, words *chunk) {
	if !generateVector(l, words) {
		generateGeneric(l, words)
	}
}

// encrypt sets each word to the first half of its id's ciphertext.
func encrypt(key *threefry, words []uint32, ids []uint64) {
	race.Read(ids)
	for i := encryptVector(key, words, ids); i < len(words); i++ {
		words[i] = uint32(key.encrypt(ids[i]))
	}
}

// toUniform turns words into floats in [0,1).
func toUniform(dst []float32, words []uint32) {
	race.Write(dst)
	for i := toUniformVector(dst, words); i < len(words); i++ {
		dst[i] = float32(words[i]>>8) * rowConstants.step
	}
}

func hasVector() bool { return kernel.Active != kernel.Generic }

// pickTable guesses an item for each word, and marks those in doubt. There must
// be a word, and m must be zeros.
func pickTable(c *cells, words []uint32, items ints, m *marks) {
	race.Read(c.quick[:1])
	race.Write(items.bytes(len(words)))
	switch done := pickTableVector(c, words, items, m); {
	case done == len(words):
	case items.size == 1:
		pickTableGeneric(c, words, elements[uint8](items), m, done)
	case items.size == 2:
		pickTableGeneric(c, words, elements[uint16](items), m, done)
	case items.size == 4:
		pickTableGeneric(c, words, elements[uint32](items), m, done)
	default:
		pickTableGeneric(c, words, elements[uint64](items), m, done)
	}
}

// generateAndPick is generate and pickTable, for up to the given number of
// buffers. It stops after one that has marks, and returns the draws before the last.
func generateAndPick(c *cells, l *lanes, words *chunk, items ints, buffers int, m *marks) (sure int) {
	race.Read(c.quick[:1])
	race.Write(items.bytes(buffers * bufferWords))
	if sure, done := generateAndPickVector(c, l, words, items, buffers, m); done {
		return sure
	}
	for ; ; sure += bufferWords {
		generate(l, words)
		pickTable(c, words[:], items.from(sure), m)
		if buffers--; buffers == 0 || m.any() {
			return sure
		}
	}
}

// pickBank is pickTable with the table at spans[tables[i]] for word i. The indexes
// must be in range. pickBankVector also takes 64-bit ones, "direct" from the caller:
// it checks those, and does nothing if one is out of range.
func pickBank(c *cells, spans []span, tables, words []uint32, items ints, m *marks) {
	race.Read(spans[:1])
	race.Write(items.bytes(len(words)))
	switch done := pickBankVector(c, spans, intsOf(tables), words, items, m); {
	case done == len(words):
	case items.size == 1:
		pickBankGeneric(c, spans, tables, words, elements[uint8](items), m, done)
	case items.size == 2:
		pickBankGeneric(c, spans, tables, words, elements[uint16](items), m, done)
	case items.size == 4:
		pickBankGeneric(c, spans, tables, words, elements[uint32](items), m, done)
	default:
		pickBankGeneric(c, spans, tables, words, elements[uint64](items), m, done)
	}
}

// load fills dst from s, up to the first element whose bits are above last,
// and returns how many it copied.
func (s ints) load(dst []uint32, last uint32) int {
	race.Read(s.bytes(len(dst)))
	done := loadVector(dst, s, last)
	if done == len(dst) {
		return done
	}
	switch dst, s = dst[done:], s.from(done); s.size {
	case 1:
		return done + loadGeneric(dst, elements[uint8](s), last)
	case 2:
		return done + loadGeneric(dst, elements[uint16](s), last)
	case 4:
		return done + loadGeneric(dst, elements[uint32](s), last)
	}
	return done + loadGeneric(dst, elements[uint64](s), last)
}

// store sets the first elements of s to items.
func (s ints) store(items []uint32) {
	if s.size == 4 {
		copy(elements[uint32](s), items)
		return
	}
	race.Write(s.bytes(len(items)))
	done := storeVector(s, items)
	if done == len(items) {
		return
	}
	switch items, s = items[done:], s.from(done); s.size {
	case 1:
		storeGeneric(elements[uint8](s), items)
	case 2:
		storeGeneric(elements[uint16](s), items)
	default:
		storeGeneric(elements[uint64](s), items)
	}
}
