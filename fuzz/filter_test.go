package fuzz_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/reference"
)

// A filterCase is rows and filters that a fuzzer's numbers stand for.
type filterCase struct {
	width   int
	numbers []float64 // the rows end to end
	masks   []uint64
	reference.Filter
}

// The bits of a case's kinds.
const (
	withAllow = 1 << iota
	withTopK
	withTopP
	withMinP
	inOrder // the rows ascend, which is the worst for a selection
)

// newFilterCase deals a few values, and their nearest neighbours, into rows. So there are
// ties and near ties at every cut. round says what the rows' type can hold.
func newFilterCase(values []float64, round func(float64) float64, width uint16, count, kinds uint8, choice *rand.Rand) filterCase {
	c := filterCase{width: 1 + int(width%9000)}
	rows := max(1, min(int(count), 3000/c.width))
	nudge := []float64{0, 0, 0x1p-52, 0x1p-23, 0x1p-20, 0.3}[choice.IntN(6)]
	common := choice.IntN(3) * 40 // the first value is this many times as common
	for range rows * c.width {
		value := values[max(0, choice.IntN(len(values)*(1+common))-common*len(values))]
		c.numbers = append(c.numbers, round(value*(1-nudge*float64(choice.IntN(4)))))
	}
	for row := range slices.Chunk(c.numbers, c.width) {
		if kinds&inOrder != 0 {
			slices.Sort(row)
		}
		for j := 0; j < c.width && kinds&withAllow != 0; j += 64 {
			c.masks = append(c.masks, (choice.Uint64()|choice.Uint64())<<(choice.IntN(70)*choice.IntN(2)))
		}
	}
	c.K, c.P = c.width, 1
	if kinds&withTopK != 0 {
		c.K = 1 + choice.IntN(min(c.width+1, 1<<choice.IntN(12)))
	}
	return c
}

// aim chooses P and MinP on or beside an edge of one row's weights.
func (c *filterCase) aim(weights []float64, kinds uint8, choice *rand.Rand) {
	slices.Sort(weights)
	slices.Reverse(weights)
	share := func(part, whole float64) float32 {
		p := float32(part / whole)
		if step := choice.IntN(8); step < 2 {
			p = math.Nextafter32(p, float32(2*step-1))
		}
		if !(p >= 0 && p <= 1) || choice.IntN(5) == 0 {
			return []float32{0, 1e-42, 0.25, 0.5, 0.9, 1}[choice.IntN(6)]
		}
		return p
	}
	rank := choice.IntN(min(len(weights), 1<<choice.IntN(14)))
	if kinds&withTopP != 0 {
		var part, whole float64
		for i, w := range weights {
			if whole += w / weights[0]; i == rank {
				part = whole
			}
		}
		c.P = share(part, whole)
	}
	if kinds&withMinP != 0 {
		c.MinP = share(weights[choice.IntN(rank+1)], weights[0])
	}
}

// copies returns each row as the definition filters it.
func (c *filterCase) copies(none float64, weigh func([]float64) []float64) (rows [][]float64) {
	f, words := c.Filter, (c.width+63)/64
	for row := range slices.Chunk(c.numbers, c.width) {
		if c.masks != nil {
			f.Mask = c.masks[len(rows)*words:]
		}
		rows = append(rows, f.Apply(row, none, weigh))
	}
	return rows
}

// filters returns them in the reverse of the order in which they apply.
func (c *filterCase) filters() []alias.Filter {
	filters := []alias.Filter{alias.MinP(c.MinP), alias.TopP(c.P), {}, alias.TopK(c.K)}
	if c.masks != nil {
		filters = append(filters, alias.Allow(c.masks))
	}
	return filters
}

// given returns the numbers as a caller has them. In every other row, the items that are not
// allowed hold rubbish. In the rest they are sound, so that a kernel that misses a mask has no doubt.
func given[F float32 | float64](c *filterCase) []F {
	numbers, words := make([]F, len(c.numbers)), (c.width+63)/64
	for i, x := range c.numbers {
		if j := i % c.width; c.masks != nil && i/c.width%2 == 0 && c.masks[i/c.width*words+j/64]>>(j%64)&1 == 0 {
			x = []float64{math.NaN(), math.Inf(1), -1, 3e38}[i%4]
		}
		numbers[i] = F(x)
	}
	return numbers
}

func addFilterSeeds(f *testing.F, data ...[]byte) {
	for i, width := range []uint16{0, 2, 3, 7, 11, 11, 12, 31, 32, 40, 63, 64, 127, 128, 700, 2100, 8500} {
		for kinds := range uint8(32) {
			if (i+int(kinds))%3 == 0 && (!testing.Short() || (i+int(kinds))%2 != 0) {
				f.Add(data[int(kinds)%len(data)], width, uint8(43), kinds, int8(i/15*i*7), uint64(i)<<8|uint64(kinds))
			}
		}
	}
}

