// Package simd has the steps that batches are made of, apart from those of the
// generator, tables and banks. Each step has files of its own.
//
// A step is one function over slices. It gives the first elements, as many as
// suit, to the active kernel's assembly, and the rest to a portable loop, which is
// the step's definition. An architecture that lacks the step takes no elements.
package simd

import "math/bits"

const (
	// ChunkSize is the most draws that a step takes in one call.
	ChunkSize = 256

	// Slack is how many elements a step may write past the end of its result,
	// where it says so.
	Slack = 32

	// NoItem is the result where nothing can be drawn: all bits set, in any type.
	NoItem = -1

	cacheLine = 64 //nolint:unused // the assembly reads it
)

// A Chunk has a 32-bit slot for each draw that a step makes in one call.
type Chunk = [ChunkSize]uint32

// Marks has a bit for each draw of a chunk that its kernel could not vouch for.
type Marks [ChunkSize / 64]uint64

// Add marks draw i.
func (m *Marks) Add(i int) { m[i>>6] |= 1 << (i & 63) }

// Any reports whether a draw is marked.
func (m *Marks) Any() bool { return m[0]|m[1]|m[2]|m[3] != 0 }

// Before returns how many of n draws come before the first that is marked.
func (m *Marks) Before(n int) int {
	if !m.Any() {
		return n
	}
	i := 0
	for m[i] == 0 {
		i++
	}
	return 64*i + bits.TrailingZeros64(m[i])
}

// All yields the marked draws in order.
func (m *Marks) All(yield func(int) bool) {
	for i, set := range m {
		for ; set != 0; set &= set - 1 {
			if !yield(64*i + bits.TrailingZeros64(set)) {
				return
			}
		}
	}
}

// lowBits[n] has the low n bits set. The assembly reads it.
var lowBits = func() (masks [65]uint64) {
	for n := range masks {
		masks[n] = 1<<n - 1
	}
	return masks
}()
