// Package build turns weights into the columns of an alias table.
package build

// An item's share is its weight scaled so that the shares add up to n columns.
// The build counts shares in integer units, so that no remainder can drift.
// Seeded draws depend on every step of it: see docs/spec/draws.md.
const (
	fullColumn = 1 << 32  // in units
	minAccept  = 0x1p-126 // the least normal float32, since GPUs flush smaller ones to zero
)

// The range of a total that can be built from.
const (
	minTotal = 0x1p-900
	maxTotal = 0x1p900
)

// Columns fills accept and alias from weights, whose [Sum] is total, and returns
// how many weights are positive. The total must lie from minTotal to maxTotal.
//
// excess and order are scratch space, with an element for each weight at least.
// excess may be the memory of weights.
func Columns(accept []float32, alias []int32, weights []float64, total float64, excess []int64, order []uint32) (drawable int) {
	n := len(weights)
	excess = excess[:n] // each item's units beyond one column
	surplus, zeros := apportion(accept, excess, weights, factorFor(n, total))
	surplus = trimLarge(excess, surplus)
	trimSmall(accept, excess, surplus)
	pair(accept, alias, excess, order[:n])
	return n - zeros
}
