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
	slots   []slot // of the items, by open addressing
}

type slot struct{ hash, number uint32 } // numbers count from 1, so 0 is free

var seed = maphash.MakeSeed()

func (t *tally) add(item string, weight float64) {
	if len(t.items) >= len(t.slots)/4*3 {
		t.grow()
	}
	hash := uint32(maphash.String(seed, item))
	s := t.find(hash, item)
	if s.number != 0 {
		t.weights[s.number-1] += weight
		return
	}
	t.items, t.weights = append(t.items, item), append(t.weights, weight)
	*s = slot{hash, uint32(len(t.items))}
}

func (t *tally) grow() {
	t.items, t.weights = slices.Grow(t.items, len(t.items)), slices.Grow(t.weights, len(t.items)) // append alone copies far more
	old := t.slots
	t.slots = make([]slot, max(16, 2*len(old)))
	for _, s := range old {
		if s.number != 0 {
			*t.find(s.hash, "") = s // no item is ""
		}
	}
}

// find returns the slot of an item, or the free one where it belongs.
func (t *tally) find(hash uint32, item string) *slot {
	for i := hash; ; i++ {
		if s := &t.slots[i&uint32(len(t.slots)-1)]; s.number == 0 || s.hash == hash && t.items[s.number-1] == item {
			return s
		}
	}
}
