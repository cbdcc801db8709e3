package rows

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/simd"
)

// A guess that is never sure would give the right items too, but slowly.
func TestGuessesAreSureAtAnyScale(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		requireSure(t, []float32{1e-45, 1e-35, 1, math.MaxFloat32})
		requireSure(t, []float64{5e-324, 1e-310, 1e-280, 1e-60, 1, math.MaxFloat64})
	})
}

func TestRescalingAllocatesNothing(t *testing.T) {
	var items simd.Chunk
	weights, words := slices.Repeat([]float32{1e-35}, 16*8), slices.Repeat([]uint32{1 << 28}, 16)
	require.Zero(t, testing.AllocsPerRun(5, func() { Draw(&items, weights, 8, words, nil) }))
}

func requireSure[F simd.Float](t *testing.T, scales []F) {
	for _, width := range []int{1, 3, 8, 13, 20, 64, 100, 2000} {
		var weights []F
		var words, want []uint32
		for i := range 24 {
			weights = append(weights, slices.Repeat([]F{scales[i%len(scales)]}, width)...)
			want = append(want, uint32(i*37%width))
			words = append(words, uint32((float64(want[i])+0.5)/float64(width)*0x1p32))
			item, sure := guessClosely(weights[i*width:], words[i])
			require.True(t, sure && item == int(want[i]), "%d of %v", width, weights[i*width])
		}
		var items simd.Chunk
		var m simd.Marks
		if width <= scannedRow {
			scan(&items, &m, weights, width, words, 0)
			require.Equal(t, want, items[:len(want)])
		}
		if width <= simd.NarrowRow && kernel.HasVector() {
			items = simd.Chunk{}
			require.Equal(t, len(want), guessRescaled(new(Scratch), &items, &m, weights, width, words, 0))
			require.Equal(t, want, items[:len(want)])
		}
		require.Zero(t, m, width)
	}
}
