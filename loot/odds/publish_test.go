package odds

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

func disclose(t *testing.T, rules string) *Disclosure {
	t.Helper()
	d, err := Disclose(t.Context(), query(t, rules))
	require.NoError(t, err)
	return d
}

// sentences lists the items, the wait, the items among which it counts, and whether it repeats.
func sentences(guarantees []Guarantee) (all []string) {
	for _, g := range guarantees {
		all = append(all, fmt.Sprintf("{%v %v %v %v}", g.Items, g.Within, g.Among, g.Repeats))
	}
	return all
}

func TestDisclosedRates(t *testing.T) {
	q := query(t, taggedBanner)
	d, err := Disclose(t.Context(), q.at(t, "five", 89))
	require.NoError(t, err)
	assert.True(t, d.Pity)
	require.Len(t, d.Tiers, 2)
	five, rest := d.Tiers[0], d.Tiers[1]
	assert.Equal(t, "five", five.Total.ID)
	exact(t, 0.006, five.Total.Base)
	exact(t, 1/meanAttempts(fiveStar), five.Total.Chance)
	assert.Zero(t, rest.Total)

	want := longRun(t, q)
	for i, r := range append(five.Items, rest.Items...) {
		assert.Equal(t, []string{"standard", "featured", "four", "three"}[i], r.ID)
		exact(t, []float64{0.003, 0.003, 0.051, 0.943}[i], r.Base, r.ID)
		exact(t, want[r.ID].Chance, r.Chance, r.ID)
	}
}

func TestBaseRateHasNoPity(t *testing.T) {
	tenPull := disclose(t, oneGroup("p: {hard: 10}", "rolls: 10, entries: [{item: a, chance: 5%, pity: p}]")).Tiers[0].Items[0]
	exact(t, atLeastOnce(0.05, 10), tenPull.Base)
	exact(t, 1, tenPull.Chance)

	prd := disclose(t, oneGroup("p: {prd: true}", "entries: [{item: a, chance: 25%, pity: p}]")).Tiers[0].Items[0]
	assert.InDelta(t, 0.084744, prd.Base, 1e-6)
	exact(t, 0.25, prd.Chance)
}

func TestDisclosedBoxAndVariables(t *testing.T) {
	d := disclose(t, strings.Replace(boxedAndVaried, "refill: true, ", "", 1))
	assert.Equal(t, []string{"luck"}, d.Vars)
	assert.False(t, d.Pity)
	assert.Equal(t, []BoxContents{{Kinds: []TicketKind{{[]string{"crown"}, false, "1", 1}, {[]string{"gem"}, false, "1-3", 4}, {nil, false, "1", 7}}}}, d.Boxes)
	require.Len(t, d.Tiers[0].Items, 2, "no key or coin drops without luck")
	exact(t, 2.0/12, d.Tiers[0].Items[0].Chance)
}

// In the long run some rolls straddle a refill, and only 74% give the crown.
func TestDisclosedRateIsOfAFullBox(t *testing.T) {
	crown := disclose(t, oneGroup("", "box: b, refill: true, rolls: 10, entries: [{item: crown}, {item: gem, copies: 11}]")).Tiers[0].Items[0]
	exact(t, 10.0/12, crown.Chance)
	exact(t, 10.0/12, crown.Base)
}

func TestHardBehindAChance(t *testing.T) {
	const prizes = "entries: [{item: a, chance: 10%, pity: p}, {item: b}]"
	for _, c := range []struct{ tables, want string }{
		{"t: {chance: 50%, groups: [{" + prizes + "}]}", "[{[a] 5 [a b] true}] []"},
		{"t: {groups: [{chance: 50%, rolls: 1-3, " + prizes + "}, {entries: [{item: gold}]}]}", "[{[a] 5 [a b] true}] []"},
		{"t: {groups: [{entries: [{from: u}, {item: c}]}]}, u: {chance: 1%, groups: [{" + prizes + "}]}", "[{[a] 5 [a b] true}] []"},
		{"t: {groups: [{chance: 50%, " + prizes + "}, {entries: [{item: b}]}]}", "[] [p]"},
		{"t: {chance: 50%, groups: [{entries: [{item: a, chance: 10%, pity: p}]}]}", "[] [p]"}, // a player cannot see a miss
		{"t: {groups: [{" + prizes + "}, {entries: [{item: a}]}]}", "[] []"},
	} {
		d := disclose(t, "pity: {p: {hard: 5}}\ntables: {"+c.tables+"}")
		assert.Equal(t, c.want, fmt.Sprint(sentences(d.Guarantees), d.Unstated), c.tables)
	}
	assert.Empty(t, disclose(t, banner).Unstated)
}

