//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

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
