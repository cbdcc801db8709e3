package odds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// These are rules with known answers, most of them modelled on real games.

func TestSoftAndHardPity(t *testing.T) {
	const group = "entries: [{item: five, chance: 0.6%, pity: five}]"
	q := query(t, oneGroup("five: {ramp: {74: 6%}, hard: 90}", group))
	rate := longRun(t, q)["five"].Chance
	assert.InDelta(t, 0.016052052, rate, 0.5e-9)
	assert.InDelta(t, 62.297, 1/rate, 0.5e-3)
	exact(t, 1/meanAttempts(fiveStar), rate)

	late := query(t, oneGroup("five: {ramp: {75: 6%}, hard: 90}", group))
	assert.InDelta(t, 0.01589, longRun(t, late)["five"].Chance, 0.5e-5)
}

func TestLowerTier(t *testing.T) {
	const group = "entries: [{item: five, chance: 0.6%, pity: five}, {item: four, chance: 5.1%, pity: four}]"
	for resets, want := range map[string]float64{"": 0.1305666, "four": 0.1235106} {
		got := longRun(t, query(t, oneGroup("five: {ramp: {74: 6%}, hard: 90, resets: ["+resets+"]}, four: {ramp: {9: 51%}}", group)))
		assert.InDelta(t, want, got["four"].Chance, 0.5e-7)
		exact(t, 1/meanAttempts(fiveStar), got["five"].Chance)
	}
}

func TestFeaturedGuarantee(t *testing.T) {
	q := query(t, banner)
	assert.InDelta(t, 93.446, 1/longRun(t, q)["featured"].Chance, 0.5e-3)
	assert.Equal(t, 180.0, wait(t, q, "featured").Most)
	assert.Equal(t, 90.0, wait(t, q.at(t, "featured", 1), "featured").Most)
	assert.Equal(t, never, wait(t, q, "standard").Most)
}

func TestHardPityAlone(t *testing.T) {
	q := query(t, oneGroup("p: {hard: 50}", "entries: [{item: a, chance: 1%, pity: p}]"))
	assert.InDelta(t, 0.025317, longRun(t, q)["a"].Chance, 0.5e-6)
}

func TestNaturalHitRestartsTheCount(t *testing.T) {
	q := query(t, oneGroup("p: {hard: 5}", "entries: [{item: a, chance: 10%, pity: p}]"))
	// Find a player whose first hit is on roll 2.
	for seed := uint64(0); ; seed++ {
		q.State = new(loot.State)
		r := alias.NewRand(seed)
		first, err := q.Roller.Roll(nil, r, nil, q.State)
		require.NoError(t, err)
		second, err := q.Roller.Roll(nil, r, nil, q.State)
		require.NoError(t, err)
		if len(first) == 0 && len(second) == 1 {
			break
		}
	}
	assert.Equal(t, 7.0, 2+wait(t, q, "a").Most)
	exact(t, 1-0.9*0.9*0.9*0.9, next(t, q, 4)["a"].Chance)
	assert.Equal(t, 1.0, next(t, q, 5)["a"].Chance)
}

func TestPRD(t *testing.T) {
	q := query(t, oneGroup("p: {prd: true}", "entries: [{item: a, chance: 25%, pity: p}]"))
	exact(t, 0.25, longRun(t, q)["a"].Chance)
	assert.InDelta(t, 0.084744091852317, next(t, q, 1)["a"].Chance, 1e-15)
	assert.Equal(t, 12.0, wait(t, q, "a").Most)
}

func TestLuck(t *testing.T) {
	q := query(t, "vars: {luck: 0}\n"+oneGroup("",
		"entries: [{item: junk, weight: 10 - 2*luck}, {item: treasure, weight: 5 + 2*luck}, {item: fish, weight: 85 - luck}]"))
	q.Vars = q.Roller.Set().NewVars()
	require.NoError(t, q.Vars.Set("luck", loot.Number(2)))
	got := longRun(t, q)
	exact(t, 6.0/98, got["junk"].Chance)
	exact(t, 9.0/98, got["treasure"].Chance)
	exact(t, 83.0/98, got["fish"].Chance)
}

