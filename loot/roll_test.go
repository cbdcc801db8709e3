package loot_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/loot"
)

func TestRates(t *testing.T) {
	type rates = map[string]float64
	for name, c := range map[string]struct {
		head, group string
		want        rates
	}{
		"weights": {"", `{entries: [{item: a}, {item: b, weight: 5}, {item: c, weight: 24}, {item: d, weight: 70}, {item: e, weight: 0}]}`,
			rates{"a": 0.01, "b": 0.05, "c": 0.24, "d": 0.7, "e": 0}},
		"luck": {"vars: {luck: 2}", `{entries: [{item: a, weight: 10 - 2*luck}, {item: b, weight: 5 + 2*luck}, {item: c, weight: 85 - luck}]}`,
			rates{"a": 6.0 / 98, "b": 9.0 / 98, "c": 83.0 / 98}},
		"clamped": {"vars: {x: 9}", `{mode: all, entries: [{item: a, chance: x / 9}, {item: b, chance: -x}]}, {entries: [{item: c, weight: 1 - x}, {item: d}]}`,
			rates{"a": 1, "b": 0, "c": 0, "d": 1}},
		"absent": {"vars: {x: false}", `{entries: [{item: a, when: x, weight: 50}, {item: b}, {item: c, weight: 3}]}`,
			rates{"a": 0, "b": 0.25, "c": 0.75}},
		"range of rolls": {"", `{rolls: 1-3, entries: [{item: a, weight: 20}, {item: nothing, weight: 107}]}`,
			rates{"a": 1740280.0 / 6145149}},
		"unique": {"", `{rolls: 2, unique: true, entries: [{item: a, weight: 70}, {item: b, weight: 24}, {item: c, weight: 5}, {item: d}]}`,
			rates{"d": 0.0370175439}},
		"nothing stays": {"", `{rolls: 2, unique: true, entries: [{item: a, weight: 70}, {item: nothing, weight: 25}]}`,
			rates{"a": 336.0 / 361}},
		"chances, then weights": {"", `{entries: [{item: a, weight: 3}, {item: b, chance: 60%}, {item: c}]}`,
			rates{"a": 0.3, "b": 0.6, "c": 0.1}},
		"first": {"", `{mode: first, chance: 1/2, entries: [{item: a, chance: 1/4}, {item: b, chance: 1/3}, {item: c}]}`,
			rates{"a": 0.125, "b": 0.125, "c": 0.25}},
		"all":        {"", `{mode: all, entries: [{item: a, chance: 70%}, {item: b, chance: 80%, count: 0-1}]}`, rates{"a": 0.7, "b": 0.4}},
		"overflow":   {"vars: {x: 1e308}", `{entries: [{item: a, weight: x * 10}, {item: b, weight: x * 20}]}`, rates{"a": 0.5, "b": 0.5}},
		"subnormals": {"vars: {x: 1e-320}", `{entries: [{item: a, weight: x}, {item: b, weight: x * 3}]}`, rates{"a": 0.25, "b": 0.75}},
		"hard":       {"pity: {p: {hard: 50}}", `{entries: [{item: a, chance: 1%, pity: p}]}`, rates{"a": 0.025317}},
		"prd":        {"pity: {p: {prd: true}}", `{entries: [{item: a, chance: 25%, pity: p}]}`, rates{"a": 0.25}},
		"tiers": {"pity: {p: {ramp: {74: 6%}, hard: 90}, q: {ramp: {9: 51%}}}", `{entries: [{item: a, chance: 0.6%, pity: p}, {item: b, chance: 5.1%, pity: q}]}`,
			rates{"a": 0.016052052, "b": 0.1305666}},
		"resets": {"pity: {p: {ramp: {74: 6%}, hard: 90, resets: [q]}, q: {ramp: {9: 51%}}}", `{entries: [{item: a, chance: 0.6%, pity: p}, {item: b, chance: 5.1%, pity: q}]}`,
			rates{"b": 0.1235106}},
	} {
		t.Run(name, func(t *testing.T) { assertRates(t, table(t, oneGroup(c.head, c.group)), c.want) })
	}
}

