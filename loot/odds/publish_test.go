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
	assert.Equal(t, []BoxContents{{Kinds: []TicketKind{{[]string{"crown"}, "1", 1}, {[]string{"gem"}, "1-3", 4}, {nil, "1", 7}}}}, d.Boxes)
	require.Len(t, d.Tiers[0].Items, 2, "no key or coin drops without luck")
	exact(t, 2.0/12, d.Tiers[0].Items[0].Chance)
}

func TestDisclosedGuarantees(t *testing.T) {
	for _, c := range []struct{ rules, want string }{
		{boss, "[]"},
		{banner, "[{[featured standard four] 10 [] true} {[featured standard] 90 [] true} {[featured] 180 [] true}]"},
		{strings.Replace(banner, "{ramp: {74: 6%}, hard: 90}", "{}", 1), "[{[featured standard four] 10 [] true} {[featured] 2 [featured standard] true}]"},
		// Standard ones from elsewhere would not count towards the second.
		{strings.NewReplacer("{ramp: {74: 6%}, hard: 90}", "{}", "item: three", "item: standard, chance: 1%").Replace(banner), "[{[featured standard four] 10 [] true}]"},
		{strings.Replace(banner, "  t:\n", "  t: {groups: [{entries: [{from: one, count: 10}]}]}\n  one:\n", 1),
			"[{[featured standard four] 1 [] true} {[featured standard] 9 [] true} {[featured] 18 [] true}]"},
		{oneGroup("p: {ramp: {2: 30%}}", "entries: [{item: a, chance: 10%, pity: p}]"), "[{[a] 4 [] true}]"},
		{oneGroup("p: {hard: 5}", "chance: 50%, entries: [{item: a, chance: 10%, pity: p}]"), "[]"},
		{oneGroup("p: {hard: 20000}", "entries: [{item: a, chance: 0.001%, pity: p}]"), "[{[a] 20000 [] false}]"}, // too long to follow from every state
		{boxedAndVaried, "[{[gem] 5 [] false} {[crown] 6 [] false}]"},
		// The first b comes at roll 3, but a at roll 5 puts the next off to 8.
		{oneGroup("p: {hard: 5, resets: [q]}, q: {hard: 3}", "mode: all, entries: [{item: a, chance: 0, pity: p}, {item: b, chance: 0, pity: q}]"),
			"[{[b] 3 [] false} {[a b] 3 [] true} {[a] 5 [] true}]"},
	} {
		assert.Equal(t, c.want, fmt.Sprint(disclose(t, c.rules).Guarantees), c.rules)
	}
}

// No real player of random rules waits longer than was published.
func TestDisclosedGuaranteesHold(t *testing.T) {
	slow(t)
	var repeating, first int
	for seed := range uint64(*ruleSets) {
		r := rand.New(rand.NewPCG(seed, 1))
		spec, _, endless := randomSpec(r)
		set, err := loot.Compile(spec.rules(r))
		require.NoError(t, err)
		if endless {
			continue
		}
		q := queryOf(t, set)
		d, err := Disclose(t.Context(), q)
		require.NoError(t, err, "seed %d", seed)
		for _, g := range d.Guarantees {
			if g.Repeats {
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
}

// longestDrought returns the most misses in a row that count against a guarantee.
func longestDrought(t *testing.T, q Query, g Guarantee, src *alias.Rand) (longest float64) {
	state, misses := new(loot.State), 0.0
	for range 50 {
		drops, err := q.Roller.Roll(nil, src, nil, state)
		require.NoError(t, err)
		gives := func(items []string) bool {
			return slices.ContainsFunc(drops, func(d loot.Drop) bool { return slices.Contains(items, d.Item) })
		}
		switch {
		case gives(g.Items) && !g.Repeats:
			return longest
		case gives(g.Items):
			misses = 0
		case g.Among == nil || gives(g.Among):
			misses++
			longest = max(longest, misses)
		}
	}
	return longest
}
