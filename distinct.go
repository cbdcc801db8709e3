package alias

import (
	"fmt"
	"math"
	"slices"
	"sync"
)

// fewDistinct is the most distinct items that are drawn without allocating.
// It also picks the method, so seeded draws depend on it.
const fewDistinct = 128

// SampleDistinct draws len(dst) items without replacement, in order: each by
// its share of [Table.Probabilities] among the items not yet drawn. Asking for
// them all gives a weighted shuffle.
//
// An item's chance of being among k is therefore not k times its probability.
// Of weights 6, 3 and 1, two draws include the last 41 times in 140. Items
// whose probability is under 2⁻¹²⁶/n all have that much in the table, and so
// come last in an order that ignores their weights.
//
// It takes about O(len(dst)) time. Where the items already drawn hold nearly all
// the weight it takes a few passes over the table instead, however steep the
// weights. Up to 128 items, it allocates nothing.
//
// If fewer than len(dst) items have a positive weight, the error matches
// [ErrTooFew], and dst and r are unchanged.
func (t *Table) SampleDistinct(r *Rand, dst []int) error {
	if err := t.checkDistinct(len(dst)); err != nil {
		return err
	}
	r = r.orFresh()
	if len(dst) > fewDistinct {
		t.sampleMany(r, dst)
		return nil
	}
	var seen fewItems
	var have int
	if t.Len() <= 64*len(seen) {
		have = t.drawUnseen(r, dst, seen[:])
	} else {
		have = t.drawUnlisted(r, dst, &seen)
	}
	if have < len(dst) {
		t.drawByClocks(r, dst[have:], &seen, dst[:have])
	}
	return nil
}

func (t *Table) checkDistinct(k int) error {
	if k > t.drawable {
		return fmt.Errorf("%w: %d distinct asked for, but only %d can be drawn", ErrTooFew, k, t.drawable)
	}
	return nil
}

// maxRepeats is how many repeats to put up with: about the cost of a pass over
// the table. Draws are independent, so changing method then biases nothing.
func (t *Table) maxRepeats() int { return t.Len() + 32 }

// fewItems is a filter in front of a short list of items.
type fewItems [64]uint64

func (f *fewItems) add(item int) { f[item>>6&63] |= 1 << (item & 63) }

func (f *fewItems) has(item int, list []int) bool {
	return f[item>>6&63]&(1<<(item&63)) != 0 && slices.Contains(list, item)
}

// drawUnlisted is drawUnseen for a table with more items than seen has bits.
func (t *Table) drawUnlisted(r *Rand, dst []int, seen *fewItems) (have int) {
	for patience := t.maxRepeats(); have < len(dst) && patience > 0; {
		end := have + min(len(dst)-have, patience)
		t.Fill(r, dst[have:end])
		for _, item := range dst[have:end] {
			if !seen.has(item, dst[:have]) {
				seen.add(item)
				dst[have] = item
				have++
			}
		}
		patience -= end - have
	}
	return have
}

// An itemSet has a bit for each item. Pooled ones are empty, so that drawing k
// items of n does not cost the O(n) of making one.
type itemSet []uint64

var itemSets = sync.Pool{New: func() any { return new(itemSet) }}

func (s itemSet) bit(item int) int { return int(s[item>>6] >> (item & 63) & 1) }

// sampleMany draws from t until repeats are too common, then from a table of
// the items left, and so on. Each round takes most of the items or nearly all
// the weight, and probabilities span under 160 powers of two, so there are few.
func (t *Table) sampleMany(r *Rand, dst []int) {
	pooled := itemSets.Get().(*itemSet)
	if words := t.Len()/64 + 1; len(*pooled) < words {
		*pooled = make(itemSet, words)
	}
	seen := *pooled
	have := t.drawUnseen(r, dst, seen)
	if have == len(dst) {
		for _, item := range dst {
			seen[item>>6] = 0
		}
	} else {
		t.drawRest(r, dst[have:], seen)
	}
	itemSets.Put(pooled)
}

