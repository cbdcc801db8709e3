package alias

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
)

// Users replay their seeds on every target and release, so a line of
// testdata/golden.txt never changes. New lines may be added.
func TestGolden(t *testing.T) {
	want, err := os.ReadFile("testdata/golden.txt")
	require.NoError(t, err)
	kerneltest.Each(t, func(t *testing.T) { require.Equal(t, string(want), goldenResults(t)) })
}

// A new architecture starts with a vector kernel that has no step yet. A build
// without assembly can pose as one.
func TestANewArchitectureNeedsNoStubs(t *testing.T) {
	if kernel.AMD64 || kernel.ARM64 {
		t.Skip("this needs a build without assembly, such as -tags purego")
	}
	want, err := os.ReadFile("testdata/golden.txt")
	require.NoError(t, err)
	defer func(was kernel.ID) { kernel.Active = was }(kernel.Active)
	kernel.Active = kernel.NEON
	require.Equal(t, string(want), goldenResults(t))
}

func goldenResults(t *testing.T) string {
	var b strings.Builder
	r := new(Rand)
	// A line has the first items, a digest of them all, and a digest of the state after.
	record := func(name string, n int, draw func(dst []int)) {
		r.Seed(42, 0)
		dst := make([]int, n)
		draw(dst)
		fmt.Fprintf(&b, "%s: %v %.6x %.6x\n", name, dst[:min(n, 10)], sha256.Sum256(fmt.Append(nil, dst)), sha256.Sum256(saved(t, r)))
	}
	fill := func(table *Table) func([]int) { return func(dst []int) { table.Fill(r, dst) } }
	distinct := func(table *Table) func([]int) {
		return func(dst []int) { require.NoError(t, table.SampleDistinct(r, dst)) }
	}
	each := func(draw func() int) func([]int) {
		return func(dst []int) {
			for i := range dst {
				dst[i] = draw()
			}
		}
	}

	r.Seed(42, 7)
	fmt.Fprintf(&b, "seed 42, stream 7: %08x %016x %08x\n", r.Uint32(), r.Uint64(), r.Uint32())

	zipf, halving := make([]float64, 200_000), make([]float64, 300)
	for i := range zipf {
		zipf[i] = 1 / float64(i+1)
	}
	for i := range halving {
		halving[i] = math.Ldexp(3, -i)
	}
	small, large, steep := mustNew(t, []int{1, 5, 24, 70}), mustNew(t, zipf), mustNew(t, halving)
	for i := range small.Len() {
		accept, alias := small.Column(i)
		fmt.Fprintf(&b, "1 5 24 70, column %d: %x %d\n", i, accept, alias)
	}
	flat := mustNew(t, append(slices.Repeat([]float64{1}, 9999), 1.01))
	for _, table := range []*Table{large, steep, flat, mustNew(t, varied(1001)), mustNew(t, []float64{1e308, 1e308, 1e-300})} {
		fmt.Fprintf(&b, "columns of %d: %.6x\n", table.Len(), sha256.Sum256(fmt.Append(nil, table.accept, table.alias, table.Probabilities())))
	}

	// Each of these shows a slip in the order or the limits of the build's steps.
	columns := sha256.New()
	for _, weights := range [][]float64{
		slices.Concat([]float64{18}, slices.Repeat([]float64{923}, 6), []float64{2228}),
		slices.Concat([]float64{261, 201}, slices.Repeat([]float64{942}, 12), []float64{3335}),
		slices.Concat([]float64{0}, slices.Repeat([]float64{0.3}, 22), []float64{0.6}),
		{0, 1.1, 2.2},
	} {
		table := mustNew(t, weights)
		fmt.Fprint(columns, table.accept, table.alias)
	}
	fmt.Fprintf(&b, "columns of close calls: %.6x\n", columns.Sum(nil))
	fmt.Fprintf(&b, "totals: %x %x\n", build.Sum(zipf), build.Sum(slices.Repeat([]float64{0.1}, 200_000)))

	record("1 5 24 70", 1000, fill(small))
	record("zipf", 100_000, func(dst []int) {
		side := r.side
		large.Fill(r, dst)
		require.NotEqual(t, side, r.side, "no word was undecided")
	})
	record("undecided words", 200, func(dst []int) {
		inject(r, slices.Repeat([]uint32{42949672, 1288490188}, 100)) // 1% and 30% of 2³²
		mustNew(t, []int{1, 9, 20, 10, 10, 10, 10, 10, 10, 10}).Fill(r, dst)
	})
	chacha := rand.NewChaCha8([32]byte{1})
	record("SampleFrom ChaCha8", 1000, each(func() int { return large.SampleFrom(chacha) }))
	record("bank", 100_000, func(dst []int) {
		bank, err := NewBank(steep, flat, small, large)
		require.NoError(t, err)
		small.Fill(r, dst)
		bank.Fill(r, dst, dst)
	})
	record("10 distinct", 10, distinct(large))
	record("1000 distinct", 1000, distinct(large))
	record("128 distinct, steep", 128, distinct(steep))
	record("129 distinct, steep", 129, distinct(steep))
	record("shuffle", flat.Len(), distinct(flat))
	record("Choose", 1000, each(func() int {
		item, err := Choose(r, zipf[:50])
		require.NoError(t, err)
		return item
	}))
	recordCrowds(t, r, record)
	for _, n := range []int{8, 16, 17, 33, 64, 112} {
		record(fmt.Sprint("small table of ", n), 100_003, fill(mustNew(t, varied(n))))
	}
	for _, n := range []int{128, 129, 256} {
		record(fmt.Sprint("small table of ", n), 30_003, fill(mustNew(t, varied(n))))
	}
	record("small bank", 30_003, func(dst []int) {
		bank, _ := bankOfRows(t, varied(100), varied(3), nil, varied(128), varied(77))
		mustNew(t, varied(bank.Len())).Fill(r, dst)
		bank.Fill(r, dst, dst)
	})
	recordFilters(t, r, record)
	recordResampling(t, r, record)
	recordFillDistinct(t, r, record, halving)
	return b.String()
}

