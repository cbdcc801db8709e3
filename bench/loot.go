package main

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/mroth/weightedrand/v3"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/loot"
)

func init() {
	register(suite{"loot", "roll", []contest{
		{name: "dragon, every condition true", rivals: func() []timing.Case {
			return dragonCases(slayer{level: 50, luck: 2, kill: "fire", hard: true})
		}},
		{name: "dragon, every condition false", rivals: func() []timing.Case {
			return dragonCases(slayer{level: 1, kill: "melee"})
		}},
	}})
	register(suite{"lootbox", "roll", []contest{
		{name: "1,000 tickets, 20 for each of 50 entries", rivals: func() []timing.Case { return boxCases(slices.Repeat([]int{20}, 50)) }},
		{name: "1,000 tickets, 951 for the first of 50", rivals: func() []timing.Case {
			return boxCases(append([]int{951}, slices.Repeat([]int{1}, 49)...))
		}},
	}})
	var picks []contest
	for _, n := range []int{2, 4, 16, 1000, 100_000} {
		picks = append(picks, contest{name: short(n) + " entries", rivals: func() []timing.Case { return pickCases(n) }})
	}
	register(suite{"lootpick", "roll", picks})
	register(suite{"lootload", "table", []contest{{"compiling", 200 * time.Millisecond, loadCases}}})
}

var dragonRules = loot.Rules{
	Vars: []loot.Var{
		{Name: "level", Default: loot.Number(1)},
		{Name: "luck", Default: loot.Number(0)},
		{Name: "kill", Default: loot.Text("melee")},
		{Name: "hard", Default: loot.Bool(false)},
	},
	Items:  []loot.Item{{ID: "dragon_blade", NoStack: true}},
	Tracks: []loot.Track{{Name: "mount", Ramp: []loot.Ramp{{From: 200, Add: "0.1%"}}, Hard: 500}},
	Tables: []loot.Table{
		{Name: "dragon", Chance: "95%", Groups: []loot.Group{
			{Name: "base", Mode: loot.All, Entries: []loot.Entry{
				{Item: "gold", Count: "800-1200"},
				{Item: "scale", Chance: "1/3", Count: "2-4"},
			}},
			{Name: "gear", Rolls: "2", Unique: true, Entries: []loot.Entry{
				{Item: "dragon_blade", Weight: "1 + 2 * luck", When: `level >= 40 and kill == "fire"`},
				{From: "common", Weight: "70"},
				{Item: loot.Nothing, Weight: "25"},
			}},
			{Name: "rare", When: "hard", Entries: []loot.Entry{{Item: "mount", Chance: "0.05%", Pity: "mount"}}},
		}},
		{Name: "common", Groups: []loot.Group{{Entries: []loot.Entry{
			{Item: "potion", Weight: "3"},
			{Item: "arrow", Weight: "1", Count: "20"},
		}}}},
	},
}

// A slayer is the variables and the pity of dragonByHand.
type slayer struct {
	level, luck float64
	kill        string
	hard        bool
	misses      int
}

// dragonByHand is dragonRules as a programmer would write them out.
func dragonByHand(drops []loot.Drop, rng *rand.Rand, p *slayer) []loot.Drop {
	if rng.Float64() >= 0.95 {
		return drops
	}
	drops = append(drops, loot.Drop{Item: "gold", Count: 800 + rng.Int64N(401)})
	if rng.Float64() < 1.0/3 {
		drops = append(drops, loot.Drop{Item: "scale", Count: 2 + rng.Int64N(3)})
	}

	blade, common := 0.0, 70.0
	if p.level >= 40 && p.kill == "fire" {
		blade = max(0, 1+2*p.luck)
	}
	for range 2 {
		switch x := rng.Float64() * (blade + common + 25); {
		case x < blade:
			blade = 0
			drops = append(drops, loot.Drop{Item: "dragon_blade", Count: 1})
		case x < blade+common:
			common = 0
			if rng.IntN(4) < 3 {
				drops = append(drops, loot.Drop{Item: "potion", Count: 1})
			} else {
				drops = append(drops, loot.Drop{Item: "arrow", Count: 20})
			}
		}
	}

	if p.hard {
		p.misses++
		if p.misses >= 500 || rng.Float64() < 0.0005+0.001*float64(max(0, p.misses-199)) {
			p.misses = 0
			drops = append(drops, loot.Drop{Item: "mount", Count: 1})
		}
	}
	return drops
}

const lootRolls = 1000

func rollCase(name string, roller *loot.Roller, src rand.Source, vars *loot.Vars) timing.Case {
	state, drops := new(loot.State), make([]loot.Drop, 0, 16)
	return timing.Case{Name: name, Ops: lootRolls, Run: func() {
		for range lootRolls {
			var err error
			if drops, err = roller.Roll(drops[:0], src, vars, state); err != nil {
				panic(err)
			}
		}
	}}
}

