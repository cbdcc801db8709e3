package loot_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

// boss returns the rules that most of the examples roll.
func boss() (*loot.Set, error) {
	return loot.Compile(loot.Rules{
		Vars:   []loot.Var{{Name: "level", Default: loot.Number(1)}},
		Items:  []loot.Item{{ID: "axe", Name: "Troll Axe", NoStack: true, Meta: []byte(`{"icon":"axe.png"}`)}},
		Tracks: []loot.Track{{Name: "pet", Hard: 3}},
		Tables: []loot.Table{{Name: "troll", Groups: []loot.Group{
			{Name: "purse", Mode: loot.All, Entries: []loot.Entry{{Item: "gold", Count: "10-20"}}},
			{Name: "gear", Entries: []loot.Entry{
				{Item: "axe", Weight: "1", When: "level >= 10"},
				{Item: "club", Weight: "3"},
			}},
			{Name: "rare", Entries: []loot.Entry{{Item: "pet", Chance: "1%", Pity: "pet"}}},
		}}},
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// A boss: gold always, a weapon by weight, and a pet by the third kill.
func Example() {
	set, err := boss()
	if err != nil {
		log.Fatal(err)
	}
	troll, err := set.Roller("troll")
	if err != nil {
		log.Fatal(err)
	}
	vars := set.NewVars()
	if err := vars.Set("level", loot.Number(12)); err != nil {
		log.Fatal(err)
	}

	// A seed makes the output repeatable. Pass nil for rolls that players must not predict.
	rng := alias.NewRand(1)
	var player loot.State
	var drops []loot.Drop
	for range 3 {
		if drops, err = troll.Roll(drops[:0], rng, vars, &player); err != nil {
			log.Fatal(err)
		}
		fmt.Println(drops)
	}
	// Output:
	// [{gold 16} {club 1}]
	// [{gold 11} {club 1}]
	// [{gold 19} {club 1} {pet 1}]
}

// A banner: the top prize gets likelier from pull 60 and is certain at pull 80.
// It is the featured hero half the time, and always after it was not.
func ExampleTrack() {
	set := must(loot.Compile(loot.Rules{
		Tracks: []loot.Track{
			{Name: "legend", Ramp: []loot.Ramp{{From: 60, Add: "4%"}}, Hard: 80},
			{Name: "featured", Hard: 2},
		},
		Tables: []loot.Table{
			{Name: "pull", Groups: []loot.Group{{Entries: []loot.Entry{
				{From: "legend", Chance: "0.8%", Pity: "legend"},
				{Item: loot.Nothing},
			}}}},
			{Name: "legend", Groups: []loot.Group{{Entries: []loot.Entry{
				{Item: "featured hero", Chance: "50%", Pity: "featured"},
				{Item: "other hero"},
			}}}},
		},
	}))
	pull := must(set.Roller("pull"))

	// A server passes nil in place of this source, so that nobody can predict a paid draw.
	rng := rand.NewChaCha8([32]byte{})
	var player loot.State
	for n := 1; n <= 250; n++ {
		for _, drop := range must(pull.Roll(nil, rng, nil, &player)) {
			fmt.Printf("pull %d: %s\n", n, drop.Item)
		}
	}
	// Output:
	// pull 32: other hero
	// pull 96: featured hero
	// pull 154: featured hero
	// pull 218: featured hero
}

func ExampleRamp() {
	// Each attempt from the 10th adds 1 point, and each from the 20th adds 5.
	set := must(loot.Compile(loot.Rules{
		Tracks: []loot.Track{{Name: "key", Ramp: []loot.Ramp{{From: 10, Add: "1%"}, {From: 20, Add: "5%"}}}},
		Tables: []loot.Table{{Name: "guard", Groups: []loot.Group{{
			Entries: []loot.Entry{{Item: "key", Chance: "2%", Pity: "key"}},
		}}}},
	}))
	var player loot.State
	if err := player.SetCounter("key", 19); err != nil {
		log.Fatal(err)
	}
	receipt := must(must(set.Roller("guard")).Record(alias.NewRand(1), nil, &player))
	for _, step := range must(set.Explain(receipt)) {
		if step.Kind == loot.StepEntry && step.Name == "key" {
			fmt.Printf("%.2f (%s)\n", step.Chance, step.Detail)
		}
	}
	// Output: 0.17 (pity key, attempt 20)
}

// Rules that compile together can use each other's parts.
func ExampleRules() {
	shared := loot.Rules{Tables: []loot.Table{
		{Name: "junk", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "bone"}}}}},
	}}
	zone := loot.Rules{Tables: []loot.Table{
		{Name: "wolf", Groups: []loot.Group{{Entries: []loot.Entry{{From: "junk", Count: "2"}}}}},
	}}
	set := must(loot.Compile(shared, zone))
	fmt.Println(set.Tables())
	fmt.Println(must(set.Roller("wolf")).Roll(nil, alias.NewRand(1), nil, nil))
	// Output:
	// [junk wolf]
	// [{bone 2}] <nil>
}

