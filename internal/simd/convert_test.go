//go:build linux || darwin

package simd

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestConversionsStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		for _, n := range runLengths {
			weights, dst := fencedWeights[float64](f, n), fenced[float32](f, n)
			weights[f.IntN(n)], weights[f.IntN(n)], weights[f.IntN(n)] = 0, 1e-300, -1e-300
			ToFloat32(dst, weights)
			for i, w := range weights {
				got := float64(dst[i])
				if !(math.Abs(got-w) <= max(3*0x1p-24*w, 0x1p-148)) || (got > 0) != (w > 0) || (got < 0) != (w < 0) {
					require.Equal(t, w, got, "%d of %d", i, n)
				}
			}
		}
	})
}
