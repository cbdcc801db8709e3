package dynamic

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/allocs"
)

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAtMost32BytesAnItem(t *testing.T) {
	n := 200_000
	if testing.Short() {
		n = 100_000
	}
	r := rand.New(rand.NewPCG(6, 6))
	before := liveHeap()
	table := new(Table)
	check := func(when string) {
		t.Helper()
		perItem := float64(liveHeap()-before) / float64(table.Len())
		require.LessOrEqual(t, perItem, 32.0, "%s, at %d items", when, table.Len())
	}
	setAll := func(weight func(i int) float64) {
		for i := range table.Len() {
			if err := table.Set(i, weight(i)); err != nil {
				t.Fatal(err)
			}
		}
	}

	// Stop just after the slices have grown, when most is spare.
	for grew := false; table.Len() < n || !grew; {
		grew = table.Len() == cap(table.items)
		if _, err := table.Append(r.Float64()); err != nil {
			t.Fatal(err)
		}
		if grew && table.Len() > 10_000 {
			table.repack()
			check("growing")
		}
	}
	for octave := range 6 {
		setAll(func(int) float64 { return math.Ldexp(1, octave) })
		check("after all items moved to one new group")
	}
	for octave := range 6 {
		setAll(func(i int) float64 { return math.Ldexp(1, min(i%6, octave)) })
		check("after groups swelled and then kept a part")
	}
	setAll(func(int) float64 { return families["any"](r) })
	table.repack()
	check("with weights over the whole range")
	audit(t, table)
}

func TestFixedMemory(t *testing.T) {
	for _, c := range []struct {
		weights []float64
		most    int
	}{
		{[]float64{1, 2, 3}, 2500},
		{generate(1000, rand.New(rand.NewPCG(8, 8)), families["zipf"]), 32 * 1000},
		{[]float64{math.SmallestNonzeroFloat64, math.MaxFloat64}, 300_000},
	} {
		tables := make([]*Table, 50) // many, to drown what else the heap does
		before := liveHeap()
		for i := range tables {
			tables[i] = newTable(t, c.weights...)
		}
		assert.LessOrEqual(t, (liveHeap()-before)/len(tables), c.most)
		runtime.KeepAlive(tables)
	}
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	for name, family := range families {
		t.Run(name, func(t *testing.T) {
			var err error
			assert.Zero(t, allocs.Count(func() func() {
				src := rand.New(rand.NewPCG(7, 7))
				table := newTable(t, generate(1000, src, family)...)
				items, weights := make([]int, 20_000), generate(20_000, src, family)
				for k := range items {
					items[k] = src.IntN(table.Len())
				}
				r, dst := alias.NewRand(1), make([]int, 10_000)
				return func() {
					table.Fill(r, dst)
					err = table.SetBatch(items, weights)
					for k := range 5000 {
						i, _ := table.Sample(r)
						if table.Probability(i) > 0 {
							err = errors.Join(err, table.Set(i, 0), table.Set(i, weights[k]))
						}
					}
				}
			}))
			assert.NoError(t, err)
		})
	}
}

func TestPrefetchingDoesNotAllocate(t *testing.T) {
	var err error
	assert.Zero(t, allocs.Count(func() func() {
		src := rand.New(rand.NewPCG(8, 8))
		table := newTable(t, generate(cachedMembers+1, src, families["integers"])...)
		items, weights := src.Perm(1000), generate(1000, src, families["integers"])
		r, dst := alias.NewRand(1), make([]int, 1000)
		return func() {
			table.Fill(r, dst)
			err = table.SetBatch(items, weights)
		}
	}))
	assert.NoError(t, err)
}

func TestItemsMovingTogetherDoNotAllocate(t *testing.T) {
	assert.Zero(t, allocs.Count(func() func() {
		table := newTable(t, make([]float64, 5000)...)
		return func() {
			for step := range 20 * table.Len() {
				if err := table.Set(step%table.Len(), float64(1+step/table.Len()%10)); err != nil {
					t.Error(err)
				}
			}
		}
	}))
}

func TestPickerGivesMemoryBack(t *testing.T) {
	const n, kept = 100_000, 100
	before := liveHeap()
	var p Picker[int]
	for key := range n {
		if err := p.Add(key, float64(key%7)); err != nil {
			t.Fatal(err)
		}
	}
	for key := range n - kept {
		p.Remove(key)
	}
	assert.Less(t, liveHeap()-before, 100<<10)
	audit(t, &p.table)
	for key := n - kept; key < n; key++ {
		weight, ok := p.Weight(key)
		assert.True(t, ok)
		assert.Equal(t, float64(key%7), weight)
	}
}
