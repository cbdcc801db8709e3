package alias

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/reference"
)

// Both sides of every width at which a row takes another path.
var testWidths = []int{1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 1024, 1025}

func singles(s []float64) []float32 {
	to := make([]float32, len(s))
	for i, x := range s {
		to[i] = float32(x)
	}
	return to
}

// drawsOn returns what a row gives on each word, with enough rows for every kernel.
func drawsOn[F float](t *testing.T, row []F, words ...uint32) []int {
	t.Helper()
	r, dst := NewRand(1), make([]int, 17*len(words))
	inject(r, slices.Repeat(words, 17))
	require.NoError(t, FillRows(r, dst, slices.Repeat(row, len(dst))))
	require.Equal(t, slices.Repeat(dst[:len(words)], 17), dst)
	return dst[:len(words)]
}

func TestHardRows(t *testing.T) {
	const half, third, last = 1 << 31, math.MaxUint32 / 3, math.MaxUint32
	eachKernel(t, func(t *testing.T) {
		assert.Equal(t, []int{0, 0, 1, 1}, drawsOn(t, []float32{3e38, 3e38}, 0, half-1, half, last))
		assert.Equal(t, []int{0, 0, 1, 1}, drawsOn(t, []float64{1.7e308, 1.7e308}, 0, half-1, half, last))
		assert.Equal(t, []int{0, 0, 2, 2}, drawsOn(t, []float32{1e-45, 0, 3e-45}, 0, third-1, third+1, last))
		assert.Equal(t, []int{0, 0, 2, 2}, drawsOn(t, []float64{5e-324, 0, 1e-323}, 0, third-1, third+1, last))
		assert.Equal(t, []int{1, 3}, drawsOn(t, []float32{0, 1, 0, 2, 0}, 0, last))
		assert.Equal(t, []int{1, 1}, drawsOn(t, []float64{math.Copysign(0, -1), 1e-300, 0}, 0, last))
		assert.Equal(t, []int{-1, -1}, drawsOn(t, []float32{0, float32(math.Copysign(0, -1))}, 0, last))

		// A float32 sum never sees these ones. Each has 256 words, less a little.
		ones := append([]float32{1 << 24}, slices.Repeat([]float32{1}, 1000)...)
		assert.Equal(t, []int{0, 1, 500, 1000}, drawsOn(t, ones, last-256_000, last-255_900, last-128_100, last))
		assert.Equal(t, []int{0, 1, 100}, drawsOn(t, ones[:101], last-25_700, last-25_500, last))
	})
}

// Rounding errors all go one way in these rows, so they need the most of a kernel's margin.
func TestRowsWhoseSumsDrift(t *testing.T) {
	for _, width := range []int{8, 128, 1024} {
		for _, small := range []float64{0x1p-24, 0x1.000002p-24} {
			row := slices.Repeat([]float64{small}, width)
			row[0], row[width-1] = 1, 0x1p-8
			for _, item := range []int{0, width - 2} {
				edge := reference.RowEdge(row, item)
				words := []uint32{edge - 1<<12, edge - 600, edge - 300, edge - 1, edge + 1, edge + 300, edge + 600, edge + 1<<12}
				var want []int
				for _, word := range words {
					want = append(want, reference.Row(row, word, func() uint64 { return 1 << 63 }))
				}
				eachKernel(t, func(t *testing.T) {
					assert.Equal(t, want, drawsOn(t, singles(row), words...))
					assert.Equal(t, want, drawsOn(t, row, words...))
				})
			}
		}
	}
}

// The edge is at 1/3, and the further values are given, so each depth is reached.
func TestARowReadsOnlyTheValuesItNeeds(t *testing.T) {
	r := row[float64]{numbers: []float64{1, 2}}
	for seed := range uint64(50) {
		got, want := NewRand(seed), reference.NewStream(seed, 0)
		item, ok := r.settle(math.MaxUint32/3, got.extension())
		require.True(t, ok)
		require.Equal(t, reference.Row(r.numbers, math.MaxUint32/3, want.Side.Uint64), item)
		require.Equal(t, xoshiro(want.Side), got.side)

		// These weights put edges on and around the start of that U, to the last bit.
		stream := reference.NewStream(seed, 0).Side
		a, b, c := stream.Uint64(), stream.Uint64(), stream.Uint64()
		var deep []float64
		for i, value := range []uint64{7, a >> 32, a << 32 >> 32, b >> 32, b << 32 >> 32, c >> 32, c << 32 >> 32}[:1+seed%7] {
			deep = append(deep, math.Ldexp(float64(value), -32*(i+1)))
		}
		for i, w := range deep { // and the rest of 1
			deep = append(deep, math.Ldexp(math.MaxUint32, -32*(i+1))-w)
		}
		deep = append(deep, math.Ldexp(1, -16*len(deep)))
		got, want = NewRand(seed), reference.NewStream(seed, 0)
		item, _ = (&row[float64]{numbers: deep}).settle(7, got.extension())
		require.Equal(t, reference.Row(deep, 7, want.Side.Uint64), item)
		require.Equal(t, xoshiro(want.Side), got.side)
	}
}

