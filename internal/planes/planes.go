// Package planes draws from small tables and banks by byte planes, with which one
// lookup serves as many draws as a vector has bytes. It has only assembly: the root
// package's portable kernel defines the draws, and makes those that do not suit planes.
//
// A short cell is the top 16 bits of the quick cell plus one, and stops at 2¹⁶-1. It is
// less than 2 above accept·2¹⁶. The two bytes of the short cells, and the aliases, are
// three planes. A kernel derives them at each call, so a table takes no more memory.
//
// The top bits of a word, times n, give a column and a 16-bit coin, and put
// frac(U·n)·2¹⁶ in [coin, coin+w). Hence:
//
//   - coin ≥ cell is surely the alias, unless coin+w passes 2¹⁶;
//   - coin ≤ cell-(w+2) is surely the column's own item.
//
// AVX2 and NEON multiply 16 bits, so w is n. A draw is safe if max(coin-cell, coin) ≤
// 2¹⁶-(n+2), in 16 bits. The rest, about 2n in 65,536, are guessed again from their whole words.
//
// AVX-512 multiplies 24 bits, so w is 2. It marks the rest, which are 4 in 65,536:
// the three coins below the cell, and the greatest coin.
package planes

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
	"github.com/alias/alias/internal/simd"
)

// Cells is the quick cells of a table or a bank, which the root's layout.go explains.
type Cells struct {
	AliasMask uint32
	Safe      uint32
	Quick     []uint32 // padded to a whole number of 16
}

// Lanes is the state of eight xoshiro256++ generators: all their first words, and so on.
type Lanes = [4][8]uint64

const bufferWords = simd.ChunkSize

// These are the most items of a table that a kernel draws from planes.
const (
	mostItemsAVX2   = 80 // past which whole cells are faster on Zen 5
	mostItemsAVX512 = 256
	mostItemsNEON   = 64
)

// These bound the banks that AVX-512 draws from planes.
const (
	mostBankTables = 64
	mostBankItems  = 128 // of each table
	mostBankCells  = 1024
)

// SuitTable reports whether planes are the way to make so many draws from a table.
func SuitTable(items int, aliasMask uint32, draws int) bool {
	if draws < 64 || aliasMask > math.MaxUint8 {
		return false
	}
	if kernel.AMD64 && kernel.HasAVX512() {
		return draws >= bufferWords && items <= mostItemsAVX512
	}
	most := mostItemsAVX2
	if kernel.ARM64 {
		most = mostItemsNEON
	}
	// The draws must repay deriving the planes. Up to 8 whole cells are quick to look up too.
	return items <= most && (draws >= 128 || items > 8) && draws >= 2*items &&
		(kernel.AMD64 || kernel.ARM64) && kernel.HasVector()
}

// SuitBank reports whether planes are the way to make so many draws from a bank
// that has so many tables and cells.
func SuitBank(tables, cells int, aliasMask uint32, draws int) bool {
	return kernel.AMD64 && draws >= bufferWords && kernel.HasAVX512() &&
		tables <= mostBankTables && cells <= min(mostBankCells, 2*draws) && aliasMask < mostBankItems
}

// Guess guesses an item for each of up to a chunk of words, and marks those in
// doubt. The draws must suit planes, and m must be zeros.
func Guess(c *Cells, words []uint32, items simd.Ints, m *simd.Marks) {
	race.Read(c.Quick[:1])
	race.Write(items.Bytes(len(words)))
	if kernel.AMD64 && kernel.HasAVX512() {
		guessAVX512(c, nil, (*simd.Chunk)(words), items.Base, 1, m, items.Size, nil, nil)
	} else if kernel.AMD64 {
		guessAVX2(c, nil, words, items.Base, 1, m, items.Size)
	} else if kernel.ARM64 {
		guessNEON(c, words, items.Base, m, items.Size)
	}
}

// GenerateAndGuess fills words from l and guesses their items, for up to the given number
// of buffers. It stops after one that has marks, and returns the draws before the last.
// It exists only on amd64.
func GenerateAndGuess(c *Cells, l *Lanes, words *simd.Chunk, items simd.Ints, buffers int, m *simd.Marks) (sure int) {
	race.Read(c.Quick[:1])
	race.Write(items.Bytes(buffers * bufferWords))
	if kernel.AMD64 && kernel.HasAVX512() {
		sure = guessAVX512(c, l, words, items.Base, buffers, m, items.Size, nil, nil)
	} else if kernel.AMD64 {
		sure = guessAVX2(c, l, words[:], items.Base, buffers, m, items.Size)
	}
	return sure
}

// GuessBank is Guess with the table at spans[tables[i]] for word i. The indexes must be
// in range. An empty table gives no item.
func GuessBank(c *Cells, spans []simd.Span, tables, words *simd.Chunk, items simd.Ints, m *simd.Marks) {
	race.Read(spans[:1])
	race.Write(items.Bytes(bufferWords))
	if kernel.AMD64 {
		guessAVX512(c, nil, words, items.Base, 1, m, items.Size, spans, unsafe.Pointer(tables))
	}
}

// GenerateAndGuessBank is GenerateAndGuess for a bank, with the user's own 64-bit indexes.
// It works in steps of 64 draws. From the first step that has a doubt or an index out of
// range, it marks every draw and writes no item. So the items may overwrite their indexes.
func GenerateAndGuessBank(c *Cells, spans []simd.Span, tables simd.Ints, l *Lanes, words *simd.Chunk, items simd.Ints, buffers int, m *simd.Marks) (sure int) {
	race.Read(spans[:1])
	race.Read(tables.Bytes(buffers * bufferWords))
	race.Write(items.Bytes(buffers * bufferWords))
	if kernel.AMD64 {
		sure = guessAVX512(c, l, words, items.Base, buffers, m, items.Size, spans, tables.Base)
	}
	return sure
}

// guessAVX2 takes 32 words or more. It generates them unless l is nil.
//
//go:noescape
func guessAVX2(c *Cells, l *Lanes, words []uint32, items unsafe.Pointer, buffers int, m *simd.Marks, size int) (sure int)

// guessAVX512 draws from a table if tables is nil. The indexes have 32 bits if l is nil.
//
//go:noescape
func guessAVX512(c *Cells, l *Lanes, words *simd.Chunk, items unsafe.Pointer, buffers int, m *simd.Marks, size int, spans []simd.Span, tables unsafe.Pointer) (sure int)

// guessNEON takes 16 words or more.
//
//go:noescape
func guessNEON(c *Cells, words []uint32, items unsafe.Pointer, m *simd.Marks, size int)
