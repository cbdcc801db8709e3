package sheet

import (
	"hash/maphash"
	"slices"
)

// A tally adds up the weights of each item, in order of first appearance.
// With a map in its place, a list of ten million items takes twice as long to read.
type tally struct {
	items   []string
	weights []float64
	merged  int    // the items before this are all different
	slots   []slot // of those, by open addressing
	touched uint32 // keeps the loads that warm the cache
}

type slot struct{ hash, number uint32 } // numbers count from 1, so 0 is free

// mergeBatch items are looked up together, so that their cache misses overlap.
const mergeBatch = 256

var seed = maphash.MakeSeed()

func (t *tally) add(item string, weight float64) {
	if t.items, t.weights = append(t.items, item), append(t.weights, weight); len(t.items) == t.merged+mergeBatch {
		t.merge()
	}
}

// merge folds the items that were added since the last call into those before them.
func (t *tally) merge() {
	if old := t.slots; len(t.items) >= len(old)/4*3 {
		t.slots = make([]slot, max(2*mergeBatch, 2*len(old)))
		t.items, t.weights = slices.Grow(t.items, len(t.items)), slices.Grow(t.weights, len(t.items)) // append alone copies far more
		for _, s := range old {
			if s.number != 0 {
				*t.find(s.hash, "") = s // no item is ""
			}
		}
	}
	var hashes [mergeBatch]uint32
	items, weights := t.items[t.merged:], t.weights[t.merged:]
	for i, item := range items {
		hashes[i] = uint32(maphash.String(seed, item))
	}
	for _, hash := range hashes {
		t.touched += t.slots[hash&uint32(len(t.slots)-1)].number
	}
	for i, item := range items {
		if s := t.find(hashes[i], item); s.number != 0 {
			t.weights[s.number-1] += weights[i]
		} else {
			t.items[t.merged], t.weights[t.merged] = item, weights[i]
			t.merged++
			*s = slot{hashes[i], uint32(t.merged)}
		}
	}
	t.items, t.weights = t.items[:t.merged], t.weights[:t.merged]
}

// find returns the slot of an item, or the free one where it belongs.
func (t *tally) find(hash uint32, item string) *slot {
	for i := hash; ; i++ {
		if s := &t.slots[i&uint32(len(t.slots)-1)]; s.number == 0 || s.hash == hash && t.items[s.number-1] == item {
			return s
		}
	}
}
