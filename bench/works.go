package main

import (
	"slices"
	"strings"

	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

func init() {
	register(suite{"kernels", "draw", slices.Concat(
		atSizes(workload.Batches, "# items", batch, tableSizes...),
		atSizes(workload.Batches, "batches of 10 from #", 10, 8, 1e3),
	)})
	register(suite{"bankkernels", "draw", atSizes(workload.Bank, "# tables", batch, workload.Bank.Sizes...)})
	register(suite{"narrow", "draw", atSizes(workload.Narrow, "1e7 draws from #", 1e7, workload.Narrow.Sizes...)})
	register(suite{"counts", "item", atSizes(workload.Counts, "1e12 draws from #", batch, workload.Counts.Sizes...)})
	register(suite{"keyed", "draw", atSizes(workload.Keyed, "# items", batch, workload.Keyed.Sizes...)})
	register(suite{"masked", "draw", atSizes(workload.Masked, "16 tables of #", batch, workload.Masked.Sizes...)})
	register(suite{"rows", "row", slices.Concat(
		atSizes(workload.Rows, "# float32", batch, workload.Rows.Sizes...),
		atSizes(workload.Rows64, "# float64", batch, workload.Rows64.Sizes...),
	)})
	register(suite{"logits", "row", atSizes(workload.Logits, "# logits", batch, workload.Logits.Sizes...)})
	register(suite{"logprobs", "row", atSizes(workload.LogProbs, "# logits", batch, workload.LogProbs.Sizes...)})
	register(suite{"greedy", "row", atSizes(workload.Greedy, "# logits", batch, workload.Greedy.Sizes...)})
	register(suite{"filters", "row", slices.Concat(
		atSizes(workload.Allow, "masked rows of #", batch, workload.Allow.Sizes...),
		atSizes(workload.Columns, "# masked columns", batch, workload.Columns.Sizes...),
		atSizes(workload.TopThree, "top 3 of #", batch, workload.TopThree.Sizes...),
		atSizes(workload.TopK, "top 40 of # logits", batch, workload.TopK.Sizes...),
		atSizes(workload.TopP, "TopP(0.9) of # logits", batch, workload.TopP.Sizes...),
	)})
	register(suite{"sets", "set", atSizes(workload.Distinct, "10 distinct of #", batch, workload.Distinct.Sizes...)})
	register(suite{"resample", "particle", atSizes(workload.Resample, "# weights", batch, workload.Resample.Sizes...)})
	register(suite{"uniform", "number", atSizes(workload.Uniform, "FillUniform", batch, 0)})
	register(suite{"bankrows", "row", atSizes(workload.BankRows, "# rows", batch, workload.BankRows.Sizes...)})
	register(suite{"replace", "replacement", atSizes(workload.Replace, "one of # tables of 5,000", batch, 1e3)})
}

// atSizes makes a contest of a work at each size, with the kernel in use first.
// The size takes the place of any # in name.
func atSizes(w *workload.Work, name string, batch int, sizes ...int) (contests []contest) {
	for _, size := range sizes {
		contests = append(contests, contest{strings.Replace(name, "#", short(size), 1), w.Slice(size, 1), func() []timing.Case {
			f := w.Prepare(workload.Params{Size: size, Batch: batch, Weights: uniform.weights}, 1)
			slices.Reverse(f.Ours)
			return slices.Concat(f.Ours, []timing.Case{f.Baseline}, f.Beside, f.Limit)
		}})
	}
	return contests
}
