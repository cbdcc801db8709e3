//go:build linux || darwin

package simd

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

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
