//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSumsStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		sums := &fenced[BlockSums](f, 1)[0]
		for _, n := range runLengths {
			weights, blocks := fencedWeights[float32](f, n), (n+Block-1)/Block
			asDefined := func() []float64 {
				*sums = BlockSums{}
				total := SumBlocksAsDefined(sums, weights)
				return append(slices.Clone(sums[:blocks]), total)
			}
			for _, w := range []float32{1, 0, float32(math.Copysign(0, -1)), 1e-44, 1e38} {
				i := f.IntN(n)
				weights[i] = w
				requireAsPortable(t, asDefined, n)
				weights[i] = 0.5
			}
			want := asDefined()
			*sums = BlockSums{}
			total := SumBlocks(sums, weights)
			require.InEpsilonSlice(t, want, append(sums[:blocks:blocks], total), 5*0x1p-24, n)

			for i := n - 1; i >= 0; i -= 1 + n/130*7 {
				for _, bad := range []float32{-1e-45, nan32, inf32} {
					weights[i] = bad
					require.False(t, SumBlocks(sums, weights) <= math.MaxFloat64, "%d of %d", i, n)
					require.False(t, SumBlocksAsDefined(sums, weights) <= math.MaxFloat64, "%d of %d", i, n)
				}
				weights[i] = 1
			}
		}
	})
}

func TestATotalKeepsItsOrder(t *testing.T) {
	for blocks := 1; blocks <= Run/Block; blocks++ {
		var sums BlockSums
		var s [4]float64
		for j := range sums {
			if sums[j] = math.Exp(5 * math.Sin(float64(j*blocks))); j < blocks {
				s[j%4] += sums[j]
			}
		}
		require.Equal(t, (s[0]+s[1])+(s[2]+s[3]), sums.total(blocks*Block-1, true), blocks)
	}
}
