//go:build linux || darwin

package simd

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kerneltest"
)

func TestAllowedRowsStayInBounds(t *testing.T) {
	eachList(t, func(t *testing.T, values []float32, set []uint64) {
		for _, width := range []int{1, 5, 8, 12, 64, 65, 129, len(values)} {
			rows := len(values) / width
			if rows == 0 {
				continue
			}
			values, dst := values[len(values)-rows*width:], atEnd[float32](t, rows*width)
			sets := kerneltest.Moved(t, slices.Repeat(set, 64)[:rows*Words(width)], true)
			want := slices.Clone(values)
			for i := range want {
				if !has(sets[i/width*Words(width):], i%width) {
					want[i] = -7
				}
			}
			Allow(dst, values, width, sets, -7)
			require.True(t, slices.Equal(want, dst), "%d rows of %d", rows, width)
			copy(dst, values)
			Allow(dst, dst, width, sets, -7)
			require.True(t, slices.Equal(want, dst), "%d rows of %d, in place", rows, width)
		}
	})
}
