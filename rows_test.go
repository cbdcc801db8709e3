package alias

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/reference"
)

// Both sides of every width at which a row takes another path.
var testWidths = []int{1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257, 1024, 1025}

func singles(s []float64) []float32 {
	to := make([]float32, len(s))
	for i, x := range s {
		to[i] = float32(x)
	}
	return to
}

// drawsOn returns what a row gives on each word, with enough rows for every kernel.
func drawsOn[F ~float32 | ~float64](t *testing.T, row []F, words ...uint32) []int {
	t.Helper()
	r, dst := NewRand(1), make([]int, 17*len(words))
	inject(r, slices.Repeat(words, 17))
	require.NoError(t, FillRows(r, dst, slices.Repeat(row, len(dst))))
	require.Equal(t, slices.Repeat(dst[:len(words)], 17), dst)
	return dst[:len(words)]
}

func TestHardRows(t *testing.T) {
	const half, third, last = 1 << 31, math.MaxUint32 / 3, math.MaxUint32
	kerneltest.Each(t, func(t *testing.T) {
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
				kerneltest.Each(t, func(t *testing.T) {
					assert.Equal(t, want, drawsOn(t, singles(row), words...))
					assert.Equal(t, want, drawsOn(t, row, words...))
				})
			}
		}
	}
}

