//go:build linux || darwin

package simd

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestComparisonsStayInBounds(t *testing.T) {
	eachList(t, func(t *testing.T, values []float32, _ []uint64) {
		above, equal, pivot := atEnd[uint64](t, Words(len(values))), atEnd[uint64](t, Words(len(values))), values[0]
		nAbove, nEqual := Compare(above, equal, values, pivot)
		for j, x := range values {
			require.True(t, has(above, j) == (x > pivot) && has(equal, j) == (x == pivot), "value %d", j)
			nAbove, nEqual = nAbove-int(oneIf(x > pivot)), nEqual-int(oneIf(x == pivot))
		}
		require.Zero(t, nAbove|nEqual)
	})
}