func recordResampling(t *testing.T, r *Rand, record func(name string, n int, draw func(dst []int))) {
	record("Resample of 1000", 700, func(dst []int) { require.NoError(t, Resample(r, dst, varied(1000))) })
	record("Resample of 20", 3000, func(dst []int) { require.NoError(t, Resample(r, dst, singles(varied(20)))) })
	record("undecided resampling", 200, func(dst []int) {
		inject(r, slices.Repeat([]uint32{math.MaxUint32 / 3}, 20))
		for part := range slices.Chunk(dst, 10) {
			require.NoError(t, Resample(r, part, []float64{1, 29}))
		}
	})
}

func recordFillDistinct(t *testing.T, r *Rand, record func(name string, n int, draw func(dst []int)), steep []float64) {
	bank, _ := bankOfRows(t, varied(50), varied(8), nil, steep, varied(2000))
	which, keys := slices.Repeat([]uint8{0, 1, 2, 3, 4, 0}, 10), Keys{Seed: 42, Stream: 7, Tick: 1 << 40, IDs: idsUpTo(60)}
	for _, k := range []int{3, 10, 60} {
		record(fmt.Sprint("FillDistinct of ", k), k*len(which), func(dst []int) { FillDistinct(r, dst, k, bank, which) })
		record(fmt.Sprint("FillDistinct of ", k, ", keyed"), k*len(which), func(dst []int) { FillDistinct(keys, dst, k, bank, which) })
	}
}

