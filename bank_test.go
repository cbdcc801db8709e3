package alias

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
)

func testBank(t *testing.T, sizes ...int) (*Bank, []*Table) {
	var tables []*Table
	for _, n := range sizes {
		tables = append(tables, mustNew(t, varied(n)))
	}
	bank, err := NewBank(tables...)
	require.NoError(t, err)
	require.Equal(t, len(sizes), bank.Len())
	return bank, tables
}

func sampleEach(tables []*Table, r *Rand, dst, which []int) {
	for i := range dst {
		dst[i] = tables[which[i]].Sample(r)
	}
}

func TestBankDrawsWhatItsTablesWould(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		choice := rand.New(rand.NewPCG(4, 4))
		defer func(was int) { kernel.PrefetchFrom = was }(kernel.PrefetchFrom)
		kernel.PrefetchFrom = 1000
		for _, sizes := range [][]int{{1}, {4, 9, 16, 5}, {3, 2000}, slices.Repeat([]int{3, 7}, 40), testSizes} {
			bank, tables := testBank(t, sizes...)
			which := make([]int, 1003)
			var words []uint32
			for i := range which {
				which[i] = choice.IntN(len(tables))
				words = append(words, edgeWords(tables[which[i]], 1, choice)...)
			}
			start := NewRand(1)
			inject(start, words[:bufferWords-3])
			want, wantRand := make([]int, len(which)), *start
			sampleEach(tables, &wantRand, want, which)

			dst, r := make([]int, len(which)), *start
			bank.Fill(&r, dst, which)
			require.Equal(t, want, dst)
			require.Equal(t, wantRand, r)

			r = *start
			bank.Fill(&r, which, which)
			require.Equal(t, want, which)
			require.Equal(t, wantRand, r)
		}
	})
}

func TestBankWithOverlappingSlices(t *testing.T) {
	bank, tables := testBank(t, 3, 2, 3)
	got, want := make([]int, 100), make([]int, 100)
	bank.Fill(NewRand(1), got[1:], got[:99]) // a random walk
	sampleEach(tables, NewRand(1), want[1:], want[:99])
	assert.Equal(t, want, got)
}

func TestBankIndexOutOfRange(t *testing.T) {
	places := []int{255, 256, 298}
	for lane := range 16 {
		places = append(places, 17*lane%64)
	}
	kerneltest.Each(t, func(t *testing.T) {
		for _, count := range []int{2, 64, 65} {
			bank, tables := testBank(t, slices.Repeat([]int{5}, count)...)
			for _, bad := range []int{count, -1, math.MinInt, math.MaxInt/2 + 1} {
				for _, at := range places {
					for _, inPlace := range []bool{false, true} {
						draw := func(fill func(r *Rand, dst, which []int)) (dst []int, state []byte, fault error) {
							r, which := NewRand(1), make([]int, 299)
							which[at] = bad
							if dst = slices.Repeat([]int{-1}, len(which)); inPlace {
								dst = which
							}
							fault = panicOf(func() { fill(r, dst, which) })
							return dst, saved(t, r), fault
						}
						got, state, fault := draw(bank.Fill)
						want, wantState, wantFault := draw(func(r *Rand, dst, which []int) { sampleEach(tables, r, dst, which) })
						require.ErrorContains(t, fault, "index out of range")
						require.Equal(t, wantFault, fault)
						require.Equal(t, want, got)
						require.Equal(t, wantState, state)
					}
				}
			}
			assert.Panics(t, func() { bank.Fill(NewRand(1), make([]int, 8), make([]int, 9)) })
		}
	})
}

func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func TestBankCopiesItsTables(t *testing.T) {
	var builder Builder[int]
	table, err := builder.Build([]int{0, 1})
	require.NoError(t, err)
	bank, err := NewBank(table)
	require.NoError(t, err)
	_, err = builder.Build([]int{1, 0})
	require.NoError(t, err)
	dst := make([]int, 20)
	bank.Fill(NewRand(1), dst, dst)
	assert.Equal(t, slices.Repeat([]int{1}, 20), dst)
}

