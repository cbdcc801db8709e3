package main

import (
	"fmt"
	"math"
	"sync"
	"time"

	encryptio "github.com/encryptio/alias"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/timing"
)

const batch = 4096

var tableSizes = []int{4, 8, 32, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

type family struct {
	name    string
	weights func(n int, seed uint64) []float64
}

var (
	uniform  = family{"uniform", baseline.Uniform}
	families = []family{uniform, {"zipf", baseline.Zipf}}
)

func init() {
	register(suite{"peers", "draw", overSizes(families, batchDraws, tunedScalar, encryptioPeer, weightedrandPeer, gonumPeer)})
	register(suite{"baselines", "draw", overSizes(families, batchDraws, textbookAlias, binarySearch, linearScan)})
	register(suite{"limits", "draw", overSizes(families[:1], batchDraws, readLimit, wordLimit, storeLimit)})
	register(suite{"portable", "draw", overSizes(families[:1], portableDraws, tunedScalar, encryptioPeer)})
	register(suite{"single", "draw", overSizes(families[:1], singleDraws, encryptioPeer)})
	register(suite{"batches", "draw", batchSizes()})
	register(suite{"building", "item", building()})
	register(suite{"goroutines", "draw", goroutines()})
}

// short writes large powers of ten as 1e6.
func short(n int) string {
	if n < 1000 || n == batch {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("1e%.0f", math.Log10(float64(n)))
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
				// Fresh weights each time, or the branch predictor learns them.
				sets := make([][]float64, max(2, 200_000/n))
				for i := range sets {
					sets[i] = f.weights(n, uint64(i))
				}
				turn := 0
				fresh := func() []float64 { turn++; return sets[turn%len(sets)] }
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
	const batches = 20_000 // for each goroutine: the system can take milliseconds to move one to the other core
	var contests []contest
	for _, n := range []int{1e3, 1e6} {
		contests = append(contests, contest{"shared table of " + short(n), 30 * time.Millisecond, func() []timing.Case {
			table := must(alias.New(uniform.weights(n, 1)))
			on := func(name string, workers int) timing.Case {
				return timing.Case{Name: name, Ops: workers * batches * batch, Run: func() {
					var wg sync.WaitGroup
					for worker := range workers {
						wg.Add(1)
						go func() {
							defer wg.Done()
							r, dst := alias.NewStream(1, uint64(worker)), make([]int, batch)
							for range batches {
								table.Fill(r, dst)
							}
						}()
					}
					wg.Wait()
				}}
			}
			return []timing.Case{on("two goroutines", 2), on("one", 1)}
		}})
	}
	return contests
}
