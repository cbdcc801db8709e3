//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var chunkLengths = append([]int{255, ChunkSize}, narrowWidths...)

// wholeWeights add up exactly in any order.
func wholeWeights[F Float](f fence, n int) []F {
	weights := fenced[F](f, n)
	for i := range weights {
		weights[i] = F(1 + f.IntN(1000))
	}
	return weights
}

func TestTotalStaysInBounds(t *testing.T) {
	betweenGuards(t, totalStaysInBounds[float32])
	betweenGuards(t, totalStaysInBounds[float64])
}

func totalStaysInBounds[F Float](t *testing.T, f fence) {
	for _, n := range chunkLengths {
		weights, want := wholeWeights[F](f, n), 0.0
		for _, w := range weights {
			want += float64(w)
		}
		require.Equal(t, want, Total(weights), n)
		for i, w := range weights {
			for _, bad := range []F{-1e-45, F(nan32)} {
				weights[i] = bad
				require.True(t, math.IsNaN(Total(weights)), "%d of %d", i, n)
			}
			weights[i] = F(math.Copysign(0, -1))
			require.True(t, want-float64(w) == Total(weights), "%d of %d", i, n)
			weights[i] = w
		}
	}
}

func TestEndsStayInBounds(t *testing.T) {
	betweenGuards(t, endsStayInBounds[float32])
	betweenGuards(t, endsStayInBounds[float64])
}

func endsStayInBounds[F Float](t *testing.T, f fence) {
	const zero = 3 << 31 // so that a reading is in 2⁻²⁰
	r := Ruler{Scale: 0.5, Start: zero + 5.125, Zero: math.Float64bits(zero), Shift: 20, Doubt: 1 << 17}
	for _, n := range chunkLengths {
		weights, ends, want, sum := wholeWeights[F](f, n), fenced[uint64](f, n), make([]uint64, n), 0.0
		for j, w := range weights {
			sum += float64(w)
			want[j] = uint64(sum/2 + 5.125)
		}
		require.True(t, Ends(ends, weights, &r), n)
		require.Equal(t, want, ends)

		// Only the reading at j is then within an eighth of a whole number.
		for j := range weights {
			for i := range weights {
				weights[i] = 2
			}
			if weights[j] = 1.5; j+1 < n {
				weights[j+1] = 0.5
			}
			require.False(t, Ends(ends, weights, &r), "%d of %d", j, n)
		}
	}
}

func TestSpreadStaysInBounds(t *testing.T) {
	for _, test := range []func(*testing.T, fence){spreadStaysInBounds[uint8], spreadStaysInBounds[uint16], spreadStaysInBounds[uint32], spreadStaysInBounds[uint64]} {
		betweenGuards(t, test)
	}
}

func spreadStaysInBounds[E Unsigned](t *testing.T, f fence) {
	for _, n := range chunkLengths {
		starts, dst, want := fenced[uint32](f, n), fenced[E](f, n), make([]E, n)
		for _, gap := range []int{1, 4, 20} {
			item := uint32(3)
			for i := range starts {
				if starts[i] = 0; f.IntN(gap) == 0 && item < math.MaxUint8 {
					item++
					starts[i] = item
				}
				want[i] = E(item)
			}
			require.Equal(t, item, Spread(IntsOf(dst), starts, 3))
			require.True(t, slices.Equal(want, dst), n)
		}
	}
}
