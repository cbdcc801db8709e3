package alias

import (
	"bytes"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"runtime/trace"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/reference"
)

// Both sides of every size at which a kernel changes course.
var testSizes = []int{1, 2, 3, 7, 8, 9, 16, 17, 31, 32, 33, 48, 49, 64, 65, 100, 128, 129, 1000, 70_000}

func TestIntendedKernel(t *testing.T) {
	want := os.Getenv("ALIAS_WANT_KERNEL")
	if want == "" {
		t.Skip("ALIAS_WANT_KERNEL is not set")
	}
	require.Equal(t, want, Kernel())
}

func TestDrawsAtEdgesAreAsDefined(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		choice := rand.New(rand.NewPCG(1, 1))
		defer func(was int) { kernel.PrefetchFrom = was }(kernel.PrefetchFrom)
		kernel.PrefetchFrom = 1000
		for turn, n := range slices.Repeat(testSizes, 2) {
			weights := varied(n + 1)[:n]
			if n > 2 {
				weights[0], weights[n/2] = 0, 1e-20
			}
			table := mustNew(t, weights)
			words := append(edgeWords(table, bufferWords-5, choice), 0, math.MaxUint32)
			if turn >= len(testSizes) { // a full buffer takes another path
				words = append(words, edgeWords(table, 3, choice)...)
			}
			batch, single, want := NewRand(1), NewRand(1), reference.NewStream(1, 0)
			inject(batch, words)
			inject(single, words)
			want.Pending = words
			dst := make([]int, len(words)+300)
			table.Fill(batch, dst)
			for i, item := range dst {
				require.Equal(t, want.Sample(table), item, "n = %d, draw %d", n, i)
				require.Equal(t, item, table.Sample(single), "n = %d, draw %d", n, i)
			}
			require.Equal(t, xoshiro(want.Side), batch.side)
			require.Equal(t, saved(t, single), saved(t, batch))
		}
	})
}

// The value after a word is aimed too, at each distance from the edge.
func TestSettlingIsAsDefined(t *testing.T) {
	reads := map[int]bool{}
	for _, weights := range [][]float64{{1, 5, 24, 70}, {1e-12, 1, 2}, {1e-30, 1, 2}, {1, 1, 1}, {0, 3, 0, 1, 9}, varied(33)} {
		table := mustNew(t, weights)
		for i := range 2 * table.Len() {
			edge := reference.Edge(table, i/2, i%2 == 0)
			for j := range int64(3 * 56) {
				word, next := uint32(edge[0]>>32), edge[0]<<32|edge[1]>>32+uint64((j%3-1)<<(j/3))
				r := &Rand{side: xoshiro{0, 1, 2, bits.RotateLeft64(next, -23)}} // whose first value is next
				side, read := r.side, 0
				want := reference.Draw(table, uint64(word), 32, func() uint64 { read++; return side.Uint64() })
				require.Equal(t, want, table.columns().settle(word, source{rand: r}, 0), "word %x, then %x", word, next)
				require.Equal(t, side, r.side, "word %x, then %x", word, next)
				reads[min(read, 2)] = true
			}
		}
	}
	assert.Equal(t, map[int]bool{0: true, 1: true, 2: true}, reads)
}

func TestSampleFromIsAsDefined(t *testing.T) {
	reads := map[int]bool{}
	for _, weights := range [][]float64{{1, 5, 24, 70}, {1e-30, 1, 2}, {1e-300, 1}, {1, 1, 1}, {0, 3, 0, 1, 9}, varied(33)} {
		table := mustNew(t, weights)
		for i := range 2 * table.Len() * 4 * 3 {
			u := reference.Edge(table, i/24, i/12%2 == 0)
			u[i/3%4] += uint64(i%3 - 1)
			got, want := &script{values: u[:]}, &script{values: u[:]}
			require.Equal(t, reference.Draw(table, want.Uint64(), 64, want.Uint64), table.SampleFrom(got), "U = %x", u)
			require.Equal(t, want.read, got.read, "U = %x", u)
			reads[got.read] = true
		}
	}
	assert.Equal(t, map[int]bool{1: true, 2: true, 3: true, 4: true}, reads)
}