func fuzzFilters[F float32 | float64](t *testing.T, values []float64, most float64, width uint16, count, kinds uint8, seed uint64) {
	choice, same := rand.New(rand.NewPCG(seed, 2)), slices.Clone[[]float64]
	c := newFilterCase(values, func(x float64) float64 { return float64(F(min(x, most))) }, width, count, kinds, choice)
	c.aim(c.copies(0, same)[0], kinds, choice)
	rows, weights := c.copies(0, same), given[F](&c)
	requireRowDraws(t, rows, seed,
		func(r *alias.Rand, dst []int) { require.NoError(t, alias.FillRows(r, dst, weights, c.filters()...)) },
		func(k alias.Keys, dst []int) { require.NoError(t, alias.FillRows(k, dst, weights, c.filters()...)) })

	columns := make([][]F, c.width)
	for i, w := range weights {
		columns[i%c.width] = append(columns[i%c.width], w)
	}
	requireRowDraws(t, rows, seed+1,
		func(r *alias.Rand, dst []int) { require.NoError(t, alias.FillColumns(r, dst, columns, c.filters()...)) },
		func(k alias.Keys, dst []int) { require.NoError(t, alias.FillColumns(k, dst, columns, c.filters()...)) })
}

// FuzzFilters holds every kernel's filtered rows and columns to their definition.
func FuzzFilters(f *testing.F) {
	addFilterSeeds(f, someWeights, []byte{1, 2, 4, 8, 0, 3}, []byte{1, 200, 90, 31, 150})
	f.Fuzz(func(t *testing.T, data []byte, width uint16, count, kinds uint8, scale int8, seed uint64) {
		values := fuzzedWeights(data, 0)
		if len(values) == 0 {
			t.Skip()
		}
		scaled := func(exponent int) (all []float64) {
			for _, w := range values {
				if w == 0 && seed%2 == 0 {
					w = math.Copysign(0, -1)
				}
				all = append(all, min(math.Ldexp(w, exponent), math.MaxFloat64))
			}
			return all
		}
		fuzzFilters[float32](t, scaled(int(scale)), math.MaxFloat32, width, count, kinds, seed)
		fuzzFilters[float64](t, scaled(int(scale)*int(scale&7+1)), math.MaxFloat64, width, count, kinds, seed)
	})
}

// FuzzFilteredLogits does so for logits, and holds their log-probabilities to those of the copy.
func FuzzFilteredLogits(f *testing.F) {
	addFilterSeeds(f, []byte{10, 200, 190, 0, 128, 170, 199}, []byte{128, 127, 129}, []byte{90, 255, 230, 250, 180})
	f.Fuzz(func(t *testing.T, data []byte, width uint16, count, kinds uint8, scale int8, seed uint64) {
		if len(data) == 0 {
			t.Skip()
		}
		values := make([]float64, len(data))
		for i, b := range data {
			if values[i] = math.Ldexp(float64(b)-128, int(scale)-3); b == 0 {
				values[i] = -1e39 // which rounds to -Inf
			}
		}
		choice := rand.New(rand.NewPCG(seed, 3))
		temperature := float32(math.Ldexp([]float64{1, 1, 0.7, 3, 1e-3, 1e9}[choice.IntN(6)], int(scale)/2*2))
		if temperature == 0 {
			t.Skip()
		}
		weigh := func(row []float64) []float64 { return reference.Softmax(narrowed(row), temperature) }
		c := newFilterCase(values, func(x float64) float64 {
			if x < -math.MaxFloat32 {
				return math.Inf(-1)
			}
			if x == 0 && choice.IntN(2) == 0 {
				return math.Copysign(0, -1) // which ties with 0
			}
			return float64(float32(min(x, math.MaxFloat32)))
		}, width, count, kinds, choice)
		c.aim(weigh(c.copies(math.Inf(-1), weigh)[0]), kinds, choice)

		var copies []float32
		var rows [][]float64
		for _, row := range c.copies(math.Inf(-1), weigh) {
			copies, rows = append(copies, narrowed(row)...), append(rows, weigh(row))
		}
		logits := given[float32](&c)
		requireRowDraws(t, rows, seed,
			func(r *alias.Rand, dst []int) {
				for _, temperature := range []float32{temperature, 0} {
					a, b := *r, *r
					got, want, items := make([]float32, len(dst)), make([]float32, len(dst)), make([]int, len(dst))
					require.NoError(t, alias.FillLogits(&a, dst, logits, temperature, got, c.filters()...))
					require.NoError(t, alias.FillLogits(&b, items, copies, temperature, want))
					require.Equal(t, items, dst)
					require.Equal(t, want, got)
				}
				require.NoError(t, alias.FillLogits(r, dst, logits, temperature, nil, c.filters()...))
			},
			func(k alias.Keys, dst []int) {
				require.NoError(t, alias.FillLogits(k, dst, logits, temperature, nil, c.filters()...))
			})
	})
}

func narrowed(row []float64) []float32 {
	singles := make([]float32, len(row))
	for j, x := range row {
		singles[j] = float32(x)
	}
	return singles
}
