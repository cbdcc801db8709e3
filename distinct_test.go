package alias

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
)

func TestTooFewDistinct(t *testing.T) {
	r, dst := NewRand(1), []int{7, 7, 7}
	err := mustNew(t, []int{4, 0, 1}).SampleDistinct(r, dst)
	assert.ErrorIs(t, err, ErrTooFew)
	assert.ErrorContains(t, err, "only 2 can be drawn")
	assert.Equal(t, []int{7, 7, 7}, dst)
	assert.Equal(t, NewRand(1), r)
	assert.NoError(t, mustNew(t, []int{1}).SampleDistinct(r, nil))
}

// Whichever method draws them, the order of four light items must follow the
// chain of shares. Heavy items ahead of them force the slower methods.
func TestDistinctOrderFitsTheWeights(t *testing.T) {
	light := []float64{6, 3, 0, 1, 2}
	for name, c := range map[string]struct{ heavy, trials int }{
		"rejection": {0, 30_000},
		"clocks":    {2, 30_000},
		"rebuild":   {fewDistinct, 4000},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() {
				c.trials = 2500
			}
			table := mustNew(t, append(slices.Clone(light), slices.Repeat([]float64{1e18}, c.heavy)...))
			r, dst := NewRand(1), make([]int, c.heavy+3)
			counts, want := make([]int, 125), make([]float64, 125)
			for i := range want {
				if a, b, c := i/25, i/5%5, i%5; a != b && b != c && a != c {
					want[i] = light[a] / 12 * light[b] / (12 - light[a]) * light[c] / (12 - light[a] - light[b])
				}
			}
			for range c.trials {
				require.NoError(t, table.SampleDistinct(r, dst))
				last := dst[c.heavy:]
				counts[last[0]*25+last[1]*5+last[2]]++
			}
			requireFit(t, counts, want)
		})
	}
}

// Here the light items are the aliases of many columns each, and the leaders change often.
func TestClocksOverSharedColumns(t *testing.T) {
	weights := append(make([]float64, 30), 6, 3, 1)
	table, r, dst := mustNew(t, weights), NewRand(1), make([]int, 2)
	counts := make([]int, 9)
	for range 10_000 {
		table.drawByClocks(r, dst, new(fewItems), nil)
		counts[(dst[0]-30)*3+dst[1]-30]++
	}
	requireFit(t, counts, []float64{0, 6. * 3 / 4, 6. * 1 / 4, 3. * 6 / 7, 0, 3. * 1 / 7, 6. / 9, 3. / 9, 0})
}

func TestKnownDistinctOdds(t *testing.T) {
	r, counts := NewRand(1), make([]int, 2)
	table, dst := mustNew(t, []int{6, 3, 1}), make([]int, 2)
	for range 50_000 {
		require.NoError(t, table.SampleDistinct(r, dst))
		counts[max(dst[0], dst[1])/2]++
	}
	requireFit(t, counts, []float64{140 - 41, 41})

	clear(counts)
	table = mustNew(t, []float64{1e-6, 2e-6})
	for range 50_000 {
		require.NoError(t, table.SampleDistinct(r, dst[:1]))
		counts[dst[0]]++
	}
	requireFit(t, counts, []float64{1, 2})
}

func TestShufflesOfSteepWeights(t *testing.T) {
	for _, n := range []int{3, fewDistinct, fewDistinct + 1, 5000, 20_000} {
		for _, ratio := range []float64{1, 0.99, 0.5, 1e-18} {
			weights := make([]float64, 2*n) // the odd items have no weight
			for i := range n {
				weights[2*i] = max(math.Pow(ratio, float64(i)), 1e-300)
			}
			table, untouched := mustNew(t, weights), mustNew(t, weights)
			for _, k := range []int{min(n, 100), n} {
				r, dst := NewRand(1), make([]int, k)
				require.NoError(t, table.SampleDistinct(r, dst))
				for item, count := range tally(dst, 2*n) {
					require.True(t, count <= 1-item%2, "n = %d: item %d drawn %d times", n, item, count)
				}
				kernel.With(kernel.Generic, func() {
					again, portable := NewRand(1), make([]int, k)
					require.NoError(t, table.SampleDistinct(again, portable))
					require.Equal(t, dst, portable)
					require.Equal(t, saved(t, r), saved(t, again))
				})
			}
			require.Equal(t, untouched, table)
		}
	}
}

func TestUniformKeepsItsPrecisionNearZero(t *testing.T) {
	r := NewRand(1)
	inject(r, []uint32{0, 0, 1, 5, 7})
	assert.Equal(t, (1+5*0x1p-32)*0x1p-128, uniform(0, r))

	// It reads on until it has 40 bits, and no further.
	inject(r, []uint32{0, 1 << 8, 0, 7})
	uniform(0, r)
	assert.EqualValues(t, 7, r.Uint32())
	inject(r, []uint32{1<<8 - 1, 0, 0, 7})
	uniform(0, r)
	assert.EqualValues(t, 7, r.Uint32())
}

// The filter of a few items has a bit for each only up to this size.
func TestDistinctAtTheFiltersSize(t *testing.T) {
	for _, n := range []int{4096, 4097} {
		weights := make([]int, n)
		weights[0], weights[n-1] = 1, 1
		dst := make([]int, 2)
		require.NoError(t, mustNew(t, weights).SampleDistinct(NewRand(1), dst))
		assert.ElementsMatch(t, []int{0, n - 1}, dst)
	}
}

func TestExponential(t *testing.T) {
	const bins, width = 30, 0.1 // and one for the rest
	r, counts, want := NewRand(1), make([]int, bins+1), make([]float64, bins+1)
	for range 100_000 {
		counts[min(int(exponential(r.Uint32(), r)/width), bins)]++
	}
	for i := range bins {
		want[i] = math.Exp(-width*float64(i)) - math.Exp(-width*float64(i+1))
	}
	want[bins] = math.Exp(-width * bins)
	requireFit(t, counts, want)
}
