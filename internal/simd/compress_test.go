//go:build linux || darwin

package simd

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCompressedListsStayInBounds(t *testing.T) {
	eachList(t, func(t *testing.T, values []float32, set []uint64) {
		var want []float32
		for j, x := range values {
			if has(set, j) {
				want = append(want, x)
			}
		}
		require.True(t, slices.Equal(want, Compress(atEnd[float32](t, len(values)), values, set)))
		require.True(t, slices.Equal(want, Compress(values, values, set)), "in place")
	})
}
