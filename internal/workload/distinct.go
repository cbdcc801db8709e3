package workload

import (
	"math/rand/v2"

	"github.com/alias/alias"
)

// Distinct is FillDistinct.
var Distinct = &Work{
	Name: "distinct", About: "FillDistinct, 10 items from one of 16 tables", Unit: "set",
	SizeOf: "items a table", Sizes: []int{50, 1e3, 1e5}, Most: 1e6, SizeBytes: 16 * cellBytes, Batched: true, PerKernel: true,
	prepare: func(p Params) contest {
		lists := make([][]float64, 16)
		for i := range lists {
			lists[i] = p.Weights(p.Size, uint64(i))
		}
		tables, k := buildEach(lists), min(10, p.Size)
		bank := must(alias.NewBank(tables...))
		which := randoms(p.Batch, func(r *rand.Rand) int { return r.IntN(len(tables)) })
		return contest{
			ops:  p.Batch,
			ours: filling("FillDistinct", k*p.Batch, func(r *alias.Rand, dst []int) { alias.FillDistinct(r, dst, k, bank, which) }),
			baseline: filling("SampleDistinct", k*p.Batch, func(r *alias.Rand, dst []int) {
				for i, table := range which {
					check(tables[table].SampleDistinct(r, dst[i*k:][:k]))
				}
			}),
		}
	},
}
