//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMaximaStayInBounds(t *testing.T) {
	eachList(t, func(t *testing.T, values []float32, _ []uint64) {
		maxima, minusInf := atEnd[float32](t, Words(len(values))), float32(math.Inf(-1))
		for _, floor := range []float32{minusInf, 95} {
			require.True(t, Maxima(maxima, values, minusInf, floor))
			for i, block := range slices.Collect(slices.Chunk(values, 64)) {
				require.Equal(t, max(slices.Max(block), floor), maxima[i])
			}
		}
		least := slices.Min(values)
		for j := max(0, len(values)-130); j < len(values); j++ {
			was := values[j]
			values[j] = 1000
			require.True(t, Maxima(maxima, values, minusInf, 0) && maxima[j/64] == 1000, "value %d", j)
			values[j] = float32(math.NaN())
			require.False(t, Maxima(maxima, values, minusInf, 0), "value %d", j)
			values[j] = was
		}
		for j := range values {
			values[j] -= least
		}
		for j := max(0, len(values)-130); j < len(values); j++ {
			require.True(t, Maxima(maxima, values, 0, 0))
			values[j] = -1e-45
			require.False(t, Maxima(maxima, values, 0, 0), "value %d", j)
			values[j] = 0
		}
	})
}
