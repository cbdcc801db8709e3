package odds

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

func TestItemsComeInOrderOfMention(t *testing.T) {
	items, err := LongRun(t.Context(), query(t, `
vars: {hard: false}
tables:
  t: {groups: [{mode: all, entries: [{item: z, count: 0-3}, {from: u, when: hard}, {item: a, count: 0}, {item: nothing}]}]}
  u: {groups: [{entries: [{item: m}]}]}
  unrelated: {groups: [{entries: [{item: b}]}]}`))
	require.NoError(t, err)
	assert.Equal(t, []Item{{"z", 0.75, 1.5}, {"m", 0, 0}, {"a", 0, 0}}, items)
}

func TestTinyChances(t *testing.T) {
	for _, p := range []float64{1e-9, 1e-18, 1e-100} {
		q := query(t, oneGroup("", fmt.Sprintf("rolls: 1-1000, entries: [{item: a, chance: %g}]", p)))
		want := 0.0
		for n := 1.0; n <= 1000; n++ {
			want += -math.Expm1(n*math.Log1p(-p)) / 1000
		}
		exact(t, want, longRun(t, q)["a"].Chance)
		exact(t, -math.Expm1(1e6*math.Log1p(-want)), next(t, q, 1e6)["a"].Chance)
		exact(t, math.Ceil(math.Ln2/-math.Log1p(-want)), wait(t, q, "a").P50)
	}
}

func TestTinyChanceBehindPity(t *testing.T) {
	slow(t)
	q := query(t, strings.Replace(banner, "{item: standard}", "{item: standard}, {item: secret, weight: 1e-15}", 1))
	rate := 1e-15 / 3 / meanAttempts(fiveStar)
	exact(t, rate, longRun(t, q)["secret"].Chance)
	exact(t, 0.006*0.5e-15, next(t, q, 1)["secret"].Chance)
	exact(t, -math.Expm1(-rate*1e17), next(t, q, 1e17)["secret"].Chance)
	exact(t, math.Ln10/rate, wait(t, q, "secret").P90)
}

func TestRarestStateKeepsItsPrecision(t *testing.T) {
	slow(t)
	// Only 199 misses in a row at 50% ever give b.
	q := query(t, oneGroup("a: {resets: [b]}, b: {hard: 200}", "entries: [{item: b, chance: 0, pity: b}, {item: a, chance: 50%, pity: a}]"))
	exact(t, math.Pow(0.5, 200), longRun(t, q)["b"].Chance)

	// The same, beyond the limit that a long track starts with, and beyond float64.
	for hard, want := range map[int]float64{2000: 0.01 * math.Pow(0.99, 1999) / (1 - math.Pow(0.99, 2000)), 1_000_000: 0} {
		q = query(t, oneGroup(fmt.Sprintf("a: {resets: [b]}, b: {hard: %d}", hard), "entries: [{item: b, chance: 0, pity: b}, {item: a, chance: 1%, pity: a}]"))
		exact(t, want, longRun(t, q)["b"].Chance)
	}
}

// inStep pays on every fourth roll and on every sixth.
const inStep = `
pity: {four: {hard: 4}, six: {hard: 6}}
tables:
  t:
    groups:
      - entries: [{item: a, chance: 0, pity: four}]
      - entries: [{item: a, chance: 0, pity: six}]`

func TestPeriodicCounters(t *testing.T) {
	// Both tracks pay on roll 12, so their chances do not combine as if independent.
	q := query(t, inStep)
	exact(t, 4.0/12, longRun(t, q)["a"].Chance)
	exact(t, 5.0/12, longRun(t, q)["a"].Mean)
	exact(t, 5.0/12, longRun(t, q.at(t, "four", 1))["a"].Chance) // out of step, they never meet
	for _, n := range []int64{3, 4, 13, 1_000_003, 1e12 + 7} {
		assert.Equal(t, float64(n/4+n/6), next(t, q, n)["a"].Mean, n)
	}
	assert.Equal(t, Wait{4, 4, 4, 4}, wait(t, q, "a"))
}