func TestRowsFitTheirWeights(t *testing.T) {
	for _, width := range []int{3, 40, 200} {
		weights, dst := varied(width), make([]int, 4000+300*width)
		weights[1] = 0
		weights[0] += 10
		for j := 2; j < width; j++ {
			weights[j] += 10
		}
		rows, r := slices.Repeat(singles(weights), 100), NewRand(1)
		for part := range slices.Chunk(dst, 100) {
			require.NoError(t, FillRows(r, part, rows))
		}
		requireFit(t, tally(dst, width), weights)
	}
}

func TestRowsOfAMillion(t *testing.T) {
	width := 1_100_000
	if testing.Short() {
		width = 40_000
	}
	weights, sums := varied(width), make([]uint64, width+1)
	for j, w := range weights {
		sums[j+1] = sums[j] + uint64(w)
	}
	short := singles(weights)
	eachKernel(t, func(t *testing.T) {
		for _, word := range []uint32{0, 12345, 1 << 31, 3_000_000_007, math.MaxUint32} {
			after, _ := slices.BinarySearch(sums, uint64(word)*sums[width]>>32+1)
			r, dst := NewRand(1), make([]int32, 2)
			inject(r, []uint32{word, word})
			require.NoError(t, FillRows(r, dst[:1], short))
			require.NoError(t, FillRows(r, dst[1:], weights))
			require.Equal(t, []int32{int32(after - 1), int32(after - 1)}, dst)
		}
	})
}

func TestABadRowStopsTheBatchThere(t *testing.T) {
	choice := rand.New(rand.NewPCG(6, 6))
	eachKernel(t, func(t *testing.T) {
		for _, width := range testWidths {
			for _, bad := range []float64{-1e-45, math.NaN(), math.Inf(1), math.Inf(-1)} {
				rows := min(300, 2+3000/width)
				at, numbers := choice.IntN(rows*width), varied(rows*width)
				if numbers[at] = bad; choice.IntN(2) == 0 {
					clear(numbers[at-at%width : at])
					clear(numbers[at+1 : at-at%width+width])
				}
				short := singles(numbers)
				requireStop(t, "weight", rows, width, at, func(r *Rand, dst []int) error { return FillRows(r, dst, short[:len(dst)*width]) })
				if bad < 0 {
					numbers[at] *= 1e-270
				}
				requireStop(t, "weight", rows, width, at, func(r *Rand, dst []int) error { return FillRows(r, dst, numbers[:len(dst)*width]) })
				if !(bad < 0) {
					temperature, logProbs := float32(choice.IntN(2)), slices.Repeat([]float32{9}, rows)
					requireStop(t, "logit", rows, width, at, func(r *Rand, dst []int) error {
						return FillLogits(r, dst, short[:len(dst)*width], temperature, logProbs[:len(dst)])
					})
					require.Equal(t, at/width, slices.Index(logProbs, 9))
				}
			}
		}
	})
}

func TestANegativeWeightIsFoundAnywhere(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, shape := range [][2]int{{16, 5}, {1, 160}} {
			dst, weights := make([]int, shape[0]), singles(varied(shape[0]*shape[1]))
			for i, w := range weights {
				weights[i] = -0.5
				require.ErrorIs(t, FillRows(NewRand(1), dst, weights), ErrWeight, "index %d", i)
				weights[i] = w
			}
		}
	})
}

func requireStop(t *testing.T, kind string, rows, width, at int, fill func(*Rand, []int) error) {
	t.Helper()
	r, got := NewRand(1), slices.Repeat([]int{-7}, rows)
	before, want := *r, slices.Clone(got)
	err := fill(r, got)
	require.ErrorIs(t, err, ErrWeight)
	require.Regexp(t, fmt.Sprintf(`^alias: %s \S+ in row %d, column %d: `, kind, at/width, at%width), err.Error())
	var bad *WeightError
	require.ErrorAs(t, err, &bad)
	require.Equal(t, at, bad.Index)
	require.NoError(t, fill(&before, want[:at/width]))
	require.Equal(t, want, got)
	require.Equal(t, saved(t, &before), saved(t, r))
}
