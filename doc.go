// Package alias draws items at random by weight.
//
// Build a [Table] with [New], and draw from it in constant time, one item at a
// time or a batch at once. [FillTable], [FillBank], [FillMasked], [FillRows] and
// [FillLogits] draw for a crowd whose members share a table, or have their own
// table, mask or scores. They take their randomness from a [Rand], or from
// [Keys], with which no member's draw depends on the others. [FillDistinct] gives
// each member several different items, and [Resample] shares out a crowd in exact
// proportion.
//
// A [Table], [Bank] or [Picker] never changes once built, and any number of
// goroutines may share one, unless a builder made it and is used again. A [Rand],
// a [Sampler] or a builder belongs to one goroutine at a time; [NewStream] gives
// each worker a Rand of its own.
//
// A table draws every item of probability 1e-30 or more at its probability, to
// within a relative 2⁻²². A smaller positive weight stays drawable, and a zero
// weight is never drawn.
//
// The same weights, seed and calls give the same items on every kernel,
// architecture and release, however the draws are split into batches.
//
// A nil Rand means fresh randomness, wherever a Rand is taken.
//
// A Rand is fast but predictable from its output. Where players must not be
// able to foresee a draw, give [Table.SampleFrom] a [math/rand/v2.ChaCha8].
package alias
