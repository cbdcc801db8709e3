package alias

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/race"
)

// asColumns returns rows of the given width as a column for each item.
func asColumns[F ~float32 | ~float64](weights []F, width int) [][]F {
	columns := make([][]F, width)
	for i, w := range weights {
		columns[i%width] = append(columns[i%width], w)
	}
	return columns
}

func TestFiltersKeepTheRightItems(t *testing.T) {
	for _, test := range []struct {
		row, want []float64
		filters   []Filter
	}{
		{[]float64{5, 3, 3, 1}, []float64{5, 3, 0, 0}, []Filter{TopK(2)}},
		{[]float64{4, 2, 1, 1}, []float64{4, 2, 0, 0}, []Filter{TopP(0.75)}},
		{[]float64{4, 2, 1, 1}, []float64{4, 2, 0, 0}, []Filter{TopP(0.75), TopK(3)}},
		{[]float64{4, 2, 1, 1}, []float64{4, 2, 1, 0}, []Filter{TopP(math.Nextafter32(0.75, 1))}},
		{[]float64{4, 2, 2, 0x1p-60}, []float64{4, 2, 0, 0}, []Filter{TopP(0.5)}}, // a float64 sum would lose the last
		{[]float64{8, 2, 1}, []float64{8, 2, 0}, []Filter{MinP(0.25)}},
		{[]float64{10, 2, 1}, []float64{10, 2, 0}, []Filter{MinP(0.1)}}, // which is above a tenth
		{[]float64{1, 3, 3}, []float64{0, 3, 0}, []Filter{TopP(0)}},
		{[]float64{1, 3, 3}, []float64{0, 3, 3}, []Filter{MinP(1)}},
		{[]float64{1, 3, 2}, []float64{1, 3, 2}, []Filter{{}, TopK(math.MaxInt), TopP(1), MinP(0), {}}},
	} {
		const rows = 203
		kerneltest.Each(t, func(t *testing.T) {
			weights, want := slices.Repeat(test.row, rows), make([]int, rows)
			require.NoError(t, FillRows(NewRand(1), want, slices.Repeat(test.want, rows)))
			for _, fill := range []func(*Rand, []int) error{
				func(r *Rand, dst []int) error { return FillRows(r, dst, weights, test.filters...) },
				func(r *Rand, dst []int) error { return FillRows(r, dst, singles(weights), test.filters...) },
				func(r *Rand, dst []int) error {
					return FillColumns(r, dst, asColumns(weights, len(test.row)), test.filters...)
				},
			} {
				got := make([]int, rows)
				require.NoError(t, fill(NewRand(1), got))
				require.Equal(t, want, got, "%v", test.row)
			}
		})
	}
}

func TestItemsThatAreNotAllowedAreNotLookedAt(t *testing.T) {
	const rows = 3000
	kerneltest.Each(t, func(t *testing.T) {
		dst, logProbs := make([]int, rows), make([]float32, rows)
		logits, masks := slices.Repeat([]float32{1000, 0, 1, float32(math.NaN())}, rows), slices.Repeat([]uint64{0b0110}, rows)
		require.NoError(t, FillLogits(NewRand(1), dst, logits, 1, logProbs, Allow(masks)))
		want := []float64{0, 1 / (1 + math.E), math.E / (1 + math.E), 0}
		requireFit(t, tally(dst, 4), want)
		for i, item := range dst {
			require.InDelta(t, math.Log(want[item]), logProbs[i], 1e-6)
		}

		clear(masks)
		for _, cut := range []Filter{{}, TopK(2), TopP(0.5), MinP(0.5)} {
			require.NoError(t, FillLogits(NewRand(1), dst, logits, 1, logProbs, Allow(masks), cut))
			require.Equal(t, slices.Repeat([]int{-1}, rows), dst)
			require.Equal(t, slices.Repeat([]float32{minusInf}, rows), logProbs)
			clear(dst)
			require.NoError(t, FillRows(NewRand(1), dst, logits, Allow(masks), cut))
			require.Equal(t, slices.Repeat([]int{-1}, rows), dst)
		}
	})
}

func TestCutsOfWideRowsWithTies(t *testing.T) {
	const width = 1 << 17
	flat, ascending := make([]float32, width), make([]float32, width)
	for j := range ascending {
		ascending[j] = float32(j) * 0x1p-60 // so that only the logits differ, and not their weights
	}
	kerneltest.Each(t, func(t *testing.T) {
		for _, test := range []struct {
			logits   []float32
			filter   Filter
			from, to int
		}{
			{flat, TopK(40), 0, 40}, {flat, TopP(0.5), 0, width / 2},
			{ascending, TopK(40), width - 40, width}, {ascending, TopP(0.5), width / 2, width},
		} {
			r, dst, logProbs := NewRand(1), make([]int, 2), make([]float32, 2)
			inject(r, []uint32{0, math.MaxUint32})
			require.NoError(t, FillLogits(r, dst, slices.Repeat(test.logits, 2), 1, logProbs, test.filter))
			require.Equal(t, []int{test.from, test.to - 1}, dst)
			require.InDelta(t, -math.Log(float64(test.to-test.from)), logProbs[0], 1e-6)
		}
	})
}