func TestDisclosedGuarantees(t *testing.T) {
	for _, c := range []struct{ rules, want string }{
		{boss, "[]"},
		{banner, "[{[featured standard four] 10 [] true} {[featured standard] 90 [] true} {[featured] 180 [] true} {[featured] 2 [featured standard] true}]"},
		{strings.Replace(banner, "{ramp: {74: 6%}, hard: 90}", "{}", 1), "[{[featured standard four] 10 [] true} {[featured] 2 [featured standard] true}]"},
		// Standard ones from elsewhere would not count towards the second.
		{strings.NewReplacer("{ramp: {74: 6%}, hard: 90}", "{}", "item: three", "item: standard, chance: 20%").Replace(banner), "[{[featured standard four] 10 [] true}]"},
		{strings.Replace(banner, "  t:\n", "  t: {groups: [{entries: [{from: one, count: 10}]}]}\n  one:\n", 1),
			"[{[featured standard four] 1 [] true} {[featured standard] 9 [] true} {[featured] 18 [] true} {[featured] 2 [featured standard] true}]"},
		{oneGroup("p: {ramp: {2: 30%}}", "entries: [{item: a, chance: 10%, pity: p}]"), "[{[a] 4 [] true}]"},
		{oneGroup("p: {hard: 5}", "chance: 50%, entries: [{item: a, chance: 10%, pity: p}]"), "[]"},
		{oneGroup("p: {hard: 20000}", "entries: [{item: a, chance: 0.001%, pity: p}]"), "[{[a] 20000 [] false}]"}, // too long to follow from every state
		{boxedAndVaried, "[{[gem] 5 [] false} {[crown] 6 [] false}]"},
		// The first b comes at roll 3, but a at roll 5 puts the next off to 8.
		{oneGroup("p: {hard: 5, resets: [q]}, q: {hard: 3}", "mode: all, entries: [{item: a, chance: 0, pity: p}, {item: b, chance: 0, pity: q}]"),
			"[{[b] 3 [] false} {[a b] 3 [] true} {[a] 5 [] true}]"},
	} {
		assert.Equal(t, c.want, fmt.Sprint(sentences(disclose(t, c.rules).Guarantees)), c.rules)
	}
}

func TestGuaranteesThatAnotherTableCanVoid(t *testing.T) {
	for _, g := range disclose(t, banner).Guarantees { // a game could roll the table of the 50/50 by itself
		assert.Equal(t, len(g.Items) == 1, g.Shared, g)
	}
	assert.False(t, disclose(t, paidAndFree).Guarantees[0].Shared)
	assert.True(t, disclose(t, strings.Replace(paidAndFree, "hard: 10", "hard: 10, resets: [paid]", 1)).Guarantees[0].Shared)
	assert.True(t, disclose(t, strings.Replace(paidAndFree, "pity: free", "pity: paid", 1)).Guarantees[0].Shared)
}

func TestAJackpotHasItsOwnRate(t *testing.T) {
	d := disclose(t, oneGroup("", "entries: [{item: gem, weight: 90}, {item: gem, count: 1000}, {item: gold, weight: 6, count: 0-2}, {item: gold, weight: 3, count: 1-2}]"))
	require.Len(t, d.Tiers[0].Items, 3)
	for i, r := range d.Tiers[0].Items {
		assert.Equal(t, []string{"gem 1000 1000", "gold 1 2", "gem 1 1"}[i], fmt.Sprint(r.ID, " ", r.Min, r.Max))
		exact(t, []float64{0.01, 0.07, 0.9}[i], r.Chance)
	}
}

