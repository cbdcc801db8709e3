package workload

import (
	"math/rand/v2"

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