func TestCountersWithTwoFates(t *testing.T) {
	// From roll 3 on, x, y and z take turns for good, and the last entry is never
	// reached. If it hits on roll 2 their order is x, z, y, and otherwise x, y, z.
	// Only then does y pay on the same rolls as the clock.
	q := query(t, `
pity: {x: {hard: 3}, y: {hard: 3}, z: {hard: 3}, swap: {resets: [y]}, clock: {hard: 3}}
tables:
  t:
    groups:
      - entries:
          - {item: nothing, chance: 0, pity: x}
          - {item: a, chance: 0, pity: y}
          - {item: nothing, chance: 0, pity: z}
          - {item: early, chance: 40%, pity: swap}
      - entries: [{item: a, chance: 0, pity: clock}]`).at(t, "clock", 2)
	got := longRun(t, q)
	exact(t, 0.6/3+0.4*2/3, got["a"].Chance)
	assert.Zero(t, got["early"].Chance)
	exact(t, 0.64, next(t, q, 1e15)["early"].Chance)
	exact(t, 0.8, next(t, q, 1e15)["early"].Mean)
	assert.Equal(t, Wait{2, never, never, never}, wait(t, q, "early"))
}

func TestItemThatRunsOut(t *testing.T) {
	// As above, early has just two rolls. Then its counter grows for ever.
	q := query(t, oneGroup("x: {hard: 3}, y: {hard: 3}, z: {hard: 3}, p: {ramp: {2: 1}}", `entries: [
  {item: nothing, chance: 0, pity: x}, {item: nothing, chance: 0, pity: y}, {item: nothing, chance: 0, pity: z},
  {item: early, weight: 100, pity: p}, {item: nothing, weight: 100}]`))
	assert.Equal(t, Wait{1, never, never, never}, wait(t, q, "early"))
}

func TestCounterThatIsNeverReset(t *testing.T) {
	q := query(t, oneGroup("p: {ramp: {2: 1}}", "entries: [{item: a, chance: 100%}, {item: starved, weight: 1, pity: p}]"))
	assert.Equal(t, map[string]Item{"a": {"a", 1, 1}, "starved": {"starved", 0, 0}}, longRun(t, q))
	assert.Equal(t, Wait{never, never, never, never}, wait(t, q, "starved"))
}

func TestCounterThatGrowsForEver(t *testing.T) {
	slow(t)
	chance := func(a float64) float64 { return a / (a + 10_000) }
	q := query(t, oneGroup("p: {ramp: {2: 1}}", "entries: [{item: a, weight: 1, pity: p}, {item: b, weight: 10000}]"))
	exact(t, 1/meanAttempts(chance), longRun(t, q)["a"].Chance)
	exact(t, 1/meanAttempts(chance), next(t, q, 1e15)["a"].Mean/1e15)
	exact(t, chance(5001), next(t, q.at(t, "p", 5000), 1)["a"].Chance)

	missed, p99 := 1.0, 0.0
	for missed > 0.01 {
		p99++
		missed *= 1 - chance(p99)
	}
	w := wait(t, q, "a")
	assert.Equal(t, p99, w.P99)
	assert.Equal(t, never, w.Most)
}

func TestLongTracks(t *testing.T) {
	slow(t)
	q := query(t, oneGroup("p: {hard: 50000}", "entries: [{item: a, chance: 0.001%, pity: p}]"))
	exact(t, 1e-5/-math.Expm1(50000*math.Log1p(-1e-5)), longRun(t, q)["a"].Chance)

	// No player gets anywhere near this one.
	q = query(t, oneGroup("p: {hard: 1000000000000}", "entries: [{item: a, chance: 2%, pity: p}]"))
	exact(t, 0.02, longRun(t, q)["a"].Chance)

	// The most counts the unlikeliest run of misses too.
	q = query(t, oneGroup("p: {hard: 3000}", "entries: [{item: a, chance: 50%, pity: p}]"))
	assert.Equal(t, Wait{1, 4, 7, 3000}, wait(t, q, "a"))
	q = query(t, oneGroup("p: {ramp: {2000: 1}}", "entries: [{item: a, chance: 50%}, {item: a, weight: 0, pity: p}]"))
	assert.Equal(t, 2000.0, wait(t, q, "a").Most)
}

func TestCounterPastItsHardLimit(t *testing.T) {
	q := query(t, banner).at(t, "five", math.MaxInt64).at(t, "retired", 7)
	before := q.State.Clone()
	exact(t, 0.5, next(t, q, 1)["featured"].Chance)
	assert.Equal(t, before, q.State)
}

// A track behind a rare gate mixes too slowly to walk.
func TestSlowChain(t *testing.T) {
	const gate, n = 1e-9, 3e9
	q := query(t, oneGroup("p: {hard: 2}", "chance: 1e-9, entries: [{item: a, chance: 0, pity: p}]"))
	none := math.Exp(n * math.Log1p(-gate))
	odd := -math.Expm1(n*math.Log1p(-2*gate)) / 2
	got := next(t, q, n)["a"]
	exact(t, 1-none-n*gate*none/(1-gate), got.Chance)
	exact(t, (n*gate-odd)/2, got.Mean)
	exact(t, gate/2, longRun(t, q)["a"].Chance)

	p50 := int64(wait(t, q, "a").P50)
	assert.Less(t, next(t, q, p50-1)["a"].Chance, 0.5)
	assert.GreaterOrEqual(t, next(t, q, p50)["a"].Chance, 0.5)
}

