package sheet

import (
	"hash/maphash"
	"slices"
)

// An itemIndex numbers items in order of first appearance. With a map in its
// place, a list of ten million items takes twice as long to read.
type itemIndex struct {
	items []string
	slots []slot // open addressing
}

type slot struct{ hash, number uint32 } // numbers count from 1, so 0 is free

var seed = maphash.MakeSeed()

func (x *itemIndex) number(item string) int {
	if old := x.slots; len(x.items) >= len(old)/4*3 {
		x.slots, x.items = make([]slot, max(16, 2*len(old))), slices.Grow(x.items, len(x.items))
		for _, s := range old {
			if s.number != 0 {
				*x.find(s.hash, "") = s // no item is ""
			}
		}
	}
	hash := uint32(maphash.String(seed, item))
	s := x.find(hash, item)
	if s.number == 0 {
		x.items = append(x.items, item)
		*s = slot{hash, uint32(len(x.items))}
	}
	return int(s.number - 1)
}

// find returns the slot of an item, or the free one where it belongs.
func (x *itemIndex) find(hash uint32, item string) *slot {
	for i := hash; ; i++ {
		if s := &x.slots[i&uint32(len(x.slots)-1)]; s.number == 0 || s.hash == hash && x.items[s.number-1] == item {
			return s
		}
	}
}
