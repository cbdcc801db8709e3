package alias

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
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
	eachKernel(t, func(t *testing.T) {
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
	eachKernel(t, func(t *testing.T) {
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
