package workload

import (
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
)

// Allow is FillRows with masks.
var Allow = &Work{
	Name: "allow", About: "FillRows with Allow, against a masked copy and then FillRows", Unit: "row",
	SizeOf: "items a row", Sizes: []int{12}, Most: 64, PerKernel: true,
	prepare: func(p Params) contest {
		weights, allowed := scoresAndMasks(p)
		return glued(weights, p.Size, "masked copy",
			func(copied []float32) { baseline.MaskRows(copied, weights, allowed) },
			func(r *alias.Rand, dst []int32) { check(alias.FillRows(r, dst, weights, alias.Allow(allowed))) })
	},
}

// Columns is FillColumns with masks.
var Columns = &Work{
	Name: "columns", About: "FillColumns with Allow, against a masked copy and then FillRows", Unit: "row",
	SizeOf: "items a row", Sizes: []int{12}, Most: 64, PerKernel: true,
	prepare: func(p Params) contest {
		weights, allowed := scoresAndMasks(p)
		columns := make([][]float32, p.Size)
		for i, w := range weights {
			columns[i%p.Size] = append(columns[i%p.Size], w)
		}
		return glued(weights, p.Size, "masked copy",
			func(copied []float32) { baseline.MaskColumns(copied, columns, allowed) },
			func(r *alias.Rand, dst []int32) { check(alias.FillColumns(r, dst, columns, alias.Allow(allowed))) })
	},
}

// TopThree is FillRows among the best three.
var TopThree = &Work{
	Name: "top3", About: "FillRows with TopK(3), against a branch-free top 3 and then FillRows", Unit: "row",
	SizeOf: "items a row", Sizes: []int{12}, Most: 1e6, PerKernel: true,
	prepare: func(p Params) contest {
		weights, _ := scoresAndMasks(p)
		return glued(weights, p.Size, "by hand",
			func(copied []float32) { baseline.TopThree(copied, weights, p.Size) },
			func(r *alias.Rand, dst []int32) { check(alias.FillRows(r, dst, weights, alias.TopK(3))) })
	},
}

func scoresAndMasks(p Params) (weights []float32, allowed []uint64) {
	rows := max(1, weightsACall/p.Size)
	return joined[float32](p.Weights(rows*p.Size, 1)), randoms(rows, func(r *rand.Rand) uint64 { return r.Uint64() | r.Uint64() })
}

// glued sets a filtered draw against a plain one from a copy, and one that needs no filter.
func glued(weights []float32, width int, glueName string, glue func(copied []float32), filtered func(*alias.Rand, []int32)) contest {
	rows := len(weights) / width
	return contest{
		ops:  rows,
		ours: filling("filtered", rows, filtered),
		baseline: rival{glueName, func(worker uint64) func() {
			r, dst, copied := alias.NewStream(1, worker), baseline.Unshared[int32](rows), baseline.Unshared[float32](len(weights))
			return func() {
				glue(copied)
				check(alias.FillRows(r, dst, copied))
			}
		}},
		limit: filling("ready rows", rows, func(r *alias.Rand, dst []int32) { check(alias.FillRows(r, dst, weights)) }),
	}
}

// TopK is FillLogits among the best 40 of one wide row.
var TopK = &Work{
	Name: "topk", About: "FillLogits with TopK(40), against one pass that keeps the best 40", Unit: "row",
	SizeOf: "logits a row", Sizes: []int{1 << 17}, Most: 1e6, PerKernel: true,
	prepare: func(p Params) contest {
		const k = 40
		logits := peaked(p.Size)
		return contest{
			ops:  1,
			ours: drawingLogits("TopK", logits, alias.TopK(k)),
			baseline: rival{"by hand", func(worker uint64) func() {
				r, dst := alias.NewStream(1, worker), baseline.Unshared[int32](1)
				best, items := baseline.Unshared[float32](k), baseline.Unshared[int32](k)
				return func() {
					baseline.Best(best, items, logits)
					check(alias.FillLogits(r, dst, best, 1, nil))
					dst[0] = items[dst[0]]
				}
			}},
		}
	},
}

// TopP is FillLogits from the nucleus of one wide row.
var TopP = &Work{
	Name: "topp", About: "FillLogits with TopP(0.9), which keeps about 50, against the unfiltered draw", Unit: "row",
	SizeOf: "logits a row", Sizes: []int{1 << 17}, Most: 1e6, PerKernel: true,
	prepare: func(p Params) contest {
		logits := peaked(p.Size)
		return contest{ops: 1, ours: drawingLogits("TopP", logits, alias.TopP(0.9)), baseline: drawingLogits("unfiltered", logits)}
	},
}

// peaked returns logits like a language model's: 60 likely items, and a long tail.
func peaked(width int) []float32 {
	logits := randoms(width, func(r *rand.Rand) float32 { return float32(2 * r.NormFloat64()) })
	for rank, item := range randoms(60, func(r *rand.Rand) int { return r.IntN(width) }) {
		logits[item] = 16 - float32(rank)/50
	}
	return logits
}

func drawingLogits(name string, logits []float32, filters ...alias.Filter) rival {
	return filling(name, 1, func(r *alias.Rand, dst []int32) { check(alias.FillLogits(r, dst, logits, 1, nil, filters...)) })
}
