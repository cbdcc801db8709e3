package loot_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

func saved(s *loot.State) string { return string(must(json.Marshal(s))) }

// box returns the roller of a group with the box b and these further keys.
func box(t *testing.T, keys string) *loot.Roller {
	t.Helper()
	return table(t, oneGroup("vars: {x: 1}", "{box: b, "+keys+"}"))
}

// left lists the tickets that a player has left in the box b.
func left(r *loot.Roller, state *loot.State) string {
	var parts []string
	for _, p := range must(r.Set().Box("b", state)) {
		parts = append(parts, fmt.Sprintf("%s%s*%s %d/%d", p.Item, p.From, p.Count, p.Left, p.Copies))
	}
	return strings.Join(parts, ", ")
}

func TestBoxPaysEachTicketOnce(t *testing.T) {
	const entries = "entries: [{item: a}, {item: b, copies: 3, count: 10}, {item: nothing, copies: 2}, {item: c, copies: 0}]"
	rng := alias.NewRand(1)
	for _, refill := range []bool{false, true} {
		r, state := box(t, fmt.Sprintf("refill: %v, %s", refill, entries)), new(loot.State)
		for round := range 3 {
			totals := map[string]int64{}
			for range 6 {
				for _, d := range roll(t, r, rng, nil, state) {
					totals[d.Item] += d.Count
				}
			}
			if refill || round == 0 {
				assert.Equal(t, map[string]int64{"a": 1, "b": 30}, totals)
			} else {
				assert.Empty(t, totals)
			}
		}
		if !refill {
			assert.Equal(t, "a*1 0/1, b*10 0/3, nothing*1 0/2", left(r, state))
			state.ResetBox("b")
		}
		assert.Equal(t, left(r, nil), left(r, state))
		assert.JSONEq(t, `{"version":1,"pity":{}}`, saved(state))
	}
}

func TestEveryOrderOfABoxIsEquallyLikely(t *testing.T) {
	r := box(t, "refill: true, entries: [{item: a}, {item: b, copies: 2}, {item: c}]")
	const n, orders = 24_000, 12
	rng, state, seen := alias.NewRand(2), new(loot.State), map[string]int{}
	for range n {
		order := ""
		for range 4 {
			order += must(r.Roll(nil, rng, nil, state))[0].Item
		}
		seen[order]++
	}
	assert.Len(t, seen, orders)
	for order, count := range seen {
		assert.InDelta(t, n/orders, count, 5*math.Sqrt(n/orders), order)
	}
}

func TestBoxWords(t *testing.T) {
	r, state := box(t, "rolls: 9, entries: [{item: a}, {item: b, copies: 2}, {item: c}]"), new(loot.State)
	// Ticket 3 of 4, then 1 of 3, then 0 of 2. The last one and the empty box read nothing.
	var out loot.Outcome
	src := script{3 << 62, 1 << 63, 0}
	require.NoError(t, r.RollEach(&out, &src, nil, state))
	assert.Empty(t, src)
	assert.Equal(t, []loot.Drop{{"c", 1}, {"b", 2}, {"a", 1}}, out.Drops)
}

func TestBoxAcrossChangesOfTheRules(t *testing.T) {
	first := box(t, "rolls: 4, entries: [{item: a, copies: 3}, {item: b, count: 2..x+1, copies: 2}, {item: c}]")
	state := new(loot.State)
	roll(t, first, lucky, nil, state)
	before := saved(state)
	for entries, want := range map[string]string{
		"{item: c}, {item: b, count: 2 .. (x + 1.0), copies: 2}, {item: a, copies: 3}": "c*1 1/1, b*2..x + 1 1/2, a*1 0/3",
		"{item: a, copies: 2}, {item: c}, {item: a, copies: 3}":                        "a*1 2/5, c*1 1/1",
		"{item: a, copies: 1}, {item: c}":                                              "a*1 0/1, c*1 1/1",
		"{item: a, count: 2, copies: 3}":                                               "a*2 3/3",
	} {
		assert.Equal(t, want, left(box(t, "entries: ["+entries+"]"), state), entries)
	}
	assert.Equal(t, before, saved(state), "reading changes nothing")

	fewer := box(t, "rolls: 5, entries: [{item: a, copies: 1}, {item: c}]")
	assert.Equal(t, []loot.Drop{{"c", 1}}, roll(t, fewer, lucky, nil, state))
	roll(t, table(t, oneGroup("pity: {p: {}}", "{entries: [{item: z, pity: p}]}")), lucky, nil, state)
	require.NoError(t, json.Unmarshal([]byte(saved(state)), state))
	assert.Equal(t, "a*1 0/3, b*2..x + 1 1/2, c*1 0/1", left(first, state), "what the rules did not know was kept")

	emptied := box(t, "refill: true, entries: [{item: a, copies: 2}]")
	assert.Equal(t, "a*1 2/2", left(emptied, state))
	assert.Equal(t, []loot.Drop{{"a", 1}}, roll(t, emptied, lucky, nil, state))
	assert.Equal(t, "a*1 1/2", left(emptied, state))

	state.ResetBox("b")
	assert.Equal(t, saved(new(loot.State)), saved(state))
}

