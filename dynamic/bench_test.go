package dynamic

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/alias/alias"
)

// These are for profiling. The comparisons with other samplers are in bench/.
func benchmark(b *testing.B, run func(b *testing.B, table *Table, items []int, weights []float64)) {
	for _, n := range []int{8, 64, 1000, 1_000_000} {
		for _, name := range []string{"uniform", "zipf"} {
			b.Run(fmt.Sprintf("n=%d/%s", n, name), func(b *testing.B) {
				r := rand.New(rand.NewPCG(1, 2))
				family := families[name]
				if name == "zipf" {
					family = func(r *rand.Rand) float64 { return 1 / float64(1+r.IntN(n)) }
				}
				table := newTable(b, generate(n, r, family)...)
				items := make([]int, updates)
				for k := range items {
					items[k] = r.IntN(n)
				}
				weights := generate(updates, r, family)
				b.ResetTimer()
				run(b, table, items, weights)
			})
		}
	}
}

const (
	updates = 1 << 21
	batch   = 1 << 12
)

func BenchmarkSample(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, _ []int, _ []float64) {
		r := alias.NewRand(1)
		for range b.N {
			table.Sample(r)
		}
	})
}

func BenchmarkFill(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, items []int, _ []float64) {
		r := alias.NewRand(1)
		for k := 0; k < b.N; k += batch {
			table.Fill(r, items[:batch])
		}
	})
}

func BenchmarkTotal(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, _ []int, _ []float64) {
		for b.Loop() {
			table.Total()
		}
	})
}

func BenchmarkSet(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, items []int, weights []float64) {
		for k := range b.N {
			// The weights slip against the items, or a second lap would change little.
			if err := table.Set(items[k%updates], weights[(k+k/updates)%updates]); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// A simulation's step: a draw, and the three weights that it changes.
func BenchmarkThreeSetsAndSample(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, items []int, weights []float64) {
		r := alias.NewRand(1)
		for step := range b.N {
			for k := 3 * step; k < 3*step+3; k++ {
				if err := table.Set(items[k%updates], weights[(k+k/updates)%updates]); err != nil {
					b.Fatal(err)
				}
			}
			table.Sample(r)
		}
	})
}

// The worst case: every update deals the tickets again.
func BenchmarkSetDominant(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, _ []int, _ []float64) {
		for k := range b.N {
			if err := table.Set(0, float64(k%2)*1e300); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	var table Table
	for k := range b.N {
		if k%1_000_000 == 0 {
			table = Table{}
		}
		if _, err := table.Append(float64(1 + k%1000)); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSetBatch(b *testing.B) {
	benchmark(b, func(b *testing.B, table *Table, items []int, weights []float64) {
		for k := 0; k < b.N; k += batch {
			if err := table.SetBatch(items[k%updates:][:batch], weights[(k+k/updates*batch)%updates:][:batch]); err != nil {
				b.Fatal(err)
			}
		}
	})
}