func TestChancesThatFillAPickAlwaysDropOne(t *testing.T) {
	three := `{item: a, chance: 33%}, {item: b, chance: 56%}, {item: c, chance: 11%},`
	for _, entries := range []string{three, strings.Repeat(`{item: a, chance: 5%},`, 20), strings.Repeat(`{item: a, chance: 1/7},`, 7)} {
		// An entry that depends on a variable keeps the group from having an alias table.
		for _, last := range []string{"{item: rest}", "{item: rest, weight: x}"} {
			r := table(t, oneGroup("vars: {x: 1}", "{entries: ["+entries+last+"]}"))
			for _, word := range []constant{0, math.MaxUint64} {
				drops := roll(t, r, word, nil, nil)
				require.Len(t, drops, 1)
				assert.NotEqual(t, "rest", drops[0].Item)
			}
		}
	}
}

func TestMerging(t *testing.T) {
	r := table(t, `
items: {sword: {stack: false}}
tables:
  t:
    groups:
      - mode: all
        entries: [{item: gold, count: 4e18}, {item: sword, count: 2}, {item: ash, count: 0}, {from: u, count: 2}, {item: gold}]
  u: {groups: [{mode: all, entries: [{item: gem}, {item: gold, count: 2e18}, {item: sword}]}]}`)
	drops, err := r.Roll([]loot.Drop{{"gold", 7}}, constant(0), nil, nil)
	require.NoError(t, err)
	assert.Equal(t, []loot.Drop{{"gold", 7}, {"gold", 8e18 + 1}, {"sword", 1}, {"sword", 1}, {"gem", 2}, {"sword", 1}, {"sword", 1}}, drops)
}

// manyItems drops n items three times over.
func manyItems(n int) *loot.Roller {
	entries := make([]loot.Entry, n)
	for i := range entries {
		entries[i].Item = strconv.Itoa(i)
	}
	groups := []loot.Group{{Mode: loot.All, Rolls: "3", Entries: entries}}
	return must(must(loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "t", Groups: groups}}})).Roller("t"))
}

func TestMergingManyItems(t *testing.T) {
	for _, n := range []int{15, 16, 17, 65, 50_000} {
		r := manyItems(n)
		var drops []loot.Drop
		for range 2 {
			drops = must(r.Roll(drops, constant(0), nil, nil))
		}
		require.Len(t, drops, 2*n)
		for i, d := range drops {
			if d != (loot.Drop{Item: strconv.Itoa(i % n), Count: 3}) {
				t.Fatalf("drop %d of %d items is %v", i, n, d)
			}
		}
	}
}

func TestMergingForgetsEarlierRolls(t *testing.T) {
	entries := make([]loot.Entry, 100)
	for i := range entries {
		entries[i].Item = strconv.Itoa(i)
	}
	groups := []loot.Group{{Rolls: "60", Unique: true, Entries: entries}}
	r := must(must(loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "t", Groups: groups}}})).Roller("t"))
	rng := alias.NewRand(1)
	for range 20 {
		require.Len(t, roll(t, r, rng, nil, nil), 60)
	}
}

func TestUniqueStopsWhenNoneIsLeft(t *testing.T) {
	r := table(t, oneGroup("", `{rolls: 1000, unique: true, entries: [{item: a}, {item: b}, {item: a}]}`))
	words := script{0, 0}
	assert.Equal(t, []loot.Drop{{"a", 2}, {"b", 1}}, roll(t, r, &words, nil, nil))
}

