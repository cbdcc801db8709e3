package alias

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/simd"
)

func converted[To, From Index](s []From) []To {
	to := make([]To, len(s))
	for i, x := range s {
		to[i] = To(x)
	}
	return to
}

func idsUpTo(n int) []uint64 {
	ids := make([]uint64, n)
	for i := range ids {
		ids[i] = uint64(i)
	}
	return ids
}

type state uint8

func TestEveryTypeGetsWhatFillDraws(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, test := range []func(*testing.T){
			fillsAs[int8, uint64], fillsAs[state, state], fillsAs[int16, int32], fillsAs[uint16, int16], fillsAs[int32, uint16],
			fillsAs[uint32, int], fillsAs[uint16, int], fillsAs[uint32, uint32], fillsAs[int64, int8], fillsAs[uint64, uint], fillsAs[uint, int64],
		} {
			test(t)
		}
	})
}

func fillsAs[I, J Index](t *testing.T) {
	fillsFromRows[I, J](t, varied(5), nil, varied(127), varied(40))
	fillsFromRows[I, J](t, varied(5), varied(1), varied(127)) // with none empty, kernels read 64-bit indexes in place
}

func fillsFromRows[I, J Index](t *testing.T, rows ...[]float64) {
	choice := rand.New(rand.NewPCG(1, 2))
	bank, tables := bankOfRows(t, rows...)
	for _, length := range []int{0, 1, 11, 16, 31, 32, 64, 65, 256, 1100} {
		table, which, want := tables[2*(length%2)], make([]int, length), make([]int, length)
		for i := range which {
			which[i] = choice.IntN(bank.Len())
		}
		r := NewRand(uint64(length))
		inject(r, edgeWords(table, length%100, choice))
		single, got := *r, make([]I, length)

		FillTable(r, got, table)
		for i := range want {
			want[i] = table.Sample(&single)
		}
		require.Equal(t, converted[I](want), got)

		FillBank(r, got, bank, converted[J](which))
		for i := range want {
			want[i] = bank.Sample(&single, which[i])
		}
		require.Equal(t, converted[I](want), got)

		got = converted[I](which)
		FillBank(r, got, bank, got)
		for i := range want {
			want[i] = bank.Sample(&single, which[i])
		}
		require.Equal(t, converted[I](want), got)
		require.Equal(t, saved(t, &single), saved(t, r))
	}
}

// A kernel has a loop for each size of item in each way of finding cells.
func TestEverySizeOfTableInEveryWidth(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, n := range append([]int{256, 1 << 16}, testSizes...) {
			for _, table := range []*Table{mustNew(t, varied(n)), coarseTable(t, n, 1<<28)} { // with few marks, and with many
				for _, test := range []func(*testing.T, *Table){drawsAs[uint8], drawsAs[uint16], drawsAs[uint32], drawsAs[uint64]} {
					test(t, table)
				}
			}
		}
	})
}

func drawsAs[I Index](t *testing.T, table *Table) {
	if uint64(table.Len()-1) > maxOf[I]() {
		return
	}
	r, single := NewRand(1), NewRand(1)
	for _, length := range []int{29, 75, 1100} {
		got, want := make([]I, length+1), make([]I, length+1)
		FillTable(r, got[:length], table)
		for i := range length {
			want[i] = I(table.Sample(single))
		}
		require.Equal(t, want, got, "%d items", table.Len())
	}
}

func TestALongCallStopsAtItsFirstMarks(t *testing.T) {
	type result struct {
		sure  int
		marks simd.Marks
		rand  Rand
	}
	defer func(was int) { kernel.PrefetchFrom = was }(kernel.PrefetchFrom)
	kernel.PrefetchFrom = 1000
	kerneltest.Each(t, func(t *testing.T) {
		for _, n := range []int{7, 40, 100, 300, 1000} {
			if kernel.HasAVX512() && n <= 256 {
				continue // its planes mark by a rule of their own
			}
			table, stopped := mustNew(t, varied(n)), 0
			table.safe = 1<<32 - 1<<16 // marks a draw in 30,000, all of which planes doubt too
			for seed := range uint64(60) {
				draw := func() (r result, items []int16) {
					r.rand.Seed(seed, 0)
					items = make([]int16, kernel.LongestCall)
					r.sure = r.rand.refillAndGuess(&table.cells, simd.IntsOf(items), &r.marks)
					for i := range r.marks.All {
						items[r.sure+i] = 0
					}
					return r, items
				}
				got, items := draw()
				kernel.With(kernel.Generic, func() {
					want, wantItems := draw()
					require.True(t, got == want && slices.Equal(items, wantItems), "%d items, seed %d", n, seed)
				})
				if got.sure < kernel.LongestCall-bufferWords {
					stopped++
				}
			}
			require.Positive(t, stopped)
		}
	})
}

