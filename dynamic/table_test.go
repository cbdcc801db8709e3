package dynamic

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
)

func newTable(t testing.TB, weights ...float64) *Table {
	t.Helper()
	table, err := New(weights)
	require.NoError(t, err)
	return table
}

func draws(table *Table, seed uint64, n int) []int {
	dst := make([]int, n)
	table.Fill(alias.NewRand(seed), dst)
	return dst
}

// families are ways to choose a weight.
var families = map[string]func(*rand.Rand) float64{
	"equal":     func(*rand.Rand) float64 { return 0.7 },
	"uniform":   (*rand.Rand).Float64,
	"integers":  func(r *rand.Rand) float64 { return float64(r.IntN(20)) },
	"zipf":      func(r *rand.Rand) float64 { return 1 / float64(1+r.IntN(5000)) },
	"steep":     func(r *rand.Rand) float64 { return math.Ldexp(1+r.Float64(), -r.IntN(60)) },
	"subnormal": func(r *rand.Rand) float64 { return math.Float64frombits(r.Uint64N(100)) },
	"vast":      func(r *rand.Rand) float64 { return math.MaxFloat64 * r.Float64() },
	"any":       func(r *rand.Rand) float64 { return math.Float64frombits(r.Uint64N(0x7ff << 52)) },
}

func generate(n int, r *rand.Rand, family func(*rand.Rand) float64) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = family(r)
	}
	return weights
}

// audit derives the table's bookkeeping from its weights again. If it holds,
// the proof at attempt applies and draws are exact.
func audit(t *testing.T, table *Table) {
	t.Helper()
	check := func(ok bool, what string) {
		if !ok {
			t.Helper()
			t.Fatal(what)
		}
	}
	var (
		sum        exactSum
		live, tail uint32
		lens       = make([]uint32, len(table.groups))
		held       = make([]uint64, len(table.groups))
		mass       float64 // in tickets
	)
	for i, it := range table.items {
		if it.weight() == 0 {
			continue
		}
		r := rankOf(it.weight())
		index := r.level() - table.base
		g := table.groups[index]
		check(it.place < g.len && table.members[g.start+int(it.place)] == table.member(i, r), "an item is not at its place")
		lens[index]++
		live++
		if r.level() <= table.tailLevel {
			tail++
		}
		sum.addWeight(r)
		mass += math.Ldexp(table.Weight(i), octaveBias-table.unit)
	}
	kept := table.sum
	table.settle(&kept)
	check(sum == kept && live == table.live && (len(lens) == 0 || tail == table.tail().len), "a total has drifted")
	for _, index := range table.tickets {
		held[index]++
	}
	for index, g := range table.groups {
		l := table.tailLevel
		if index != tailIndex {
			l = table.base + level(index)
			check(g.len == lens[index] && g.len <= g.cap && g.start+int(g.cap) <= table.used, "a group has the wrong size")
			check(table.inUse[index/64]>>(index%64)&1 == 1 || g.len == 0 && g.room == 0, "a deal would miss a group")
			if l <= table.tailLevel {
				check(held[index] == 0, "a group in the tail holds tickets")
				continue
			}
		}
		check(g.room == held[index]<<max(table.roomShift(l), 0) && g.room >= need(l, g.len), "tickets do not cover a group")
	}
	check(table.used <= len(table.members), "the groups overrun their memory")
	check(mass >= 0.15*float64(len(table.tickets)), "most attempts would fail")
}

func TestBookkeepingSurvivesUpdates(t *testing.T) {
	for name, family := range families {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{1, 3, 30, 1000} {
				r := rand.New(rand.NewPCG(uint64(n), 0))
				table := newTable(t, generate(n, r, family)...)
				for step := range 3000 {
					switch weight := family(r); r.IntN(20) {
					case 0:
						_, err := table.Append(weight)
						require.NoError(t, err)
					case 1:
						if table.Len() > 1 {
							table.remove(r.IntN(table.Len()))
						}
					case 2, 3, 4:
						// What was drawn is used up, so the total keeps falling.
						i, _ := table.Sample(alias.NewRand(uint64(step)))
						require.NoError(t, table.Set(i, 0))
					default:
						require.NoError(t, table.Set(r.IntN(table.Len()), weight))
					}
					if step%31 == 0 {
						audit(t, table)
					}
				}
			}
		})
	}
}