// rollOnce rolls a table that stands alone.
func rollOnce(t loot.Table) []loot.Drop {
	set := must(loot.Compile(loot.Rules{Tables: []loot.Table{t}}))
	return must(must(set.Roller(t.Name)).Roll(nil, alias.NewRand(1), nil, nil))
}

func ExampleTable() {
	fmt.Println(rollOnce(loot.Table{Name: "rat", Chance: "99.9%", Groups: []loot.Group{
		{Entries: []loot.Entry{{Item: "tail"}}},
		{When: "false", Entries: []loot.Entry{{Item: "crown"}}},
	}}))
	// Output: [{tail 1}]
}

func ExampleGroup() {
	twoOfThree := loot.Group{Rolls: "2", Unique: true, Entries: []loot.Entry{
		{Item: "helm", Weight: "70"}, {Item: "boots", Weight: "25"}, {Item: "ring", Weight: "5"},
	}}
	fmt.Println(len(rollOnce(loot.Table{Name: "chest", Groups: []loot.Group{twoOfThree}})))
	// Output: 2
}

func ExampleMode() {
	entries := []loot.Entry{{Item: "meat"}, {Item: "hide"}}
	for _, mode := range []loot.Mode{loot.All, loot.First} {
		fmt.Println(mode, rollOnce(loot.Table{Name: "boar", Groups: []loot.Group{{Mode: mode, Entries: entries}}}))
	}
	// Output:
	// all [{meat 1} {hide 1}]
	// first [{meat 1}]
}

func ExampleEntry() {
	// The gem takes its 1 in 128, and the weights divide the rest.
	entries := []loot.Entry{
		{Item: "gem", Chance: "1/128"},
		{Item: "ore", Weight: "9", Count: "2-4"},
		{Item: loot.Nothing, Weight: "1"},
	}
	fmt.Println(rollOnce(loot.Table{Name: "vein", Groups: []loot.Group{{Entries: entries}}}))
	// Output: [{ore 4}]
}

// Drops of one item merge.
func ExampleDrop() {
	arrows := loot.Group{Rolls: "3", Entries: []loot.Entry{{Item: "arrow", Count: "20"}}}
	for _, drop := range rollOnce(loot.Table{Name: "quiver", Groups: []loot.Group{arrows}}) {
		fmt.Println(drop.Count, drop.Item)
	}
	// Output: 60 arrow
}

func ExampleItem() {
	item := must(boss()).Item("axe")
	var meta struct{ Icon string }
	if err := json.Unmarshal(item.Meta, &meta); err != nil {
		log.Fatal(err)
	}
	fmt.Println(item.Name, meta.Icon)
	// Output: Troll Axe axe.png
}

func ExampleSet() {
	set := must(boss())
	fmt.Println(set.Tables(), set.Tracks())
	_, err := set.Roller("trol")
	fmt.Println(err)
	// Output:
	// [troll] [pet]
	// unknown table "trol" (did you mean "troll"?)
}

// Roll appends, so one slice can gather the drops of a whole fight.
func ExampleRoller() {
	troll, rng := must(must(boss()).Roller("troll")), alias.NewRand(1)
	var player loot.State
	var drops []loot.Drop
	for range 2 {
		drops = must(troll.Roll(drops, rng, nil, &player))
	}
	fmt.Println(drops)
	// Output: [{gold 16} {club 1} {gold 17} {club 1}]
}

func ExampleVar() {
	set := must(loot.Compile(loot.Rules{
		Vars: []loot.Var{{Name: "season", Default: loot.Text("winter")}},
		Tables: []loot.Table{{Name: "tree", Groups: []loot.Group{{Mode: loot.First, Entries: []loot.Entry{
			{Item: "apple", When: `season == "autumn"`},
			{Item: "stick"},
		}}}}},
	}))
	fmt.Println(must(set.Roller("tree")).Roll(nil, alias.NewRand(1), nil, nil))
	// Output: [{stick 1}] <nil>
}

func ExampleVars() {
	vars := must(boss()).NewVars()
	fmt.Println(vars.Parse("level", "40"))
	fmt.Println(vars.Set("level", loot.Text("high")))
	for name, value := range vars.All() {
		fmt.Println(name, value)
	}
	// Output:
	// <nil>
	// variable "level" holds a number, not a text
	// level 40
}

func ExampleValue() {
	values := []loot.Value{loot.Number(0.5), loot.Text("fire"), loot.Bool(true)}
	fmt.Println(string(must(json.Marshal(values))))
	// Output: [0.5,"fire",true]
}

