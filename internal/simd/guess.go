package simd

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// NarrowRow is the widest row that a kernel gives a lane of its own.
const NarrowRow = 128

// A row can be guessed if its total is 0 or in this range, where its target
// neither underflows nor overflows.
//
//nolint:unused // the assembly reads it
var totalRange = [2]float32{0x1p-90, 0x1p127}

// GuessRows guesses the items of narrow rows that lie end to end, and marks those
// in doubt. It may read weights past the last row. It returns how many rows the
// assembly took: the portable way to search a row is in package rows. If it stopped
// because a total in the next eight rows is out of range, those need [Rescale].
func GuessRows(items *Chunk, m *Marks, weights []float32, width int, words []uint32) (done int, outOfRange bool) {
	if !kernel.AMD64 && !kernel.ARM64 || !kernel.HasVector() || len(words) < 8 {
		return 0, false
	}
	n := transposable(len(words), len(weights), width)
	race.Read(weights[:n*width])
	markBytes, margin := (*[ChunkSize / 8]uint8)(unsafe.Pointer(m)), narrowMargin(width)
	if kernel.AMD64 && kernel.HasAVX512() && n >= 16 {
		done = n&^15 - guessRowsAVX512(&weights[0], width, margin, words[:n&^15], &items[0], &markBytes[0])
	}
	if kernel.AMD64 && done < n {
		done = n - guessRowsAVX2(&weights[done*width], width, margin, words[done:n], &items[done], &markBytes[done/8])
	} else if kernel.ARM64 && n > 0 {
		done = n - guessRowsNEON(&weights[0], width, margin, words[:n], &items[0], &markBytes[0])
	}
	return done, done < n
}

// transposable returns how many of the rows, in a slice of the given length, a kernel
// can give a lane each. It takes eight rows and four columns at a time.
func transposable(rows, length, width int) int {
	if length >= rows*width+(-width&3) {
		return rows &^ 7
	}
	return (length - (-width & 3)) / width &^ 7
}

// narrowMargin is how near a running sum a draw must be marked, in units of
// 2⁻²⁴ of the total, when a kernel sums in float32. The sum and the total each
// err by under width-1 units, and their weights by 3 more if they were float64s
// or were rescaled.
// The target loses 1 with the low byte of its word, and 2 in rounding.
func narrowMargin(width int) int { return 2*width + 8 }

//go:noescape
func guessRowsAVX512(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8) (left int)

//go:noescape
func guessRowsAVX2(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8) (left int)

//go:noescape
func guessRowsNEON(weights *float32, width, margin int, words []uint32, items *uint32, m *uint8) (left int)
