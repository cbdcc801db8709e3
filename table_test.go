package alias

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/reference"
)

func requireFaithful(t *testing.T, weights []float64) (worst float64) {
	t.Helper()
	before := slices.Clone(weights)
	table := mustNew(t, weights)
	require.True(t, slices.Equal(before, weights), "New changed the weights")
	worst, err := reference.Faithful(table, weights)
	require.NoError(t, err)
	kernel.With(kernel.Generic, func() {
		portable := mustNew(t, weights)
		require.True(t, slices.Equal(portable.accept, table.accept) && slices.Equal(portable.alias, table.alias) &&
			slices.Equal(portable.quick, table.quick) && portable.drawable == table.drawable, "the kernels build different tables")
	})
	return worst
}

func TestKnownTables(t *testing.T) {
	for name, c := range map[string]struct{ weights, want []float64 }{
		"last column":     {[]float64{1, 5, 24, 70}, []float64{0.01, 0.05, 0.24, 0.70}},
		"one item":        {[]float64{3}, []float64{1}},
		"tiny":            {[]float64{1e-9, 1}, []float64{1e-9 / (1 + 1e-9), 1 / (1 + 1e-9)}},
		"just under one":  {slices.Repeat([]float64{0.7}, 8), slices.Repeat([]float64{0.125}, 8)},
		"total overflows": {[]float64{1.5e308, 1.5e308}, []float64{0.5, 0.5}},
		"subnormal":       {[]float64{1e-310, 0, 3e-310}, []float64{0.25, 0, 0.75}},
		"minus zero":      {[]float64{math.Copysign(0, -1), 2, 2, 0, 4}, []float64{0, 0.25, 0.25, 0, 0.5}},
		"least promised":  {[]float64{1e-30, 1}, []float64{1e-30, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			requireFaithful(t, c.weights)
			for i, p := range mustNew(t, c.weights).Probabilities() {
				assert.InDelta(t, c.want[i], p, c.want[i]*0x1p-22, "item %d", i)
			}
		})
	}
}

func TestSmallestWeightsStayDrawable(t *testing.T) {
	requireFaithful(t, []float64{math.SmallestNonzeroFloat64, 1, 0, 1e-200})
	requireFaithful(t, []float64{math.SmallestNonzeroFloat64, math.MaxFloat64, math.MaxFloat64, 0})
}

func TestLargeTables(t *testing.T) {
	if testing.Short() {
		t.Skip("a million items in big numbers")
	}
	const n = 1_000_000
	requireFaithful(t, append(slices.Repeat([]float64{1}, n-1), 1.01))
	requireFaithful(t, append([]float64{1.01, 1e6}, slices.Repeat([]float64{1e-9}, n-2)...))

	equal := mustNew(t, slices.Repeat([]float32{0.1}, 10*n))
	require.Equal(t, float32(1), slices.Min(equal.accept))
}

// families of weights, each hard in its own way.
var families = map[string]func(r *rand.Rand, i, n int) float64{
	"uniform":     func(r *rand.Rand, _, _ int) float64 { return r.Float64() },
	"integers":    func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(5)) },
	"zipf":        func(_ *rand.Rand, i, _ int) float64 { return 1 / float64(i+1) },
	"rising":      func(_ *rand.Rand, i, n int) float64 { return math.Pow(1e30, float64(i)/float64(n)) },
	"any scale":   func(r *rand.Rand, _, _ int) float64 { return math.Ldexp(r.Float64(), r.IntN(2090)-1070) },
	"wide":        func(r *rand.Rand, _, _ int) float64 { return math.Ldexp(r.Float64(), -r.IntN(100)) },
	"nearly flat": func(r *rand.Rand, _, _ int) float64 { return 1 + math.Ldexp(r.Float64(), -20-r.IntN(30)) },
	"one above": func(r *rand.Rand, i, n int) float64 {
		return 1 + float64(i/max(n-1, 1))*math.Ldexp(r.Float64(), r.IntN(30)-26)
	},
	"one below": func(r *rand.Rand, i, n int) float64 {
		return 1 - float64(i/max(n-1, 1))*math.Ldexp(r.Float64(), -r.IntN(26))
	},
	"two levels":  func(_ *rand.Rand, i, n int) float64 { return 1 + float64(min(i%7, 1))/float64(n) },
	"mostly zero": func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(20)/19) * r.Float64() },
}

