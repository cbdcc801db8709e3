package workload

import (
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/rig"
)

// cellBytes is the size of the cell that a draw reads.
const cellBytes = 4

const mostItems = 1e8 // about 4 GB, with the weights and the baseline

// TableSizes reach from the registers to main memory.
var TableSizes = []int{4, 8, 32, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

// filling returns a rival that fills a batch of its own, from a Rand of its own.
func filling[T any](name string, batch int, fill func(r *alias.Rand, dst []T)) rival {
	return rival{name, func(worker uint64) func() {
		r, dst := alias.NewStream(1, worker), baseline.Unshared[T](batch)
		return func() { fill(r, dst) }
	}}
}

// wordsAndStores generates a word for each element, and stores the elements.
func wordsAndStores(batch int) rival {
	return filling("words and stores", batch, func(r *alias.Rand, dst []int) {
		rig.Skip(r, len(dst))
		clear(dst)
	})
}

// Batches is Table.Fill.
var Batches = &Work{
	Name: "batch", About: "Table.Fill", Unit: "draw",
	SizeOf: Items, Sizes: TableSizes, Most: mostItems, SizeBytes: cellBytes, Batched: true, PerKernel: true,
	prepare: func(p Params) contest {
		table := must(alias.New(p.Weights(p.Size, 1)))
		shared := baseline.NewScalar(table)
		return contest{
			ops: p.Batch,
			ours: rival{"Fill", func(worker uint64) func() {
				r, dst := alias.NewStream(1, worker), baseline.Unshared[int](p.Batch)
				return func() { table.Fill(r, dst) }
			}},
			baseline: rival{"tuned scalar", func(worker uint64) func() {
				scalar, dst := shared.Clone(worker), baseline.Unshared[int](p.Batch)
				return func() { scalar.Fill(dst) }
			}},
			limit: wordsAndStores(p.Batch),
		}
	},
}

// Single is Table.Sample.
var Single = &Work{
	Name: "single", About: "Table.Sample, against the textbook alias method on PCG", Unit: "draw",
	SizeOf: Items, Sizes: []int{8, 1e3, 1e5, 1e7}, Most: mostItems, SizeBytes: cellBytes,
	prepare: func(p Params) contest {
		table := must(alias.New(p.Weights(p.Size, 1)))
		textbook := baseline.NewTextbook(table)
		return contest{
			ops: Batch,
			ours: filling("Sample", Batch, func(r *alias.Rand, dst []int) {
				for i := range dst {
					dst[i] = table.Sample(r)
				}
			}),
			baseline: rival{"textbook alias", func(worker uint64) func() {
				r, dst := rand.New(newPCG(worker)), make([]int, Batch)
				return func() { textbook.Fill(r, dst) }
			}},
		}
	},
}

// newPCG returns a generator that shares its cache line with no other goroutine's.
func newPCG(seed uint64) *rand.PCG {
	padded := new(struct {
		rand.PCG
		_ [128]byte
	})
	padded.Seed(seed, 2)
	return &padded.PCG
}

// Narrow is FillTable into bytes.
var Narrow = &Work{
	Name: "narrow", About: "FillTable into bytes, against ints", Unit: "draw",
	SizeOf: Items, Sizes: []int{8, 100}, Most: 256, Batched: true,
	prepare: func(p Params) contest {
		table := must(alias.New(p.Weights(p.Size, 1)))
		return contest{
			ops:      p.Batch,
			ours:     filling("uint8", p.Batch, func(r *alias.Rand, dst []uint8) { alias.FillTable(r, dst, table) }),
			baseline: filling("int", p.Batch, func(r *alias.Rand, dst []int) { alias.FillTable(r, dst, table) }),
		}
	},
}

// FreshWeights returns a source of lists of n weights. Were they the same each
// time, the branch predictor would learn them.
func FreshWeights(n int, weights func(n int, seed uint64) []float64) func() []float64 {
	lists := make([][]float64, max(2, 200_000/n))
	for i := range lists {
		lists[i] = weights(n, uint64(i))
	}
	turn := 0
	return func() []float64 {
		turn = (turn + 1) % len(lists)
		return lists[turn]
	}
}

// Build is Builder.Build and New.
var Build = &Work{
	Name: "build", About: "Builder.Build, which reuses its memory, against New", Unit: "item",
	SizeOf: Items, Sizes: []int{10, 1e3, 1e5, 1e6}, Most: mostItems, SizeBytes: 8 + 3*cellBytes,
	prepare: func(p Params) contest {
		return contest{
			ops: p.Size,
			ours: rival{"Builder", func(uint64) func() {
				builder, fresh := new(alias.Builder[float64]), FreshWeights(p.Size, p.Weights)
				return func() { must(builder.Build(fresh())) }
			}},
			baseline: rival{"New", func(uint64) func() {
				fresh := FreshWeights(p.Size, p.Weights)
				return func() { must(alias.New(fresh())) }
			}},
		}
	},
}

// Counts is Table.Counts.
var Counts = &Work{
	Name: "counts", About: "Table.Counts of 1e12 draws, against a chain of gonum's binomials", Unit: "item",
	SizeOf: Items, Sizes: []int{10, 1e3, 1e5}, Most: 1e7,
	prepare: func(p Params) contest {
		const draws = 1e12
		table := must(alias.New(p.Weights(p.Size, 1)))
		probabilities := table.Probabilities()
		return contest{
			ops:  p.Size,
			ours: filling("Counts", p.Size, func(r *alias.Rand, dst []uint64) { table.Counts(r, draws, dst) }),
			baseline: rival{"gonum binomials", func(worker uint64) func() {
				pcg, dst := newPCG(worker), baseline.Unshared[uint64](p.Size)
				return func() { baseline.Multinomial(pcg, probabilities, draws, dst) }
			}},
		}
	},
}