func TestFailedRollLeavesBoxesAlone(t *testing.T) {
	r := table(t, `vars: {x: 1}
tables:
  t:
    groups:
      - {box: b, refill: true, rolls: 2, entries: [{item: a, copies: 2}, {item: b}]}
      - {box: c, entries: [{item: c, copies: 9}]}
      - {rolls: x, entries: [{item: d}]}`)
	huge, state := r.Set().NewVars(), new(loot.State)
	require.NoError(t, huge.Set("x", loot.Number(1e9)))
	for range 5 {
		before := saved(state)
		_, err := r.Roll(nil, lucky, huge, state)
		require.Error(t, err)
		out := loot.Outcome{Results: make([]loot.Result, 1)}
		require.Error(t, r.RollEach(&out, lucky, huge, state))
		assert.Empty(t, out.Results)
		assert.Equal(t, before, saved(state))
		roll(t, r, lucky, nil, state)
	}
	assert.EqualValues(t, 4, must(r.Set().Box("c", state))[0].Left)
}

func TestBoxNeedsAStateOfItsOwn(t *testing.T) {
	r, state := box(t, "entries: [{item: a, copies: 5}]"), new(loot.State)
	_, err := r.Roll(nil, lucky, nil, nil)
	assert.ErrorContains(t, err, "has a box, so a roll needs the player's State")
	_, err = r.Set().Box("bb", nil)
	assert.ErrorIs(t, err, loot.ErrUnknownBox)
	assert.Equal(t, []string{"b"}, r.Set().Boxes())

	roll(t, r, lucky, nil, state)
	clone, receipt := state.Clone(), must(r.Record(lucky, nil, state))
	roll(t, r, lucky, nil, state)
	_, after, err := r.Set().Replay(receipt)
	require.NoError(t, err)
	assert.Equal(t, []string{"a*1 4/5", "a*1 4/5", "a*1 3/5", "a*1 2/5"}, []string{left(r, clone), left(r, receipt.State), left(r, after), left(r, state)})
}

func TestBadBoxes(t *testing.T) {
	for group, want := range map[string]string{
		"{box: b, entries: [{item: a, weight: 2}]}":                                 "3:60: table \"t\", group 1, entry 1: an entry of a box takes no weight",
		"{box: b, entries: [{item: a, chance: 5%}]}":                                "takes no chance",
		"{box: b, entries: [{item: a, when: true}]}":                                "takes no when",
		"{box: b, entries: [{item: a, pity: p}]}":                                   "takes no pity",
		"{box: b, mode: pick, entries: [{item: a}]}":                                "takes no mode",
		"{box: b, unique: true, entries: [{item: a}]}":                              "takes no unique",
		"{box: b, entries: [{item: a, copies: 0}]}":                                 "has no tickets",
		"{box: b, entries: [{item: a, copies: 1.5}]}":                               "not a whole number",
		"{box: b, entries: [{item: a, copies: x}]}":                                 "not a whole number",
		"{box: b, entries: [{item: a, copies: 9e15}, {item: b, copies: 9e18}]}":     "passes the limit",
		"{box: b, entries: [{item: a}]}, {box: b, entries: [{item: a}, {item: b}]}": `already belongs to table "t", group 1`,
		"{box: b, entries: [{from: t}]}":                                            "cycle",
		"{box: ' ', entries: [{item: a}]}":                                          "empty",
		"{box: false, entries: [{item: a}]}":                                        "box needs a name, not false",
		"{refill: true, entries: [{item: a}]}":                                      "refill needs a box",
		"{entries: [{item: a, copies: 2}]}":                                         "copies are the tickets of a box",
	} {
		_, err := parse(oneGroup("vars: {x: 1}\npity: {p: {}}", group))
		require.ErrorContains(t, err, want, group)
		assert.Regexp(t, `^r.yaml:3:\d+: [^\n]*$`, err.Error())
	}
}