func TestTablesAreFaithful(t *testing.T) {
	trials, largest := 150, 100_000
	if testing.Short() {
		trials, largest = 25, 2000
	}
	for name, weight := range families {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			worst := 0.0
			for trial := range trials {
				n := 1 + r.IntN(1<<r.IntN(11))
				if trial == 0 {
					n = largest
				}
				weights := make([]float64, n)
				for i := range weights {
					weights[i] = weight(r, i, n)
				}
				if slices.Max(weights) > 0 {
					worst = max(worst, requireFaithful(t, weights))
				}
			}
			t.Logf("worst relative error %.3g", worst)
		})
	}
}

func TestWeightTypes(t *testing.T) {
	type score float64
	want := mustNew(t, []float64{1, 5, 24, 70})
	assert.Equal(t, want, mustNew(t, []score{1, 5, 24, 70}))
	assert.Equal(t, want, mustNew(t, []float32{1, 5, 24, 70}))
	assert.Equal(t, want, mustNew(t, []int8{1, 5, 24, 70}))
	assert.Equal(t, want, mustNew(t, []int64{1, 5, 24, 70}))
	assert.Equal(t, want, mustNew(t, []uintptr{1, 5, 24, 70}))
	_, err := reference.Faithful(mustNew(t, []uint64{1 << 63, 1 << 63, 5}), []float64{1 << 63, 1 << 63, 5})
	assert.NoError(t, err)
}

func TestBadWeights(t *testing.T) {
	var builder Builder[float64]
	kept, err := builder.Build([]float64{1, 3})
	require.NoError(t, err)
	for name, try := range map[string]func([]float64) error{
		"New":    func(w []float64) error { _, err := New(w); return err },
		"Build":  func(w []float64) error { _, err := builder.Build(w); return err },
		"Choose": func(w []float64) error { _, err := Choose(nil, w); return err },
	} {
		assert.ErrorIs(t, try(nil), ErrEmpty, name)
		assert.ErrorIs(t, try([]float64{0, math.Copysign(0, -1)}), ErrAllZero, name)
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1, -5e-324} {
			for index := range 7 {
				weights := varied(7)
				weights[index] = bad
				err := try(weights)
				var weightErr *WeightError
				require.ErrorAs(t, err, &weightErr, name)
				assert.ErrorIs(t, err, ErrWeight)
				assert.Equal(t, index, weightErr.Index)
				assert.ErrorContains(t, err, strconv.FormatFloat(bad, 'g', -1, 64)+" at index "+strconv.Itoa(index))
			}
		}
	}
	assert.Equal(t, []float64{0.25, 0.75}, kept.Probabilities(), "a failed Build changed the table")
	_, err = New([]int{1, -2})
	assert.Equal(t, &WeightError{Index: 1, Value: -2}, err)
}

func TestTooManyItems(t *testing.T) {
	assert.NoError(t, checkCount(maxItems))
	assert.ErrorIs(t, checkCount(maxItems+1), ErrTooMany)
	if !testing.Short() {
		_, err := New(make([]uint8, maxItems+1)) // never touched, so never resident
		assert.ErrorIs(t, err, ErrTooMany)
	}
}

func TestBuilder(t *testing.T) {
	var builder Builder[float64]
	for _, n := range []int{100, 3, 17, 1000, 1, 999} {
		table, err := builder.Build(varied(n))
		require.NoError(t, err)
		want := mustNew(t, varied(n))
		want.rebuilt = table.rebuilt
		require.Equal(t, want, table)
	}
	weights := varied(500)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = builder.Build(weights) }))
}

func TestArraysStartOnCacheLines(t *testing.T) {
	for n := 1; n < 3000; n += 1 + n/8 {
		table := mustNew(t, varied(n))
		for _, p := range []unsafe.Pointer{unsafe.Pointer(&table.quick[0]), unsafe.Pointer(&table.accept[0]), unsafe.Pointer(&table.alias[0])} {
			require.Zero(t, uintptr(p)%cacheLine, "n = %d", n)
		}
	}
}