func TestBanksWithManyEmptyTables(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, empties := range []int{1, 2, 40, 99} {
			bank, _ := bankOfRows(t, append(make([][]float64, empties), slices.Repeat([][]float64{varied(9)}, 100-empties)...)...)
			for _, test := range []func(*testing.T, *Bank){
				bankDrawsAs[int, int], bankDrawsAs[int32, uint8], bankDrawsAs[int16, int], bankDrawsAs[uint8, int32],
			} {
				test(t, bank)
			}
		}
	})
}

// Each of these banks takes another way through the AVX-512 kernel.
func TestBanksOfEverySize(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, tables := range []int{1, 5, 6, 10, 11, 17, 21, 22, 33, 49, 64, 65} {
			bank, _ := testBank(t, slices.Repeat([]int{5, 7}, tables)[:tables]...)
			for _, test := range []func(*testing.T, *Bank){
				bankDrawsAs[int, int], bankDrawsAs[int32, uint8], bankDrawsAs[int16, int], bankDrawsAs[int8, int32],
			} {
				test(t, bank)
			}
		}
	})
}

func bankDrawsAs[I, J Index](t *testing.T, bank *Bank) {
	which, got, want := make([]J, 150), make([]I, 150), make([]I, 150)
	single := NewRand(1)
	for i := range which {
		which[i] = J(i % bank.Len())
		want[i] = I(bank.Sample(single, i%bank.Len()))
	}
	FillBank(NewRand(1), got, bank, which)
	require.Equal(t, want, got, "%d tables", bank.Len())
}

func TestIndexesOutOfRangeInEveryType(t *testing.T) {
	bank, _ := testBank(t, slices.Repeat([]int{2}, 300)...)
	kerneltest.Each(t, func(t *testing.T) {
		stopsAt(t, bank, int8(-1)) // whose bits, 255, are in range
		stopsAt(t, bank, int16(-2))
		stopsAt(t, bank, uint16(300))
		stopsAt(t, bank, int32(-1<<31))
		stopsAt(t, bank, uint32(1<<32-1))
		stopsAt(t, bank, int64(1<<32))
		stopsAt(t, bank, uint64(1<<63))
	})
}

func stopsAt[J Index](t *testing.T, bank *Bank, bad J) {
	for _, at := range []int{0, 17, 34} {
		which, dst := make([]J, 35), slices.Repeat([]int{9}, 35)
		which[at] = bad
		assert.ErrorContains(t, panicOf(func() { FillBank(NewRand(1), dst, bank, which) }), fmt.Sprintf("out of range [%d]", bad))
		assert.Equal(t, at, slices.Index(dst, 9))
		assert.Equal(t, slices.Repeat([]int{9}, 35-at), dst[at:])
	}
}

