package workload

import (
	"math"
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
)

// Masked is FillMasked.
var Masked = &Work{
	Name: "masked", About: "FillMasked, from 16 tables with random masks", Unit: "draw",
	SizeOf: "items a table", Sizes: []int{8, 16, 64}, Most: 64, Batched: true, PerKernel: true,
	prepare: func(p Params) contest {
		const tables = 16
		lists := make([][]float64, tables)
		for i := range lists {
			lists[i] = p.Weights(p.Size, uint64(i))
		}
		bank, weights := must(alias.NewBank(buildEach(lists)...)), joined[float32](lists...)
		which := randoms(p.Batch, func(r *rand.Rand) int32 { return r.Int32N(tables) })
		// Choose takes no mask that allows nothing.
		allowed := randoms(p.Batch, func(r *rand.Rand) uint64 { return 1 + r.Uint64N(math.MaxUint64>>(64-p.Size)) })
		return contest{
			ops:  p.Batch,
			ours: filling("FillMasked", p.Batch, func(r *alias.Rand, dst []int32) { alias.FillMasked(r, dst, bank, which, allowed) }),
			beside: []rival{choosing(p.Batch, p.Size, func(i int, row []float32) []float32 {
				for j, w := range weights[int(which[i])*len(row):][:len(row)] {
					row[j] = baseline.Mask(w, allowed[i]>>j)
				}
				return row
			})},
			baseline: scanning(p.Batch, p.Size, func(s *baseline.Scanner[float32], dst []int32) { s.Masked(dst, weights, which, allowed) }),
		}
	},
}

// The works on rows take about this many weights a call, whatever the width.
// Those stay in the cache, as scores that a program has just computed would.
const weightsACall = 1 << 15

// Rows and Rows64 are FillRows.
var (
	Rows   = rowsOf[float32]("rows", "float32")
	Rows64 = rowsOf[float64]("rows64", "float64")
)

func rowsOf[F float32 | float64](name, typeName string) *Work {
	return &Work{
		Name: name, About: "FillRows, with other " + typeName + " weights for each draw", Unit: "row",
		SizeOf: "items a row", Sizes: []int{8, 16, 64, 1024}, Most: 1e6, PerKernel: true,
		prepare: func(p Params) contest {
			rows := max(1, weightsACall/p.Size)
			weights := joined[F](p.Weights(rows*p.Size, 1))
			return contest{
				ops:      rows,
				ours:     filling("FillRows", rows, func(r *alias.Rand, dst []int32) { check(alias.FillRows(r, dst, weights)) }),
				beside:   []rival{choosing(rows, p.Size, func(i int, _ []F) []F { return weights[i*p.Size:][:p.Size] })},
				baseline: scanning(rows, p.Size, func(s *baseline.Scanner[F], dst []int32) { s.Rows(dst, weights) }),
			}
		},
	}
}

const temperature = 0.8

// logitRows returns the number of rows in a call, and their logits.
func logitRows(width int) (rows int, logits []float32) {
	rows = max(1, weightsACall/width)
	return rows, randoms(rows*width, func(r *rand.Rand) float32 { return float32(2 * r.NormFloat64()) })
}

// Logits is FillLogits.
var Logits = &Work{
	Name: "logits", About: "FillLogits, against math.Exp and a scan", Unit: "row",
	SizeOf: "items a row", Sizes: []int{8, 64, 1024, 1 << 15, 1 << 17}, Most: 1e6, PerKernel: true,
	prepare: func(p Params) contest {
		rows, logits := logitRows(p.Size)
		return contest{
			ops:  rows,
			ours: filling("FillLogits", rows, func(r *alias.Rand, dst []int32) { check(alias.FillLogits(r, dst, logits, temperature, nil)) }),
			beside: []rival{choosing(rows, p.Size, func(i int, row []float32) []float32 {
				logits := logits[i*len(row):][:len(row)]
				greatest := baseline.Greatest(logits)
				for j, logit := range logits {
					row[j] = float32(math.Exp(float64((logit - greatest) * (1 / temperature))))
				}
				return row
			})},
			baseline: scanning(rows, p.Size, func(s *baseline.Scanner[float32], dst []int32) { s.Logits(dst, logits, temperature) }),
		}
	},
}

// LogProbs is FillLogits with log-probabilities.
var LogProbs = &Work{
	Name: "logprobs", About: "FillLogits with log-probabilities, against math.Exp, a scan and math.Log", Unit: "row",
	SizeOf: "items a row", Sizes: []int{8, 1024, 1 << 17}, Most: 1e6, PerKernel: true,
	prepare: func(p Params) contest {
		rows, logits := logitRows(p.Size)
		return contest{
			ops: rows,
			ours: rival{"FillLogits", func(worker uint64) func() {
				r, dst, logProbs := alias.NewStream(1, worker), baseline.Unshared[int32](rows), baseline.Unshared[float32](rows)
				return func() { check(alias.FillLogits(r, dst, logits, temperature, logProbs)) }
			}},
			baseline: rival{"scalar scan", func(uint64) func() {
				s, dst, logProbs := baseline.NewScanner[float32](p.Size), baseline.Unshared[int32](rows), baseline.Unshared[float32](rows)
				return func() { s.LogProbs(dst, logits, temperature, logProbs) }
			}},
		}
	},
}

// Greedy is FillLogits at temperature 0.
var Greedy = &Work{
	Name: "greedy", About: "FillLogits at temperature 0, against a loop that finds the greatest", Unit: "row",
	SizeOf: "items a row", Sizes: []int{8, 1024, 1 << 17}, Most: 1e6, PerKernel: true,
	prepare: func(p Params) contest {
		rows, logits := logitRows(p.Size)
		return contest{
			ops:      rows,
			ours:     filling("FillLogits", rows, func(r *alias.Rand, dst []int32) { check(alias.FillLogits(r, dst, logits, 0, nil)) }),
			baseline: scanning(rows, p.Size, func(s *baseline.Scanner[float32], dst []int32) { s.Greedy(dst, logits) }),
		}
	},
}

// choosing returns a rival that calls Choose on each row. row may build it in scratch.
func choosing[F float32 | float64](rows, width int, row func(i int, scratch []F) []F) rival {
	return rival{"Choose", func(worker uint64) func() {
		r, dst, scratch := alias.NewStream(1, worker), baseline.Unshared[int](rows), baseline.Unshared[F](width)
		return func() {
			for i := range dst {
				dst[i] = must(alias.Choose(r, row(i, scratch)))
			}
		}
	}}
}

func scanning[F float32 | float64](rows, width int, scan func(s *baseline.Scanner[F], dst []int32)) rival {
	return rival{"scalar scan", func(uint64) func() {
		s, dst := baseline.NewScanner[F](width), baseline.Unshared[int32](rows)
		return func() { scan(s, dst) }
	}}
}