func recordFilters(t *testing.T, r *Rand, record func(name string, n int, draw func(dst []int))) {
	for _, width := range []int{12, 100, 3000} {
		n := min(300, 30_000/width)
		weights, masks, logProbs := varied(n*width), make([]uint64, n*((width+63)/64)), make([]float32, n)
		for i := range masks {
			masks[i] = uint64(i+1) * 0x9e3779b97f4a7c15
		}
		short, filters := singles(weights), []Filter{Allow(masks), TopK(width / 3), TopP(0.8), MinP(0.7)}
		record(fmt.Sprint("filtered rows of ", width), n, func(dst []int) { require.NoError(t, FillRows(r, dst, short, filters...)) })
		record(fmt.Sprint("filtered columns of ", width), n, func(dst []int) {
			require.NoError(t, FillColumns(r, dst, asColumns(weights, width), TopP(0.3)))
		})
		record(fmt.Sprint("filtered logits of ", width), n, func(dst []int) {
			require.NoError(t, FillLogits(r, dst, short, 30, logProbs, filters[:3]...))
			addBits(dst, logProbs)
		})
	}
}

// addBits lets the digest of items cover some floats too.
func addBits(dst []int, floats []float32) {
	for i, x := range floats {
		dst[i] += int(math.Float32bits(x) >> 1)
	}
}

// recordCrowds makes each draw for a crowd with a Rand, and then with Keys.
func recordCrowds(t *testing.T, r *Rand, record func(name string, n int, draw func(dst []int))) {
	const n = 300
	table, keys := mustNew(t, varied(200)), Keys{Seed: 42, Stream: 7, Tick: 1 << 40, IDs: make([]uint64, n)}
	bank, _ := bankOfRows(t, varied(8), nil, varied(64), []float64{1e9, 1, 2})
	which := slices.Repeat([]uint8{0, 2, 1, 3, 0}, n/5)
	for i := range keys.IDs {
		keys.IDs[i] = uint64(i) * 0x9e3779b97f4a7c15
	}
	both := func(name string, withRand, withKeys func(dst []int)) {
		record(name, n, withRand)
		record(name+", keyed", n, withKeys)
	}
	floats := make([]float32, n)
	both("FillTable", func(dst []int) { FillTable(r, dst, table) }, func(dst []int) { FillTable(keys, dst, table) })
	both("FillBank", func(dst []int) { FillBank(r, dst, bank, which) }, func(dst []int) { FillBank(keys, dst, bank, which) })
	both("FillMasked",
		func(dst []int) { FillMasked(r, dst, bank, which, keys.IDs) },
		func(dst []int) { FillMasked(keys, dst, bank, which, keys.IDs) })
	both("FillUniform",
		func(dst []int) { FillUniform(r, floats); addBits(dst, floats) },
		func(dst []int) { FillUniform(keys, floats); addBits(dst, floats) })
	for _, width := range []int{5, 200} {
		weights := varied(n * width)
		short := singles(weights)
		both(fmt.Sprint("FillRows of ", width),
			func(dst []int) { require.NoError(t, FillRows(r, dst, short)) },
			func(dst []int) { require.NoError(t, FillRows(keys, dst, weights)) })
		both(fmt.Sprint("FillLogits of ", width),
			func(dst []int) { require.NoError(t, FillLogits(r, dst, short, 30, nil)) },
			func(dst []int) { require.NoError(t, FillLogits(keys, dst, short, 0.9, nil)) })
		record(fmt.Sprint("logProbs of ", width), n, func(dst []int) {
			require.NoError(t, FillLogits(r, dst, short, 30, floats))
			addBits(dst, floats)
		})
	}
	record("undecided rows", 200, func(dst []int) {
		inject(r, slices.Repeat([]uint32{math.MaxUint32 / 3}, 200))
		require.NoError(t, FillRows(r, dst, slices.Repeat([]float32{1, 2}, 200)))
	})
}

// The file is NewStream(42, 7) after three words, as the first release saved it.
func TestSavedRandOfVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/rand-v1.txt")
	require.NoError(t, err)
	want := NewStream(42, 7)
	want.Uint32()
	want.Uint64()
	var r Rand
	require.NoError(t, r.UnmarshalText(text))
	require.Equal(t, want.side, r.side)
	for range 1000 {
		require.Equal(t, want.Uint32(), r.Uint32())
	}
}
