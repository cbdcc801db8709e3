package odds

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

func versions(t *testing.T, rules string, oldNew ...string) (before, after Version) {
	t.Helper()
	edited := strings.NewReplacer(oldNew...).Replace(rules)
	require.NotEqual(t, rules, edited)
	return Version{Set: load(t, rules)}, Version{Set: load(t, edited)}
}

func diffOf(t *testing.T, rules string, oldNew ...string) *Changes {
	t.Helper()
	before, after := versions(t, rules, oldNew...)
	changes, err := Diff(t.Context(), before, after)
	require.NoError(t, err)
	return changes
}

const raid = `
vars: {heroic: false, level: 1}
pity: {mount: {hard: 250}}
tables:
  t:
    groups:
      - mode: all
        entries: [{item: gold, count: 400-650}, {item: gem, count: 1}, {item: gem, count: 99, when: level < 50}]
      - when: heroic
        entries: [{item: mount, chance: 0.1%, pity: mount}, {item: saddle, chance: 5%}]
`

func TestAHarmlessEditHidesNoOther(t *testing.T) {
	harmless := []string{"400-650", "400-651"}
	assert.Less(t, diffOf(t, raid, harmless...).Worst(), 0.001)
	for want, edit := range map[HiddenEdit][]string{
		{"t", "group 2, entry 1 (mount): chance 0.001 → 0.01"}:          {"0.1%", "1%"},
		{"t", "group 2: rolls 1 → 5"}:                                   {"when: heroic", "when: heroic\n        rolls: 5"},
		{"t", "group 2, entry 2 (saddle): removed"}:                     {", {item: saddle, chance: 5%}", ""},
		{"t", "group 1, entry 3 (gem): when level < 50 → level < 5000"}: {"< 50", "< 5000"},
		{"t", "group 2: reordered"}:                                     {", {item: saddle, chance: 5%}", "", "{item: mount", "{item: saddle, chance: 5%}, {item: mount"},
		{"", "pity track mount: hard 250 → 251"}:                        {"250", "251"},
	} {
		changes := diffOf(t, raid, append(edit, harmless...)...)
		assert.Equal(t, []HiddenEdit{want}, changes.Hidden)
		assert.Equal(t, never, changes.Size())
	}
}

func TestDiffTriesOtherVariables(t *testing.T) {
	changes := diffOf(t, raid, "count: 1}", "count: 2}")
	exact(t, 0.01, changes.Tables[0].Items[0].Size())
	assert.Equal(t, []Probe{{
		Table: "t", Vars: map[string]loot.Value{"level": loot.Number(50)}, Items: []ItemChange{{Item{"gem", 1, 1}, Item{"gem", 1, 2}}},
	}}, changes.Probes)
	assert.Equal(t, 1.0, changes.Worst())

	changes = diffOf(t, raid, "count: 1}", "count: (1 + 1 / level)}")
	assert.ErrorContains(t, changes.Probes[0].Err, "division by zero")
}

// Each table has a flag of its own, which matters only together with a shared variable.
func TestDiffProbesManyTablesTogether(t *testing.T) {
	const tables = fewTables + 1
	var vars, rules strings.Builder
	for i := range tables {
		fmt.Fprintf(&vars, ", flag%d: false", i)
		fmt.Fprintf(&rules, "  t%d: {groups: [{mode: all, entries: [{from: shared}, {item: gem, count: 99, when: not flag%[1]d or not heroic}]}]}\n", i)
	}
	changes := diffOf(t, "vars: {heroic: false"+vars.String()+"}\ntables:\n  shared: {groups: [{entries: [{item: gem, count: 1}]}]}\n"+rules.String(), "count: 1}", "count: 2}")
	require.Len(t, changes.Probes, tables)
	for _, p := range changes.Probes {
		assert.Equal(t, map[string]loot.Value{"heroic": loot.Bool(true), "flag" + p.Table[1:]: loot.Bool(true)}, p.Vars)
		assert.Equal(t, 1.0, p.Size())
	}
}

func TestDiffAcross(t *testing.T) {
	sizes := func(values []float64, oldNew ...string) (sizes []float64) {
		before, after := versions(t, raid, oldNew...)
		all, err := DiffAcross(t.Context(), before, after, "level", values)
		require.NoError(t, err)
		for _, changes := range all {
			sizes = append(sizes, changes.Worst())
		}
		return sizes
	}
	assert.Equal(t, []float64{0.01, 0.01}, sizes([]float64{1, 49}, "count: 1}", "count: 2}"), "no other level is tried")
	assert.Equal(t, []float64{0.01, 0}, sizes([]float64{49, 50}, "99", "98"), "one value shows the edit")
	assert.Equal(t, []float64{never, never}, sizes([]float64{50, 51}, "99", "98"))

	before, after := versions(t, raid, "99", "98")
	_, err := DiffAcross(t.Context(), before, after, "heroic", []float64{1})
	assert.ErrorIs(t, err, loot.ErrUnknownVar)
}