// These cases pin the words that each decision reads. Receipts depend on them.
func TestWords(t *testing.T) {
	const half, ones = 1 << 63, math.MaxUint64
	for _, c := range []struct {
		group string
		words script
		want  string
	}{
		{`{entries: [{item: a, count: 5}]}`, nil, "[{a 5}]"},
		{`{entries: [{item: a, weight: x}, {item: b, weight: 0}]}`, nil, "[{a 1}]"},
		{`{mode: all, entries: [{item: a, chance: 0}, {item: b, chance: 100%}]}`, nil, "[{b 1}]"},
		{`{entries: [{item: a, chance: 1/2}]}`, script{half - 1}, "[{a 1}]"},
		{`{entries: [{item: a, chance: 1/2}]}`, script{half}, "[]"},
		{`{chance: 1e-30, entries: [{item: a}]}`, script{1}, "[]"},
		{`{chance: 1e-30, entries: [{item: a}]}`, script{0, 340282366, ones}, "[]"},
		{`{chance: 1e-30, entries: [{item: a}]}`, script{0, 340282365}, "[{a 1}]"},
		{`{entries: [{item: a, count: 1-4}]}`, script{ones}, "[{a 4}]"},
		{`{entries: [{item: a, count: 1-3}]}`, script{ones / 3, ones / 3}, "[{a 1}]"},
		{`{entries: [{item: a, count: 1-3}]}`, script{ones / 3, ones/3 + 1}, "[{a 2}]"},
		{`{entries: [{item: a, count: 0-9223372036854775807}]}`, script{ones}, "[{a 9223372036854775807}]"},
		{`{entries: [{item: a}, {item: b, count: 1-2}]}`, script{half, half}, "[{b 2}]"},
		{`{entries: [{item: a, weight: x}, {item: b}]}`, script{half - 1}, "[{a 1}]"},
		{`{entries: [{item: a, weight: x}, {item: b}]}`, script{half}, "[{b 1}]"},
		{`{chance: 1/2, rolls: 0-1, entries: [{item: a, count: 1-2}]}`, script{0, half, 0}, "[{a 1}]"},
		{`{mode: all, entries: [{item: a, chance: 1/2, count: 1-2}, {item: b, chance: 1/2}]}`, script{0, half, 0}, "[{a 2} {b 1}]"},
		{`{mode: all, entries: [{item: a, chance: x/2, count: 1-2}, {item: b, chance: 1/2}]}`, script{0, half, 0}, "[{a 1}]"},
	} {
		r := table(t, oneGroup("vars: {x: 1}", c.group))
		assert.Equal(t, c.want, fmt.Sprint(roll(t, r, &c.words, nil, nil)), c.group)
		assert.Empty(t, c.words, c.group)
	}
}

// A tiny chance is too rare to sample, so this finds the first words that hit it.
func TestTinySharesAreExact(t *testing.T) {
	for _, p := range []string{"1e-9", "1e-12"} {
		for _, group := range []string{
			`{entries: [{item: a, chance: P}]}`,
			`{mode: all, entries: [{item: a, chance: P * x}]}`,
			`{entries: [{item: b, weight: x/2}, {item: a, weight: P}, {item: c, weight: 1/2}]}`,
			`{entries: [{item: b, chance: x/2}, {item: a, chance: P}]}`,
			`{entries: [{item: b, chance: 1 - P}, {item: a, weight: x}]}`,
			`{mode: first, entries: [{item: b, chance: 1 - P}, {item: a, chance: x}]}`,
		} {
			r := table(t, oneGroup("vars: {x: 1}", strings.ReplaceAll(group, "P", p)))
			hits := 0.0
			for step := uint64(1 << 62); step > 0; step /= 2 {
				words := script{uint64(hits) + step, 1 << 63, 1 << 63}
				if drops := roll(t, r, &words, nil, nil); len(drops) == 1 && drops[0].Item == "a" {
					hits += float64(step)
				}
			}
			assert.InEpsilon(t, must(strconv.ParseFloat(p, 64)), hits/0x1p64, 0x1p-22, group)
		}
	}
}

func TestSmallShareInARunningSumIsExact(t *testing.T) {
	r := table(t, oneGroup("vars: {x: 0.7}", `{entries: [{item: a, weight: x}, {item: b, weight: 4e-9}, {item: c, weight: 0.3}]}`))
	start := func(item string) (word uint64) {
		for step := uint64(1 << 63); step > 0; step /= 2 {
			if roll(t, r, constant(word+step), nil, nil)[0].Item < item {
				word += step
			}
		}
		return word
	}
	assert.InEpsilon(t, 4e-9, float64(start("c")-start("b"))/0x1p64, 0x1p-22)
}

func TestFailedRollChangesNothing(t *testing.T) {
	for _, tracks := range []int{0, 40} {
		head := "vars: {x: 1}\npity:\n  p: {hard: 9}\n"
		for i := range tracks {
			head += fmt.Sprintf("  a%d: {hard: 9}\n", i)
		}
		for _, failing := range []string{
			`{name: g, when: 1/x > 0, entries: [{item: b}]}`,
			`{name: g, chance: 1/x, entries: [{item: b}]}`,
			`{name: g, entries: [{item: b, weight: 1/x}]}`,
			`{name: g, mode: all, entries: [{item: b, when: 1/x > 0}]}`,
		} {
			r := table(t, head+`tables:
  t: {groups: [{entries: [{item: a, chance: 0, pity: p}, {item: gold}]}, {entries: [{from: u}]}]}
  u: {groups: [`+failing+`]}`)
			zero := r.Set().NewVars()
			require.NoError(t, zero.Set("x", loot.Number(0)))
			var state loot.State
			for attempt := range 3 {
				before := state.Clone()
				drops, err := r.Roll(append(make([]loot.Drop, 0, 8), loot.Drop{Item: "gold", Count: 1}), constant(0), zero, &state)
				assert.ErrorContains(t, err, `table "u", group "g": division by zero`)
				assert.Equal(t, []loot.Drop{{"gold", 1}}, drops)
				assert.Equal(t, before, &state)
				roll(t, r, constant(0), nil, &state)
				assert.EqualValues(t, attempt+1, state.Counter("p"))
			}
		}
	}
}

