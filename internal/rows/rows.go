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

// Draw draws from rows of float32. It may read weights past the last row.
func Draw(items *simd.Chunk, weights []float32, width int, words []uint32, more More) (drawn int) {
	var m simd.Marks
	done, outOfRange := 0, false
	if width <= simd.NarrowRow {
		if done, outOfRange = simd.GuessRows(items, &m, weights, width, words); outOfRange {
			done = guessRescaled32(items, &m, weights, width, words, done)
		}
	}
	return finish(items, &m, weights, width, words, done, more)
}

// Draw64 draws from rows of float64, up to [Fit64] of them.
func (s *Scratch) Draw64(items *simd.Chunk, weights []float64, width int, words []uint32, more More) (drawn int) {
	var m simd.Marks
	done, outOfRange := 0, false
	if width <= simd.NarrowRow && len(words) >= 8 && kernel.HasVector() {
		rounded := s.Weights()
		simd.ToFloat32(rounded, weights[:len(words)*width])
		if done, outOfRange = simd.GuessRows(items, &m, rounded, width, words); outOfRange {
			done = guessRescaled(s, items, &m, weights, width, words, done)
		}
	}
	return finish(items, &m, weights, width, words, done, more)
}

// finish guesses the rows from done on, and settles all that are marked.
func finish[F simd.Float](items *simd.Chunk, m *simd.Marks, weights []F, width int, words []uint32, done int, more More) (drawn int) {
	switch {
	case done == len(words):
	case width <= scannedRow:
		scan(items, m, weights, width, words, done)
	default:
		for i := done; i < len(words); i++ {
			item, sure := guess(weights[i*width:][:width], words[i])
			if items[i] = uint32(item); !sure {
				m.Add(i)
			}
		}
	}
	for i := range m.All {
		item, ok := settle(weights[i*width:][:width], words[i], i, more)
		if !ok {
			return i
		}
		items[i] = uint32(item)
	}
	return len(words)
}

// guessRescaled goes on from where [simd.GuessRows] stopped, with each row at a scale
// that suits a float32. It returns how far it got, which is not past a bad row.
func guessRescaled[F simd.Float](s *Scratch, items *simd.Chunk, m *simd.Marks, weights []F, width int, words []uint32, done int) int {
	var guesses simd.Chunk
	rescaled, fit := s.Weights(), Fit(width)
	for bad := false; !bad && len(words)-done >= 8; {
		n := min(len(words)-done, fit) &^ 7
		if !simd.Rescale(rescaled, weights[done*width:][:n*width], width) {
			break
		}
		var marks simd.Marks
		n, bad = simd.GuessRows(&guesses, &marks, rescaled, width, words[done:][:n])
		for i := range marks.All {
			m.Add(done + i)
		}
		done += copy(items[done:], guesses[:n])
	}
	return done
}

// guessRescaled32 keeps the scratch out of the frame of [Draw], which seldom needs it.
//
//go:noinline
func guessRescaled32(items *simd.Chunk, m *simd.Marks, weights []float32, width int, words []uint32, done int) int {
	return guessRescaled(new(Scratch), items, m, weights, width, words, done)
}

// ScratchWeights is how many weights a batch can make for itself at a time.
const ScratchWeights = simd.Run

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