func TestGuaranteesCount(t *testing.T) {
	const rules = `
pity: {p: {hard: 100}}
tables:
  t: {groups: [{entries: [{from: tier, chance: 5%, pity: p}]}]}
  tier: {groups: [{entries: [{item: a}, {item: b}]}]}
`
	changes := diffOf(t, rules, "100", "1000")
	assert.Equal(t, []GuaranteeChange{{"t", "tier", "p", "", 100, 1000}}, changes.Guarantees)
	assert.Equal(t, 9.0, changes.Size())
	assert.Equal(t, []GuaranteeChange{{"t", "tier", "p", "", 100, never}}, diffOf(t, rules, ", pity: p", "").Guarantees)
	assert.Equal(t, []GuaranteeChange{{"t", "tier", "p", "", 100, 104}}, diffOf(t, rules, "hard: 100", "ramp: {100: 19%}").Guarantees)

	// No track is edited, and the odds move by a millionth.
	single := strings.Replace(rules, ", {item: b}", "", 1)
	changes = diffOf(t, single, "t: {", "t: {chance: 99.9999%, ")
	assert.Equal(t, []GuaranteeChange{{Table: "t", Target: "a", Before: 100, After: never}}, changes.Guarantees)
}

// A roll holds a chance at 0 before it adds the ramp, so ten steps of 10% are enough.
func TestGuaranteesOfANegativeChance(t *testing.T) {
	const rules = `
vars: {luck: -20}
pity: {p: {ramp: {1: 10%}}}
tables:
  t: {groups: [{entries: [{from: tier, chance: luck * 1%, pity: p}]}]}
  tier: {groups: [{entries: [{item: a}, {item: b}]}]}
`
	assert.Equal(t, []GuaranteeChange{{"t", "tier", "p", "", 10, 20}}, diffOf(t, rules, "1: 10%", "1: 5%").Guarantees)
}

func TestDiffOfBoxes(t *testing.T) {
	rules := "items: {crown: {tags: [legend], value: 50}}\n" + oneGroup("", "box: summer, refill: false, entries: [{item: crown, copies: 1}, {item: dust, copies: 9}]")
	assert.Equal(t, &Changes{}, diffOf(t, rules, "{item: crown, copies: 1}, ", "", "9}", "9}, {item: crown}"))

	changes := diffOf(t, rules, "copies: 9", "copies: 19")
	assert.Equal(t, []BoxChange{{Box: "summer", Before: 10, After: 20, Prizes: []PrizeChange{{"dust", "", "1", 9, 19}}}}, changes.Boxes)
	assert.Equal(t, []GuaranteeChange{{Table: "t", Target: "crown", Before: 10, After: 20}}, changes.Guarantees)
	table := changes.Tables[0]
	exact(t, 0.05, table.Items[0].After.Chance)
	exact(t, 0.05, table.Tags[0].After.Chance)
	exact(t, 2.5, table.ValueAfter)

	for want, edit := range map[*BoxChange][]string{
		{Box: "summer", NewName: "autumn", Kind: Renamed}: {"summer", "autumn"},
		{Box: "summer", Kind: Removed}:                    {"box: summer, refill: false, ", "", "copies", "weight"},
		{Box: "summer", Before: 10, After: never}:         {"false", "true"},
	} {
		changes := diffOf(t, rules, edit...)
		assert.Equal(t, []BoxChange{*want}, changes.Boxes)
		assert.Equal(t, never, changes.Size())
	}

	changes = diffOf(t, rules, "legend", "epic", "50", "60")
	assert.Len(t, changes.Tables[0].Tags, 2)
	exact(t, 6, changes.Tables[0].ValueAfter)
	assert.Zero(t, changes.Size(), "tags and values change no roll")
}

func TestDiffOfPrizes(t *testing.T) {
	limited := oneGroup("", "box: b, refill: false, entries: [{item: gem, count: 100, copies: 50}, {item: nothing, copies: 2}]")
	refilled := strings.Replace(limited, "false", "true", 1)
	for _, rules := range []string{limited, refilled} {
		changes := diffOf(t, rules, "count: 100", "count: 101")
		assert.Equal(t, []PrizeChange{{"gem", "", "100", 50, 0}, {"gem", "", "101", 0, 50}}, changes.Boxes[0].Prizes)
		assert.True(t, changes.Boxes[0].Restocked)
		assert.Equal(t, never, changes.Size(), "players who had all their gems get them again")
	}
	exact(t, 0.1, diffOf(t, limited, "copies: 50", "copies: 55").Size(), "of the gems that a player can ever get")
	assert.Less(t, diffOf(t, refilled, "copies: 50", "copies: 55").Size(), 0.01)
	exact(t, 1.0/52, diffOf(t, limited, "copies: 2", "copies: 3").Boxes[0].Size())
}