func ExampleState() {
	troll := must(must(boss()).Roller("troll"))
	row := []byte(`{"version":1,"pity":{"last_season":41,"pet":1}}`)

	var player loot.State
	if err := json.Unmarshal(row, &player); err != nil {
		log.Fatal(err)
	}
	must(troll.Roll(nil, alias.NewRand(1), nil, &player))
	row = must(json.Marshal(player))

	fmt.Println(string(row))
	// Output: {"version":1,"pity":{"last_season":41,"pet":2}}
}

func ExampleLive() {
	deployed := loot.Entry{Item: "gold"}
	live := must(loot.NewLive(func() (*loot.Set, error) {
		groups := []loot.Group{{Entries: []loot.Entry{deployed}}}
		return loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "pot", Groups: groups}}})
	}))

	deployed.Chance = "5"
	if err := live.Reload(); err != nil {
		fmt.Println("keeping the old rules:", err)
	}
	fmt.Println(must(live.Current().Roller("pot")).Roll(nil, alias.NewRand(1), nil, nil))
	// Output:
	// keeping the old rules: table "pot", group 1, entry 1: chance "5" is over 100% (did you mean "5%"?)
	// [{gold 1}] <nil>
}

func ExampleReceipt() {
	set := must(boss())
	troll, rng := must(set.Roller("troll")), alias.NewRand(1)
	var player loot.State

	receipt, err := troll.Record(rng, nil, &player)
	if err != nil {
		log.Fatal(err)
	}
	stored := must(json.Marshal(receipt))

	// Later, on any machine that has the same rules:
	var disputed loot.Receipt
	if err := json.Unmarshal(stored, &disputed); err != nil {
		log.Fatal(err)
	}
	drops, after, err := set.Replay(&disputed)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(drops, after.Counter("pet"))

	disputed.Drops[0].Count = 5000
	_, _, err = set.Replay(&disputed)
	fmt.Println(errors.Is(err, loot.ErrBadReceipt))
	// Output:
	// [{gold 16} {club 1}] 1
	// true
}

func trollKill() loot.Explanation {
	set := must(boss())
	return must(set.Explain(must(must(set.Roller("troll")).Record(alias.NewRand(1), nil, new(loot.State)))))
}

func ExampleExplanation() {
	set := must(boss())
	receipt := must(must(set.Roller("troll")).Record(alias.NewRand(1), nil, new(loot.State)))
	fmt.Print(must(set.Explain(receipt)))
	// Output:
	// table troll
	//   group purse (all)
	//     gold: 100%, hit
	//     drop gold x16
	//   group gear (pick)
	//     when level >= 10: false (for axe)
	//     club: 100%, hit
	//     drop club x1
	//   group rare (pick)
	//     pet: 1% (pity pet, attempt 1)
	//     nothing: 99%, hit (no entry)
}

func ExampleStep() {
	for _, step := range trollKill() {
		if step.Kind == loot.StepCondition && !step.Hit {
			fmt.Println(step)
		}
	}
	// Output: when level >= 10: false (for axe)
}

func ExampleStepKind() {
	counts := map[loot.StepKind]int{}
	for _, step := range trollKill() {
		counts[step.Kind]++
	}
	fmt.Println(counts[loot.StepGroup], "groups,", counts[loot.StepDrop], "drops")
	// Output: 3 groups, 2 drops
}

func ExampleErrorList() {
	_, err := loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "chest", Groups: []loot.Group{{
		Entries: []loot.Entry{{Item: "gem", Weight: "-1"}, {From: "chets"}},
	}}}}})
	var list *loot.ErrorList
	if errors.As(err, &list) {
		for _, e := range list.Errors {
			fmt.Println(e.Msg)
		}
	}
	// Output:
	// table "chest", group 1, entry 1: weight "-1" is negative
	// table "chest", group 1, entry 2: unknown table "chets" (did you mean "chest"?)
}

// A loader for a format of the game's own says where each part came from.
func ExampleOrigin() {
	origin := &loot.Origin{
		Pos:    loot.Pos{File: "chest.toml", Line: 1, Column: 1},
		Fields: map[string]loot.Pos{"chance": {File: "chest.toml", Line: 2, Column: 10}},
	}
	groups := []loot.Group{{Entries: []loot.Entry{{Item: "gem"}}}}
	_, err := loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "chest", Chance: "120%", Groups: groups, Origin: origin}}})
	fmt.Println(err)
	// Output: chest.toml:2:10: table "chest": chance "120%" is over 100%
}

func ExampleError() {
	_, err := loot.Compile(loot.Rules{Tables: []loot.Table{
		{Name: "chest", Origin: &loot.Origin{Pos: loot.Pos{File: "chest.toml", Line: 7}}},
	}})
	var first *loot.Error
	if errors.As(err, &first) {
		fmt.Println("line", first.Pos.Line, "-", first.Msg)
	}
	// Output: line 7 - table "chest": has no groups
}

func ExamplePos() {
	fmt.Println(loot.Pos{File: "boss.yaml", Line: 12, Column: 9})
	// Output: boss.yaml:12:9
}
