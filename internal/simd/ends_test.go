//go:build linux || darwin

package simd

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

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
