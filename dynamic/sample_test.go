package dynamic

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/chisquare"
)

// requireOdds holds seeded draws to the given odds with a chi-square test.
// Neighbouring items are pooled until they expect 50 draws.
func requireOdds(t *testing.T, table *Table, odds []float64) {
	t.Helper()
	n := 1_000_000
	if testing.Short() {
		n = 50_000
	}
	counts := make([]float64, len(odds))
	for _, i := range draws(table, 42, n) {
		counts[i]++
	}
	var chi2, cells, got, want float64
	for i, p := range odds {
		if p == 0 {
			require.Zero(t, counts[i], "item %d has no weight", i)
		}
		got, want = got+counts[i], want+p*float64(n)
		if want >= 50 {
			chi2, cells = chi2+(got-want)*(got-want)/want, cells+1
			got, want = 0, 0
		}
	}
	require.Less(t, got, 100.0)
	require.Greater(t, chisquare.Survival(chi2, max(cells-1, 1)), 1e-6, "chi-square %.1f over %v cells", chi2, cells)
}

func exactOdds(weights []float64) []float64 {
	total := new(big.Float).SetPrec(2200)
	for _, w := range weights {
		total.Add(total, big.NewFloat(w))
	}
	odds := make([]float64, len(weights))
	for i, w := range weights {
		odds[i], _ = new(big.Float).SetPrec(53).Quo(big.NewFloat(w), total).Float64()
	}
	return odds
}

func TestKnownOdds(t *testing.T) {
	requireOdds(t, newTable(t, 1, 5, 24, 70), []float64{0.01, 0.05, 0.24, 0.70})
	requireOdds(t, newTable(t, 0, 1), []float64{0, 1})
	requireOdds(t, newTable(t, 1.5e308, 1.5e308), []float64{0.5, 0.5})
	requireOdds(t, newTable(t, 1e-310, 0, 3e-310), []float64{0.25, 0, 0.75})
}

func TestOddsAfterUpdates(t *testing.T) {
	for name, family := range families {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(3, 3))
			weights := generate(500, r, family)
			table := newTable(t, weights...)
			for range 5000 {
				i := r.IntN(len(weights))
				weights[i] = family(r)
				require.NoError(t, table.Set(i, weights[i]))
			}
			requireOdds(t, table, exactOdds(weights))
		})
	}
}

func TestOddsInTheTail(t *testing.T) {
	weights := []float64{1, 0x1p-7, 0x1p-20, 0x1p-300}
	table := newTable(t, weights...)
	for _, w := range []float64{3, 2.5, 2, 1.1, 0.4, 0.1} {
		weights = append(weights, w/400)
		_, err := table.Append(w / 400)
		require.NoError(t, err)
	}
	require.GreaterOrEqual(t, table.tail().len, uint32(8))
	requireOdds(t, table, exactOdds(weights))
}

// No test can wait for a draw of odds 2^-2098, but it can see that such an
// item is reached, and that its coin is compared to the last bit.
func TestLightestItemStaysDrawable(t *testing.T) {
	table := newTable(t, math.MaxFloat64, math.SmallestNonzeroFloat64)
	require.Contains(t, table.tickets, uint16(0))
	i, ok := table.tailItem(0, 0)
	assert.True(t, ok)
	assert.Equal(t, 1, i)

	// Thresholds that agree with the coin for 10+3·32 bits, then do not.
	for seed := range uint64(20) {
		r := alias.NewRand(seed)
		hi := r.Uint64() >> 32
		lo := r.Uint64()>>32<<32 | r.Uint64()>>32
		next := r.Uint64()
		r = alias.NewRand(seed)
		assert.True(t, below(0, &source{rand: r}, hi, lo+1, coinBits+96, 1))
		assert.Equal(t, next, r.Uint64())
		assert.False(t, below(0, &source{rand: alias.NewRand(seed)}, hi, lo, coinBits+96, 1))
	}
}

func TestShortcutsEqualTheDefinition(t *testing.T) {
	for name, family := range families {
		t.Run(name, func(t *testing.T) {
			src := rand.New(rand.NewPCG(4, 4))
			table := newTable(t, generate(3000, src, family)...)
			// The second mask leaves members as few bits as in a table of 2^27.
			for _, mask := range []uint32{table.indexMask, 1<<27 - 1} {
				for i := range table.members {
					table.members[i] &^= mask ^ table.indexMask
				}
				table.indexMask = mask

				const n = 30_000
				defined, sampled, filled := make([]int, n), make([]int, n), make([]int, n)
				r1, r2, r3 := alias.NewRand(5), alias.NewRand(5), alias.NewRand(5)
				for k := range n {
					for ok := false; !ok; {
						defined[k], ok = table.attempt(r1.Uint64(), &source{rand: r1})
					}
					sampled[k], _ = table.Sample(r2)
				}
				for rest, size := filled, 0; len(rest) > 0; size++ {
					size = min(size, len(rest))
					table.fillReadingAhead(r3, rest[:size])
					rest = rest[size:]
				}
				require.True(t, slices.Equal(defined, sampled), "Sample")
				require.True(t, slices.Equal(defined, filled), "Fill")
				next := r1.Uint64()
				require.Equal(t, next, r2.Uint64())
				require.Equal(t, next, r3.Uint64())
			}
		})
	}
}

func TestDrawsOnlyRead(t *testing.T) {
	table := newTable(t, generate(1000, rand.New(rand.NewPCG(5, 5)), families["steep"])...)
	want := draws(table, 1, 20_000)
	var wg sync.WaitGroup
	for range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			assert.True(t, slices.Equal(want, draws(table, 1, len(want))))
			i, _ := table.Sample(alias.NewRand(1))
			assert.Equal(t, want[0], i)
			assert.Positive(t, table.Total())
		}()
	}
	wg.Wait()
}