func TestTenPullEqualsTenPulls(t *testing.T) {
	single := query(t, banner)
	ten := query(t, strings.Replace(banner, "  t:\n", "  t: {groups: [{entries: [{from: one, count: 10}]}]}\n  one:\n", 1))
	pulls, tens, rates, tenRates := next(t, single, 100), next(t, ten, 10), longRun(t, single), longRun(t, ten)
	for id, want := range pulls {
		exact(t, want.Chance, tens[id].Chance, id)
		exact(t, want.Mean, tens[id].Mean, id)
		exact(t, 10*rates[id].Mean, tenRates[id].Mean, id)
	}
	assert.Equal(t, 18.0, wait(t, ten, "featured").Most)
}

func TestIndependentTracksDoNotMultiply(t *testing.T) {
	const tracks = 30
	var pity, entries, groups string
	rate, all := 0.01/(1-math.Pow(0.99, 100)), 0.0
	for i := range tracks {
		pity += fmt.Sprintf("p%d: {hard: 100}, ", i)
		entries += fmt.Sprintf("{item: a%d, chance: 1%%, pity: p%d}, ", i, i)
		groups += fmt.Sprintf("{entries: [{item: shared, chance: 1%%, pity: p%d}]}, ", i)
		all = union(all, rate)
	}
	for _, item := range longRun(t, query(t, oneGroup(pity, "mode: all, entries: ["+entries+"]"))) {
		exact(t, rate, item.Chance)
	}

	q := query(t, "pity: {"+pity+"}\ntables: {t: {groups: ["+groups+"]}}")
	exact(t, all, longRun(t, q)["shared"].Chance)
	exact(t, 1-math.Pow(0.99, 3*tracks), next(t, q, 3)["shared"].Chance)
	assert.Equal(t, Wait{3, 8, 16, 100}, wait(t, q, "shared"))
}

func TestWaitWithoutPity(t *testing.T) {
	q := query(t, oneGroup("", "mode: all, entries: [{item: rare, chance: 1%}, {item: tie, chance: 90%}, {item: sure}]"))
	assert.Equal(t, Wait{69, 230, 459, never}, wait(t, q, "rare"))
	assert.Equal(t, Wait{1, 1, 2, never}, wait(t, q, "tie"))
	assert.Equal(t, Wait{1, 1, 1, 1}, wait(t, q, "sure"))

	// A chance that rounds to 1 is no guarantee.
	q = query(t, oneGroup("", "rolls: 100, entries: [{item: a, chance: 50%}]"))
	assert.Equal(t, Wait{1, 1, 1, never}, wait(t, q, "a"))
}

func TestBadQueries(t *testing.T) {
	_, err := LongRun(t.Context(), Query{})
	assert.EqualError(t, err, "the query has no Roller")

	q := query(t, banner)
	_, err = Next(t.Context(), q, -1)
	assert.EqualError(t, err, "the number of rolls is negative: -1")
	assert.Equal(t, Item{ID: "three"}, next(t, q, 0)["three"])

	_, err = WaitFor(t.Context(), q, "featurd")
	assert.ErrorIs(t, err, ErrUnknownItem)
	assert.EqualError(t, err, `unknown item "featurd" in table "t" (did you mean "featured"?)`)

	q = query(t, `
vars: {n: 0, deep: false}
tables:
  t: {groups: [{entries: [{item: a}, {from: u, when: deep}]}]}
  u: {groups: [{entries: [{item: b, weight: 1 / n}]}]}`)
	assert.Equal(t, 1.0, longRun(t, q)["a"].Chance, "a table that is never rolled cannot fail")
	q.Vars = q.Roller.Set().NewVars()
	require.NoError(t, q.Vars.Set("deep", loot.Bool(true)))
	_, err = LongRun(t.Context(), q)
	assert.ErrorContains(t, err, `table "u": division by zero`)

	_, err = LongRun(t.Context(), query(t, "vars: {n: 0}\ntables: {t: {groups: [{entries: [{item: a, count: 1 / n}]}]}}"))
	require.Error(t, err)
	assert.Regexp(t, `^table "t", group 1, entry 1: division by zero`, err.Error())
}