func TestRangeOfRolls(t *testing.T) {
	got := longRun(t, query(t, oneGroup("", "rolls: 1-3, entries: [{item: saddle, weight: 20}, {item: other, weight: 107}]")))
	exact(t, 1740280.0/6145149, got["saddle"].Chance)
	exact(t, 40.0/127, got["saddle"].Mean)
}

func TestUniquePicks(t *testing.T) {
	got := longRun(t, query(t, oneGroup("",
		"rolls: 2, unique: true, entries: [{item: a, weight: 70}, {item: b, weight: 24}, {item: c, weight: 5}, {item: d, weight: 1}]")))
	assert.InDelta(t, 0.0370175439, got["d"].Chance, 0.5e-10)

	got = longRun(t, query(t, oneGroup("", "rolls: 2, unique: true, entries: [{item: a, weight: 70}, {item: nothing, weight: 25}]")))
	exact(t, 336.0/361, got["a"].Chance)
}

func TestChancesThatAddUpAlwaysDrop(t *testing.T) {
	for _, entries := range []string{
		"{item: a, chance: 33%}, {item: a, chance: 56%}, {item: a, chance: 11%}, ",
		strings.Repeat("{item: a, chance: 5%}, ", 20),
	} {
		q := query(t, oneGroup("", "entries: ["+entries+"{item: rest}]"))
		got := longRun(t, q)
		assert.Equal(t, 1.0, got["a"].Chance)
		exact(t, 1, got["a"].Mean)
		assert.Zero(t, got["rest"].Chance)
		assert.Equal(t, Wait{1, 1, 1, 1}, wait(t, q, "a"))
	}
}

func TestForcedWeightBeatsPlainChance(t *testing.T) {
	q := query(t, oneGroup("p: {hard: 3}", "entries: [{item: a, chance: 60%}, {item: b, weight: 99}, {item: c, weight: 1, pity: p}]"))
	assert.Equal(t, 3.0, wait(t, q, "c").Most)
	exact(t, 1/(1+0.996+0.996*0.996), longRun(t, q)["c"].Chance)
}

func TestItemOrTable(t *testing.T) {
	q := query(t, `
tables:
  t: {groups: [{entries: [{item: a, chance: 50%}, {from: u, chance: 50%}]}]}
  u: {groups: [{entries: [{item: a}]}]}`)
	assert.Equal(t, Item{"a", 1, 1}, longRun(t, q)["a"])
}

func TestNesting(t *testing.T) {
	// ladder returns tables that each roll the one below, down to an item.
	ladder := func(depth int, group string) string {
		rules := "tables:\n  t: {groups: [{entries: [{from: t0}]}]}\n"
		for i := range depth {
			rules += fmt.Sprintf("  t%d: {groups: [{%s}]}\n", i, strings.ReplaceAll(group, "NEXT", fmt.Sprint("t", i+1)))
		}
		return rules + fmt.Sprintf("  t%d: {groups: [{entries: [{item: a}]}]}\n", depth)
	}
	exact(t, 1e-40, longRun(t, query(t, ladder(40, "entries: [{from: NEXT, chance: 10%}]")))["a"].Chance)

	diamond := longRun(t, query(t, `
tables:
  t: {groups: [{mode: all, entries: [{from: left}, {from: right}]}]}
  left: {groups: [{entries: [{from: bottom}]}]}
  right: {groups: [{entries: [{from: bottom}]}]}
  bottom: {groups: [{entries: [{item: a, chance: 50%}]}]}`))
	assert.Equal(t, Item{"a", 0.75, 1}, diamond["a"])

	// The odds rely on the loader to refuse these two.
	_, err := tryLoad("tables: {A: {groups: [{entries: [{from: B}]}]}, B: {groups: [{entries: [{from: A}]}]}}")
	require.Error(t, err)
	assert.Regexp(t, `A.+B.+A`, err.Error())
	_, err = tryLoad(ladder(6, "rolls: 100, entries: [{from: NEXT}]"))
	require.Error(t, err)
	assert.Contains(t, strings.ReplaceAll(err.Error(), ",", ""), fmt.Sprint(plan.MaxSteps))
}
