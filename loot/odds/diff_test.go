package odds

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

const world0 = `
vars: {hard: false, luck: 0}
pity: {rare: {hard: 50}, spare: {hard: 9}}
tables:
  dragon:
    groups:
      - entries: [{from: shared, chance: 50%}]
      - {when: hard, entries: [{item: mount, chance: 0.05%}]}
  goblin: {groups: [{entries: [{from: shared}]}]}
  shared: {groups: [{entries: [{item: potion, weight: 3}, {item: arrow, weight: 1 + luck, count: 20}]}]}
  wish: {groups: [{entries: [{item: star, chance: 1%, pity: rare}]}]}
`

// diff compares world0 with a copy that has the given replacements.
func diff(t *testing.T, oldNew ...string) *Changes {
	t.Helper()
	edited := strings.NewReplacer(oldNew...).Replace(world0)
	require.NotEqual(t, world0, edited)
	changes, err := Diff(t.Context(), Version{Set: load(t, world0)}, Version{Set: load(t, edited)})
	require.NoError(t, err)
	return changes
}

func tableNames(c *Changes) (names []string) {
	for _, table := range c.Tables {
		names = append(names, table.Table+" "+table.Kind.String())
	}
	return names
}

func TestDiffIgnoresWhatPlayersCannotSee(t *testing.T) {
	for _, edit := range [][]string{
		{"50%", "1/2", "1 + luck", "(1+luck)"},
		{"{from: shared}", "{from: shared, weight: 7}"},
		{"{hard: false,", "{added: 1, hard: false,"},
	} {
		changes := diff(t, edit...)
		assert.Equal(t, &Changes{}, changes, edit)
		assert.Zero(t, changes.Size())
	}
}

func TestDiffFollowsSharedTables(t *testing.T) {
	changes := diff(t, "weight: 3", "weight: 7")
	require.Equal(t, []string{"dragon changed", "goblin changed", "shared changed"}, tableNames(changes))
	assert.Equal(t, TableChange{Table: "dragon", Items: []ItemChange{
		{Item{"potion", 0.375, 0.375}, Item{"potion", 0.4375, 0.4375}},
		{Item{"arrow", 0.125, 2.5}, Item{"arrow", 0.0625, 1.25}},
	}}, changes.Tables[0])
	assert.Equal(t, 0.5, changes.Size())

	exact(t, 0.1, diff(t, "count: 20", "count: 22").Size(), "the mean count alone")
	assert.Equal(t, 1.0, diff(t, "luck: 0", "luck: 2").Size(), "a default alone")
}

func TestDiffOfItemsThatComeAndGo(t *testing.T) {
	changes := diff(t, "item: star", "item: moon")
	require.Len(t, changes.Tables, 1)
	items := changes.Tables[0].Items
	require.Len(t, items, 2)
	assert.Equal(t, Item{ID: "star"}, items[0].After)
	assert.Equal(t, Item{ID: "moon"}, items[1].Before)
	assert.Equal(t, []float64{never, never}, []float64{items[0].Size(), items[1].Size()})
}

func TestDiffOfTablesThatComeAndGo(t *testing.T) {
	changes := diff(t, "  wish:", "  orc: {groups: [{entries: [{item: axe}]}]}\n  wish:")
	assert.Equal(t, []TableChange{{Table: "orc", Kind: Added, Items: []ItemChange{{Item{ID: "axe"}, Item{"axe", 1, 1}}}}}, changes.Tables)
	assert.Zero(t, changes.Size())

	changes = diff(t, "goblin:", "zombie:")
	assert.Equal(t, []string{"goblin removed", "zombie added"}, tableNames(changes))
	assert.Equal(t, never, changes.Size())
}

func TestDiffMatchesLoneTables(t *testing.T) {
	list := func(name, weight string) Version {
		return Version{Set: load(t, "tables: {"+name+": {groups: [{entries: [{item: a}, {item: b, weight: "+weight+"}]}]}}")}
	}
	changes, err := Diff(t.Context(), list("old", "1"), list("new", "1"))
	require.NoError(t, err)
	assert.Empty(t, changes.Tables)
	assert.Equal(t, []string{`the new rules lack the table "old"`}, changes.Losses)
	changes, err = Diff(t.Context(), list("old", "1"), list("new", "3"))
	require.NoError(t, err)
	assert.Equal(t, []string{"new changed"}, tableNames(changes))

	_, err = Diff(t.Context(), Version{}, list("new", "1"))
	assert.EqualError(t, err, "a version has no Set")
}