func TestVastWeightLeavesNoTrace(t *testing.T) {
	table := newTable(t, 1e17, 1, 2)
	require.NoError(t, table.Set(0, 0))
	assert.Equal(t, 3.0, table.Total())
	assert.Equal(t, 1.0/3, table.Probability(1))
	requireOdds(t, table, []float64{0, 1.0 / 3, 2.0 / 3})
}

func TestAllSetToZero(t *testing.T) {
	table := newTable(t, 0.1, 0.2, 0.3)
	for i := range 3 {
		require.NoError(t, table.Set(i, 0))
	}
	assert.Zero(t, table.Total())
	_, ok := table.Sample(alias.NewRand(1))
	assert.False(t, ok)
}

func TestNothingToDraw(t *testing.T) {
	for name, c := range map[string]struct {
		table *Table
		err   error
	}{
		"zero value": {new(Table), alias.ErrEmpty},
		"empty":      {newTable(t), alias.ErrEmpty},
		"all zero":   {newTable(t, 0, math.Copysign(0, -1)), alias.ErrAllZero},
	} {
		t.Run(name, func(t *testing.T) {
			r, dst := alias.NewRand(1), []int{7}
			_, ok := c.table.Sample(r)
			assert.False(t, ok)
			assert.False(t, c.table.Fill(r, dst))
			assert.Equal(t, []int{7}, dst)
			assert.Equal(t, alias.NewRand(1).Uint64(), r.Uint64())
			assert.Zero(t, c.table.Total())
			_, err := c.table.Snapshot()
			assert.ErrorIs(t, err, c.err)

			i, err := c.table.Append(0)
			require.NoError(t, err)
			assert.Zero(t, c.table.Probability(i))
			require.NoError(t, c.table.Set(i, math.SmallestNonzeroFloat64))
			assert.Equal(t, []int{i, i, i}, draws(c.table, 1, 3))
		})
	}
}

func TestTotalIsRoundedOnce(t *testing.T) {
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	for _, c := range []struct {
		weights []float64
		want    float64
	}{
		{[]float64{0.1, 0.2, 0.3}, 0.6},
		{[]float64{1, 0x1p-53}, 1},
		{[]float64{1, 0x1p-53, tiny}, 1 + 0x1p-52},
		{[]float64{1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51},
		{[]float64{tiny, 2 * tiny}, 3 * tiny},
		{[]float64{0x1p-1022 - tiny, tiny}, 0x1p-1022},
		{[]float64{huge, 0x1p969}, huge},
		{[]float64{huge, 0x1p970}, math.Inf(1)},
	} {
		assert.Equal(t, c.want, newTable(t, c.weights...).Total(), "%v", c.weights)
	}
}

func TestSumCarriesThroughEveryLimb(t *testing.T) {
	var sum, want exactSum
	for exp := -1074; exp < 926; exp += 50 { // 2000 bits, all ones
		sum.addWeight(rankOf(weightBits(math.Ldexp(1<<50-1, exp))))
	}
	before := sum
	sum.addWeight(rankOf(1))
	want.addWeight(rankOf(weightBits(0x1p926)))
	assert.Equal(t, want, sum)
	sum.subWeight(rankOf(1))
	assert.Equal(t, before, sum)
}

func TestNoDrift(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	table := newTable(t, make([]float64, 100)...)
	for range 300_000 {
		if err := table.Set(r.IntN(100), families["any"](r)); err != nil {
			t.Fatal(err)
		}
	}
	want := make([]float64, 100)
	want[3], want[4] = 0.25, 0.75
	for i, p := range want {
		require.NoError(t, table.Set(i, p*4*math.SmallestNonzeroFloat64))
	}
	assert.Equal(t, 4*math.SmallestNonzeroFloat64, table.Total())
	requireOdds(t, table, want)
}

func TestBadWeightChangesNothing(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1, -math.SmallestNonzeroFloat64} {
		table := newTable(t, 1, 2, 3)
		_, newErr := New([]float64{1, 2, bad})
		_, appendErr := table.Append(bad)
		for _, c := range []struct {
			err   error
			index int
		}{
			{newErr, 2},
			{appendErr, 3},
			{table.Set(1, bad), 1},
			{table.SetBatch([]int{2, 0, 1}, []float64{50, bad, 60}), 0},
		} {
			require.ErrorIs(t, c.err, alias.ErrWeight)
			var weightErr *alias.WeightError
			require.ErrorAs(t, c.err, &weightErr)
			assert.Equal(t, c.index, weightErr.Index)
			assert.Equal(t, math.Float64bits(bad), math.Float64bits(weightErr.Value))
		}
		assert.Equal(t, newTable(t, 1, 2, 3), table)
	}
}

