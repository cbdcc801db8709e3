package main

import (
	"time"

	encryptio "github.com/encryptio/alias"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

const batch = workload.Batch

var tableSizes = []int{8, 32, 128, 1e3, 1e4, 1e5, 1e6, 1e7}

var short = timing.Short

type family struct {
	name    string
	weights func(n int, seed uint64) []float64
}

var (
	uniform  = family{"uniform", baseline.Uniform}
	families = []family{uniform, {"zipf", baseline.Zipf}}
)

func init() {
	register(suite{"peers", "draw", overSizes(families, batchDraws, encryptioPeer, weightedrandPeer, gonumPeer)})
	register(suite{"baselines", "draw", overSizes(families, batchDraws, textbookAlias, binarySearch, linearScan)})
	register(suite{"memory", "draw", overSizes(families[:1], batchDraws, readLimit)})
	register(suite{"single", "draw", overSizes(families[:1], singleDraws, encryptioPeer)})
	register(suite{"batches", "draw", batchSizes()})
	register(suite{"building", "item", building()})
	register(suite{"goroutines", "draw", goroutines()})
}

// overWeights makes a contest of each family at each size.
func overWeights(families []family, sizes []int, rivals func(weights []float64) []timing.Case) []contest {
	var contests []contest
	for _, f := range families {
		for _, n := range sizes {
			contests = append(contests, contest{f.name + " " + short(n), timing.Settling(n), func() []timing.Case {
				return rivals(f.weights(n, 1))
			}})
		}
	}
	return contests
}

func overSizes(families []family, samplers ...sampler) []contest {
	return overWeights(families, tableSizes, func(weights []float64) []timing.Case {
		dst := make([]int, batch)
		var cases []timing.Case
		for _, s := range samplers {
			if s.name != linearScan.name || len(weights) <= 1e4 { // beyond that, one batch takes seconds
				cases = append(cases, s.filling(weights, dst))
			}
		}
		return cases
	})
}

func batchSizes() []contest {
	var contests []contest
	for _, size := range []int{1, 10, 64, batch, 1e7} {
		contests = append(contests, contest{name: "batch of " + short(size), rivals: func() []timing.Case {
			weights, dst := uniform.weights(1000, 1), make([]int, size)
			calls := max(1, batch/size) // so that the harness is not what is timed
			var cases []timing.Case
			for _, s := range []sampler{batchDraws, singleDraws, tunedScalar, encryptioPeer} {
				fill := s.prepare(weights)
				cases = append(cases, timing.Case{Name: s.name, Ops: calls * size, Run: func() {
					for range calls {
						fill(dst)
					}
				}})
			}
			return cases
		}})
	}
	return contests
}

func building() []contest {
	var contests []contest
	for _, f := range families {
		for _, n := range []int{1e3, 1e5, 1e6, 1e7} {
			contests = append(contests, contest{f.name + " " + short(n), 20 * time.Millisecond, func() []timing.Case {
				fresh := workload.FreshWeights(n, f.weights)
				var builder alias.Builder[float64]
				return []timing.Case{
					{Name: "New", Ops: n, Run: func() { must(alias.New(fresh())) }},
					{Name: "Builder", Ops: n, Run: func() { must(builder.Build(fresh())) }},
					{Name: "encryptio", Ops: n, Run: func() { must(encryptio.New(fresh())) }},
				}
			}})
		}
	}
	return contests
}

func goroutines() []contest {
	var contests []contest
	for _, n := range []int{1e3, 1e6} {
		contests = append(contests, contest{"shared table of " + short(n), timing.Spreading, func() []timing.Case {
			ours := workload.Batches.Prepare(workload.Params{Size: n, Batch: batch, Weights: uniform.weights}, 2).Ours
			two := ours[len(ours)-1]
			one := two
			two.Name, one.Name, one.Others = "two goroutines", "one", nil
			return []timing.Case{two, one}
		}})
	}
	return contests
}