func TestTwoResultsOfOneBuilderAreRefused(t *testing.T) {
	var builder, other Builder[int]
	build := func(b *Builder[int], weights ...int) *Table {
		table, err := b.Build(weights)
		require.NoError(t, err)
		return table
	}
	first, kept := build(&builder, 0, 1), mustNew(t, []int{1})
	copied := *first
	_, err := NewBank(first, kept, first, kept)
	require.NoError(t, err, "nothing has been overwritten yet")

	second := build(&builder, 1, 0)
	for _, tables := range [][]*Table{{first, kept, second}, {&copied, kept, second}, {second, kept, &copied}} {
		_, err = NewBank(tables...)
		assert.ErrorContains(t, err, "tables 0 and 2 of the bank come from one Builder")
	}
	build(&other, 1)
	_, err = NewBank(second, build(&other, 2))
	assert.NoError(t, err, "each builder's last result is whole")
}

func TestBadBanks(t *testing.T) {
	_, err := NewBank()
	assert.ErrorIs(t, err, ErrEmpty)
	table := mustNew(t, varied(1<<16))
	_, err = NewBank(table, nil)
	assert.ErrorIs(t, err, ErrEmpty)
	assert.ErrorContains(t, err, "table 1")
	_, err = NewBank(slices.Repeat([]*Table{table}, 1<<15)...)
	assert.ErrorIs(t, err, ErrTooMany)
}

func TestBankOfAMillionTables(t *testing.T) {
	_, kinds := testBank(t, 2, 3, 4, 5, 6)
	tables := slices.Repeat(kinds, 200_000)
	bank, err := NewBank(tables...)
	require.NoError(t, err)
	choice := rand.New(rand.NewPCG(5, 5))
	which := make([]int, 10_000)
	for i := range which {
		which[i] = choice.IntN(len(tables))
	}
	want := make([]int, len(which))
	sampleEach(tables, NewRand(1), want, which)
	bank.Fill(NewRand(1), which, which)
	assert.Equal(t, want, which)
}

// requireTables requires a bank to hold these tables, nil for an empty one, and
// to draw as they do, also at the edges of their columns.
func requireTables(t *testing.T, bank *Bank, tables []*Table) {
	t.Helper()
	require.Equal(t, len(tables), bank.Len())
	largest, empties := 0, 0
	for i, want := range tables {
		got := bank.Table(i)
		if want == nil {
			require.Nil(t, got, "table %d", i)
			empties++
			continue
		}
		require.NotNil(t, got, "table %d", i)
		require.Equal(t, want.drawable, got.drawable, "table %d", i)
		require.True(t, slices.Equal(want.accept, got.accept) && slices.Equal(want.alias, got.alias) && slices.Equal(want.quick, got.quick),
			"table %d, of %d items, differs", i, want.Len())
		largest = max(largest, want.Len())
	}
	require.Equal(t, []int{largest, empties}, []int{bank.largest, bank.empties})

	choice := rand.New(rand.NewPCG(6, 6))
	which, words := make([]int, 100), make([]uint32, 100)
	for i := range which {
		which[i], words[i] = choice.IntN(len(tables)), choice.Uint32()
		if table := tables[which[i]]; table != nil && i%2 == 0 {
			words[i] = edgeWords(table, 1, choice)[0]
		}
	}
	r := NewRand(1)
	inject(r, words)
	want, wantRand := make([]int, len(which)), *r
	for i, table := range which {
		if want[i] = -1; tables[table] == nil {
			wantRand.Uint32()
		} else {
			want[i] = tables[table].Sample(&wantRand)
		}
	}
	bank.Fill(r, which, which)
	require.Equal(t, want, which)
	require.Equal(t, saved(t, &wantRand), saved(t, r))
}

// bankOfRows returns the bank of some rows, and what New makes of each.
func bankOfRows[W Weight](t testing.TB, rows ...[]W) (*Bank, []*Table) {
	t.Helper()
	offsets, tables := make([]int, len(rows)+1), make([]*Table, len(rows))
	for i, row := range rows {
		offsets[i+1] = offsets[i] + len(row)
		if len(row) > 0 && slices.Max(row) > 0 {
			tables[i] = mustNew(t, row)
		}
	}
	bank, err := NewBankRows(slices.Concat(rows...), offsets)
	require.NoError(t, err)
	return bank, tables
}

func TestRowsGiveTheTablesOfNew(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for name, weight := range families {
			t.Run(name, func(t *testing.T) {
				r := rand.New(rand.NewPCG(7, 7))
				sizes := []int{build.Block + 1 + r.IntN(build.Block*2)}
				for range 300 {
					sizes = append(sizes, r.IntN(1<<r.IntN(8)))
				}
				var rows [][]float64
				for _, n := range sizes {
					row := make([]float64, n)
					for i := range row {
						row[i] = weight(r, i, n)
					}
					rows = append(rows, row)
				}
				bank, tables := bankOfRows(t, rows...)
				requireTables(t, bank, tables)
			})
		}
	})
}

