package main

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/alias/alias"
	"github.com/alias/alias/dynamic"
	"github.com/alias/alias/internal/timing"
)

func init() {
	register(suite{"dynamic", "draw", overWeights(families, []int{10, 1e3, 1e6}, dynamicDraws)})
	register(suite{"updating", "update and draw", overWeights(families, []int{10, 100, 1e3, 1e6}, updateAndDraw(1))})
	register(suite{"simulating", "three updates and a draw", overWeights(families, []int{8, 16, 32, 64, 128, 256, 1e3}, simulate)})
	register(suite{"reweighting", "weight changed", overWeights(families, []int{1e6}, changeOnePercent)})
}

func dynamicDraws(weights []float64) []timing.Case {
	table, r, dst := must(dynamic.New(weights)), alias.NewRand(1), make([]int, batch)
	return []timing.Case{
		{Name: "Sample", Ops: batch, Run: func() {
			for i := range dst {
				dst[i], _ = table.Sample(r)
			}
		}},
		{Name: "Fill", Ops: batch, Run: func() { table.Fill(r, dst) }},
		gonumPeer.filling(weights, dst),
	}
}

// changes returns a source of updates, size at a time. Each gives a random item
// a random one of the first weights, so the family stays what it was.
func changes(weights []float64, size int) func() (items []int, to []float64) {
	const stock = 1 << 21
	r := newPCG()
	items, to := make([]int, stock+size), make([]float64, stock+size)
	for k := range items {
		items[k], to[k] = r.IntN(len(weights)), weights[r.IntN(len(weights))]
	}
	var i, j int
	return func() ([]int, []float64) {
		// The two slip apart, or a second lap would set weights to what they are.
		i, j = (i+size)%stock, (j+size+1)%stock
		return items[i : i+size], to[j : j+size]
	}
}

// updateAndDraw makes a number of updates before each draw.
func updateAndDraw(updates int) func(weights []float64) []timing.Case {
	return func(weights []float64) []timing.Case {
		table, r := must(dynamic.New(weights)), alias.NewRand(1)
		peer := distuv.NewCategorical(weights, rand.NewPCG(1, 2))
		next, dst := changes(weights, updates*batch), make([]int, batch)
		return []timing.Case{
			{Name: "Set and Sample", Ops: batch, Run: func() {
				items, to := next()
				for draw := range dst {
					for k := updates * draw; k < updates*(draw+1); k++ {
						must(0, table.Set(items[k], to[k]))
					}
					dst[draw], _ = table.Sample(r)
				}
			}},
			{Name: "gonum", Ops: batch, Run: func() {
				items, to := next()
				for draw := range dst {
					for k := updates * draw; k < updates*(draw+1); k++ {
						peer.Reweight(items[k], to[k])
					}
					dst[draw] = int(peer.Rand())
				}
			}},
		}
	}
}

// simulate makes three updates a draw, as a simulation of reactions might. Among
// few items, a plain slice is the rival to beat.
func simulate(weights []float64) []timing.Case {
	const updates = 3
	current, r := slices.Clone(weights), alias.NewRand(1)
	next, dst := changes(weights, updates*batch), make([]int, batch)
	return append(updateAndDraw(updates)(weights), timing.Case{Name: "a slice and Choose", Ops: batch, Run: func() {
		items, to := next()
		for draw := range dst {
			for k := updates * draw; k < updates*(draw+1); k++ {
				current[items[k]] = to[k]
			}
			dst[draw] = must(alias.Choose(r, current))
		}
	}})
}

// changeOnePercent changes 1% of the weights, and leaves a table ready to draw.
func changeOnePercent(weights []float64) []timing.Case {
	size := len(weights) / 100
	table, next := must(dynamic.New(weights)), changes(weights, size)
	current := slices.Clone(weights)
	var builder alias.Builder[float64]
	return []timing.Case{
		{Name: "SetBatch", Ops: size, Run: func() { must(0, table.SetBatch(next())) }},
		{Name: "loop of Set", Ops: size, Run: func() {
			items, to := next()
			for k, item := range items {
				must(0, table.Set(item, to[k]))
			}
		}},
		{Name: "rebuilding with a Builder", Ops: size, Run: func() {
			items, to := next()
			for k, item := range items {
				current[item] = to[k]
			}
			must(builder.Build(current))
		}},
	}
}