func TestDiffOfATableThatRollsAnotherBox(t *testing.T) {
	const rules = `tables:
  t: {groups: [{entries: [{from: few}]}]}
  few: {groups: [{box: a, entries: [{item: key, copies: 3}]}]}
  many: {groups: [{box: b, entries: [{item: key, copies: 300}]}]}`
	changes := diffOf(t, rules, "from: few", "from: many")
	assert.Equal(t, never, changes.Size())
	assert.ErrorContains(t, changes.Tables[0].Err, `were ["a"] and are now ["b"]`)
}

func TestDiffProbesGuarantees(t *testing.T) {
	rules := "vars: {vip: false}\n" + oneGroup("p: {hard: 50}", "chance: 'if(vip, 100%, 50%)', entries: [{item: a, chance: 5%, pity: p}]")
	changes := diffOf(t, rules, "100%, 50%", "99%, 50.1%")
	assert.Less(t, changes.Size(), 0.01)
	assert.Equal(t, never, changes.Worst())
	assert.Equal(t, []GuaranteeChange{{Table: "t", Target: "a", Before: 50, After: never}}, changes.Probes[0].Guarantees)
}

func TestDiffSaysWhatItSkipped(t *testing.T) {
	if testing.Short() {
		t.Skip("runs into the limit on states")
	}
	const rules = `pity: {p: {hard: 5e7}, q: {hard: 6e7}}
tables:
  t:
    groups:
      - entries: [{item: a, chance: 30%, pity: p}, {item: b, chance: 31%, pity: q}]
      - {box: bag, refill: true, entries: [{item: c, copies: 1}, {item: nothing, copies: 1}]}`
	changes := diffOf(t, rules, "copies: 1", "copies: 5")
	require.Len(t, changes.Tables, 1)
	require.Len(t, changes.Tables[0].Skipped, 1)
	assert.ErrorContains(t, changes.Tables[0].Skipped[0], "longest waits")
	assert.ErrorAs(t, changes.Tables[0].Skipped[0], new(*LimitError))
	assert.Equal(t, []GuaranteeChange{{Table: "t", Target: "c", Box: "bag", Before: 2, After: 6}}, changes.Guarantees)
}

// withVariables makes parts of random rules depend on three more variables.
func withVariables(r *rand.Rand, rules loot.Rules) loot.Rules {
	rules.Vars = []loot.Var{
		rules.Vars[0], {Name: "level", Default: loot.Number(5)}, {Name: "heroic", Default: loot.Bool(false)}, {Name: "zone", Default: loot.Text("b")},
	}
	for _, table := range rules.Tables {
		for i := range table.Groups {
			g := &table.Groups[i]
			if r.IntN(4) == 0 {
				g.When = randomCondition(r)
			}
			for j := range g.Entries {
				if e := &g.Entries[j]; g.Box == "" && r.IntN(4) == 0 {
					e.When = randomCondition(r)
				} else if e.Weight != "" && r.IntN(3) == 0 {
					e.Weight += oneOf(r, " + level", " * if(heroic, 100, 1)")
				} else if e.Item != "" && e.Item != loot.Nothing && r.IntN(4) == 0 {
					e.Count = oneOf(r, "level", "100", "1..min(level, 30)")
				}
			}
		}
	}
	return rules
}

func randomCondition(r *rand.Rand) string {
	return oneOf(r, "heroic", "not heroic", "level >= 20", "level < 40", "level > 3 and level < 8", `zone == "c"`, `zone < "d" or heroic`)
}

