package dynamic

import (
	"fmt"

	"github.com/alias/alias"
)

func (t *Table) checkAndSet(i int, weight float64) error {
	if !t.accepts(i, weight) {
		return t.refusal(i, weight)
	}
	t.set(i, weightBits(weight))
	return nil
}

// set gives item i a weight, as bits.
func (t *Table) set(i int, weight uint64) {
	it := &t.items[i]
	old := it.weight()
	it.setWeight(weight)
	from, to := rankOf(old), rankOf(weight) // for 0, above every level

	if old != 0 {
		t.debit(from)
		if from.level() != to.level() {
			t.leave(from.level(), it.place)
		}
	}
	covered := true
	if weight != 0 {
		if from.level() != to.level() {
			t.join(it, to.level())
		}
		t.putMember(i, to)
		covered = t.credit(to)
	}
	if !covered || t.fallen() {
		t.deal()
	}
}

// debit takes a weight out of the counts and sums.
func (t *Table) debit(r rank) {
	t.live--
	switch l := r.level(); {
	case l > t.tailLevel:
		t.change = t.change.minus(t.inTickets(r))
	case t.near(l):
		t.tail().len--
		t.tailChange = t.tailChange.minus(t.inTickets(r))
	default:
		t.tail().len--
		t.sum.subWeight(r)
	}
}

// credit puts a weight into the counts and sums, once its item is in its group.
// It reports whether there were tickets enough to cover it.
func (t *Table) credit(r rank) (covered bool) {
	t.live++
	l, inTail := r.level(), r.level() <= t.tailLevel
	switch {
	case !t.near(l):
		t.sum.addWeight(r)
	case inTail:
		t.tailChange = t.tailChange.plus(t.inTickets(r))
	default:
		t.change = t.change.plus(t.inTickets(r))
	}
	if !inTail {
		return t.near(l) && t.cover(uint(l-t.base), l)
	}
	t.tail().len++
	return need(t.tailLevel, t.tail().len) <= t.tail().room || t.cover(tailIndex, t.tailLevel)
}

// SetBatch has the effect of Set(items[k], weights[k]) for each k in order,
// and is faster on a large table. If any of those calls would fail, or the slices
// differ in length, it returns an error and changes nothing. The Index of an
// [*alias.WeightError] is items[k], not k.
func (t *Table) SetBatch(items []int, weights []float64) error {
	if len(items) != len(weights) {
		return fmt.Errorf("dynamic: batch has %d items but %d weights", len(items), len(weights))
	}
	for k, i := range items {
		if !t.accepts(i, weights[k]) {
			return fmt.Errorf("%w (update %d of the batch)", t.refusal(i, weights[k]), k)
		}
	}
	for k, i := range items {
		if k%stride == 0 && len(t.items) > cachedItems && len(items)-k >= 3*stride {
			t.prefetchUpdates((*[3 * stride]int)(items[k:]))
		}
		_ = t.Set(i, weights[k]) // checked above
	}
	return nil
}

// Append adds an item and returns its index. The errors are those of [New], and
// leave the table unchanged.
func (t *Table) Append(weight float64) (int, error) {
	i := len(t.items)
	if i == maxItems {
		return 0, errTooMany
	}
	if !valid(weight) {
		return 0, &alias.WeightError{Index: i, Value: weight}
	}
	if i == cap(t.items) {
		// append would double a small slice, past 32 bytes an item.
		t.items = append(makeItems(0, min(i+i/4+4, maxItems)), t.items...)
	}
	t.items = append(t.items, item{})
	if uint32(i) > t.indexMask {
		t.repack()
	}
	t.set(i, weightBits(weight))
	return i, nil
}

func (t *Table) accepts(i int, weight float64) bool {
	return uint(i) < uint(len(t.items)) && valid(weight)
}

// refusal explains an update that t does not accept.
func (t *Table) refusal(i int, weight float64) error {
	if uint(i) >= uint(len(t.items)) {
		return fmt.Errorf("dynamic: no item %d in a table of %d", i, len(t.items))
	}
	return &alias.WeightError{Index: i, Value: weight}
}
