package loot_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

const lucky, unlucky = constant(0), constant(math.MaxUint64)

func stateOf(counters map[string]int64) *loot.State {
	state := new(loot.State)
	for track, misses := range counters {
		must(0, state.SetCounter(track, misses))
	}
	return state
}

// firstHit returns the roll on which the unluckiest player gets a drop.
func firstHit(t *testing.T, r *loot.Roller, state *loot.State) int {
	for n := 1; n < 1000; n++ {
		if len(roll(t, r, unlucky, nil, state)) > 0 {
			return n
		}
	}
	return 0
}

func TestWorstLuck(t *testing.T) {
	for _, c := range []struct {
		track, chance string
		want          int
	}{
		{"hard: 1", "0", 1},
		{"hard: 90", "0.6%", 90},
		{"ramp: {74: 6%}", "0.6%", 90},
		{"ramp: {2: 3%}", "1%", 34},
		{"ramp: {1: 1/49}", "0", 49},
		{"ramp: {10: 1%, 20: 5%}", "85%", 20},
		{"ramp: {10: 1%, 20: 0}", "85%", 0},
		{"prd: true", "25%", 12},
	} {
		for _, mode := range []string{"pick", "all", "first"} {
			for _, other := range []string{"", ", {item: b, chance: 0}"} {
				group := fmt.Sprintf("{mode: %s, entries: [{item: a, chance: %s, pity: p}%s]}", mode, c.chance, other)
				assert.Equal(t, c.want, firstHit(t, table(t, oneGroup("pity: {p: {"+c.track+"}}", group)), new(loot.State)), c.track, group)
			}
		}
	}
}

func TestNaturalHitRestartsTheCount(t *testing.T) {
	r, state := table(t, oneGroup("pity: {p: {hard: 5}}", `{entries: [{item: a, chance: 1%, pity: p}]}`)), new(loot.State)
	assert.Empty(t, roll(t, r, unlucky, nil, state))
	assert.NotEmpty(t, roll(t, r, lucky, nil, state))
	assert.Equal(t, 7, 2+firstHit(t, r, state))
}

func TestForcedEntryBeatsAnEarlierChance(t *testing.T) {
	r := table(t, oneGroup("pity: {p: {hard: 3}}", `{entries: [{item: a, chance: 60%}, {item: b, weight: 99}, {item: c, pity: p}]}`))
	rng, state, misses, longest := alias.NewRand(1), new(loot.State), 0, 0
	for range 3000 {
		if misses++; roll(t, r, rng, nil, state)[0].Item == "c" {
			misses = 0
		}
		longest = max(longest, misses)
	}
	assert.Equal(t, 2, longest)
}

func TestCounters(t *testing.T) {
	const head = "vars: {no: false}\npity: {p: {hard: 9, resets: [q]}, q: {hard: 9, resets: [r]}, r: {hard: 9}}"
	for group, want := range map[string]string{
		`{entries: [{item: a, chance: 0, pity: p}]}`:                                "map[p:4 q:3 r:3]",
		`{rolls: 3, entries: [{item: a, chance: 0, pity: p}]}`:                      "map[p:6 q:3 r:3]",
		`{entries: [{item: a, count: 0, pity: p}]}`:                                 "map[r:3]",
		`{entries: [{item: a, when: no, pity: p}]}`:                                 "map[p:3 q:3 r:3]",
		`{chance: 0, entries: [{item: a, pity: p}]}`:                                "map[p:3 q:3 r:3]",
		`{mode: first, entries: [{item: a}, {item: b, pity: p}]}`:                   "map[p:4 q:3 r:3]",
		`{mode: all, entries: [{item: a, pity: p}, {item: b, chance: 0, pity: q}]}`: "map[r:3]",
		`{rolls: 2, unique: true, entries: [{item: a, pity: r}, {item: nothing}]}`:  "map[p:3 q:3]",
		// The nested table's miss on q comes after the reset.
		`{entries: [{from: u, pity: p}]}`:                       "map[q:1 r:3]",
		`{mode: all, entries: [{from: u}, {item: a, pity: p}]}`: "map[q:1 r:3]",
	} {
		r := table(t, head+"\ntables: {u: {groups: [{entries: [{item: z, chance: 0, pity: q}]}]}, t: {groups: ["+group+"]}}")
		state := stateOf(map[string]int64{"p": 3, "q": 3, "r": 3})
		roll(t, r, lucky, nil, state)
		assert.Equal(t, want, fmt.Sprint(maps.Collect(state.All())), group)
	}
}

func TestTenPullsEqualOneTenPull(t *testing.T) {
	set := goldenSet(t)
	pull, tenPull := must(set.Roller("pull")), must(set.Roller("ten_pull"))
	rngA, rngB, a, b := alias.NewRand(3), alias.NewRand(3), new(loot.State), new(loot.State)
	for range 100 {
		totals := map[string]int64{}
		for range 10 {
			for _, d := range roll(t, pull, rngA, nil, a) {
				totals[d.Item] += d.Count
			}
		}
		for _, d := range roll(t, tenPull, rngB, nil, b) {
			totals[d.Item] -= d.Count
		}
		maps.DeleteFunc(totals, func(_ string, n int64) bool { return n == 0 })
		require.Empty(t, totals)
		require.Equal(t, a, b)
	}
}

