package sheet

import (
	"hash/maphash"
	"slices"
	"strings"
)

// An itemIndex numbers items in order of first appearance. It stands in for a
// map[string]int, and holds no pointer for each item: at ten million items the
// garbage collector would spend longer on those than reading takes.
type itemIndex struct {
	seed   maphash.Seed
	text   strings.Builder // all the items, end to end
	ends   []int           // where each ends in text
	slots  []slot          // open addressing, at most three quarters full
	warmth uint32          // what prefetch has read, so that the compiler keeps the loads
}

type slot struct {
	hash   uint32
	number uint32 // of the item, from 1; 0 marks a free slot
}

// reserve makes room for n more items, where n is at most batchSize.
func (x *itemIndex) reserve(n int) {
	if len(x.ends)+n > len(x.slots)/4*3 {
		x.grow()
	}
}

func (x *itemIndex) hash(item string) uint32 { return uint32(maphash.String(x.seed, item)) }

// prefetch brings in the slots of several items at once. In a long list each is a
// cache miss, and looking them up one by one takes half of the time of reading.
func (x *itemIndex) prefetch(hashes []uint32) {
	for _, hash := range hashes {
		x.warmth += x.slots[hash&uint32(len(x.slots)-1)].hash
	}
}

// index returns the number of an item, counted from 0, adding it in reserved room if it is new.
func (x *itemIndex) index(item string, hash uint32) int {
	mask := uint32(len(x.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		switch s := x.slots[i]; {
		case s.number == 0:
			x.text.Grow(len(item)) // doubles, where writing alone would copy far more often
			x.text.WriteString(item)
			x.ends = append(x.ends, x.text.Len())
			x.slots[i] = slot{hash, uint32(len(x.ends))}
			return len(x.ends) - 1
		case s.hash == hash && x.item(int(s.number-1)) == item:
			return int(s.number - 1)
		}
	}
}

func (x *itemIndex) grow() {
	if x.slots == nil {
		x.seed = maphash.MakeSeed()
	}
	old := x.slots
	x.slots = make([]slot, max(2*batchSize, 2*len(old)))
	x.ends = slices.Grow(x.ends, len(x.slots)/4*3-len(x.ends))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		if s.number != 0 {
			i := s.hash & mask
			for x.slots[i].number != 0 {
				i = (i + 1) & mask
			}
			x.slots[i] = s
		}
	}
}

func (x *itemIndex) item(i int) string {
	start := 0
	if i > 0 {
		start = x.ends[i-1]
	}
	return x.text.String()[start:x.ends[i]]
}

// items returns the items in order. They share one block of memory.
func (x *itemIndex) items() []string {
	items := make([]string, len(x.ends))
	for i := range items {
		items[i] = x.item(i)
	}
	return items
}
