package loot_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/loot"
)

func TestResultsInOrder(t *testing.T) {
	r := table(t, `pity: {epic: {hard: 3}}
items: {sword: {stack: false}}
tables:
  t: {groups: [{entries: [{from: pull, count: 4}]}, {entries: [{item: nothing}]}, {entries: [{item: bonus}]}]}
  pull: {groups: [{entries: [{from: epic, chance: 0, pity: epic}, {item: dust, count: 5}]}]}
  epic: {groups: [{mode: all, entries: [{item: sword, count: 2}, {item: dust}]}]}`)
	var out, replayed loot.Outcome
	require.NoError(t, r.RollEach(&out, lucky, nil, new(loot.State)))
	pull, epic := []string{"t", "pull"}, []string{"t", "pull", "epic"}
	assert.Equal(t, []loot.Result{
		{1, "dust", 5, pull, false}, {2, "dust", 5, pull, false}, {3, "sword", 2, epic, true}, {3, "dust", 1, epic, true},
		{4, "dust", 5, pull, false}, {6, "bonus", 1, []string{"t"}, false},
	}, out.Results)
	assert.Equal(t, []loot.Drop{{"dust", 16}, {"sword", 1}, {"sword", 1}, {"bonus", 1}}, out.Drops)

	receipt := must(r.Record(lucky, nil, new(loot.State)))
	require.NoError(t, r.Set().ReplayEach(&replayed, receipt))
	assert.Equal(t, out.Results, replayed.Results)
	assert.Equal(t, out.Drops, replayed.Drops)
	receipt.Drops = nil
	assert.ErrorIs(t, r.Set().ReplayEach(&replayed, receipt), loot.ErrBadReceipt)
	assert.Empty(t, replayed.Results)
}

// Each result of a ten-pull is what that pull gives by itself.
func TestResultsAreThoseOfSinglePulls(t *testing.T) {
	for single, set := range map[string]*loot.Set{"pull": goldenSet(t), "summer": boxesSet(t)} {
		rngA, rngB, a, b := alias.NewRand(3), alias.NewRand(3), new(loot.State), new(loot.State)
		var ten, one loot.Outcome
		for range 100 {
			require.NoError(t, must(set.Roller("ten_pull")).RollEach(&ten, rngA, nil, a))
			var want []loot.Result
			for pull := 1; pull <= 10; pull++ {
				require.NoError(t, must(set.Roller(single)).RollEach(&one, rngB, nil, b))
				for _, result := range one.Results {
					result.Pull, result.Tables = pull, append([]string{"ten_pull"}, result.Tables...)
					want = append(want, result)
				}
			}
			require.Equal(t, fmt.Sprint(want), fmt.Sprint(ten.Results))
			require.Equal(t, saved(b), saved(a))
		}
	}
}

func TestBoxesAndResultsDoNotAllocate(t *testing.T) {
	rollers := []*loot.Roller{must(goldenSet(t).Roller("ten_pull")), must(boxesSet(t).Roller("bag")), must(boxesSet(t).Roller("daily"))}
	if poolsAreKept() {
		rollers = append(rollers, must(boxesSet(t).Roller("ten_pull")))
	}
	for _, r := range rollers {
		var out loot.Outcome // every trial makes the same rolls, so only the first can grow it
		assert.Zero(t, allocs.Count(func() func() {
			rng, state, drops := alias.NewRand(1), new(loot.State), make([]loot.Drop, 0, 32)
			return func() {
				for range 1000 {
					must(r.Roll(drops, rng, nil, state))
					must(0, r.RollEach(&out, rng, nil, state))
					state.ResetBox("daily")
				}
			}
		}), r.Name())
	}
}

func TestResultsAreBounded(t *testing.T) {
	r := table(t, oneGroup("pity: {p: {}}", `{entries: [{item: a, chance: 0, pity: p}]}, {rolls: 100001, entries: [{item: b}]}`))
	state := new(loot.State)
	roll(t, r, lucky, nil, state)
	assert.ErrorContains(t, r.RollEach(new(loot.Outcome), lucky, nil, state), "over 100000 results")
	assert.EqualValues(t, 1, state.Counter("p"))
}

func TestTooManyNamesChangeNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("lists ten million names")
	}
	rules := loot.Rules{Tables: []loot.Table{
		{Name: "0", Groups: []loot.Group{{Box: "b", Entries: []loot.Entry{{From: "1", Copies: "5"}}}}},
		{Name: "5000", Groups: []loot.Group{{Rolls: "1500", Mode: loot.All, Entries: []loot.Entry{{From: "a"}, {From: "b"}}}}},
		picking("a", loot.Entry{Item: "a"}), picking("b", loot.Entry{Item: "b"}),
	}}
	for i := 1; i < 5000; i++ {
		rules.Tables = append(rules.Tables, picking(fmt.Sprint(i), loot.Entry{From: fmt.Sprint(i + 1)}))
	}
	r, state := must(must(loot.Compile(rules)).Roller("0")), new(loot.State)
	roll(t, r, lucky, nil, state)
	assert.ErrorContains(t, r.RollEach(new(loot.Outcome), lucky, nil, state), "too many to list")
	assert.Equal(t, "1*1 4/5", left(r, state))
}