func TestDisclosedSoftPity(t *testing.T) {
	const ramp, prize = "p: {ramp: {5: 1%}}", "entries: [{item: a, chance: 1%, pity: p}, {item: b}]"
	for _, c := range []struct{ rules, want string }{
		{oneGroup("p: {hard: 9}", prize), "[]"},
		{oneGroup("p: {ramp: {5: 1%, 8: 10%, 20: 50%}, hard: 12}", prize), "[{[a] [a] 5 7 0.01 true false} {[a] [a] 8 19 0.1 true false}]"},
		{oneGroup(ramp, "entries: [{item: b, chance: 99%}, {item: a, chance: 1%, pity: p}]"), "[]"}, // it has no room to grow
		{oneGroup(ramp, "rolls: 10, "+prize), "[{[a] [a] 5 0 0.01 false false}]"},
		{oneGroup(ramp, "entries: [{item: a, pity: p}, {item: b}]"), "[{[a] [a] 5 0 0 true false}]"},
		{oneGroup(ramp+", top: {resets: [p]}", "entries: [{item: c, chance: 1%, pity: top}, {item: a, chance: 2%, pity: p}]"), "[{[a] [c a] 5 0 0.01 true false}]"},
		{oneGroup(ramp, "entries: [{item: a, count: 0-1, chance: 1%, pity: p}]"), "[{[a] [] 0 0 0 false false}]"}, // a hit can look like a miss
		{oneGroup(ramp, "entries: [{item: a, chance: 1%, pity: p}, {item: a}]"), "[{[a] [] 0 0 0 false false}]"},
		{banner, "[{[featured standard] [featured standard] 74 0 0.06 true false} {[four] [four] 9 0 0.51 true false}]"},
	} {
		assert.Equal(t, c.want, fmt.Sprint(disclose(t, c.rules).SoftPity), c.rules)
	}
}

func TestWorkOnABoxGrowsWithItsEntries(t *testing.T) {
	work := func(entries int) (steps float64) {
		box := loot.Group{Box: "b"}
		for i := range entries {
			box.Entries = append(box.Entries, loot.Entry{Item: fmt.Sprint(i), Count: fmt.Sprint(1 + i), Copies: fmt.Sprint(1 + i%2)})
		}
		q := compile(t, loot.Rules{Tables: []loot.Table{{Name: "t", Groups: []loot.Group{box}}}})
		require.NoError(t, q.run(t.Context(), func(m *model, table int) {
			waits, tickets := m.guarantees(table), float64(entries*3/2)
			assert.Len(t, waits, entries)
			assert.Equal(t, []float64{tickets, tickets - 1}, []float64{waits["98"], waits["99"]})
			m.refillAll = true
			exact(t, 100*2/tickets, m.list(table, m.longRun(m.open(table)))[99].Mean)
			steps = m.Spent()
		}))
		return steps
	}
	assert.Less(t, work(1000), 12*work(100))
}

// No real player of random rules waits longer than was published, whatever else they roll.
func TestDisclosedGuaranteesHold(t *testing.T) {
	slow(t)
	var repeating, first, inDrops int
	for seed := range uint64(*ruleSets) {
		r := rand.New(rand.NewPCG(seed, 1))
		spec, _, endless := randomSpec(r)
		set, err := loot.CompileForReplay(spec.rules(r))
		require.NoError(t, err)
		if endless {
			continue
		}
		q := queryOf(t, set)
		d, err := Disclose(t.Context(), q)
		require.NoError(t, err, "seed %d", seed)
		for _, g := range d.Guarantees {
			if g.Among != nil {
				inDrops++
			} else if g.Repeats {
				repeating++
			} else {
				first++
			}
			for player := range uint64(20) {
				require.Less(t, longestDrought(t, q, g, alias.NewRand(player)), g.Within, "seed %d: %+v", seed, g)
			}
		}
	}
	assert.Greater(t, min(repeating, first), *ruleSets/50)
	assert.Positive(t, inDrops)
}

// longestDrought returns the most misses in a row that count against a guarantee.
func longestDrought(t *testing.T, q Query, g Guarantee, src *alias.Rand) (longest float64) {
	state, misses := new(loot.State), 0.0
	for range 50 {
		for _, name := range q.Roller.Set().Tables() {
			if other, err := q.Roller.Set().Roller(name); other != q.Roller && !g.Shared {
				require.NoError(t, err)
				_, err = other.Roll(nil, src, nil, state)
				require.NoError(t, err)
			}
		}
		var outcome loot.Outcome
		require.NoError(t, q.Roller.RollEach(&outcome, src, nil, state))
		var hits []bool // for the roll, or for each drop that counts
		for _, r := range outcome.Results {
			if g.Among == nil || slices.Contains(g.Among, r.Item) {
				hits = append(hits, slices.Repeat([]bool{slices.Contains(g.Items, r.Item)}, int(r.Count))...)
			}
		}
		if g.Among == nil {
			hits = []bool{slices.Contains(hits, true)}
		}
		for _, hit := range hits {
			switch {
			case hit && !g.Repeats:
				return longest
			case hit:
				misses = 0
			default:
				misses++
				longest = max(longest, misses)
			}
		}
	}
	return longest
}
