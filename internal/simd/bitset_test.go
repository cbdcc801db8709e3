//go:build linux || darwin

package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kerneltest"
)

// eachList runs a test on lists with many ties and on random sets, each against a guard page.
func eachList(t *testing.T, test func(t *testing.T, values []float32, set []uint64)) {
	kerneltest.Each(t, func(t *testing.T) {
		choice := rand.New(rand.NewPCG(1, 1))
		for i, n := range []int{1, 63, 64, 64, 65, 128, 200, 1024, longestPass + 129} {
			values, set := make([]float32, n), make([]uint64, Words(n))
			for j := range values {
				values[j] = float32(choice.IntN(200) - 100*(j/64%3))
				set[j/64] = []uint64{choice.Uint64(), 0, math.MaxUint64, choice.Uint64() >> 40}[(i+j/64)%4]
			}
			test(t, kerneltest.Moved(t, values, i%2 == 0), kerneltest.Moved(t, set, true))
		}
	})
}

func has(set []uint64, j int) bool { return set[j/64]>>(j%64)&1 != 0 }

func atEnd[E any](t *testing.T, n int) []E { return kerneltest.Moved(t, make([]E, n), true) }

func TestComparisonsStayInBounds(t *testing.T) {
	eachList(t, func(t *testing.T, values []float32, _ []uint64) {
		above, equal, pivot := atEnd[uint64](t, Words(len(values))), atEnd[uint64](t, Words(len(values))), values[0]
		nAbove, nEqual := Compare(above, equal, values, pivot)
		for j, x := range values {
			require.True(t, has(above, j) == (x > pivot) && has(equal, j) == (x == pivot), "value %d", j)
			nAbove, nEqual = nAbove-int(oneIf(x > pivot)), nEqual-int(oneIf(x == pivot))
		}
		require.Zero(t, nAbove|nEqual)
	})
}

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

func TestMaximaStayInBounds(t *testing.T) {
	eachList(t, func(t *testing.T, values []float32, _ []uint64) {
		maxima, minusInf := atEnd[float32](t, Words(len(values))), float32(math.Inf(-1))
		for _, floor := range []float32{minusInf, 95} {
			require.True(t, Maxima(maxima, values, minusInf, floor))
			for i, block := range slices.Collect(slices.Chunk(values, 64)) {
				require.Equal(t, max(slices.Max(block), floor), maxima[i])
			}
		}
		least := slices.Min(values)
		for j := max(0, len(values)-130); j < len(values); j++ {
			was := values[j]
			values[j] = 1000
			require.True(t, Maxima(maxima, values, minusInf, 0) && maxima[j/64] == 1000, "value %d", j)
			values[j] = float32(math.NaN())
			require.False(t, Maxima(maxima, values, minusInf, 0), "value %d", j)
			values[j] = was
		}
		for j := range values {
			values[j] -= least
		}
		for j := max(0, len(values)-130); j < len(values); j++ {
			require.True(t, Maxima(maxima, values, 0, 0))
			values[j] = -1e-45
			require.False(t, Maxima(maxima, values, 0, 0), "value %d", j)
			values[j] = 0
		}
	})
}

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

// A kernel that marked every row would still draw the right items, slowly.
func TestFilteredGuessesAreSureAndStayInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		const rows = 24
		choice := rand.New(rand.NewPCG(2, 2))
		for _, width := range []int{1, 4, 7, 12, 33, FilteredRow} {
			weights, columns := atEnd[float32](t, rows*width+-width&3), make([][]float32, width)
			masks, words := atEnd[uint64](t, rows), atEnd[uint32](t, rows)
			for i := range rows {
				masks[i], words[i] = choice.Uint64()*uint64(i%5), choice.Uint32()
				for j := range columns {
					weights[i*width+j] = float32(math.Ldexp(float64(choice.IntN(6)), i*9-116))
					columns[j] = append(columns[j], weights[i*width+j])
				}
			}
			for j := range columns {
				columns[j] = kerneltest.Moved(t, columns[j], true)
			}
			for _, cuts := range []Cuts{{width, 1, 0}, {min(3, width), 1, 0}, {width, 0.777, 0}, {width, 1, 0.5}, {(width + 1) / 2, 0.777, 0.3}} {
				f := Filter{Cuts: cuts, Width: width, Masks: masks}
				if !f.Takes(rows) {
					continue
				}
				var byRows, byColumns Chunk
				var m Marks
				require.Equal(t, rows, f.GuessRows(&byRows, &m, weights, words))
				require.Zero(t, m, "%d wide, %v", width, cuts)
				require.Equal(t, rows, f.GuessColumns(&byColumns, &m, columns, 0, words))
				require.Equal(t, byRows, byColumns)
			}
		}
	})
}
