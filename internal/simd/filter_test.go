//go:build linux || darwin

package simd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kerneltest"
)

// A kernel that marked every row would still draw the right items, slowly.
func TestFilteredGuessesAreSureAndStayInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		const rows = 24
		choice := rand.New(rand.NewPCG(2, 2))
		for _, width := range []int{1, 4, 7, 12, 33, FilteredRow} {
			weights, columns := atEnd[float32](t, rows*width+-width&3), make([][]float32, width)
			masks, words := atEnd[uint64](t, rows), atEnd[uint32](t, rows)
			for i := range rows {
				masks[i], words[i] = choice.Uint64()*uint64(i%5), choice.Uint32()
				for j := range columns {
					weights[i*width+j] = float32(math.Ldexp(float64(choice.IntN(6)), i*9-116))
					columns[j] = append(columns[j], weights[i*width+j])
				}
			}
			for j := range columns {
				columns[j] = kerneltest.Moved(t, columns[j], true)
			}
			for _, cuts := range []Cuts{{width, 1, 0}, {min(3, width), 1, 0}, {width, 0.777, 0}, {width, 1, 0.5}, {(width + 1) / 2, 0.777, 0.3}} {
				f := Filter{Cuts: cuts, Width: width, Masks: masks}
				if !f.Takes(rows) {
					continue
				}
				var byRows, byColumns Chunk
				var m Marks
				require.Equal(t, rows, f.GuessRows(&byRows, &m, weights, words))
				require.Zero(t, m, "%d wide, %v", width, cuts)
				require.Equal(t, rows, f.GuessColumns(&byColumns, &m, columns, 0, words))
				require.Equal(t, byRows, byColumns)
			}
		}
	})
}