func TestMisuseWritesNothing(t *testing.T) {
	r, dst, ids := NewRand(1), []uint8{7, 7}, idsUpTo(3)
	which, logits := make([]int, 3), make([]float32, 4)
	full, _ := bankOfRows(t, varied(256))
	withEmpty, _ := bankOfRows(t, varied(256), nil)
	small, _ := bankOfRows(t, varied(3))
	const noMark = "alias: uint8 is too narrow for 256 items and the mark for no item"
	for _, test := range []struct {
		want string
		call func()
	}{
		{"alias: uint8 is too narrow for 257 items", func() { FillTable(r, dst, mustNew(t, varied(257))) }},
		{"alias: int8 is too narrow for 129 items", func() { FillTable(r, []int8{}, mustNew(t, varied(129))) }},
		{noMark, func() { FillBank(r, dst, withEmpty, []int{0, 0}) }},
		{noMark, func() { _ = FillRows(r, dst, varied(512)) }},
		{noMark, func() { _ = FillLogits(r, dst, make([]float32, 512), 1, nil) }},
		{"alias: 2 elements in dst and 1 in which", func() { FillBank(r, dst, full, []int{0}) }},
		{"alias: 2 elements in dst and 3 in Keys.IDs", func() { FillBank(Keys{IDs: ids}, dst, full, []int{0, 0}) }},
		{"alias: 1 elements in dst and 0 in Keys.IDs", func() { FillUniform(Keys{}, []float32{0}) }},
		{"alias: dst overlaps Keys.IDs", func() { FillTable(Keys{IDs: ids[1:]}, ids[:2], mustNew(t, varied(2))) }},
		{"alias: 2 elements in dst and 3 in allowed", func() { FillMasked(r, dst, small, []int{0, 0}, ids) }},
		{"alias: a mask covers 64 items, and a table of the bank has 256", func() { FillMasked(r, dst, full, dst, ids[:2]) }},
		{"alias: 5 weights do not make a row for each of the 2 elements in dst", func() { _ = FillRows(r, dst, varied(5)) }},
		{"alias: 0 logits do not make a row for each of the 2 elements in dst", func() { _ = FillLogits(r, dst, nil, 1, nil) }},
		{"alias: logProbs overlaps logits", func() { _ = FillLogits(r, dst, logits, 1, logits[2:]) }},
		{"alias: dst overlaps which", func() { FillBank(Keys{IDs: ids[:2]}, which[1:], full, which[:2]) }},
		{"alias: 2 elements in dst and 0 in logProbs", func() { _ = FillLogits(r, dst, make([]float32, 2), 1, []float32{}) }},
	} {
		assert.PanicsWithValue(t, test.want, test.call)
		require.Equal(t, []uint8{7, 7}, dst, test.want)
		require.Equal(t, saved(t, NewRand(1)), saved(t, r), test.want)
	}
	// These just fit.
	FillBank(r, dst, full, []int{0, 0})
	require.NoError(t, FillRows(r, dst, varied(510)))
	require.NoError(t, FillRows(r, []int8{0}, varied(128)))
}

func TestAnEmptyBatchNeedsNothingToDrawFrom(t *testing.T) {
	for i, fill := range []func(*Rand, []int){
		new(Table).Fill, (*Table)(nil).Fill, new(Picker[int]).Fill, (*Picker[int])(nil).Fill,
		func(r *Rand, dst []int) { new(Bank).Fill(r, dst, dst) },
		func(r *Rand, dst []int) { (*Bank)(nil).Fill(r, dst, dst) },
		func(_ *Rand, dst []int) { new(Sampler).SampleBatch(dst) },
	} {
		assert.NotPanics(t, func() { fill(nil, nil) }, "call %d", i)
	}
}

func TestZeroValuesNameTheirConstructor(t *testing.T) {
	r, dst := NewRand(1), make([]int, 64)
	for constructor, calls := range map[string][]func(){
		"New": {
			func() { new(Table).Sample(r) }, func() { new(Table).SampleFrom(r) }, func() { new(Table).Fill(r, dst) },
			func() { FillTable(r, dst, new(Table)) }, func() { new(Table).Sampler(1).Sample() },
		},
		"NewBank": {
			func() { new(Bank).Sample(r, 0) }, func() { new(Bank).Fill(r, dst, dst) }, func() { new(Bank).Fill(r, dst[:1], dst[:1]) },
			func() { FillMasked(r, dst, new(Bank), dst, idsUpTo(64)) },
		},
		"Table.Sampler": {func() { new(Sampler).Sample() }, func() { new(Sampler).SampleBatch(dst) }},
		"NewPicker": {
			func() { new(Picker[int]).Pick(r) }, func() { new(Picker[int]).Fill(nil, dst) },
			func() { _ = new(Picker[int]).PickDistinct(r, dst) }, func() { Probability(new(Picker[int]), 1) },
		},
	} {
		for i, call := range calls {
			func() {
				defer func() { assert.Regexp(t, "make one with "+constructor+"$", recover(), "call %d", i) }()
				call()
			}()
		}
	}
}