func TestBadIndexChangesNothing(t *testing.T) {
	table := newTable(t, 1, 2, 3)
	assert.EqualError(t, table.Set(3, 1), "dynamic: no item 3 in a table of 3")
	assert.EqualError(t, table.Set(-1, 1), "dynamic: no item -1 in a table of 3")
	assert.EqualError(t, table.SetBatch([]int{0, 9}, []float64{5, 5}), "dynamic: no item 9 in a table of 3 (update 1 of the batch)")
	assert.EqualError(t, table.SetBatch([]int{0, 1}, []float64{5}), "dynamic: batch has 2 items but 1 weights")
	assert.Panics(t, func() { table.Weight(3) })
	assert.Equal(t, newTable(t, 1, 2, 3), table)
}

func TestSetBatchEqualsSets(t *testing.T) {
	for _, size := range []int{300, cachedItems + 1} {
		r := rand.New(rand.NewPCG(2, 2))
		start := generate(size, r, families["integers"])
		batched, single := newTable(t, start...), newTable(t, start...)
		for _, n := range []int{0, 1, 3*stride - 1, 3 * stride, 4*stride - 1, 4 * stride, 2000} {
			items, weights := make([]int, n), generate(n, r, families["steep"])
			for k := range items {
				items[k] = r.IntN(size)
				single.set(items[k], weightBits(weights[k])) // not through the shortcut
			}
			require.NoError(t, batched.SetBatch(items, weights))
		}
		require.Equal(t, single, batched)
	}
}

// The weights claim 2 GiB that is not there. New must refuse them unread.
//
//go:nocheckptr
func TestTooManyItems(t *testing.T) {
	_, err := New(unsafe.Slice(new(uint8), maxItems+1))
	assert.ErrorIs(t, err, alias.ErrTooMany)
}

func TestNewTakesAnyNumbers(t *testing.T) {
	wide, err := New([]uint64{1 << 63, 1 << 63, 5})
	require.NoError(t, err)
	assert.Equal(t, 0x1p64, wide.Total())

	type score int8
	_, err = New([]score{1, -2})
	assert.ErrorIs(t, err, alias.ErrWeight)

	weights := []float64{1, 2}
	table := newTable(t, weights...)
	require.NoError(t, table.Set(0, 5))
	weights[1] = 9
	assert.Equal(t, []float64{1, 9}, weights)
	assert.Equal(t, 2.0, table.Weight(1))
}

func TestSnapshotIsIndependent(t *testing.T) {
	table := newTable(t, 1.5e308, 1.5e308, 7)
	require.NoError(t, table.Set(2, 0))
	snapshot, err := table.Snapshot()
	require.NoError(t, err)
	require.NoError(t, table.Set(0, 0))
	assert.Equal(t, []float64{0.5, 0.5, 0}, snapshot.Probabilities())
}