func TestZeroWeightIsNeverDrawn(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for want, weights := range [][]int{{1, 0}, {0, 1}} {
			table := mustNew(t, weights)
			for _, value := range []uint64{0, 1 << 63, math.MaxUint64} {
				assert.Equal(t, want, table.SampleFrom(&script{values: []uint64{value}}))
				r, dst := NewRand(1), make([]int, 40)
				inject(r, slices.Repeat([]uint32{uint32(value >> 32)}, len(dst)))
				table.Fill(r, dst)
				assert.Equal(t, slices.Repeat([]int{want}, len(dst)), dst)
			}
		}
	})
}

func TestTinyWeightHasItsOwnSliver(t *testing.T) {
	table := mustNew(t, []float64{1e-9, 1})
	at := func(u float64) int { return table.SampleFrom(&script{values: []uint64{uint64(u * 0x1p64), 0}}) }
	assert.Equal(t, 0, at(0.999999e-9))
	assert.Equal(t, 1, at(1.000001e-9))
}

func TestBatchBoundariesAreInvisible(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		choice := rand.New(rand.NewPCG(2, 2))
		for _, n := range testSizes {
			table, r := mustNew(t, varied(n)), NewRand(5)
			sampler := table.Sampler(5)
			for range 30 {
				dst := make([]int, choice.IntN(1<<choice.IntN(11)))
				sampler.SampleBatch(dst)
				dst = append(dst, sampler.Sample())
				want := make([]int, len(dst))
				for i := range want {
					want[i] = table.Sample(r)
				}
				require.Equal(t, want, dst)
				require.Equal(t, saved(t, r), saved(t, &sampler.rand))
			}
		}
	})
}

// coarseTable returns a table of n items whose cells are as coarse as those of a larger one.
func coarseTable(t *testing.T, n, larger int) *Table {
	table := mustNew(t, varied(n))
	table.quickLayout = layoutFor(larger)
	table.pack(table.quick, table.accept, table.alias)
	return table
}

// A small table marks one draw in millions. With the coarse cells of a large
// one, marks and wrong guesses fall in every buffer of a kernel's long call.
func TestMarksInsideLongBatches(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, n := range []int{7, 50, 100, 300} {
			table, coarse := mustNew(t, varied(n)), coarseTable(t, n, 1<<21+1)
			r, single := NewRand(1), NewRand(1)
			want, wide, narrow := make([]int, 30_000), make([]int, 15_000), make([]int32, 15_000)
			for i := range want {
				want[i] = table.Sample(single)
			}
			coarse.Fill(r, wide)
			FillTable(r, narrow, coarse)
			require.True(t, slices.Equal(want, append(wide, converted[int](narrow)...)), "%d items", n)
			require.Equal(t, saved(t, single), saved(t, r))
		}
	})
}

// Undecided draws read the side generator, so a backlog must keep their order.
func TestBacklogChangesNoDraw(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		table, coarse := mustNew(t, varied(300)), coarseTable(t, 300, 1<<26)
		edges := edgeWords(table, 200, rand.New(rand.NewPCG(6, 6)))
		for _, length := range []int{shortBatch, shortBatch + 1, 3 * len(backlog{}.draws), 5000} {
			r, single := NewRand(1), NewRand(1)
			inject(r, edges)
			inject(single, edges)
			got, want := make([]int, length), make([]int, length)
			coarse.Fill(r, got)
			for i := range want {
				want[i] = table.Sample(single)
			}
			require.Equal(t, want, got)
			require.Equal(t, saved(t, single), saved(t, r))

			keys := Keys{IDs: idsUpTo(length)}
			FillTable(keys, want, table)
			FillTable(keys, got, coarse)
			require.Equal(t, want, got)
			FillTable(keys, keys.IDs, coarse)
			require.Equal(t, want, converted[int](keys.IDs))
		}
	})
}

