// Package alias draws items at random by weight.
//
// Build a [Table] once with [New], and fill slices with draws from it with
// [Sampler.SampleBatch]. A draw is the index of an item, and takes constant time.
//
//	table, err := alias.New([]float64{70, 24, 5, 1})
//	if err != nil {
//		log.Fatal(err)
//	}
//	sampler := table.Sampler(1) // 1 is the seed
//	draws := make([]int, 12)
//	sampler.SampleBatch(draws) // [0 0 1 0 1 0 1 0 0 0 0 0]
//
// For weights that change between draws, use package
// [github.com/alias/alias/dynamic]. For a game's drop tables, with pity,
// conditions and published odds, use package [github.com/alias/alias/loot].
//
// # Other draws
//
//   - [Table.Sample] draws one item, and a [Picker] returns your own values.
//   - [Choose] draws once from a slice of weights, without building a table.
//   - [Table.SampleDistinct] draws no item twice.
//   - [Table.Counts] says only how often each item comes up.
//   - [Resample] shares out a slice among the items in exact proportion.
//
// # Crowds
//
// One call draws for every member of a crowd, such as NPCs or particles:
//
//   - [FillTable], if they share a table.
//   - [FillBank], if each uses one of the tables of a [Bank].
//   - [FillMasked], if each may draw only some items of that table.
//   - [FillDistinct], if each draws several different items of that table.
//   - [FillRows], [FillColumns] or [FillLogits], if each has scores of its own.
//     A [Filter] keeps only the allowed items, or the best ones.
//
// # Randomness
//
// A [Rand] is a seeded stream. The same weights, seed and calls give the same
// items on every CPU and in every release, however the draws are split into
// batches. Pass a nil Rand for fresh randomness that needs no seed. Give a crowd
// [Keys] in place of a Rand, and no member's draw depends on the others.
//
// A Rand can be predicted from its output. Where players must not be able to
// foresee a draw, give [Table.SampleFrom] a [math/rand/v2.ChaCha8].
//
// # Goroutines
//
// Goroutines may share a Table, a Bank or a Picker, because drawing does not
// change it. A Rand, a [Sampler], a [Builder] or a [BankBuilder] belongs to one
// goroutine at a time. [NewStream] gives each worker a Rand of its own.
//
// # Accuracy
//
// A table draws every item of probability 1e-30 or more at that probability, to
// within a relative 2⁻²². An item with a smaller positive weight can still be
// drawn. An item of weight zero is never drawn.
package alias
