package alias

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
)

func TestReplacingTables(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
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