func TestRowsOfOtherTypesAndScales(t *testing.T) {
	long := func(weights ...float64) []float64 { return slices.Repeat(weights, build.Block/len(weights)+1) }
	bank, tables := bankOfRows(t, long(1e308, 5e-324, 0, 3e307), long(5e-324, 0, 2e-323), long(0), varied(build.Block), []float64{1e308, 1e308, 5e-324})
	requireTables(t, bank, tables)
	bank, tables = bankOfRows(t, []uint8{255, 255, 1}, slices.Repeat([]uint8{3, 0, 200}, build.Block), []uint8{0, 9})
	requireTables(t, bank, tables)
	bank, tables = bankOfRows(t, []float32{3e38, 3e38}, []float32{1e-45, 0, 3e-45})
	requireTables(t, bank, tables)

	// The offsets may pick rows out of the middle, and reach the top of their type.
	weights := varied(200)
	bank, err := NewBankRows(weights, []int8{5, 9, 127})
	require.NoError(t, err)
	assert.Equal(t, varied(200), weights)
	requireTables(t, bank, []*Table{mustNew(t, weights[5:9]), mustNew(t, weights[9:127])})
}

func TestEmptyRows(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, rows := range [][][]float64{{nil}, {{0}, nil, {0, math.Copysign(0, -1)}}, {nil, {1}}, {{1, 2}, {0, 0, 0}, varied(300), nil}} {
			bank, tables := bankOfRows(t, rows...)
			requireTables(t, bank, tables)
			assert.Equal(t, -1, bank.Sample(NewRand(1), slices.Index(tables, nil)))
		}
	})
}

func TestBadRows(t *testing.T) {
	for _, size := range []int{4, build.Block + 1} {
		for _, bad := range []float64{-1, math.Inf(1), math.NaN()} {
			weights := make([]float64, 2+size)
			weights[0], weights[5] = 1, bad
			_, err := NewBankRows(weights, []int{0, 2, 2, 2 + size})
			require.ErrorIs(t, err, ErrWeight)
			assert.ErrorContains(t, err, "in row 2, column 3: weights must be")
			var weightErr *WeightError
			require.ErrorAs(t, err, &weightErr)
			assert.Equal(t, 5, weightErr.Index)
		}
	}
	for message, offsets := range map[string][]int64{
		"alias: no weights: even one row needs 2 offsets, but offsets has 1": {0},
		"alias: offsets[0] is -1, outside the 3 weights":                     {-1, 2},
		"alias: offsets[2] is 4, outside the 3 weights":                      {0, 2, 4},
		"alias: offsets[1] is 4294967297, outside the 3 weights":             {0, 1<<32 + 1},
		"alias: offsets[2] is 1, less than the 2 before it":                  {0, 2, 1, 3},
	} {
		_, err := NewBankRows([]int{1, 2, 3}, offsets)
		assert.EqualError(t, err, message)
	}
	_, err := NewBankRows([]int{1}, []int(nil))
	assert.ErrorIs(t, err, ErrEmpty)
}

// graphRows returns rows of 1 to 17 weights.
func graphRows(rows int) (weights []float32, offsets []int32) {
	r := rand.New(rand.NewPCG(8, 8))
	offsets = make([]int32, rows+1)
	for i := range rows {
		for range 1 + r.IntN(17) {
			weights = append(weights, r.Float32())
		}
		offsets[i+1] = int32(len(weights))
	}
	return weights, offsets
}

// The peak cannot be more than all that is allocated.
func TestRowsAreBuiltInPlace(t *testing.T) {
	weights, offsets := graphRows(50_000)
	end := int32(len(weights))
	for _, offsets := range [][]int32{offsets, {0, end}, {0, 9, build.Block, end / 2, end}, make([]int32, 200_000)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		bank, err := NewBankRows(weights, offsets)
		runtime.ReadMemStats(&after)
		require.NoError(t, err)
		size := 8 * uint64(len(bank.quick)+bank.Len())
		assert.LessOrEqual(t, after.TotalAlloc-before.TotalAlloc, min(size+1e6, size*13/10), "%d rows", bank.Len())
	}
}