// A cut must not hide a bad weight by dropping it.
func TestABadRowStopsAFilteredBatchThere(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for i, width := range []int{2, 12, 64, 65, 200, 4200} {
			for j, bad := range []float64{-1e-45, math.NaN(), math.Copysign(math.NaN(), -1), math.Inf(1), math.Inf(-1)} {
				for k, cut := range []Filter{{}, TopK(1), TopP(0.5), MinP(0.5)} {
					rows, words := min(40, 2+3000/width), (width+63)/64
					numbers, masks := varied(rows*width), slices.Repeat([]uint64{^uint64(1)}, rows*words)
					at := (i+j+k)%rows*width + 1 + (977*(4*j+k))%(width-1)
					masks[at/width*words+at%width/64] |= 1 << (at % width % 64)
					numbers[at-at%width], numbers[at] = math.NaN(), bad // only the second is allowed
					short := singles(numbers)
					allow := func(dst []int) Filter { return Allow(masks[:len(dst)*words]) }
					fills := []func(r *Rand, dst []int) error{
						func(r *Rand, dst []int) error { return FillRows(r, dst, short[:len(dst)*width], allow(dst), cut) },
						func(r *Rand, dst []int) error { return FillRows(r, dst, numbers[:len(dst)*width], allow(dst), cut) },
						func(r *Rand, dst []int) error {
							return FillColumns(r, dst, asColumns(short[:len(dst)*width], width), allow(dst), cut)
						},
					}
					for _, fill := range fills {
						requireStop(t, "weight", rows, width, at, fill)
					}
					if !(bad < 0) {
						requireStop(t, "logit", rows, width, at, func(r *Rand, dst []int) error {
							return FillLogits(r, dst, short[:len(dst)*width], 30, nil, allow(dst), cut)
						})
					}
				}
			}
		}
	})
}

func TestBadFiltersDrawNothing(t *testing.T) {
	r, dst, weights, nan := NewRand(1), []int{7, 7}, []float32{1, 2, 3, 4}, float32(math.NaN())
	for want, filters := range map[string][]Filter{
		"TopK(0): k must be 1 or more":     {TopK(0)},
		"TopP(1.5): p must be from 0 to 1": {TopK(1), TopP(1.5)},
		"TopP(NaN): p must be from 0 to 1": {TopP(nan)},
		"MinP(-1): p must be from 0 to 1":  {MinP(-1)},
		"the filter TopK is given twice":   {TopK(1), MinP(0), TopK(1)},
		"the filter Allow is given twice":  {Allow([]uint64{1, 1}), Allow([]uint64{1, 1})},
	} {
		assert.EqualError(t, FillRows(r, dst, weights, filters...), "alias: "+want)
		assert.EqualError(t, FillColumns(r, dst, asColumns(weights, 2), filters...), "alias: "+want)
		assert.EqualError(t, FillLogits(r, dst, weights, 1, nil, filters...), "alias: "+want)
	}
	for _, words := range []int{0, 3} {
		want := fmt.Sprintf("alias: Allow has %d words of masks, and 2 rows of 2 items need 2", words)
		assert.PanicsWithValue(t, want, func() { _ = FillRows(r, dst, weights, Allow(make([]uint64, words))) })
	}
	assert.PanicsWithValue(t, "alias: 2 elements in dst and 1 in column 1", func() { _ = FillColumns(r, dst, [][]float32{{1, 2}, {3}}) })
	assert.PanicsWithValue(t, "alias: 2 elements in dst and no columns", func() { _ = FillColumns(r, dst, [][]float32{}) })
	ids := idsUpTo(3)
	assert.PanicsWithValue(t, "alias: dst overlaps the masks", func() { _ = FillRows(r, ids[1:], weights, Allow(ids[:2])) })
	require.Equal(t, []int{7, 7}, dst)
	require.Equal(t, saved(t, NewRand(1)), saved(t, r))

	assert.NoError(t, FillRows(r, []int{}, []float32{}, Allow(nil), TopK(1)))
	assert.NoError(t, FillColumns(r, []int{}, [][]float64{}))
	assert.NoError(t, FillLogits(r, []int{}, nil, 1, nil, TopP(0.5)))
}

func TestFilteredCallsDoNotAllocate(t *testing.T) {
	widths := []int{12, 100, 5000}
	if race.Enabled { // the detector makes a pool forget some of what it is given
		widths = widths[:2]
	}
	kerneltest.Each(t, func(t *testing.T) {
		for _, width := range widths {
			const rows = 21
			r, keys, weights := NewRand(1), Keys{IDs: idsUpTo(rows)}, varied(rows*width)
			short, masks := singles(weights), slices.Repeat([]uint64{^uint64(5)}, rows*((width+63)/64))
			columns, shortColumns := asColumns(weights, width), asColumns(short, width)
			for name, call := range map[string]func() error{
				"rows":       func() error { return FillRows(r, make([]int, rows), short, Allow(masks), TopK(3)) },
				"rows64":     func() error { return FillRows(keys, make([]int, rows), weights, TopP(0.5), MinP(0.1)) },
				"columns":    func() error { return FillColumns(keys, make([]int, rows), shortColumns, Allow(masks), TopP(0.5)) },
				"columns64":  func() error { return FillColumns(r, make([]int, rows), columns) },
				"logits":     func() error { return FillLogits(r, make([]int, rows), short, 30, nil, TopP(0.9)) },
				"logProbs":   func() error { return FillLogits(keys, make([]int, rows), short, 30, make([]float32, rows), TopK(5)) },
				"only masks": func() error { return FillLogits(r, make([]int, rows), short, 30, nil, Allow(masks)) },
			} {
				require.NoError(t, call())
				assert.Zero(t, allocs.Count(func() func() { return func() { _ = call() } }), "%s of %d", name, width)
			}
		}
	})
}

func TestIDsAreTheSameMemory(t *testing.T) {
	type entity uint64
	entities := []entity{3, 1 << 63}
	require.Equal(t, []uint64{3, 1 << 63}, IDs(entities))
	IDs(entities)[0] = 4
	require.Equal(t, entity(4), entities[0])
	require.Empty(t, IDs[entity](nil))
}
