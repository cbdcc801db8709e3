package workload

import (
	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
)

// Resample is Resample, into as many elements as there are weights.
var Resample = &Work{
	Name: "resample", About: "Resample, of float64 weights into as many elements", Unit: "particle",
	SizeOf: "particles", Sizes: []int{1e3, 1e5}, Most: 1e7, SizeBytes: 12, PerKernel: true,
	prepare: func(p Params) contest {
		// A filter never has the same weights twice, so a CPU must not get to learn them.
		lists := make([][]float64, 1+weightsACall/p.Size)
		for i := range lists {
			lists[i] = p.Weights(p.Size, uint64(i))
		}
		resampling := func(name string, resample func(r *alias.Rand, dst []int32, weights []float64)) rival {
			return filling(name, p.Size, func(r *alias.Rand, dst []int32) {
				for _, weights := range lists {
					resample(r, dst, weights)
				}
			})
		}
		byHand := func(name string, resample func(dst []int32, weights []float64, u float64)) rival {
			return resampling(name, func(r *alias.Rand, dst []int32, weights []float64) {
				resample(dst, weights, float64(r.Uint32())*0x1p-32)
			})
		}
		return contest{
			ops:      len(lists) * p.Size,
			ours:     resampling("Resample", func(r *alias.Rand, dst []int32, weights []float64) { check(alias.Resample(r, dst, weights)) }),
			beside:   []rival{byHand("branch-free loop", baseline.ResampleBranchFree)},
			baseline: byHand("textbook loop", baseline.Resample),
		}
	},
}