func BenchmarkNewBankRows(b *testing.B) {
	weights, offsets := graphRows(1e6)
	b.Run("rows", func(b *testing.B) {
		for b.Loop() {
			_, err := NewBankRows(weights, offsets)
			require.NoError(b, err)
		}
	})
	b.Run("New for each", func(b *testing.B) {
		for b.Loop() {
			tables := make([]*Table, len(offsets)-1)
			for i := range tables {
				tables[i], _ = New(weights[offsets[i]:offsets[i+1]])
			}
			_, err := NewBank(tables...)
			require.NoError(b, err)
		}
	})
}

func TestReplacingTables(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(9, 9))
		original, originals := bankOfRows(t, varied(1), nil, varied(2), nil, varied(1), varied(3))
		builder, tables := NewBankBuilder(original), slices.Clone(originals)
		bank := builder.Bank()
		for step := range 250 {
			i, size := r.IntN(len(tables)), r.IntN(2+step%125*r.IntN(4))
			if tables[i] = nil; size > 0 {
				tables[i] = mustNew(t, varied(size))
			}
			require.NoError(t, builder.Replace(i, tables[i]))
			requireTables(t, bank, tables)
			require.LessOrEqual(t, bank.safe, -(uint32(bank.largest) + bank.aliasMask + 1), "the layout must serve the largest table")
		}
		requireTables(t, original, originals)
	})
}

func TestReplacingAllocatesNothing(t *testing.T) {
	assert.Zero(t, allocs.Count(func() func() {
		bank, _ := testBank(t, 100, 100, 100)
		builder, weights, size := NewBankBuilder(bank), varied(100), 100
		var tables Builder[float64]
		return func() {
			for range 50 {
				table, _ := tables.Build(weights[:size])
				if builder.Replace(1, table) != nil || builder.Replace(2, nil) != nil {
					t.Fail()
				}
				size = 1 + size*7%100
			}
		}
	}))
}

// Copying the bank must be rare, and the gaps that it leaves must not pile up.
func TestGrowingTablesCostTheirOwnSize(t *testing.T) {
	const tables, largest = 50, 100
	bank, _ := testBank(t, slices.Repeat([]int{1}, tables)...)
	builder := NewBankBuilder(bank)
	bank = builder.Bank()
	written, copied := 0, 0
	for size := 2; size <= largest; size++ {
		table := mustNew(t, varied(size))
		for i := range tables {
			memory := &bank.accept[0]
			require.NoError(t, builder.Replace(i, table))
			if written += size; memory != &bank.accept[0] {
				copied += len(bank.accept)
			}
			require.LessOrEqual(t, cap(bank.accept), tables*size*5/4)
		}
	}
	assert.Less(t, copied, 5*written)
}

func TestBadReplacements(t *testing.T) {
	bank, tables := testBank(t, 3, 4)
	builder := NewBankBuilder(bank)
	assert.ErrorIs(t, builder.Replace(1, new(Table)), ErrEmpty)
	for _, i := range []int{-1, 2} {
		assert.ErrorContains(t, panicOf(func() { _ = builder.Replace(i, tables[0]) }), "index out of range")
		assert.ErrorContains(t, panicOf(func() { bank.Table(i) }), "index out of range")
	}
	requireTables(t, builder.Bank(), tables)

	const zero = "alias: use of a zero BankBuilder; make one with NewBankBuilder"
	assert.PanicsWithValue(t, zero, func() { new(BankBuilder).Bank() })
	assert.PanicsWithValue(t, zero, func() { _ = new(BankBuilder).Replace(0, nil) })
	assert.Panics(t, func() { NewBankBuilder(new(Bank)) })
}

func BenchmarkReplace(b *testing.B) {
	weights, tables := varied(5000), make([]*Table, 1000)
	for i := range tables {
		tables[i] = mustNew(b, weights)
	}
	bank, err := NewBank(tables...)
	require.NoError(b, err)
	b.Run("Build and Replace", func(b *testing.B) {
		var builder Builder[float64]
		editor := NewBankBuilder(bank)
		for i := 0; b.Loop(); i++ {
			table, _ := builder.Build(weights)
			require.NoError(b, editor.Replace(i%len(tables), table))
		}
	})
	b.Run("New and NewBank", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			tables[i%len(tables)] = mustNew(b, weights)
			_, err := NewBank(tables...)
			require.NoError(b, err)
		}
	})
}
