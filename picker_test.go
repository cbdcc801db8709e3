package alias

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPickerDrawsWhatATableWould(t *testing.T) {
	weights := varied(300)
	items := make([]int, len(weights))
	for i := range items {
		items[i] = -i
	}
	picker, err := NewPicker(items, weights)
	require.NoError(t, err)
	clear(items)
	assert.Equal(t, 300, picker.Len())

	table, r, tableRand := mustNew(t, weights), NewRand(1), NewRand(1)
	for _, k := range []int{0, 1, 23, 24, 128, 129, 300} {
		got, want := make([]int, 2*k), make([]int, 2*k)
		picker.Fill(r, got[:k])
		table.Fill(tableRand, want[:k])
		require.NoError(t, picker.PickDistinct(r, got[k:]))
		require.NoError(t, table.SampleDistinct(tableRand, want[k:]))
		got, want = append(got, picker.Pick(r)), append(want, table.Sample(tableRand))
		for i := range got {
			require.Equal(t, -want[i], got[i])
		}
	}
	assert.ErrorIs(t, picker.PickDistinct(r, make([]int, 301)), ErrTooFew)
}

func TestPickerWithoutARand(t *testing.T) {
	picker, err := NewPicker([]string{"a", "never", "b"}, []int{1, 0, 1})
	require.NoError(t, err)
	var wg sync.WaitGroup
	for range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			first, second, single := make([]string, 200), make([]string, 200), make([]string, 200)
			picker.Fill(nil, first)
			picker.Fill(nil, second)
			assert.NotEqual(t, first, second) // fails once in 2²⁰⁰
			for i := range single {
				single[i] = picker.Pick(nil)
			}
			for _, drawn := range [][]string{first, single} {
				assert.Equal(t, []string{"a", "b"}, slices.Compact(slices.Sorted(slices.Values(drawn))))
			}
			assert.NoError(t, picker.PickDistinct(nil, first[:2]))
			assert.ElementsMatch(t, []string{"a", "b"}, first[:2])
			assert.InDelta(t, 0.5, Probability(picker, "a"), 1e-7)
		}()
	}
	wg.Wait()
}

func TestPickerProbability(t *testing.T) {
	picker, err := NewPicker([]string{"gold", "gem", "gold", "dust"}, []int{1, 2, 4, 1})
	require.NoError(t, err)
	assert.Equal(t, 0.625, Probability(picker, "gold"))
	assert.Zero(t, Probability(picker, "sword"))
	assert.Equal(t, 0.875, picker.ProbabilityFunc(func(item string) bool { return item[0] == 'g' }))
}

func TestBadPickers(t *testing.T) {
	_, err := NewPicker([]string{"a"}, []int{1, 2})
	assert.ErrorContains(t, err, "1 items but 2 weights")
	_, err = NewPicker([]string{"a"}, []int{-1})
	assert.ErrorIs(t, err, ErrWeight)
}

func TestChooseFitsTheWeights(t *testing.T) {
	for _, scale := range []float64{1, 5e-324, 2e306} {
		weights := []float64{1, 0, 5, 24, 70}
		scaled := slices.Clone(weights)
		for i := range scaled {
			scaled[i] *= scale
		}
		r, counts := NewRand(1), make([]int, len(weights))
		for range 20_000 {
			item, err := Choose(r, scaled)
			require.NoError(t, err)
			counts[item]++
		}
		requireFit(t, counts, weights)
	}
}

func TestChooseTakesNegativeZeroForZero(t *testing.T) {
	weights, signed := []float64{3, 0, 1}, []float64{3, math.Copysign(0, -1), 1}
	r, twin := NewRand(1), NewRand(1)
	for range 100 {
		want, _ := Choose(r, weights)
		got, err := Choose(twin, signed)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestChooseIsExactOnTheLastTicket(t *testing.T) {
	choose := func(weight float64, values ...uint64) int {
		r := NewRand(1)
		var words []uint32
		for _, v := range values {
			words = append(words, uint32(v), uint32(v>>32))
		}
		inject(r, words)
		item, err := Choose(r, []float64{weight, 1})
		require.NoError(t, err)
		return item
	}
	// The first value picks item 0's only ticket. It scales to 2^-70, and so wins below 0, 2^58.
	const firstTicket, middle = 1 << 20, math.MaxUint64 / 3
	assert.Equal(t, 0, choose(0x1p-100, firstTicket, 0, 1<<58-1))
	assert.Equal(t, 1, choose(0x1p-100, firstTicket, 0, 1<<58, middle))
	assert.Equal(t, 1, choose(0, firstTicket, middle))
	assert.Equal(t, 1, choose(0x1p-30, 0, middle), "0 is among the values that would bias the tickets")

	r := NewRand(1)
	inject(r, append([]uint32{firstTicket}, make([]uint32, 41)...))
	item, err := Choose(r, []float64{math.SmallestNonzeroFloat64, math.MaxFloat64})
	require.NoError(t, err)
	assert.Zero(t, item, "a weight that scales to nothing stays drawable")
}
