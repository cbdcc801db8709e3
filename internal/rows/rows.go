// Package rows draws exactly from weights that are used once.
//
// A draw is the first item whose running sum is above U times the row's total.
// The rows of a chunk are first guessed in floating point. Each guess that is too
// near an edge is marked, and then settled in fixed point.
//
// The functions take rows that lie end to end, one for each word. They write an
// item for each, and return how many they drew: all, or those before a bad row.
package rows

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/simd"
)

// More returns further bits of U for a draw that its word leaves undecided: the
// nth value after the word of the chunk's row i. The calls come in order.
type More func(i, n int) uint64

type float interface{ float32 | float64 }

// Draw draws from rows of float32. It may read weights past the last row.
func Draw(items *simd.Chunk, weights []float32, width int, words []uint32, more More) (drawn int) {
	var m simd.Marks
	done := 0
	if width <= simd.NarrowRow {
		done = simd.GuessRows(items, &m, weights, width, words)
	}
	return finish(items, &m, weights, width, words, done, more)
}

// Draw64 draws from rows of float64, up to [Fit64] of them.
func (s *Scratch) Draw64(items *simd.Chunk, weights []float64, width int, words []uint32, more More) (drawn int) {
	var m simd.Marks
	done := 0
	if width <= simd.NarrowRow && len(words) >= 8 && kernel.HasVector() {
		rounded := s.Weights()
		simd.ToFloat32(rounded, weights[:len(words)*width])
		done = simd.GuessRows(items, &m, rounded, width, words)
	}
	return finish(items, &m, weights, width, words, done, more)
}

// finish guesses the rows from done on, and settles all that are marked.
func finish[F float](items *simd.Chunk, m *simd.Marks, weights []F, width int, words []uint32, done int, more More) (drawn int) {
	switch {
	case done == len(words):
	case width <= scannedRow:
		scan(items, m, weights, width, words, done)
	default:
		for i := done; i < len(words); i++ {
			r := row[F]{numbers: weights[i*width:][:width]}
			item, sure := r.guess(words[i])
			if items[i] = uint32(item); !sure {
				m.Add(i)
			}
		}
	}
	for i := range m.All {
		r := row[F]{numbers: weights[i*width:][:width]}
		item, ok := r.settle(words[i], i, more)
		if !ok {
			return i
		}
		items[i] = uint32(item)
	}
	return len(words)
}

// ScratchWeights is how many weights a batch can make for itself at a time.
const ScratchWeights = 1024

const lineWeights = 16 // in a cache line

// A Scratch is room for weights that a batch makes, such as those of logits.
type Scratch [lineWeights + ScratchWeights + simd.Slack]float32

// Weights returns the room, with slack. It starts on a cache line, and stays at that
// offset if the stack moves, since stacks are aligned to far more than a line.
func (s *Scratch) Weights() []float32 {
	return s[-uintptr(unsafe.Pointer(s))/4%lineWeights:][:ScratchWeights+simd.Slack]
}

// Fit returns how many rows to take at a time through a scratch. Whole groups
// of them suit the kernels.
func Fit(width int) int {
	if width > ScratchWeights {
		return simd.ChunkSize // each is weighed a piece at a time
	}
	if n := ScratchWeights / width; n < 16 {
		return min(n, 8)
	}
	return ScratchWeights / width &^ 15
}

// Fit64 is Fit for rows of float64, of which only narrow ones need the scratch.
func Fit64(width int) int {
	if width > simd.NarrowRow || !kernel.HasVector() {
		return simd.ChunkSize
	}
	return Fit(width)
}

// floatsAs returns s as a slice of another type of the same size.
func floatsAs[To, From float](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}
