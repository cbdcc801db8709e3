package alias

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/race"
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

// lightOrders returns five weights, and the chance that a, b and c are drawn first, at 25a + 5b + c.
func lightOrders() (light, chances []float64) {
	light, chances = []float64{6, 3, 0, 1, 2}, make([]float64, 125)
	for i := range chances {
		if a, b, c := i/25, i/5%5, i%5; a != b && b != c && a != c {
			chances[i] = light[a] / 12 * light[b] / (12 - light[a]) * light[c] / (12 - light[a] - light[b])
		}
	}
	return light, chances
}

// Whichever method draws them, the order of four light items must follow the
// chain of shares. Heavy items ahead of them force the slower methods.
func TestDistinctOrderFitsTheWeights(t *testing.T) {
	light, want := lightOrders()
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
			counts := make([]int, 125)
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

func filledDistinct[S Source](src S, k int, bank *Bank, which ...int) []int {
	dst := make([]int, k*len(which))
	FillDistinct(src, dst, k, bank, which)
	return dst
}

// As for SampleDistinct. Heavy items force the draw by rank, and middling ones force it only now and then.
func TestFillDistinctFitsTheWeights(t *testing.T) {
	trials := 40_000
	if testing.Short() {
		trials = 3000
	}
	light, want := lightOrders()
	for _, heavy := range [][]float64{nil, {60}, {1e18, 1e9}, slices.Repeat([]float64{30}, 7)} {
		bank, _ := bankOfRows(t, slices.Concat(light, heavy))
		k, which := len(heavy)+3, make([]int, trials)
		for _, items := range [][]int{filledDistinct(NewRand(1), k, bank, which...), filledDistinct(Keys{IDs: idsUpTo(trials)}, k, bank, which...)} {
			counts := make([]int, 125)
			for set := range slices.Chunk(items, k) {
				set = slices.DeleteFunc(set, func(item int) bool { return item >= len(light) })
				counts[set[0]*25+set[1]*5+set[2]]++
			}
			requireFit(t, counts, want)
		}
	}
}

func TestFillDistinctGivesWhatATableHas(t *testing.T) {
	bank, _ := bankOfRows(t, []float64{1e7, 1e7, 1, 1, 1}, []float64{0, 4, 0, 1e-300, 3, 0, 0, 0, 0, 0, 0, 2}, nil, []float64{0, 0})
	kerneltest.Each(t, func(t *testing.T) {
		three := filledDistinct(NewRand(1), 3, bank, 0)
		assert.ElementsMatch(t, []int{0, 1}, three[:2])
		assert.Contains(t, []int{2, 3, 4}, three[2])

		dst := make([]uint8, 30)
		FillDistinct(NewRand(1), dst, 10, bank, []int8{1, 2, 3})
		assert.ElementsMatch(t, []uint8{1, 4, 11}, dst[:3])
		assert.Equal(t, append([]uint8{3}, slices.Repeat([]uint8{255}, 26)...), dst[3:])

		r := NewRand(1)
		assert.Empty(t, filledDistinct(r, 0, bank, 0, 1))
		assert.Empty(t, filledDistinct(r, math.MaxInt, bank))
		assert.Equal(t, NewRand(1), r)
	})
}

func TestFillDistinctOfLargeAndSteepTables(t *testing.T) {
	for _, n := range []int{fewFlags, fewFlags + 1, 5000} {
		for _, ratio := range []float64{1, 0.99, 1e-18} {
			weights := make([]float64, n) // the odd items have no weight
			for i := 0; i < n; i += 2 {
				weights[i] = max(math.Pow(ratio, float64(i)), 1e-300)
			}
			bank, _ := bankOfRows(t, weights)
			keys := Keys{IDs: []uint64{5, 5}}
			all := filledDistinct(keys, n, bank, 0, 0)
			require.Equal(t, all[:n], all[n:])
			for item, count := range tally(all[:(n+1)/2], n) {
				require.Equal(t, 1-item%2, count, "n = %d: item %d", n, item)
			}
			require.Equal(t, -1, slices.Max(all[(n+1)/2:n]))
			for _, k := range []int{1, 9, manyDistinct, manyDistinct + 1, 300} {
				require.Equal(t, all[:k], filledDistinct(keys, k, bank, 0, 0)[k:], "a greater k only adds items")
			}
		}
	}
}

// A Rand whose values are all 0 draws the same item again and again.
func TestFillDistinctEndsOnAnyRandomness(t *testing.T) {
	bank, _ := bankOfRows(t, []float64{2, 1, 4, 3})
	r := NewRand(1)
	inject(r, make([]uint32, bufferWords))
	r.side = xoshiro{}
	assert.Equal(t, []int{0, 1, 2, 3, -1}, filledDistinct(r, 5, bank, 0))
}

func TestFillDistinctInPlace(t *testing.T) {
	bank, _ := testBank(t, 3, 3, 3)
	ids, which := idsUpTo(300), slices.Repeat([]uint64{0, 1, 2}, 100)
	want := make([]uint64, 300)
	FillDistinct(Keys{IDs: ids}, want, 1, bank, which)
	FillDistinct(Keys{IDs: ids}, ids, 1, bank, which)
	assert.Equal(t, want, ids)
	FillDistinct(Keys{IDs: idsUpTo(300)}, which, 1, bank, which)
	assert.Equal(t, want, which)
}

func TestFillDistinctPanicsBeforeItWrites(t *testing.T) {
	bank, _ := testBank(t, 5, 256)
	r, dst := NewRand(1), make([]uint64, 4)
	for message, call := range map[string]func(){
		"4 elements in dst do not make k = 3 for each of the 2 in which":  func() { FillDistinct(r, dst, 3, bank, []int{0, 1}) },
		"0 elements in dst do not make k = -1 for each of the 0 in which": func() { FillDistinct(r, dst[:0], -1, bank, []int{}) },
		"which[1] is -1, and the bank has 2 tables":                       func() { FillDistinct(r, dst, 2, bank, []int8{0, -1}) },
		"which[1] is 2, and the bank has 2 tables":                        func() { FillDistinct(r, dst, 2, bank, []int{0, 2}) },
		"2 elements in which and 4 in Keys.IDs":                           func() { FillDistinct(Keys{IDs: idsUpTo(4)}, dst, 2, bank, []int{0, 1}) },
		"dst overlaps which":                                              func() { FillDistinct(r, dst, 2, bank, dst[:2]) },
		"dst overlaps Keys.IDs":                                           func() { FillDistinct(Keys{IDs: dst[2:]}, dst, 2, bank, []int{0, 1}) },
		"uint8 is too narrow for 256 items and the mark for no item":      func() { FillDistinct(r, []uint8{0}, 1, bank, []int{0}) },
		"draw from a zero Bank; make one with NewBank":                    func() { FillDistinct(r, dst, 4, new(Bank), []int{0}) },
	} {
		assert.PanicsWithValue(t, "alias: "+message, call)
	}
	assert.Equal(t, make([]uint64, 4), dst)
	assert.Equal(t, NewRand(1), r)
}

func TestReplacingATableReplacesItsRanking(t *testing.T) {
	bank, _ := bankOfRows(t, []float64{1e30, 1e20, 1e10, 1}, []float64{1, 1e20}, varied(16))
	builder := NewBankBuilder(bank)
	for _, c := range []struct {
		weights []float64
		want    []int
	}{
		{[]float64{1e30, 1e20, 1e10, 1}, []int{0, 1, 2, 3}},
		{[]float64{1, 0, 1e20, 1e10}, []int{2, 3, 0, -1}},                   // in place
		{[]float64{0, 1e10, 1, 1e20, 1e30}, []int{4, 3, 1, 2}},              // at the end
		{append(make([]float64, 40), 1e10, 1e20, 1), []int{41, 40, 42, -1}}, // laid out anew
	} {
		require.NoError(t, builder.Replace(0, mustNew(t, c.weights)))
		assert.Equal(t, append(c.want, 1, 0, -1, -1), filledDistinct(NewRand(1), 4, builder.Bank(), 0, 1))
	}
}

// With -race, this shows that goroutines may be the first to rank a table together.
func TestFillDistinctFromManyGoroutines(t *testing.T) {
	bank, _ := bankOfRows(t, slices.Repeat([][]float64{{1e10, 1e30, 1, 1e20}}, 200)...)
	var group sync.WaitGroup
	for worker := range uint64(4) {
		group.Go(func() {
			for table := range bank.Len() {
				assert.Equal(t, []int{1, 3, 0, 2}, filledDistinct(NewRand(worker), 4, bank, table))
			}
		})
	}
	group.Wait()
}

func TestFillDistinctDoesNotAllocate(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		assert.Zero(t, allocs.Count(func() func() {
			bank, _ := bankOfRows(t, varied(5000), []float64{1e18, 1, 1}, []float64{1, 1e18, 1})
			r, steep := NewRand(1), 0
			return func() {
				steep++ // so that each call ranks a table
				FillDistinct(r, make([]int, 20), 10, bank, []int{0, steep})
				FillDistinct(Keys{IDs: []uint64{1, 2}}, make([]int16, 20), 10, bank, []int{0, steep})
				if !race.Enabled { // the detector makes a pool forget some of what it is given
					FillDistinct(r, make([]int, 200), 200, bank, []int{0})
				}
			}
		}))
	})
}
