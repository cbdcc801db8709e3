package loot

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
)

// randomRules favours the shapes that programs have ops for, and their edges.
func randomRules(rng *rand.Rand) Rules {
	oneOf := func(options ...string) string { return options[rng.IntN(len(options))] }
	sometimes := func(options ...string) string { return oneOf("", "", "", oneOf(options...)) }
	when := func() string { return sometimes("x > 0", "y > 0", "b", "false", "1 / x > 0") }
	chance := func() string { return oneOf("0", "1", "1/3", "1/8", "5%", "1e-30", "x / 4", "1 / y") }
	amount := func() string {
		return oneOf("min(x, 3)", "0..min(y, 2)", "if(b, 2, 1)..2", "min(1 / x, 2)", "x * 1e-300 * 1e7")
	}
	rules := Rules{
		Vars:  []Var{{Name: "x"}, {Name: "y"}, {Name: "b", Default: Bool(true)}},
		Items: []Item{{ID: "0", NoStack: true}},
		Tracks: []Track{
			{Name: "0", Hard: 3, Resets: []string{"1"}},
			{Name: "1", Ramp: []Ramp{{From: 2, Add: "30%"}}, Hard: 5},
			{Name: "2", PRD: true},
		},
	}
	for t := range 4 {
		table := Table{Name: strconv.Itoa(t), When: sometimes(when()), Chance: sometimes("1/2", chance())}
		for range 1 + rng.IntN(2)*rng.IntN(3) {
			g := Group{Mode: Mode(oneOf("pick", "pick", "all", "first")), When: sometimes(when()), Chance: sometimes("1/2", chance()), Rolls: oneOf("", "", "", "3", "0-3", "0", sometimes(amount()))}
			g.Unique = g.Mode == Pick && rng.IntN(2) == 0
			weights, fixed, pity := g.Mode == Pick && rng.IntN(3) > 0, rng.IntN(2) == 0, rng.IntN(3) == 0
			for i := range []int{1, 1, 2, 3, 4, fewEntries, fewEntries + 1, 30}[rng.IntN(8)] {
				e := Entry{Item: oneOf(Nothing, "0", strconv.Itoa(rng.IntN(100)), strconv.Itoa(rng.IntN(100))), Count: sometimes("0", "2", "0-2", "1-3", amount())}
				if t > 0 && rng.IntN(4) == 0 {
					e.Item, e.From = "", strconv.Itoa(rng.IntN(t))
				}
				switch {
				case weights && fixed:
					e.Weight = oneOf("0", "1", "0.3", "70", sometimes("1e-20", "1.7e308"))
				case weights:
					e.Weight, e.When = oneOf("1", "x", "2 - y", "0.1 + x * y", sometimes("1 / x")), when()
				case fixed:
					e.Chance = oneOf("0", "1/30", "1/100", "1e-30")
				default:
					e.Chance, e.When = oneOf("1/30", "x / 4", sometimes("1 / y")), when()
				}
				if fixed && rng.IntN(10) == 0 {
					e.When = "false"
				}
				if pity && i < 2 {
					e.Pity = strconv.Itoa((i + t) % 2)
					if i == 0 && fixed && !weights && t > 1 {
						e.Pity = "2"
					}
				}
				g.Entries = append(g.Entries, e)
			}
			if rng.IntN(5) == 0 {
				g.Mode, g.Unique, g.Box, g.Refill = "", false, fmt.Sprint(t, len(table.Groups)), rng.IntN(2) == 0
				for i, e := range g.Entries {
					g.Entries[i] = Entry{Item: e.Item, From: e.From, Count: e.Count, Copies: oneOf("", "2", strconv.Itoa(1-min(i, 1)))}
				}
			}
			table.Groups = append(table.Groups, g)
		}
		rules.Tables = append(rules.Tables, table)
	}
	return rules
}

// edgy often yields the words at which decisions tie.
type edgy struct{ rng *rand.Rand }

func (e edgy) Uint64() uint64 {
	return []uint64{0, 0, math.MaxUint64, math.MaxUint64 / 3, 1 << 63, 1 << 61, e.rng.Uint64()}[e.rng.IntN(7)]
}

// checkResults holds the results against the drops.
func checkResults(t *testing.T, o *Outcome, table string) {
	totals, pull := map[string]int64{}, 1
	for _, result := range o.Results {
		require.True(t, result.Count > 0 && result.Pull >= pull && result.Tables[0] == table, result)
		totals[result.Item] += result.Count
		pull = result.Pull
	}
	for _, drop := range o.Drops {
		totals[drop.Item] -= drop.Count
	}
	for item, rest := range totals {
		require.Zero(t, rest, item)
	}
}

// checkProgram holds the fast way to roll against the general one.
func checkProgram(t *testing.T, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	set, err := CompileForReplay(randomRules(rng))
	require.NoError(t, err)
	vars, state, direct := set.NewVars(), new(State), alias.NewRand(seed)
	var each Outcome
	for range 30 {
		for _, name := range []string{"x", "y"} {
			require.NoError(t, vars.Set(name, Number([]float64{0, 1, 1, 2, 2, -1, 0.7, 1e308, 1e-320}[rng.IntN(9)])))
		}
		require.NoError(t, vars.Set("b", Bool(rng.IntN(2) == 0)))
		r := &set.rollers[rng.IntN(len(set.rollers))]
		var fastSrc, generalSrc rand.Source
		if rng.IntN(2) == 0 {
			direct.Uint32() // so that words straddle a refill too
			twin := *direct
			fastSrc, generalSrc = direct, &twin
		} else {
			s := rng.Uint64()
			fastSrc, generalSrc = edgy{rand.New(rand.NewPCG(s, 1))}, edgy{rand.New(rand.NewPCG(s, 1))}
		}

		before, after := state.boundTo(set), state.boundTo(set)
		trace := &tracer{plan: set.plan, env: vars.env, frames: []frame{{}}}
		general := run{dice: dice{generalSrc}, set: set, env: vars.env, counters: after.counters, stocks: after.stocks, cost: r.table.Cost, trace: trace}
		general.table(nil, r)
		want := general.spilled
		if general.err != nil {
			want, after = nil, before
		}

		var got []Drop
		if rng.IntN(4) > 0 {
			got, err = r.Roll(make([]Drop, 0, rng.IntN(20)), fastSrc, vars, state)
		} else {
			err = r.RollEach(&each, fastSrc, vars, state)
			got = each.Drops
			checkResults(t, &each, r.Name())
		}
		require.Equal(t, general.err, err, "seed %d", seed)
		require.True(t, slices.Equal(want, got), "seed %d: %v is not %v", seed, got, want)
		require.Equal(t, after.save(), state.save(), "seed %d", seed)
		for range 4 {
			require.Equal(t, generalSrc.Uint64(), fastSrc.Uint64(), "seed %d: the two read different words", seed)
		}
	}
}

func TestProgramsAgreeWithTheGeneralWay(t *testing.T) {
	seeds := uint64(500)
	if testing.Short() {
		seeds = 50
	}
	for seed := range seeds {
		checkProgram(t, seed)
	}
}

func FuzzProgram(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkProgram)
}
