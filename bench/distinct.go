package main

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/timing"
)

func init() {
	var contests []contest
	for _, f := range families {
		for _, size := range []struct{ k, n int }{{10, 1e3}, {1e3, 1e6}, {1e5, 1e5}, {1e6, 1e6}} {
			name := f.name + ", " + short(size.k) + " of " + short(size.n)
			contests = append(contests, contest{name, timing.Settling(size.n), func() []timing.Case {
				return distinct(f.weights(size.n, 1), size.k)
			}})
		}
	}
	register(suite{"distinct", "item drawn", contests})
}

func distinct(weights []float64, k int) []timing.Case {
	table, r := must(alias.New(weights)), alias.NewRand(1)
	peer := sampleuv.NewWeighted(weights, rand.NewPCG(1, 2))
	dst := make([]int, k)
	return []timing.Case{
		{Name: "SampleDistinct", Ops: k, Run: func() { must(0, table.SampleDistinct(r, dst)) }},
		{Name: "gonum", Ops: k, Run: func() {
			for i := range dst {
				dst[i], _ = peer.Take()
			}
			if k == len(weights) { // the quicker way to restore them all
				peer.ReweightAll(weights)
				return
			}
			for _, item := range dst {
				peer.Reweight(item, weights[item])
			}
		}},
	}
}
