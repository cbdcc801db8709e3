package workload

import (
	"math/rand/v2"
	"slices"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
)

// SmallTables returns the weights of n tables, each of from least to 16 items.
func SmallTables(n, least int, weights func(n int, seed uint64) []float64) [][]float64 {
	lists, lengths := make([][]float64, n), rand.New(newPCG(1))
	for i := range lists {
		lists[i] = weights(least+lengths.IntN(17-least), uint64(i))
	}
	return lists
}

func buildEach(lists [][]float64) []*alias.Table {
	tables := make([]*alias.Table, len(lists))
	for i, list := range lists {
		tables[i] = must(alias.New(list))
	}
	return tables
}

// fromAnyTable returns a rival that draws from a random one of that many tables for
// each element. Its batches go on through the tables: if each named the same
// ones, those would stay in the cache.
func fromAnyTable(name string, batch, tables int, fill func(r *alias.Rand, dst, which []int)) rival {
	return rival{name, func(worker uint64) func() {
		r, dst, choice := alias.NewStream(1, worker), baseline.Unshared[int](batch), rand.New(newPCG(worker))
		which := make([]int, batch*(1+2*tables/batch))
		for i := range which {
			which[i] = choice.IntN(tables)
		}
		next := 0
		return func() {
			fill(r, dst, which[next:next+batch])
			if next += batch; next == len(which) {
				next = 0
			}
		}
	}}
}

// Bank is Bank.Fill.
var Bank = &Work{
	Name: "bank", About: "Bank.Fill, from tables of 4 to 16 items", Unit: "draw",
	SizeOf: "tables", Sizes: []int{4, 64, 1e4, 1e6}, Most: 1e7, SizeBytes: 8 + 10*cellBytes, Batched: true, PerKernel: true,
	prepare: func(p Params) contest {
		tables := buildEach(SmallTables(p.Size, 4, p.Weights))
		return contest{
			ops:  p.Batch,
			ours: fromAnyTable("Fill", p.Batch, p.Size, must(alias.NewBank(tables...)).Fill),
			baseline: fromAnyTable("loop of Sample", p.Batch, p.Size, func(r *alias.Rand, dst, which []int) {
				for i, table := range which {
					dst[i] = tables[table].Sample(r)
				}
			}),
			limit: wordsAndStores(p.Batch),
		}
	},
}

// BankRows is NewBankRows.
var BankRows = &Work{
	Name: "bankrows", About: "NewBankRows, from rows of 2 to 16 weights", Unit: "row",
	SizeOf: "rows", Sizes: []int{1e4, 1e6}, Most: 1e7,
	prepare: func(p Params) contest {
		lists, offsets := SmallTables(p.Size, 2, p.Weights), []int{0}
		for i, list := range lists {
			offsets = append(offsets, offsets[i]+len(list))
		}
		weights := joined[float64](lists...)
		for i := range lists {
			lists[i] = weights[offsets[i]:offsets[i+1]]
		}
		return contest{
			ops:      p.Size,
			ours:     stateless("NewBankRows", func() { must(alias.NewBankRows(weights, offsets)) }),
			baseline: stateless("New and NewBank", func() { must(alias.NewBank(buildEach(lists)...)) }),
		}
	},
}

// Replace is BankBuilder.Replace.
var Replace = &Work{
	Name: "replace", About: "building a table of 5,000 items and replacing one in a bank", Unit: "replacement",
	SizeOf: "tables", Sizes: []int{1e3}, Most: 1e4,
	prepare: func(p Params) contest {
		const items = 5000
		tables := make([]*alias.Table, p.Size)
		for i := range tables {
			tables[i] = must(alias.New(p.Weights(items, uint64(i))))
		}
		// Both ways build the new table, and go on through the bank.
		replacing := func(name string, start func() func(i int, t *alias.Table)) rival {
			return rival{name, func(uint64) func() {
				builder, fresh, replace, i := new(alias.Builder[float64]), FreshWeights(items, p.Weights), start(), 0
				return func() {
					i = (i + 1) % p.Size
					replace(i, must(builder.Build(fresh())))
				}
			}}
		}
		return contest{
			ops: 1,
			ours: replacing("Replace", func() func(int, *alias.Table) {
				bank := alias.NewBankBuilder(must(alias.NewBank(tables...)))
				return func(i int, t *alias.Table) { check(bank.Replace(i, t)) }
			}),
			baseline: replacing("NewBank again", func() func(int, *alias.Table) {
				return func(i int, t *alias.Table) { must(alias.NewBank(slices.Replace(slices.Clone(tables), i, i+1, t)...)) }
			}),
		}
	},
}

// stateless returns a rival whose goroutines need nothing of their own.
func stateless(name string, run func()) rival {
	return rival{name, func(uint64) func() { return run }}
}

// joined returns the lists end to end.
func joined[F float32 | float64](lists ...[]float64) (weights []F) {
	for _, list := range lists {
		for _, w := range list {
			weights = append(weights, F(w))
		}
	}
	return weights
}