func TestDrawsFitTheWeights(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		dst := make([]int, 400_000)
		for _, n := range []int{4, 13, 30, 500} {
			weights := varied(n)
			weights[1] = 0
			table := mustNew(t, weights)
			table.Fill(NewRand(uint64(n)), dst)
			requireFit(t, tally(dst, n), weights)

			chacha := rand.NewChaCha8([32]byte{})
			for i := range dst {
				dst[i] = table.SampleFrom(chacha)
			}
			requireFit(t, tally(dst, n), weights)
		}
	})
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		weights := varied(100)
		table, steep, r := mustNew(t, weights), mustNew(t, []float64{1e18, 1, 1}), NewRand(1)
		sampler, edges := table.Sampler(1), edgeWords(table, 50, rand.New(rand.NewPCG(1, 1)))
		bank, err := NewBank(table, steep)
		require.NoError(t, err)
		picker, err := NewPicker(make([]int, len(weights)), weights)
		require.NoError(t, err)
		small, _ := testBank(t, 8, 3)
		// huge overflows, so its rows are settled exactly.
		short, huge, ids := singles(varied(4000)), slices.Repeat([]float64{1e308}, 400), idsUpTo(100)
		for name, call := range map[string]func(){
			"FillTable":      func() { FillTable(r, make([]uint8, 1000), table) },
			"FillBank":       func() { FillBank(r, make([]uint8, 1000), bank, make([]int16, 1000)) },
			"keyed":          func() { FillTable(Keys{IDs: make([]uint64, 100)}, make([]int, 100), table) },
			"FillUniform":    func() { FillUniform(Keys{IDs: ids}, make([]float32, 100)) },
			"FillMasked":     func() { FillMasked(r, make([]int, 100), small, make([]int, 100), make([]uint64, 100)) },
			"FillRows":       func() { _ = FillRows(r, make([]int, 100), make([]float32, 800)) },
			"filtered rows":  func() { _ = FillRows(r, make([]int, 100), make([]float32, 800), Allow(make([]uint64, 100))) },
			"FillColumns":    func() { _ = FillColumns(r, make([]int, 100), [][]float32{make([]float32, 100)}) },
			"Resample":       func() { _ = Resample(r, make([]int, 100), []float32{1, 2}) },
			"FillDistinct":   func() { FillDistinct(r, make([]int, 100), 10, bank, make([]int, 10)) },
			"wide rows":      func() { _ = FillRows(r, make([]int, 2), short) },
			"settled rows":   func() { _ = FillRows(Keys{IDs: ids}, make([]int, 100), huge) },
			"FillLogits":     func() { _ = FillLogits(r, make([]int, 100), make([]float32, 800), 1, make([]float32, 100)) },
			"long logits":    func() { _ = FillLogits(r, make([]int, 2), short, 1, make([]float32, 2)) },
			"Sample":         func() { table.Sample(r) },
			"SampleFrom":     func() { table.SampleFrom(r) },
			"SampleBatch":    func() { sampler.SampleBatch(make([]int, 1000)) },
			"Fill":           func() { table.Fill(r, make([]int, 1000)) },
			"Bank.Fill":      func() { bank.Fill(r, make([]int, 1000), make([]int, 1000)) },
			"Bank in place":  func() { dst := make([]int, 1000); bank.Fill(r, dst, dst) },
			"SampleDistinct": func() { _ = table.SampleDistinct(r, make([]int, 100)) },
			"steep distinct": func() { _ = steep.SampleDistinct(r, make([]int, 3)) },
			"Choose":         func() { _, _ = Choose(r, weights) },
			"Pick":           func() { picker.Pick(r) },
			"Picker.Fill":    func() { picker.Fill(r, make([]int, 1000)) },
			"PickDistinct":   func() { _ = picker.PickDistinct(r, make([]int, 10)) },
			"Bank.Sample":    func() { bank.Sample(r, 0) },
			"short batches":  func() { table.Fill(r, make([]int, 9)); bank.Fill(r, make([]int, 9), make([]int, 9)) },
			"Counts":         func() { table.Counts(r, 100, make([]uint64, 100)) },
		} {
			assert.Zero(t, allocs.Count(func() func() {
				r, sampler = NewRand(1), table.Sampler(1)
				return func() { inject(r, edges); call() }
			}), name)
			r = nil
			assert.Zero(t, allocs.Count(func() func() { return call }), "%s with a nil Rand", name)
		}
	})
}