func TestBadBoxStatesAreRefused(t *testing.T) {
	var state loot.State
	for boxes, want := range map[string]string{
		`null`:                                        `has no "boxes"`,
		`{"":[]}`:                                     "not a name",
		`{"b":[{"item":"a","count":"1"}]}`:            `a "taken" of 1 or more`,
		`{"b":[{"count":"1","taken":1}]}`:             `one of "item" and "from"`,
		`{"b":[{"item":"a","taken":1}]}`:              `a "count"`,
		`{"b":[{"item":"a","count":1,"taken":1}]}`:    "cannot hold",
		`{"b":[{"item":"a","count":"1","taken":-1}]}`: "not a whole number",
		`{"b":[{"item":"a","count":"1","taken":1},{"item":"a","count":"1","taken":2}]}`: "twice",
	} {
		err := json.Unmarshal([]byte(`{"version":2,"pity":{"p":1},"boxes":`+boxes+`}`), &state)
		assert.ErrorIs(t, err, loot.ErrBadState, boxes)
		assert.ErrorContains(t, err, want, boxes)
	}
	assert.ErrorIs(t, json.Unmarshal([]byte(`{"version":1,"pity":{},"boxes":{}}`), &state), loot.ErrBadState)
	whole := must(playerWithBoxes(t).MarshalBinary())
	for n := 1; n < len(whole); n++ {
		assert.ErrorIs(t, state.UnmarshalBinary(whole[:n]), loot.ErrBadState)
	}
	assert.Zero(t, state)
}

func TestTagsAndValuesAreOnlyForShow(t *testing.T) {
	const group = "{entries: [{item: a}, {item: b}]}"
	set := table(t, oneGroup("items: {a: {tags: [z, y, z], value: 1/4}, b: {tags: junk}}", group)).Set()
	assert.Equal(t, loot.Item{ID: "a", Name: "a", Tags: []string{"z", "y"}, Value: 0.25}, set.Item("a"))
	set.Item("b").Tags[0] = "changed"
	assert.Equal(t, []string{"junk"}, set.Item("b").Tags)
	assert.Equal(t, table(t, oneGroup("", group)).Set().Fingerprint(), set.Fingerprint())

	_, err := parse(oneGroup("items: {a: {value: lots}}", group))
	assert.ErrorContains(t, err, "r.yaml:1:20: value must be a number")
	list := faults(t, loot.Rules{Items: []loot.Item{{ID: "a", Tags: []string{""}, Value: math.NaN()}}, Tables: []loot.Table{picking("t", loot.Entry{Item: "a"})}})
	assert.Len(t, list.Errors, 2)
}

// A long box is searched by blocks. Whatever else happens to the stock, a word must
// still find the ticket that counting through the entries does.
func TestLongBoxNumbersItsTicketsInOrder(t *testing.T) {
	var entries []string
	for i := range 700 {
		entries = append(entries, fmt.Sprintf("{item: i%d, copies: %d}", i, (i+1)%3))
	}
	r := table(t, "vars: {n: 1}\n"+oneGroup("", "{box: b, refill: true, entries: ["+strings.Join(entries, ",")+"]}, {chance: 0 / n, entries: [{item: x}]}"))
	failing := r.Set().NewVars()
	require.NoError(t, failing.Set("n", loot.Number(0)))
	rng, state := alias.NewRand(1), new(loot.State)
	for i := range 2000 {
		switch word := rng.Uint64(); {
		case i == 300:
			state.ResetBox("b")
		case i%50 == 0:
			_, err := r.Roll(nil, constant(word), failing, state)
			require.Error(t, err)
		case i%70 == 0:
			before := state
			state = before.Clone()
			roll(t, r, constant(word), nil, before)
		case i%90 == 0:
			require.NoError(t, state.UnmarshalBinary(must(state.MarshalBinary())))
		}
		var tickets []string
		for _, prize := range must(r.Set().Box("b", state)) {
			tickets = append(tickets, slices.Repeat([]string{prize.Item}, int(prize.Left))...)
		}
		word := rng.Uint64()
		want, _ := bits.Mul64(word, uint64(len(tickets)))
		require.Equal(t, tickets[want], roll(t, r, constant(word), nil, state)[0].Item, i)
	}
}