func TestArgumentsThatDoNotFit(t *testing.T) {
	rules := oneGroup("vars: {x: 1}\npity: {p: {hard: 2}}", `{entries: [{item: a, pity: p}]}`)
	r := table(t, rules)
	_, err := r.Roll(nil, constant(0), nil, nil)
	assert.ErrorContains(t, err, "needs the player's State")
	_, err = r.Record(constant(0), nil, nil)
	assert.ErrorContains(t, err, "needs the player's State")

	stale := table(t, rules).Set().NewVars()
	_, err = r.Roll(nil, constant(0), stale, new(loot.State))
	assert.ErrorIs(t, err, loot.ErrOtherRules)
	stale.Reset(r.Set())
	roll(t, r, constant(0), stale, new(loot.State))
}

func TestVars(t *testing.T) {
	vars := table(t, oneGroup("vars: {n: 1, s: a, b: false}", `{entries: [{item: a}]}`)).Set().NewVars()
	for name, text := range map[string]string{"n": "-25%", "s": "007", "b": "true"} {
		require.NoError(t, vars.Parse(name, text))
	}
	assert.ErrorIs(t, vars.Parse("m", "1"), loot.ErrUnknownVar)
	assert.ErrorIs(t, new(loot.Vars).Set("n", loot.Number(1)), loot.ErrUnknownVar)
	assert.Error(t, vars.Parse("n", "NaN"))
	assert.Error(t, vars.Parse("b", "maybe"))
	assert.Error(t, vars.Set("n", loot.Number(math.Inf(1))))
	assert.Error(t, vars.Set("s", loot.Text("\xff")))
	assert.Error(t, vars.Set("b", loot.Number(1)))
	var got []string
	for name, value := range vars.All() {
		got = append(got, name+"="+value.String())
	}
	assert.Equal(t, []string{"b=true", "n=-0.25", "s=007"}, got)
}

// poolsAreKept is false under the race detector, which empties them on purpose.
func poolsAreKept() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && !slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestRollDoesNotAllocate(t *testing.T) {
	set := goldenSet(t)
	var rollers []*loot.Roller
	for _, name := range set.Tables() {
		if name != "hoard" {
			rollers = append(rollers, must(set.Roller(name)))
		}
	}
	if poolsAreKept() {
		rollers = append(rollers, must(set.Roller("hoard")), manyItems(300))
	}
	for _, r := range rollers {
		for _, fast := range []bool{true, false} {
			assert.Zero(t, allocs.Count(func() func() {
				src, vars, state := rand.Source(alias.NewRand(1)), r.Set().NewVars(), new(loot.State)
				if !fast {
					src = rand.NewChaCha8([32]byte{})
				}
				return func() {
					for range 200 {
						var buffer [300]loot.Drop
						vars.Reset(r.Set())
						must(r.Roll(buffer[:0], src, vars, state))
					}
				}
			}), r.Name())
		}
	}
}

func TestGoroutinesShareASet(t *testing.T) {
	set := goldenSet(t)
	vars := set.NewVars()
	results := make([][]loot.Drop, 4)
	var workers sync.WaitGroup
	for i := range results {
		workers.Add(1)
		go func() {
			defer workers.Done()
			rng, state := alias.NewRand(1), new(loot.State)
			for range 100 {
				for _, name := range set.Tables() {
					results[i] = append(results[i], must(must(set.Roller(name)).Record(rng, vars, state)).Drops...)
				}
			}
		}()
	}
	workers.Wait()
	for _, drops := range results[1:] {
		assert.Equal(t, results[0], drops)
	}
}
