package rows

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/reference"
	"github.com/alias/alias/internal/simd"
)

// U follows an edge for some values and then leaves it, to one side or the other.
func TestResamplingReadsOnlyTheValuesItNeeds(t *testing.T) {
	choice := rand.New(rand.NewPCG(1, 2))
	var depths [4]int
	for trial := range 300 {
		weights, k := make([]float64, 2+choice.IntN(6)), 1+choice.IntN(40)
		for j := range weights {
			weights[j] = math.Ldexp(float64(1+choice.Uint64N(1<<(trial%3*26))), trial*6-1000+choice.IntN(1+trial%5*50))
		}
		word, values := reference.ResampleEdge(weights, k, choice.IntN(len(weights)-1))
		values[choice.IntN(3)] += uint64(choice.IntN(3) - 1)

		read := 0
		want := reference.Resample(weights, k, word, func() uint64 { read++; return values[read-1] })
		depths[read]++

		total, ok := TotalOf(weights)
		require.True(t, ok)
		got, asked := make([]int, k), []int{}
		Resample(simd.IntsOf(got), weights, total, word, func(_, n int) uint64 {
			asked = append(asked, n)
			return values[n]
		})
		require.Equal(t, want, got, "%x", weights)
		require.Equal(t, []int{0, 1, 2}[:read], asked, "%x", weights)
	}
	require.Positive(t, slices.Min(depths[:]), "each depth is reached")
}
