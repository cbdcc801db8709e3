package loot_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

func parse(yaml string) (*loot.Set, error) {
	return lootfile.LoadFS(fstest.MapFS{"r.yaml": {Data: []byte(yaml)}}, "r.yaml")
}

// table returns the roller of table t in the rules.
func table(t testing.TB, yaml string) *loot.Roller {
	t.Helper()
	set, err := parse(yaml)
	require.NoError(t, err)
	roller, err := set.Roller("t")
	require.NoError(t, err)
	return roller
}

// oneGroup returns rules in which table t is the given group.
func oneGroup(head, group string) string {
	return head + "\ntables: {t: {groups: [" + group + "]}}"
}

func roll(t testing.TB, r *loot.Roller, src rand.Source, vars *loot.Vars, state *loot.State) []loot.Drop {
	t.Helper()
	drops, err := r.Roll(nil, src, vars, state)
	require.NoError(t, err)
	return drops
}

// A script is a source that yields its words, and then panics.
type script []uint64

func (s *script) Uint64() uint64 {
	word := (*s)[0]
	*s = (*s)[1:]
	return word
}

type constant uint64

func (c constant) Uint64() uint64 { return uint64(c) }

// assertRates checks the share of rolls that drop each item, to five standard
// deviations. The seed is fixed, so it cannot flake.
func assertRates(t *testing.T, r *loot.Roller, want map[string]float64) {
	t.Helper()
	n := 200_000.0
	if testing.Short() {
		n /= 20
	}
	rng, hits := alias.NewRand(5), map[string]float64{}
	var state loot.State
	var drops []loot.Drop
	for range int(n) {
		drops = must(r.Roll(drops[:0], rng, nil, &state))
		for _, d := range drops {
			hits[d.Item]++
		}
	}
	for item, p := range want {
		assert.InDelta(t, p, hits[item]/n, 5*math.Sqrt(p*(1-p)/n), item)
	}
}
