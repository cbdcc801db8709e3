// Package loot rolls a game's drop tables and gacha banners: groups of entries
// with chances or weights, conditions, nested tables, pity and boxes.
//
// A [Set] and its Rollers never change, and any number of goroutines may share
// them. A [State] and a random source belong to one goroutine at a time. [Vars]
// may be shared while nobody sets them.
//
// [Compile] makes a Set from [Rules] written as Go values, and package
// [github.com/alias/alias/loot/lootfile] makes one from YAML, JSON or
// CSV. Then [Roller.Roll] takes randomness, variables and a player's State,
// and appends the drops to a slice. [Roller.RollEach] also lists them in order, and
// [Roller.Record] keeps a [Receipt], which [Set.Replay] verifies and [Set.Explain]
// spells out. [Live] swaps in new rules while a server runs.
//
// The same rules, variables, state and random words give the same drops on
// every architecture and in every release.
package loot