// editAtRandom makes one edit in place, often a slight one. It may break the rules.
func editAtRandom(r *rand.Rand, rules *loot.Rules) {
	table := &rules.Tables[r.IntN(len(rules.Tables))]
	g := &table.Groups[r.IntN(len(table.Groups))]
	at := r.IntN(len(g.Entries))
	e, track := &g.Entries[at], &rules.Tracks[r.IntN(len(rules.Tracks))]
	scale := func(value *string) {
		if *value != "" {
			*value = "(" + *value + ") * " + oneOf(r, "0.99", "0.97", "0.5", "if(level > 30, 0.5, 0.99)", "(1 - level / 500)")
		}
	}
	oneOf(r,
		func() { scale(&e.Weight) }, func() { scale(&e.Weight) }, func() { scale(&e.Chance) }, func() { scale(&e.Chance) },
		func() { scale(&g.Chance) }, func() { scale(&table.Chance) },
		func() { e.Count = oneOf(r, "2", "101", "level + 1") },
		func() { e.When = randomCondition(r) }, func() { e.When = "" }, func() { g.When = randomCondition(r) },
		func() { e.Item = fmt.Sprint("item", r.IntN(specItems)) },
		func() { e.Pity = "" }, func() { e.Copies = "4" },
		func() { g.Rolls = oneOf(r, "1", "2", "1 + if(heroic, 1, 0)") },
		func() { g.Unique = !g.Unique }, func() { g.Refill = !g.Refill },
		func() { g.Mode = oneOf(r, loot.Pick, loot.First, loot.All) },
		func() { g.Entries[0], *e = *e, g.Entries[0] },
		func() { g.Entries = append(g.Entries, *e) },
		func() { table.Groups[0], *g = *g, table.Groups[0] },
		func() { track.Hard++ }, func() { track.Ramp = nil }, func() { track.Resets = nil },
		func() { rules.Vars[1].Default = loot.Number(6) },
	)()
}

// TestRandomEdits checks that no edit passes for smaller than it is at other
// variables, most of which a diff never tries.
func TestRandomEdits(t *testing.T) {
	const threshold = 0.1
	sets := 4 * *ruleSets
	if testing.Short() {
		sets /= 10
	}
	var passed, moved, stopped int
	for seed := range uint64(sets) {
		build := func() (loot.Rules, *rand.Rand, bool) {
			r := rand.New(rand.NewPCG(seed, 1))
			s, _, endless := randomSpec(r)
			for i := range s.tracks {
				delete(s.tracks[i].ramp, 3) // the order of a map must not differ between builds
			}
			return withVariables(r, s.rules(r)), r, endless
		}
		old, _, endless := build()
		edited, r, _ := build()
		for range 1 + r.IntN(2) {
			editAtRandom(r, &edited)
		}
		before, errBefore := loot.CompileForReplay(old)
		after, errAfter := loot.CompileForReplay(edited)
		if endless || errBefore != nil || errAfter != nil || before.Fingerprint() == after.Fingerprint() || isHeavy(t, before) {
			continue
		}
		// The one variable that only spells constants stays as it is.
		all, err := DiffAcross(t.Context(), Version{Set: before}, Version{Set: after}, "one", []float64{1})
		require.NoError(t, err)
		if loot.NothingLost(before, after) != nil {
			require.Equal(t, never, all[0].Size(), "seed %d", seed)
		}
		if all[0].Worst() > threshold {
			stopped++
			continue
		}
		if passed++; all[0].Worst() > 0 {
			moved++
		}
		for range 12 {
			vars := map[string]loot.Value{
				"level": loot.Number(float64(r.IntN(61))), "heroic": loot.Bool(r.IntN(2) == 0), "zone": loot.Text(oneOf(r, "a", "b", "c", "cc", "e")),
			}
			if r.IntN(4) == 0 {
				delete(vars, "level")
			}
			for _, table := range before.Tables() {
				x, y := oddsAt(t, before, table, vars), oddsAt(t, after, table, vars)
				require.LessOrEqual(t, largest(itemChanges(x, y)), threshold, "seed %d, table %s at %v:\n%+v\n%+v", seed, table, vars, old, edited)
			}
		}
	}
	t.Logf("%d edits stopped and %d passed, of which %d moved the odds", stopped, passed, moved)
	assert.Greater(t, slices.Min([]int{stopped, passed, moved}), sets/30)
}

// isHeavy reports whether hundreds of probes of the rules would slow the test down.
func isHeavy(t *testing.T, set *loot.Set) (heavy bool) {
	for _, heroic := range []bool{false, true} {
		q := queryOf(t, set)
		q.Vars = set.NewVars()
		require.NoError(t, q.Vars.Set("heroic", loot.Bool(heroic)))
		require.NoError(t, q.run(t.Context(), func(m *model, table int) {
			m.longRun(m.open(table))
			heavy = heavy || m.Spent() > 50_000
		}))
	}
	return heavy
}

func oddsAt(t *testing.T, set *loot.Set, table string, values map[string]loot.Value) []Item {
	roller, err := set.Roller(table)
	require.NoError(t, err)
	q := Query{Roller: roller, Vars: set.NewVars()}
	for name, value := range values {
		require.NoError(t, q.Vars.Set(name, value))
	}
	items, err := LongRun(t.Context(), q)
	require.NoError(t, err)
	return items
}
