//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
)

func TestGuessesStayInBounds(t *testing.T) {
	const rows = 56
	betweenGuards(t, func(t *testing.T, f fence) {
		items, m := &fenced[Chunk](f, 1)[0], &fenced[Marks](f, 1)[0]
		for _, width := range narrowWidths {
			weights, words := fenced[float32](f, rows*width+(-width&3)), fenced[uint32](f, rows)
			for i := range weights {
				weights[i] = 1
			}
			// Each word is in the middle of an item, but one, which is at the end of the first.
			want := make([]uint32, rows)
			for i := range words {
				want[i] = uint32(f.IntN(width))
				words[i] = uint32((float64(want[i]) + 0.5) / float64(width) * 0x1p32)
			}
			order := f.Perm(rows)
			edge, empty, negative := order[0], order[1], order[2]
			words[edge], want[empty] = math.MaxUint32/uint32(width), math.MaxUint32
			clear(weights[empty*width:][:width])
			weights[negative*width+f.IntN(width)] = -0.5
			marked := []int{min(edge, negative), max(edge, negative)}
			if width == 1 { // a negative total is out of range, and one item has no edge
				weights[negative], words[edge], marked = 1, 1<<31, nil
			}

			*m = Marks{}
			done, outOfRange := GuessRows(items, m, weights, width, words)
			require.False(t, outOfRange)
			if !kernel.HasVector() {
				require.Zero(t, done)
				continue
			}
			require.Equal(t, rows, done)
			require.Equal(t, marked, slices.Collect(m.All), width)
			want[edge], want[negative] = items[edge], items[negative]
			require.Equal(t, want, items[:rows], width)

			for i, w := range []float32{0x1p-91, 0x1p127, nan32} {
				row := weights[order[3+i]*width:][:width]
				clear(row)
				row[0] = w
				done, outOfRange = GuessRows(items, m, weights, width, words)
				require.True(t, outOfRange)
				require.Equal(t, order[3+i]&^7, done, width)
				row[0] = 1
			}
		}
	})
}