func dragonCases(p slayer) []timing.Case {
	set := must(loot.Compile(dragonRules))
	dragon, vars := must(set.Roller("dragon")), set.NewVars()
	must(0, vars.Set("level", loot.Number(p.level)))
	must(0, vars.Set("luck", loot.Number(p.luck)))
	must(0, vars.Set("kill", loot.Text(p.kill)))
	must(0, vars.Set("hard", loot.Bool(p.hard)))
	rng, drops := rand.New(rand.NewPCG(1, 2)), make([]loot.Drop, 0, 16)
	return []timing.Case{
		rollCase("loot", dragon, alias.NewRand(1), vars),
		rollCase("loot on PCG", dragon, rand.NewPCG(1, 2), vars),
		{Name: "by hand", Ops: lootRolls, Run: func() {
			for range lootRolls {
				drops = dragonByHand(drops[:0], rng, &p)
			}
		}},
	}
}

func pickCases(n int) []timing.Case {
	entries, choices := make([]loot.Entry, n), make([]weightedrand.Choice[string, int], n)
	for i := range n {
		item, weight := "item"+strconv.Itoa(i), 100_000/(i+1)
		entries[i] = loot.Entry{Item: item, Weight: strconv.Itoa(weight)}
		choices[i] = weightedrand.NewChoice(item, weight)
	}
	set := must(loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "list", Groups: []loot.Group{{Entries: entries}}}}}))
	chooser := must(weightedrand.NewChooser(choices...))
	rng := rand.New(rand.NewPCG(1, 2))
	return []timing.Case{
		rollCase("loot", must(set.Roller("list")), alias.NewRand(1), nil),
		{Name: "weightedrand", Ops: lootRolls, Run: func() {
			length := 0
			for range lootRolls {
				length += len(chooser.PickWith(rng))
			}
			runtime.KeepAlive(length)
		}},
	}
}

// boxCases draw from a box that refills. By hand, that is a scan of the counts left.
func boxCases(copies []int) []timing.Case {
	box, tickets := loot.Group{Box: "box", Refill: true}, 0
	for i, n := range copies {
		box.Entries = append(box.Entries, loot.Entry{Item: "item" + strconv.Itoa(i), Copies: strconv.Itoa(n)})
		tickets += n
	}
	roller := must(must(loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "box", Groups: []loot.Group{box}}}})).Roller("box"))
	rng, drops := rand.New(rand.NewPCG(1, 2)), make([]loot.Drop, 0, 16)
	left, total := slices.Clone(copies), tickets
	return []timing.Case{
		rollCase("loot", roller, alias.NewRand(1), nil),
		rollCase("loot on PCG", roller, rand.NewPCG(1, 2), nil),
		{Name: "by hand", Ops: lootRolls, Run: func() {
			for range lootRolls {
				entry := 0
				for ticket := rng.IntN(total); ticket >= left[entry]; entry++ {
					ticket -= left[entry]
				}
				drops = append(drops[:0], loot.Drop{Item: box.Entries[entry].Item, Count: 1})
				left[entry]--
				if total--; total == 0 {
					copy(left, copies)
					total = tickets
				}
			}
		}},
	}
}

// world returns n tables, numbered from first: each rolls an earlier one, and has
// a condition, a weight and items of its own.
func world(first, n int) loot.Rules {
	rules := loot.Rules{Vars: dragonRules.Vars, Tracks: dragonRules.Tracks}
	for i := range n {
		id := strconv.Itoa(first + i)
		gear := []loot.Entry{
			{Item: "sword" + id, Weight: id + " + luck", When: "level >= " + id},
			{Item: "mount" + id, Chance: "1/" + strconv.Itoa(first+i+100), Pity: "mount"},
			{Item: loot.Nothing, Weight: "50"},
		}
		junk := []loot.Entry{{Item: "gold", Weight: "70", Count: "5-20"}, {Item: "hide" + id, Weight: "25"}}
		if i > 0 {
			junk = append(junk, loot.Entry{From: "monster" + strconv.Itoa(first+i/2), Weight: "5"})
		}
		rules.Tables = append(rules.Tables, loot.Table{Name: "monster" + id, Groups: []loot.Group{{Entries: gear}, {Entries: junk}}})
	}
	return rules
}

// loadCases compile 10,000 tables as one set, and as ten sets of 1,000. Both read
// as much and keep as much, so the caches and the collector treat them alike: one
// small set compiled over and over would stay in cache, and be garbage at once.
func loadCases() (cases []timing.Case) {
	const tables = 10_000
	for _, n := range []int{tables, tables / 10} {
		var worlds []loot.Rules
		for first := 0; first < tables; first += n {
			worlds = append(worlds, world(first, n))
		}
		cases = append(cases, timing.Case{Name: "sets of " + short(n), Ops: tables, Run: func() {
			var sets []*loot.Set
			for _, rules := range worlds {
				sets = append(sets, must(loot.Compile(rules)))
			}
			runtime.KeepAlive(sets)
		}})
	}
	return cases
}