func TestStateCarriesAcrossReloads(t *testing.T) {
	const group = `{entries: [{item: a, chance: 0, pity: p}]}`
	rules := oneGroup("pity: {p: {hard: 90}, q: {hard: 5}}", group)
	live, err := loot.NewLive(func() (*loot.Set, error) { return parse(rules) })
	require.NoError(t, err)
	current := func() *loot.Roller { return must(live.Current().Roller("t")) }
	state, old := stateOf(map[string]int64{"p": 60, "q": 4, "retired": 7}), current()
	assert.Empty(t, roll(t, old, lucky, nil, state))

	rules = "tables: {t: {}}"
	assert.Error(t, live.Reload())
	assert.Same(t, old, current())

	rules = oneGroup("pity: {a: {hard: 2}, p: {hard: 50}}", group)
	require.NoError(t, live.ReloadAccepting(must(parse(rules)).Fingerprint()))
	assert.Empty(t, roll(t, old, lucky, nil, state), "a roll in flight keeps its rules")
	assert.NotEmpty(t, roll(t, current(), lucky, nil, state), "the counter is past the new hard")
	assert.Equal(t, map[string]int64{"q": 4, "retired": 7}, maps.Collect(state.All()))
}

func TestLiveNeedsItsFirstRules(t *testing.T) {
	down := errors.New("down")
	_, err := loot.NewLive(func() (*loot.Set, error) { return nil, down })
	assert.ErrorIs(t, err, down)
	_, err = loot.NewLive(func() (*loot.Set, error) { return nil, nil })
	assert.Error(t, err)
}

func TestLargestCounter(t *testing.T) {
	r := table(t, oneGroup("pity: {p: {ramp: {5: 0}}}", `{entries: [{item: a, chance: 0, pity: p}]}`))
	state := stateOf(map[string]int64{"p": math.MaxInt64})
	assert.Empty(t, roll(t, r, lucky, nil, state))
	assert.Equal(t, int64(math.MaxInt64), state.Counter("p"))
}

func TestBadStatesAreRefused(t *testing.T) {
	state := stateOf(map[string]int64{"p": 3})
	for text, want := range map[string]string{
		`{}`:                                    `no "version"`,
		`[1]`:                                   "not an object",
		`{"version":1}`:                         `no "pity"`,
		`{"version":3,"pity":{},"more":1}`:      "newer release",
		`{"version":0,"pity":{}}`:               "no version 0",
		`{"version":1,"pity":{},"tables":{}}`:   "unknown field",
		`{"version":1,"pity":{"a":1,"b":-1}}`:   "not a whole number",
		`{"version":1,"pity":{"a":1.5}}`:        "not a whole number",
		`{"version":1,"pity":{"a":null}}`:       "not a whole number",
		`{"version":1,"pity":{"a":{"hard":5}}}`: "not a whole number",
		`{"version":1,"pity":{"a":1e19}}`:       "not a whole number",
		`{"version":1,"pity":{"":1}}`:           "cannot name a track",
	} {
		err := json.Unmarshal([]byte(text), state)
		assert.ErrorIs(t, err, loot.ErrBadState, text)
		assert.ErrorContains(t, err, want, text)
	}
	whole := must(stateOf(map[string]int64{"a": 300, "bb": 1}).MarshalBinary())
	require.NoError(t, state.UnmarshalBinary(nil))
	require.NoError(t, state.UnmarshalText(nil))
	for n := 1; n < len(whole); n++ {
		assert.ErrorIs(t, state.UnmarshalBinary(whole[:n]), loot.ErrBadState)
	}
	for _, data := range []string{string(whole) + "x", "P\x02\x00", "P\x01\x02\x01a\x01\x01a\x02"} {
		assert.ErrorIs(t, state.UnmarshalBinary([]byte(data)), loot.ErrBadState)
	}
	assert.ErrorIs(t, state.SetCounter("p", -1), loot.ErrBadState)
	assert.Equal(t, stateOf(map[string]int64{"p": 3}), state)

	require.NoError(t, json.Unmarshal([]byte(`{"version":1.0,"pity":{"q":41.0}}`), state))
	assert.Equal(t, stateOf(map[string]int64{"q": 41}), state)
}

func FuzzState(f *testing.F) {
	state := stateOf(map[string]int64{"mount": 41, "传说": math.MaxInt64})
	f.Add(must(state.MarshalJSON()))
	f.Add(must(state.MarshalBinary()))
	f.Add(must(os.ReadFile("testdata/state-v2.json")))
	f.Add(must(os.ReadFile("testdata/state-v2.bin")))
	summer := must(must(lootfile.Load("testdata/rules-boxes.yaml")).Roller("summer"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var read, viaJSON, viaBinary loot.State
		if read.UnmarshalBinary(data) != nil && read.UnmarshalJSON(data) != nil {
			return
		}
		require.NoError(t, viaJSON.UnmarshalJSON(must(read.MarshalJSON())))
		require.NoError(t, viaBinary.UnmarshalBinary(must(viaJSON.MarshalBinary())))
		require.Equal(t, maps.Collect(read.All()), maps.Collect(viaBinary.All()))
		require.Equal(t, saved(&read), saved(&viaBinary))
		require.Equal(t, roll(t, summer, lucky, nil, &read), roll(t, summer, lucky, nil, &viaBinary))
		require.NoError(t, viaJSON.UnmarshalJSON(must(read.MarshalJSON())))
	})
}
