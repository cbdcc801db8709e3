package dynamic

import (
	"maps"
	"math"
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/allocs"
)

func TestPickerFollowsChanges(t *testing.T) {
	var p Picker[string]
	r := alias.NewRand(1)
	_, ok := p.Pick(r)
	assert.False(t, ok)
	assert.False(t, p.Remove("a"))

	for i, key := range []string{"a", "b", "c", "d"} {
		require.NoError(t, p.Add(key, float64(i+1)))
	}
	assert.True(t, p.Remove("a"))
	require.NoError(t, p.SetWeight("b", 0))
	require.NoError(t, p.SetWeight("d", 9))
	assert.Equal(t, map[string]float64{"b": 0, "c": 3, "d": 9}, maps.Collect(p.All()))
	assert.Equal(t, 3, p.Len())
	assert.Equal(t, 12.0, p.Total())
	assert.Equal(t, 0.75, p.Probability("d"))
	assert.Zero(t, p.Probability("a"))
	_, ok = p.Weight("a")
	assert.False(t, ok)

	counts := map[string]int{}
	for range 40_000 {
		key, _ := p.Pick(r)
		counts[key]++
	}
	assert.Len(t, counts, 2)
	assert.InDelta(t, 30_000, counts["d"], 450)

	p.Remove("c")
	p.Remove("d")
	key, ok := p.Pick(r)
	assert.False(t, ok)
	assert.Empty(t, key)
}

func TestNilRandIsFreshRandomness(t *testing.T) {
	var p Picker[int]
	require.NoError(t, p.Add(0, 1))
	require.NoError(t, p.Add(1, 3))
	each := func(draw func(*alias.Rand) (int, bool)) func([]int) {
		return func(dst []int) {
			for k := range dst {
				dst[k], _ = draw(nil)
			}
		}
	}
	for name, fill := range map[string]func([]int){
		"Pick":   each(p.Pick),
		"Sample": each(p.table.Sample),
		"Fill":   func(dst []int) { p.table.Fill(nil, dst) },
	} {
		var (
			wg    sync.WaitGroup
			items [4][2500]int
		)
		for g := range items {
			wg.Go(func() { fill(items[g][:]) })
		}
		wg.Wait()
		ones := 0
		for g := range items {
			for _, item := range items[g] {
				ones += item
			}
		}
		assert.InDelta(t, 7500, ones, 500, name) // over 11 standard deviations
		assert.NotEqual(t, items[0], items[1], name)
	}
	_, ok := new(Table).Sample(nil)
	assert.False(t, ok)
}

func TestPickerErrorsChangeNothing(t *testing.T) {
	var p Picker[string]
	require.NoError(t, p.Add("a", 1))
	for _, c := range []struct {
		err, want error
		key       string
	}{
		{p.Add("a", 2), ErrDuplicateKey, "key a"},
		{p.SetWeight("b", 2), ErrUnknownKey, "key b"},
		{p.Add("c", -1), alias.ErrWeight, "key c"},
		{p.SetWeight("a", math.NaN()), alias.ErrWeight, "key a"},
	} {
		assert.ErrorIs(t, c.err, c.want)
		assert.ErrorContains(t, c.err, c.key)
	}
	assert.Equal(t, map[string]float64{"a": 1}, maps.Collect(p.All()))
	assert.Equal(t, 1.0, p.Total())
}

func TestPickerRefusesKeysItCouldNotFind(t *testing.T) {
	var p Picker[any]
	for _, key := range []any{math.NaN(), [2]float64{1, math.NaN()}, struct{ x float32 }{float32(math.NaN())}} {
		assert.ErrorContains(t, p.Add(key, 1), "holds a NaN")
		assert.ErrorIs(t, p.SetWeight(key, 1), ErrUnknownKey)
		assert.False(t, p.Remove(key))
	}
	assert.Panics(t, func() { _ = p.Add([]int{1}, 1) })
	assert.Zero(t, p.Len())
	assert.Zero(t, p.Total())
}

func TestPickerChangedDuringAll(t *testing.T) {
	var p Picker[int]
	for key := range 1000 {
		require.NoError(t, p.Add(key, 1))
	}
	visits := 0
	for key := range p.All() {
		visits++
		if key%500 == 7 {
			require.NoError(t, p.SetWeight(key, 2))
		} else {
			p.Remove(key)
		}
	}
	assert.Equal(t, 1000, visits)
	assert.Equal(t, map[int]float64{7: 2, 507: 2}, maps.Collect(p.All()))

	for range p.All() {
		visits++
		break
	}
	assert.Equal(t, 1001, visits)
}

func TestPickerLetsGoOfRemovedKeys(t *testing.T) {
	var p Picker[*[64]byte]
	key := new([64]byte)
	ref := weak.Make(key)
	require.NoError(t, p.Add(key, 1))
	require.True(t, p.Remove(key))
	runtime.GC()
	assert.Nil(t, ref.Value())
	runtime.KeepAlive(&p)
}

func TestPickerSteadyStateDoesNotAllocate(t *testing.T) {
	assert.Zero(t, allocs.Count(func() func() {
		var p Picker[int]
		for key := range 1000 {
			require.NoError(t, p.Add(key, 1))
		}
		r := alias.NewRand(1)
		return func() {
			for step := range 20_000 {
				key, _ := p.Pick(r)
				if err := p.SetWeight(key, float64(1+step%100)); err != nil {
					t.Error(err)
				}
			}
		}
	}))
}
