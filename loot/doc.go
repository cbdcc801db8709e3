// Package loot rolls a game's drop tables and gacha banners: groups of entries
// with chances or weights, conditions, nested tables, pity and boxes.
//
// Package [github.com/alias/alias/loot/lootfile] loads a [Set] of rules
// from files, and [Compile] makes one from Go values. Take a table's [Roller] from
// the Set, and roll it for a player:
//
//	chest, err := set.Roller("chest")
//	...
//	var player loot.State // pity and boxes; save it with the drops
//	drops, err := chest.Roll(nil, nil, nil, &player)
//
// The first three arguments are a slice to append to, a random source and the
// [Vars] of the roll. A nil source is one that players cannot predict. With a
// seeded source, the same rules, variables and state give the same drops on every
// architecture and in every release.
//
// [Roller.RollEach] also lists the results in order. [Roller.Record] returns a
// [Receipt], which [Set.Replay] verifies and [Set.Explain] spells out. [Live] swaps
// in new rules while a server runs, and package
// [github.com/alias/alias/loot/odds] computes what players can expect.
//
// A Set and its Rollers never change, so any number of goroutines may share them.
// They may share Vars while nobody sets them. A [State] or a seeded source belongs
// to one goroutine at a time.
package loot