func TestDiffOfTracks(t *testing.T) {
	changes := diff(t, "hard: 50", "hard: 55")
	assert.Equal(t, []TrackChange{{Track: "rare", Kind: Changed}}, changes.Tracks)
	assert.Equal(t, []string{"wish changed"}, tableNames(changes))
	exact(t, 1-(1-math.Pow(0.99, 50))/(1-math.Pow(0.99, 55)), changes.Tables[0].Items[0].Size())
	assert.Equal(t, []GuaranteeChange{{Table: "wish", Target: "star", Track: "rare", Before: 50, After: 55}}, changes.Guarantees)
	exact(t, 0.1, changes.Size())

	for _, c := range []struct {
		edit []string
		want []TrackChange
	}{
		{[]string{"rare", "stars"}, []TrackChange{{"rare", "stars", Renamed, nil}}},
		{[]string{"rare", "stars", "hard: 50", "hard: 9"}, []TrackChange{{"rare", "stars", Renamed, nil}}},
		{[]string{"spare", "extra"}, []TrackChange{{"spare", "extra", Renamed, nil}}},
		{[]string{"spare: {hard: 9}", "extra: {hard: 8}"}, []TrackChange{{"extra", "", Added, nil}, {"spare", "", Removed, nil}}},
		{[]string{"rare: {hard: 50}, ", "", ", pity: rare", ""}, []TrackChange{{"rare", "", Removed, nil}}},
	} {
		changes := diff(t, c.edit...)
		assert.Equal(t, c.want, changes.Tracks)
		assert.Equal(t, never, changes.Size())
	}
}

func TestDiffFlagsWhatVariablesHide(t *testing.T) {
	for table, edit := range map[string][]string{"dragon": {"0.05%", "0.5%"}, "shared": {"1 + luck", "1 + 9 * luck"}} {
		changes := diff(t, edit...)
		assert.Equal(t, []TableChange{{Table: table, Conditional: true}}, changes.Tables)
		assert.Equal(t, never, changes.Size())
	}

	hard := func(rules string) Version {
		set := load(t, rules)
		vars := set.NewVars()
		require.NoError(t, vars.Set("hard", loot.Bool(true)))
		return Version{set, vars}
	}
	changes, err := Diff(t.Context(), hard(world0), hard(strings.Replace(world0, "0.05%", "0.5%", 1)))
	require.NoError(t, err)
	require.Equal(t, []string{"dragon changed"}, tableNames(changes))
	assert.False(t, changes.Tables[0].Conditional)
	exact(t, 9, changes.Size())
}

func TestDiffGoesOnPastUnknownOdds(t *testing.T) {
	changes := diff(t, "1 + luck", "1 / luck", "chance: 1%", "chance: 2%")
	require.Len(t, changes.Tables, 4)
	for _, table := range changes.Tables[:3] {
		assert.ErrorContains(t, table.Err, "division by zero")
	}
	assert.Len(t, changes.Tables[3].Items, 1)
	assert.Equal(t, never, changes.Size())
}

func TestDiffComputesOnlyWhatWasEdited(t *testing.T) {
	version := func(item string) Version {
		rules := uniquePicks(5000, "1000") // out of reach
		rules.Tables = append(rules.Tables, loot.Table{Name: "u", Groups: []loot.Group{{Entries: []loot.Entry{{Item: item}}}}})
		return Version{Set: compile(t, rules).Roller.Set()}
	}
	changes, err := Diff(t.Context(), version("a"), version("b"))
	require.NoError(t, err)
	assert.Equal(t, []string{"u changed"}, tableNames(changes))
}

func TestDiffJudgesBaseRates(t *testing.T) {
	rules := oneGroup("p: {ramp: {74: 6%}, hard: 90}", "entries: [{item: hero, chance: 0.6%, pity: p}, {item: dust}]")
	changes := diffOf(t, rules, "0.6%", "0", "74: 6%", "58: 3%")
	assert.Less(t, largest(changes.Tables[0].Items), 0.05)
	assert.Equal(t, ItemChange{Item{"hero", 0.006, 0.006}, Item{ID: "hero"}}, changes.Tables[0].Base[0])
	assert.Equal(t, never, changes.Size())

	changes = diffOf(t, "vars: {vip: false}\n"+strings.Replace(rules, "0.6%", "'if(vip, 0.6%, 0.5%)'", 1), "0.6%, 0.5%", "0.3%, 0.501%")
	assert.Less(t, changes.Size(), 0.01)
	exact(t, 0.5, changes.Worst())
}

const paidAndFree = `
pity: {paid: {hard: 90}, free: {hard: 10}}
tables:
  t: {groups: [{entries: [{item: hero, chance: 0.6%, pity: paid}, {item: dust}]}]}
  daily: {groups: [{entries: [{item: coin, chance: 5%, pity: free}]}]}
`

func TestDiffJudgesWhatATableDoesToAnothersTrack(t *testing.T) {
	for table, edit := range map[string][]string{
		"daily": {"hard: 10", "hard: 10, resets: [paid]"},
		"gift":  {"  daily:", "  gift: {groups: [{entries: [{item: coin, pity: paid}]}]}\n  daily:"},
	} {
		changes := diffOf(t, paidAndFree, edit...)
		assert.Contains(t, changes.Tracks, TrackChange{Track: "paid", ResetBy: []string{table}})
		assert.Equal(t, never, changes.Size())
	}
	assert.Zero(t, diffOf(t, paidAndFree, "  daily:", "  ten: {groups: [{entries: [{from: t, count: 10}]}]}\n  daily:").Size())
}