// The portable kernel has code of its own for each short width.
func TestEveryItemOfEveryShortRow(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for width := 1; width <= 25; width++ {
			row, dst := make([]float64, width), make([]int, 1)
			for j := range row {
				row[j] = float64(2*j + 1) // the running sums are squares
			}
			for j := range row {
				word := uint32((float64(j*j) + 0.5) / float64(width*width) * 0x1p32)
				require.Equal(t, []int{j}, drawsOn(t, row, word))
				require.Equal(t, []int{j}, drawsOn(t, singles(row), word))
			}
			for j := range row {
				row[j] = -0x1p-60
				require.ErrorIs(t, FillRows(NewRand(1), dst, row), ErrWeight)
				require.ErrorIs(t, FillRows(NewRand(1), dst, singles(row)), ErrWeight)
				row[j] = 1
			}
		}
	})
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
	kerneltest.Each(t, func(t *testing.T) {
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
	kerneltest.Each(t, func(t *testing.T) {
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
	kerneltest.Each(t, func(t *testing.T) {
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

var minusInf = float32(math.Inf(-1))

func TestLogitsFitTheirSoftmax(t *testing.T) {
	dst, logProbs := make([]int, 5000), make([]float32, 5000)
	logits := slices.Repeat([]float32{1000, minusInf, 1001}, len(dst))
	for _, temperature := range []float64{1, 0.5, math.Inf(1)} {
		require.NoError(t, FillLogits(NewRand(1), dst, logits, float32(temperature), logProbs))
		odds := math.Exp(1 / temperature)
		want := []float64{1 / (1 + odds), 0, odds / (1 + odds)}
		requireFit(t, tally(dst, 3), want)
		for i, item := range dst {
			require.InDelta(t, math.Log(want[item]), logProbs[i], 1e-6)
		}
	}
}

func TestLogitsAtTheirLimits(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, width := range testWidths[2:] {
			// The rows are: nothing, one item far above another, and two that tie.
			logits := slices.Repeat([]float32{minusInf}, 3*width)
			logits[width], logits[2*width-1] = -math.MaxFloat32, math.MaxFloat32
			logits[2*width+1], logits[3*width-1] = -5, -5
			r, dst, logProbs := NewRand(1), make([]int16, 3), make([]float32, 3)
			inject(r, slices.Repeat([]uint32{math.MaxUint32}, 7))

			require.NoError(t, FillLogits(r, dst, logits, 1e-45, logProbs))
			require.Equal(t, []int16{-1, int16(width - 1), int16(width - 1)}, dst)
			require.Equal(t, []float32{minusInf, 0, -math.Ln2}, logProbs)

			require.NoError(t, FillLogits(r, dst, logits, 0, logProbs))
			require.Equal(t, []int16{-1, int16(width - 1), 1}, dst)
			require.Equal(t, []float32{minusInf, 0, 0}, logProbs)
			require.Equal(t, -1, r.ahead, "each row takes a word")
		}
	})
}

// The items after the peak are equal, so the errors of their estimates all go one way.
func TestLogitsWhoseEstimatesDrift(t *testing.T) {
	for _, width := range []int{300, 3000, 40_000} {
		choice, tries := rand.New(rand.NewPCG(3, 3)), 1+30_000/width
		if testing.Short() {
			tries = 1 + tries/10
		}
		for range tries {
			temperature := 0.5 + choice.Float32()
			low := -temperature * (float32(math.Log(float64(width))) + choice.Float32())
			logits := slices.Repeat([]float32{low}, width)
			logits[0] = 0
			weight, item := reference.Softmax(logits[:2], temperature)[1], choice.IntN(40)
			edge := uint32((1 + float64(item)*weight) / (1 + float64(width-1)*weight) * 0x1p32)
			kerneltest.Each(t, func(t *testing.T) {
				r, dst := NewRand(1), make([]int, 2)
				inject(r, []uint32{edge - 2, edge + 2})
				require.NoError(t, FillLogits(r, dst[:1], logits, temperature, nil))
				require.NoError(t, FillLogits(r, dst[1:], logits, temperature, nil))
				require.Equal(t, []int{item, item + 1}, dst)
			})
		}
	}
}

func TestBadTemperatures(t *testing.T) {
	for _, temperature := range []float32{-1, minusInf, float32(math.NaN())} {
		dst := []int{7}
		assert.ErrorContains(t, FillLogits(NewRand(1), dst, []float32{1}, temperature, nil), "alias: temperature")
		assert.Equal(t, []int{7}, dst)
	}
}

func TestMaskedDrawsKeepTheProportions(t *testing.T) {
	bank, _ := bankOfRows(t, []float64{1000, 1, 1, 1}, []float64{1e30, 1e-12, 0, 3e-12}, nil)
	kerneltest.Each(t, func(t *testing.T) {
		draw := func(table int, allowed uint64) []int {
			dst := slices.Repeat([]int{table}, 2000)
			FillMasked(NewRand(1), dst, bank, dst, slices.Repeat([]uint64{allowed}, len(dst)))
			return dst
		}
		requireFit(t, tally(draw(0, ^uint64(1)), 4), []float64{0, 1, 1, 1})
		requireFit(t, tally(draw(1, 0b1110), 4), bank.Table(1).probabilitiesWithout(0))
		nothing := slices.Repeat([]int{-1}, 2000)
		assert.Equal(t, nothing, draw(0, ^uint64(0b1111)))
		assert.Equal(t, nothing, draw(1, 0b100))
		assert.Equal(t, nothing, draw(2, math.MaxUint64))
	})
}

func (t *Table) probabilitiesWithout(item int) []float64 {
	probabilities := t.Probabilities()
	probabilities[item] = 0
	return probabilities
}

func TestMaskWeightsAreTheProbabilities(t *testing.T) {
	steep := make([]float64, maskBits)
	for j := range steep {
		steep[j] = math.Ldexp(3, -5*j)
	}
	bank, tables := bankOfRows(t, varied(7), steep)
	require.Nil(t, bank.masked.weights, "a bank that is never masked pays nothing")
	for i, table := range tables {
		for j, p := range table.Probabilities() {
			// Twice this, for an item and for the total, is within the promised 2⁻²¹.
			assert.InEpsilon(t, p*0x1p64, bank.maskWeights()[int(bank.spans[i].Start)+j], 0x1p-24)
		}
	}
}

func TestMasksFollowReplacedTables(t *testing.T) {
	choice := rand.New(rand.NewPCG(8, 8))
	rows := [][]float64{varied(3), varied(9), nil}
	bank, _ := bankOfRows(t, rows...)
	builder := NewBankBuilder(bank)
	draws := func(bank *Bank) []int {
		dst := slices.Repeat([]int{0, 1, 2}, 20)
		FillMasked(NewRand(1), dst, bank, dst, slices.Repeat([]uint64{^uint64(2)}, len(dst)))
		return dst
	}
	for range 100 {
		i := choice.IntN(len(rows))
		require.NoError(t, builder.Replace(i, mustNew(t, varied(1+choice.IntN(70)))))
		rows[i] = varied(1 + choice.IntN(maskBits))
		require.NoError(t, builder.Replace(i, mustNew(t, rows[i])))
		fresh, _ := bankOfRows(t, rows...)
		require.Equal(t, draws(fresh), draws(builder.Bank()))
	}
}

func TestFirstMaskedDrawsAtOnce(t *testing.T) {
	bank, _ := testBank(t, slices.Repeat([]int{8}, 1000)...)
	results := make([][]int, 4)
	var wg sync.WaitGroup
	for worker := range results {
		wg.Add(1)
		go func() {
			defer wg.Done()
			dst := slices.Repeat([]int{999}, 100)
			FillMasked(NewRand(1), dst, bank, dst, idsUpTo(100))
			results[worker] = dst
		}()
	}
	wg.Wait()
	for _, got := range results {
		require.Equal(t, results[0], got)
		require.Equal(t, []int{-1, 0, 1}, got[:3])
	}
}

func resampled[I Index, F ~float32 | ~float64](t *testing.T, word uint32, k int, weights []F) []I {
	t.Helper()
	r, dst := NewRand(1), make([]I, k)
	inject(r, []uint32{word, 7})
	require.NoError(t, Resample(r, dst, weights))
	require.EqualValues(t, 7, r.Uint32(), "it takes one word")
	return dst
}

func TestKnownResampling(t *testing.T) {
	type score float32
	kerneltest.Each(t, func(t *testing.T) {
		for _, word := range []uint32{0, math.MaxUint32} {
			assert.Equal(t, []int{0, 0, 2, 2, 2, 2, 3, 3}, resampled[int](t, word, 8, []float64{1, 0, 2, 1}))
			assert.Equal(t, []int8{1, 1, 1}, resampled[int8](t, word, 3, []score{0, 1e-45, 0}))
			assert.Equal(t, []uint16{0, 2}, resampled[uint16](t, word, 2, []float64{math.MaxFloat64, 0, math.MaxFloat64}))
			assert.Equal(t, []int{1, 2, 2}, resampled[int](t, word, 3, []float64{math.Copysign(0, -1), 5e-324, 1e-323}))
			assert.Empty(t, resampled[int](t, word, 0, []float64{1, 2}))
		}
	})
}

// Every edge is then in doubt, and at this size rounding errs by more than a word's span.
func TestResamplingEqualWeightsKeepsEachItem(t *testing.T) {
	n := 1_000_003
	if testing.Short() {
		n = 5003
	}
	want := make([]int32, n)
	for i := range want {
		want[i] = int32(i)
	}
	kerneltest.Each(t, func(t *testing.T) {
		for _, weight := range []float64{0.1, 1e-305, 1e305} {
			weights := slices.Repeat([]float64{weight}, n)
			for _, word := range []uint32{0, 3, math.MaxUint32} {
				require.True(t, slices.Equal(want, resampled[int32](t, word, n, weights)), "%v, word %#x", weight, word)
			}
		}
	})
}

func TestResamplingOfEveryTypeAndShape(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, c := range []struct{ n, k int }{{3, 5000}, {16, 127}, {17, 128}, {256, 2048}, {256, 1}} {
			weights := varied(c.n)
			want := reference.Resample(weights, c.k, 0xabcdef01, nil)
			require.Equal(t, want, resampled[int](t, 0xabcdef01, c.k, weights))
			narrow, middle := resampled[uint8](t, 0xabcdef01, c.k, singles(weights)), resampled[int16](t, 0xabcdef01, c.k, weights)
			for i, item := range want {
				require.True(t, int(narrow[i]) == item && int(middle[i]) == item, "%v: element %d", c, i)
			}
		}
	})
}

// Of 7 elements, the items are due 2.8, 0.7 and 3.5. So the counts change where U is 0.5 and 0.8.
func TestResamplingRoundsWithoutBias(t *testing.T) {
	r, dst, outcomes := NewRand(1), make([]int, 7), map[[3]int]int{}
	for range 20_000 {
		require.NoError(t, Resample(r, dst, []float32{4, 1, 5}))
		outcomes[[3]int(tally(dst, 3))]++
	}
	require.Len(t, outcomes, 3)
	requireFit(t, []int{outcomes[[3]int{3, 1, 3}], outcomes[[3]int{3, 0, 4}], outcomes[[3]int{2, 1, 4}]}, []float64{5, 3, 2})
}

func TestResampleRefusesBadWeights(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		r, dst := NewRand(1), []int{7, 7, 7}
		assert.ErrorIs(t, Resample(r, dst, []float64{}), ErrEmpty)
		assert.ErrorIs(t, Resample(r, dst, make([]float32, 300)), ErrAllZero)
		for _, others := range []float64{1, 0, 1e-320, 1e308} {
			for _, bad := range []float64{-5e-324, -1, math.NaN(), math.Inf(1), math.Inf(-1)} {
				for _, at := range []int{0, 9, 255, 280, 290, 294} {
					weights := slices.Repeat([]float64{others}, 295)
					weights[at] = bad
					var e *WeightError
					require.ErrorAs(t, Resample(r, dst, weights), &e, "%v among %v", bad, others)
					require.Equal(t, at, e.Index)
				}
			}
		}
		assert.Equal(t, []int{7, 7, 7}, dst)
		assert.Equal(t, NewRand(1), r)
	})
	assert.PanicsWithValue(t, "alias: uint8 is too narrow for 257 items", func() { _ = Resample(NewRand(1), []uint8{0}, varied(257)) })
}

func TestResampleDoesNotAllocate(t *testing.T) {
	r, tiny := NewRand(1), slices.Repeat([]float64{1e-310}, 300)
	kerneltest.Each(t, func(t *testing.T) {
		assert.Zero(t, allocs.Count(func() func() {
			return func() {
				inject(r, []uint32{0, 0}) // so that edges are settled
				_ = Resample(r, make([]int, 300), tiny)
				_ = Resample(r, make([]uint8, 4), []float32{1, 1})
				_ = Resample(r, make([]int32, 3000), tiny)
			}
		}))
	})
}