// drawUnseen fills dst with items not in seen, and adds them to it, until its
// patience runs out. It returns how many it drew.
func (t *Table) drawUnseen(r *Rand, dst []int, seen itemSet) (have int) {
	for patience := t.maxRepeats(); have < len(dst) && patience > 0; {
		// One at a time, at least this many draws would be made.
		end := have + min(len(dst)-have, patience)
		t.Fill(r, dst[have:end])
		for _, item := range dst[have:end] {
			dst[have] = item
			have += 1 - seen.bit(item)
			seen[item>>6] |= 1 << (item & 63)
		}
		patience -= end - have
	}
	return have
}

// drawRest fills dst with items not in seen, and leaves seen empty.
func (t *Table) drawRest(r *Rand, dst []int, seen itemSet) {
	weights := t.Probabilities()
	items := make([]int32, len(weights))
	for i := range items {
		items[i] = int32(i)
	}
	var builder Builder[float64]
	for {
		left := 0
		for i, w := range weights {
			weights[left], items[left] = w, items[i]
			if w > 0 {
				left += 1 - seen.bit(i)
			}
		}
		clear(seen[:len(weights)/64+1])
		if len(dst) == 0 {
			return
		}
		weights, items = weights[:left], items[:left]
		rest, err := builder.Build(weights)
		if err != nil {
			panic(err) // checkDistinct saw that enough are left
		}
		have := rest.drawUnseen(r, dst, seen)
		for i, column := range dst[:have] {
			dst[i] = int(items[column])
		}
		dst = dst[have:]
	}
}

// drawByClocks fills dst with distinct items that are not in drawn, in one pass over the
// table and with no memory beyond the stack.
//
// Let each item arrive after an exponential time whose rate is its probability:
// the order of arrival is a draw without replacement. An item's probability is
// spread over parts of columns, but the earliest of several exponential times is
// exponential with the sum of their rates, so each part can run by itself.
func (t *Table) drawByClocks(r *Rand, dst []int, seen *fewItems, drawn []int) {
	var all [fewDistinct]float64
	times := all[:len(dst)] // of the leaders in dst, earliest first
	for i := range dst {
		dst[i], times[i] = -1, math.Inf(1)
	}
	last := len(dst) - 1
	run := func(item int, rate float64) {
		if rate == 0 || seen.has(item, drawn) {
			return
		}
		// An exponential is at least its first word, which rules most parts out.
		word := r.Uint32()
		if float64(word)*0x1p-32 >= rate*times[last] {
			return
		}
		time := exponential(word, r) / rate
		place := slices.Index(dst, item)
		if place < 0 {
			place = last
		}
		if time >= times[place] {
			return
		}
		for ; place > 0 && time < times[place-1]; place-- {
			dst[place], times[place] = dst[place-1], times[place-1]
		}
		dst[place], times[place] = item, time
	}
	for column, accept := range t.accept {
		run(column, float64(accept))
		run(int(t.alias[column]), 1-float64(accept))
	}
}

// exponential returns an exponential variate of mean 1 by von Neumann's method,
// which needs no logarithm and so is the same on every architecture: a run of
// falling uniforms below x has an even length with probability e^-x.
func exponential(word uint32, r *Rand) float64 {
	for whole := 0.0; ; whole++ {
		x := uniform(word, r)
		even := true
		for previous := x; ; even = !even {
			next := uniform(r.Uint32(), r)
			if next >= previous {
				break
			}
			previous = next
		}
		if even {
			return whole + x
		}
		word = r.Uint32()
	}
}

// uniform returns a number in [0,1] that starts with word. It has at least 40
// significant bits however small it is, which gives rare items their due.
func uniform(word uint32, r *Rand) float64 {
	x, unit := float64(word), 0x1p-32
	for x < 0x1p40 && unit > 0x1p-256 {
		x = float64(x*0x1p32) + float64(r.Uint32())
		unit *= 0x1p-32
	}
	return float64(x * unit)
}