// These draws are not seeded, so each check has a chance of failing under 2⁻⁶⁰.
func TestANilRandIsFresh(t *testing.T) {
	weights := []float32{1, 0, 1}
	table := mustNew(t, weights)
	bank, _ := bankOfRows(t, weights, nil)
	var r *Rand
	each := func(draw func() int) func([]int) {
		return func(dst []int) {
			for i := range dst {
				dst[i] = draw()
			}
		}
	}
	for name, fill := range map[string]func(dst []int){
		"Sample":         each(func() int { return table.Sample(nil) }),
		"SampleFrom":     each(func() int { return table.SampleFrom(nil) }),
		"SampleFrom(r)":  each(func() int { return table.SampleFrom(r) }),
		"Bank.Sample":    each(func() int { return bank.Sample(nil, 0) }),
		"Choose":         each(func() int { i, _ := Choose(nil, weights); return i }),
		"SampleDistinct": each(func() int { two := []int{1, 1}; _ = table.SampleDistinct(nil, two); return two[0] }),
		"Counts":         each(func() int { n := make([]uint64, 3); table.Counts(nil, 1, n); return slices.Index(n, 1) }),
		"Resample":       each(func() int { one := []int{1}; _ = Resample(nil, one, weights); return one[0] }),
		"FillDistinct":   func(dst []int) { FillDistinct(r, dst, 1, bank, make([]int, len(dst))) },
		"FillUniform":    each(func() int { u := []float32{0.5}; FillUniform(r, u); return 2 * int(2*u[0]) }),
		"Fill":           func(dst []int) { table.Fill(nil, dst) },
		"FillTable":      func(dst []int) { FillTable(r, dst, table) },
		"Bank.Fill":      func(dst []int) { bank.Fill(nil, dst, make([]int, len(dst))) },
		"FillBank":       func(dst []int) { FillBank(r, dst, bank, make([]uint8, len(dst))) },
		"FillMasked": func(dst []int) {
			FillMasked(r, dst, bank, make([]int, len(dst)), slices.Repeat([]uint64{7}, len(dst)))
		},
		"FillRows": func(dst []int) { _ = FillRows(r, dst, slices.Repeat(weights, len(dst))) },
		"FillColumns": func(dst []int) {
			ones := slices.Repeat(weights[:1], len(dst))
			_ = FillColumns(r, dst, [][]float32{ones, make([]float32, len(dst)), ones})
		},
		"FillLogits": func(dst []int) {
			_ = FillLogits(r, dst, slices.Repeat([]float32{0, -1000, 0}, len(dst)), 1, nil, TopK(2))
		},
	} {
		for _, batch := range []int{1, 2, 10, 100, 600} {
			first, second := slices.Repeat([]int{1}, 600), slices.Repeat([]int{1}, 600)
			for at := 0; at < len(first); at += batch {
				fill(first[at:][:batch])
				fill(second[at:][:batch])
			}
			assert.NotEqual(t, first, second, "%s by %d", name, batch)
			counts := tally(first, 3)
			assert.Zero(t, counts[1], "%s by %d", name, batch)
			assert.InDelta(t, 300, counts[0], 120, "%s by %d", name, batch)
		}
	}
	assert.Equal(t, -1, bank.Sample(nil, 1))
}

func TestACopyOfASamplerRepeatsIt(t *testing.T) {
	sampler := mustNew(t, varied(100)).Sampler(1)
	sampler.Sample()
	before, first, second := *sampler, make([]int, 1000), make([]int, 1000)
	sampler.SampleBatch(first)
	*sampler = before
	sampler.SampleBatch(second)
	assert.Equal(t, first, second)
	assert.Equal(t, first[0], before.Sample())
}

func TestOneTableManyGoroutines(t *testing.T) {
	// Tracing walks frame pointers, which the assembly must have left alone.
	if !trace.IsEnabled() {
		require.NoError(t, trace.Start(new(bytes.Buffer)))
		defer trace.Stop()
	}
	table := mustNew(t, varied(1000))
	bank, err := NewBank(slices.Repeat([]*Table{table}, table.Len())...)
	require.NoError(t, err)
	work := func(stream int) []int {
		r, dst := NewStream(1, uint64(stream)), make([]int, 20_000)
		table.Fill(r, dst)
		bank.Fill(r, dst, dst)
		assert.NoError(t, table.SampleDistinct(r, dst[:900]))
		return dst
	}
	results := make([][]int, 8)
	var wg sync.WaitGroup
	for stream := range results {
		wg.Add(1)
		go func() {
			defer wg.Done()
			results[stream] = work(stream)
		}()
	}
	wg.Wait()
	for stream, got := range results {
		require.Equal(t, work(stream), got)
	}
}
