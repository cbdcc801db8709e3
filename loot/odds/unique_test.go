package odds

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

// TestClocksAgainstSubsets holds the integral against a sum over every set of
// entries that can have been taken.
func TestClocksAgainstSubsets(t *testing.T) {
	seeds := uint64(150)
	if testing.Short() {
		seeds = 15
	}
	for seed := range seeds {
		r := rand.New(rand.NewPCG(seed, 1))
		entries := make([]loot.Entry, 1+r.IntN(10))
		decades := oneOf(r, 0.0, 2, 20, 100)
		for i := range entries {
			entries[i] = oneOf(r,
				loot.Entry{Item: fmt.Sprint(i)}, loot.Entry{Item: fmt.Sprint(i), Count: "0-2"}, loot.Entry{Item: "shared"},
				loot.Entry{From: "inner", Count: "1-2"}, loot.Entry{Item: loot.Nothing})
			entries[i].Weight = oneOf(r, "0", "1", fmt.Sprint(math.Pow(10, decades*r.Float64())), fmt.Sprint(math.Pow(10, -decades*r.Float64())))
		}
		entries[0].Weight = "1"
		most := 1 + r.IntN(12)
		q := compile(t, loot.Rules{Tables: []loot.Table{
			{Name: "t", Groups: []loot.Group{{Unique: true, Rolls: fmt.Sprint(oneOf(r, 0, 1, most, most), "-", most), Entries: entries}}},
			{Name: "inner", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "shared", Chance: "30%"}, {Item: "0", Chance: "1e-20"}}}}},
		}})
		require.NoError(t, q.run(t.Context(), func(m *model, table int) {
			g := m.open(table).groups[0]
			m.prepare(g, g.there)
			got := m.byClocks(g, g.there, g.rolls)
			want := m.subsets(g, false)
			gotByID, sure := byID(m.list(table, got)), map[int32]bool{}
			for _, item := range m.list(table, want) {
				assert.InDelta(t, item.Chance, gotByID[item.ID].Chance, 1e-12*item.Chance+1e-280, "seed %d, item %s", seed, item.ID)
				assert.InDelta(t, item.Mean, gotByID[item.ID].Mean, 1e-12*item.Mean+1e-280, "seed %d, item %s", seed, item.ID)
			}
			for _, one := range want {
				sure[one.item] = one.sure
			}
			for _, one := range got {
				assert.Equal(t, sure[one.item], one.sure, "seed %d", seed)
			}
		}))
	}
}

func TestManyUniquePicks(t *testing.T) {
	slow(t)
	for _, picks := range []int{2, 10, 50, 119, 120, 500} {
		items := longRun(t, compile(t, uniquePicks(120, fmt.Sprint(picks))))
		assert.InEpsilon(t, min(picks, 120), sumOfMeans(items), 1e-13, picks)
	}

	// Among equal weights each is picked as often as any other.
	rules := uniquePicks(300, "100-200")
	for i := range 300 {
		rules.Tables[0].Groups[0].Entries[i].Weight = "1e308"
	}
	for _, item := range longRun(t, compile(t, rules)) {
		exact(t, 0.5, item.Chance)
	}
}

func TestManyRollsOfNothing(t *testing.T) {
	got := longRun(t, query(t, oneGroup("", "rolls: 1000, unique: true, entries: [{item: a}, {item: nothing, weight: 999}]")))
	exact(t, 1-math.Pow(0.999, 1000), got["a"].Chance)
}

func TestUniquePicksUnderPity(t *testing.T) {
	rules := uniquePicks(100, "5")
	rules.Tracks = []loot.Track{{Name: "p", Hard: 40}}
	g := &rules.Tables[0].Groups[0]
	g.Entries = append(g.Entries, loot.Entry{Item: "rare", Chance: "1%", Pity: "p"})
	q := compile(t, rules)
	exact(t, 5, sumOfMeans(longRun(t, q)))
	assert.Equal(t, 8.0, wait(t, q, "rare").Most)

	// When it is forced, the other four picks go by weight.
	forced := next(t, q.at(t, "p", 39), 1)
	for id, want := range longRun(t, compile(t, uniquePicks(100, "4"))) {
		exact(t, want.Chance, forced[id].Chance, id)
	}
}
