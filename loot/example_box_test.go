package loot_test

import (
	"fmt"
	"log"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

func ExampleSet_Box() {
	box := loot.Group{Box: "summer", Entries: []loot.Entry{{Item: "crown"}, {Item: "gem", Count: "10", Copies: "9"}}}
	set := must(loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "pull", Groups: []loot.Group{box}}}}))

	var player loot.State
	fmt.Println(must(must(set.Roller("pull")).Roll(nil, alias.NewRand(1), nil, &player)))
	for _, prize := range must(set.Box("summer", &player)) {
		fmt.Printf("%s x%s: %d of %d left\n", prize.Item, prize.Count, prize.Left, prize.Copies)
	}
	// Output:
	// [{gem 10}]
	// crown x1: 1 of 1 left
	// gem x10: 8 of 9 left
}

func ExampleRoller_RollEach() {
	tenPull := must(must(lootfile.Load("../examples/loot/banner.yaml")).Roller("ten_pull"))
	rng := alias.NewRand(1)
	var player loot.State
	must(0, player.SetCounter("epic", 7))

	var outcome loot.Outcome // reuse it
	if err := tenPull.RollEach(&outcome, rng, nil, &player); err != nil {
		log.Fatal(err)
	}
	for _, r := range outcome.Results {
		fmt.Println(r.Pull, r.Item, r.Count, r.Tables, r.Forced)
	}
	// Output:
	// 1 stardust 15 [ten_pull pull] false
	// 2 stardust 15 [ten_pull pull] false
	// 3 storm_bow 1 [ten_pull pull epic] true
	// 4 stardust 15 [ten_pull pull] false
	// 5 stardust 15 [ten_pull pull] false
	// 6 stardust 15 [ten_pull pull] false
	// 7 stardust 15 [ten_pull pull] false
	// 8 glass_staff 1 [ten_pull pull epic] false
	// 9 stardust 15 [ten_pull pull] false
	// 10 stardust 15 [ten_pull pull] false
}

func ExampleWarning() {
	set := must(loot.Compile(loot.Rules{
		Items:  []loot.Item{{ID: "sword"}},
		Tables: []loot.Table{{Name: "chest", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "swrod"}}}}}},
	}))
	for _, warning := range set.Warnings() {
		fmt.Println(warning.Effect)
		fmt.Println(warning.Advice)
	}
	// Output:
	// table "chest", group 1, entry 1: "swrod" drops as an item of its own, with no description
	// did you mean "sword"? If not, describe it under items
}
