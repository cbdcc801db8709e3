// Package dynamic draws items by weights that change.
//
// A [Table] holds items numbered from 0, and a [Picker] holds them by key.
// Setting a weight, adding an item and drawing each take constant time on
// average, whatever the weights. Draws follow the current weights exactly:
// nothing is rounded, so nothing drifts, over the whole range of float64.
// Now and then one update takes O(n) time, as an append to a slice does.
//
// Any number of goroutines may draw and read at once, each with its own
// [alias.Rand], or with nil for fresh randomness. A change needs the table to
// itself, as under a [sync.RWMutex].
//
// For weights that seldom change, [alias.Table] is faster and needs no lock. For
// up to 32 weights that change before every draw, [alias.Choose] is faster.
//
// The same seed, weights and changes give the same items on every platform and in
// every release. The order of the changes matters: two tables that reached the
// same weights by different routes have the same odds, but draw different items
// from one seed. So to resume a run, save the table itself and not just its
// weights. JSON, YAML, XML and gob can save a Table or a Picker.
package dynamic

import (
	"fmt"
	"math"

	"github.com/alias/alias"
)

// maxItems is 2^31-1, or on a 32-bit platform more than memory can hold.
const maxItems = min(math.MaxInt32, math.MaxInt/16)

var errTooMany = fmt.Errorf("%w: the limit is %d", alias.ErrTooMany, maxItems)

// A Table draws the items 0 to Len()-1 by weights that can change.
// The zero Table is empty and ready to use. Do not copy a Table after use.
type Table struct {
	items []item
	live  uint32 // items with a positive weight

	// Every group's members, each a run of this one slice.
	members   []uint32
	used      int    // members[used:] belongs to no group
	indexMask uint32 // the bits of a member that are its item's index

	// groups[k] is the group of level base+k, except for groups[tailIndex].
	groups []group
	base   level

	// inUse has a bit for each group, so that a deal can skip most empty ones.
	// A group whose bit is clear has neither items nor room.
	inUse []uint64

	lottery
	sum exactSum // with the lottery's changes, the sum of all weights
}

// New returns a table of the given weights, which it neither keeps nor changes.
// The slice may be empty, and every weight may be zero. Integers above 2^53 are
// rounded to the nearest float64.
//
// A negative, infinite or NaN weight gives an [*alias.WeightError], and more
// than 2^31-1 weights give [alias.ErrTooMany].
func New[W alias.Weight](weights []W) (*Table, error) {
	if len(weights) > maxItems {
		return nil, errTooMany
	}
	t := &Table{items: makeItems(len(weights), len(weights))}
	for i, w := range weights {
		weight := float64(w)
		if !valid(weight) {
			return nil, &alias.WeightError{Index: i, Value: weight}
		}
		t.items[i].setWeight(weightBits(weight))
	}
	t.countItems()
	t.repack()
	t.deal()
	return t, nil
}

// countItems gives the items of a new table their places, and sums their weights.
func (t *Table) countItems() {
	for i := range t.items {
		it := &t.items[i]
		if it.weight() == 0 {
			continue
		}
		l := rankOf(it.weight()).level()
		if !t.spans(l) {
			t.span(l)
		}
		t.markInUse(uint(l - t.base))
		g := t.group(l)
		it.place = g.len
		g.len++
		t.live++
		t.sum.addWeight(rankOf(it.weight()))
	}
}

// Len returns the number of items, those of weight zero included.
func (t *Table) Len() int { return len(t.items) }

// Weight returns the weight of item i. It panics if i is out of range.
func (t *Table) Weight(i int) float64 { return math.Float64frombits(t.items[i].weight()) }

// Total returns the exact sum of the weights, rounded once to the nearest float64.
// It is 0 only if every weight is. It is +Inf if the sum is too large for a
// float64, which does no harm to draws or to [Table.Probability].
func (t *Table) Total() float64 {
	// A subnormal sum has under 53 significant bits, so ldexp never rounds.
	return ldexp(t.total())
}

// Probability returns the chance that a draw gives item i: its weight over the
// rounded total. It panics if i is out of range.
func (t *Table) Probability(i int) float64 { return t.share(t.Weight(i)) }

// Snapshot returns an immutable table of the current weights, in O(n) time.
// It fails with [alias.ErrEmpty] or [alias.ErrAllZero] if nothing has weight.
func (t *Table) Snapshot() (*alias.Table, error) {
	weights := make([]float64, t.Len())
	for i := range weights {
		weights[i] = t.Weight(i)
	}
	return alias.New(weights)
}
