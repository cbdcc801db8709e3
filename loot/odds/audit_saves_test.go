package odds

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

const savedTables = `
pity: {rare: {}, common: {resets: [rare]}}
tables:
  t: {groups: [{entries: [{item: gem, chance: 0, pity: rare}]}]}
  resets: {groups: [{entries: [{item: coin, chance: 10%, pity: common}]}]}
  box: {groups: [{box: b, refill: true, entries: [{item: crown}, {item: hat, copies: 9}]}]}
  plain: {groups: [{entries: [{item: dust}]}]}
`

func recorded(t *testing.T, set *loot.Set, src *alias.Rand, table, player string, state *loot.State) *loot.Receipt {
	roller, err := set.Roller(table)
	require.NoError(t, err)
	r, err := roller.Record(src, nil, state)
	require.NoError(t, err)
	r.Player = player
	return r
}

func TestLinksOfASoundServer(t *testing.T) {
	set, src := query(t, savedTables).Roller.Set(), alias.NewRand(1)
	all, oneTable := NewAudit(set), NewAudit(set)
	var players [5]loot.State
	for i := range 2000 {
		table, state := set.Tables()[i%4], &players[i%5]
		if table == "plain" {
			state = nil // a roll need not be given a state that it does not use
		}
		r := recorded(t, set, src, table, fmt.Sprint(i%5), state)
		require.NoError(t, all.Add(t.Context(), r))
		if table == "t" {
			require.NoError(t, oneTable.Add(t.Context(), r))
		} else {
			oneTable.Skip(r)
		}
	}
	f := all.Findings()
	assert.Empty(t, f.Doubts)
	assert.Equal(t, Links{Checked: 1490, First: 10}, f.Links)
	assert.Len(t, all.saves.last, 3*len(players), "memory follows the players")
	assert.Empty(t, oneTable.Findings().Doubts)
}

func TestBrokenLinks(t *testing.T) {
	set := query(t, savedTables).Roller.Set()
	const crownTaken = `{"version":2,"pity":{},"boxes":{"b":[{"item":"crown","count":"1","taken":1}]}}`
	for _, c := range []struct{ table, found, want string }{
		{"t", "", `track "rare" at 0, but their last roll left it at 1`},
		{"t", `{"version":1,"pity":{"rare":2}}`, `track "rare" at 2, but their last roll left it at 1`},
		{"box", "", `0 tickets taken from box "b", but their last roll left 1 taken`},
		{"box", crownTaken, `other tickets taken from box "b" than their last roll left`},
	} {
		a, src, state := NewAudit(set), alias.NewRand(1), new(loot.State)
		require.NoError(t, a.Add(t.Context(), recorded(t, set, src, c.table, "ann", new(loot.State))))
		require.NoError(t, state.UnmarshalText([]byte(c.found)))
		err := a.Add(t.Context(), recorded(t, set, src, c.table, "ann", state))
		require.ErrorIs(t, err, ErrBrokenLink)
		assert.EqualError(t, err, `broken link: player "ann" starts with `+c.want)
		require.NoError(t, a.Add(t.Context(), recorded(t, set, src, c.table, "ann", state)), "one loss breaks one link")

		f := a.Findings()
		assert.Equal(t, Unchecked, f.Verdict)
		assert.Equal(t, Links{Checked: 2, Broken: 1, First: 1}, f.Links)
		assert.EqualValues(t, 3, f.Tables[c.table].Rolls)
	}
}

func TestAuditDoubtsAServerThatForgetsBoxes(t *testing.T) {
	set, src := query(t, savedTables).Roller.Set(), alias.NewRand(1)
	forgets, saves, state := NewAudit(set), NewAudit(set), new(loot.State)
	for range 200 {
		require.NoError(t, forgets.Add(t.Context(), recorded(t, set, src, "box", "", new(loot.State))))
		require.NoError(t, saves.Add(t.Context(), recorded(t, set, src, "box", "", state)))
	}
	assert.Empty(t, saves.Findings().Doubts)
	f := forgets.Findings()
	assert.Equal(t, Unchecked, f.Verdict)
	assert.Equal(t, Links{Unnamed: 200}, f.Links)
	require.Len(t, f.Doubts, 1)
	assert.Contains(t, f.Doubts[0], "does not save boxes")
}
