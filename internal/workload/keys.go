package workload

import (
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
)

// Keyed is FillTable with Keys.
var Keyed = &Work{
	Name: "keyed", About: "FillTable with Keys, against seeding a PCG for each id", Unit: "draw",
	SizeOf: Items, Sizes: []int{8, 1e3, 1e6}, Most: mostItems, SizeBytes: cellBytes, Batched: true, PerKernel: true,
	prepare: func(p Params) contest {
		table, ids := must(alias.New(p.Weights(p.Size, 1))), randoms(p.Batch, (*rand.Rand).Uint64)
		return contest{
			ops: p.Batch,
			ours: rival{"Keys", func(worker uint64) func() {
				keys, dst := alias.Keys{Seed: 1, Stream: worker, IDs: ids}, baseline.Unshared[int32](p.Batch)
				return func() {
					keys.Tick++
					alias.FillTable(keys, dst, table)
				}
			}},
			baseline: rival{"PCG for each id", func(worker uint64) func() {
				pcg, tick, dst := newPCG(worker), worker<<32, baseline.Unshared[int32](p.Batch)
				return func() {
					tick++
					for i, id := range ids {
						pcg.Seed(tick, id)
						dst[i] = int32(table.SampleFrom(pcg))
					}
				}
			}},
		}
	},
}

// Uniform is FillUniform.
var Uniform = &Work{
	Name: "uniform", About: "FillUniform, against Float32 of math/rand/v2 on the same generator", Unit: "number",
	Sizes: []int{0}, Batched: true, PerKernel: true,
	prepare: func(p Params) contest {
		return contest{
			ops:  p.Batch,
			ours: filling("FillUniform", p.Batch, alias.FillUniform[*alias.Rand]),
			baseline: rival{"loop of Float32", func(worker uint64) func() {
				r, dst := rand.New(alias.NewStream(1, worker)), baseline.Unshared[float32](p.Batch)
				return func() {
					for i := range dst {
						dst[i] = r.Float32()
					}
				}
			}},
		}
	},
}

// randoms returns n values from next, the same each time.
func randoms[T any](n int, next func(*rand.Rand) T) []T {
	r, values := rand.New(newPCG(1)), make([]T, n)
	for i := range values {
		values[i] = next(r)
	}
	return values
}