func TestMemoryPerItem(t *testing.T) {
	const n, slack = 1 << 18, 32 << 10
	weights := slices.Repeat([]int{1, 2}, n/2)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	table := mustNew(t, weights)
	runtime.GC()
	runtime.ReadMemStats(&after)
	assert.LessOrEqual(t, after.TotalAlloc-before.TotalAlloc, uint64(20*n+slack))
	assert.LessOrEqual(t, int64(after.HeapAlloc-before.HeapAlloc), int64(12*n+slack))
	runtime.KeepAlive(table)
	runtime.KeepAlive(weights)
}

// These tests hold the method that docs/saving.md gives for shaders.

type shaderColumn struct{ threshold, alias uint32 }

func upload(table *Table) []shaderColumn {
	columns := make([]shaderColumn, table.Len())
	for i := range columns {
		accept, other := table.Column(i)
		threshold := min(float64(accept)*0x1p32, math.MaxUint32)
		columns[i] = shaderColumn{uint32(threshold), uint32(other)}
	}
	return columns
}

func shaderDraw(columns []shaderColumn, word uint32) int {
	column, coin := bits.Mul32(word, uint32(len(columns)))
	if coin < columns[column].threshold {
		return int(column)
	}
	return int(columns[column].alias)
}

// Without this line, GLSL ES may give a fragment shader integers of 16 bits.
func TestShaderAsksFor32Bits(t *testing.T) {
	page, err := os.ReadFile("docs/saving.md")
	require.NoError(t, err)
	assert.Regexp(t, "```glsl\\s+precision highp int;", string(page))
	assert.Contains(t, string(page), "GLSL ES 3.10", "the first version with umulExtended and buffers")
}

func TestShaderDiffersOnlyOnUndecidedWords(t *testing.T) {
	choice, r := rand.New(rand.NewPCG(11, 11)), NewRand(1)
	for _, weights := range [][]float64{{1}, {0, 1, 0}, {1, 5, 0, 24, 70, 1e-20}, varied(1000)} {
		table := mustNew(t, weights)
		columns, decided := upload(table), 0
		for _, word := range append(edgeWords(table, 500, choice), 0, math.MaxUint32) {
			inject(r, []uint32{word})
			side, got := r.side, shaderDraw(columns, word)
			require.Positive(t, weights[got])
			if want := table.Sample(r); r.side == side {
				require.Equal(t, want, got, "word %#x", word)
				decided++
			}
		}
		require.Greater(t, decided, 400)
	}
}

func TestShaderOnAMillionItems(t *testing.T) {
	const n = 1_000_000
	table := mustNew(t, varied(n))
	columns, probabilities := upload(table), table.Probabilities()

	// A column's words are two runs, whose ends the method must agree with.
	words := make([]float64, n)
	firstWord := func(column int, coin uint32) uint64 { return (uint64(column)<<32 + uint64(coin) + n - 1) / n }
	run := func(item int, from, to uint64) {
		if from < to && (shaderDraw(columns, uint32(from)) != item || shaderDraw(columns, uint32(to-1)) != item) {
			t.Fatalf("item %d does not have the words from %d to %d", item, from, to)
		}
		words[item] += float64(to - from)
	}
	for i, c := range columns {
		run(i, firstWord(i, 0), firstWord(i, c.threshold))
		run(int(c.alias), firstWord(i, c.threshold), firstWord(i+1, 0))
	}
	worst := 0.0
	for i, p := range probabilities {
		worst = max(worst, math.Abs(words[i]*0x1p-32/p-1))
	}
	assert.Less(t, worst, 0.012)

	// The tempting method, on each of the 2²⁴ values of a uniform float32.
	values, off := make([]float64, n), 0
	for u := range 1 << 24 {
		x := float32(float32(u) * 0x1p-24 * n)
		item := min(int(x), n-1)
		if x-float32(item) >= table.accept[item] {
			item = int(table.alias[item])
		}
		values[item]++
	}
	for i, p := range probabilities {
		if math.Abs(values[i]*0x1p-24/p-1) > 0.1 {
			off++
		}
	}
	assert.InDelta(t, 0.14, float64(off)/n, 0.005)
}
