package dynamic

import (
	"math/bits"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
)

// An item is a weight and its place in its group. The weight is kept in halves
// because a uint64 would pad the struct from 12 bytes to 16.
type item struct {
	lo, hi uint32
	place  uint32
}

func (it *item) weight() uint64          { return uint64(it.lo) | uint64(it.hi)<<32 }
func (it *item) setWeight(weight uint64) { it.lo, it.hi = uint32(weight), uint32(weight>>32) }

// makeItems returns n items of weight zero, with room for more. Updates reach them
// at random, so huge pages spare a large table many misses of the TLB.
func makeItems(n, capacity int) []item {
	items := make([]item, n, capacity)
	kernel.AskForHugePages(unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(items))), capacity*int(unsafe.Sizeof(item{})/4)))
	return items
}

// A group lists the items of one level, in Table.members[start:start+len].
type group struct {
	start    int
	len, cap uint32
	room     uint64 // what its tickets are worth: see roomBits
}

// tailIndex is the place in Table.groups of the tail, which counts the items of
// the lightest groups and holds their tickets. It has no members of its own.
const tailIndex = 0

func (t *Table) tail() *group { return &t.groups[tailIndex] }

// member packs an item's index under as much of its weight's head as fits, so
// that nearly every draw is settled by one load.
func (t *Table) member(i int, r rank) uint32 { return r.head()&^t.indexMask | uint32(i) }

// group returns the group of a level that t spans.
func (t *Table) group(l level) *group { return &t.groups[l-t.base] }

// spans reports whether a level has a group.
func (t *Table) spans(l level) bool { return l > t.base && int(l-t.base) < len(t.groups) }

// span makes groups as far as a level, and a margin more so that this is rare.
func (t *Table) span(l level) {
	margin := level(2*steps + len(t.groups)/4)
	base, last := t.base, t.base+level(len(t.groups))-1
	if len(t.groups) == 0 || l <= base {
		base = max(l-margin, -1)
	}
	if len(t.groups) == 0 || l > last {
		last = min(l+margin, topLevel)
	}
	groups := make([]group, last-base+1)
	if len(t.groups) > 0 {
		groups[tailIndex] = *t.tail()
		copy(groups[t.base-base+1:], t.groups[1:])
	}
	for i, index := range t.tickets {
		if index != tailIndex {
			t.tickets[i] += uint16(t.base - base)
		}
	}
	t.base, t.groups = base, groups
	t.findShortcuts()
	t.inUse = make([]uint64, (len(groups)+63)/64)
	for index := 1; index < len(groups); index++ {
		if g := &groups[index]; g.len != 0 || g.room != 0 {
			t.markInUse(uint(index))
		}
	}
}

func (t *Table) markInUse(index uint) { t.inUse[index/64] |= 1 << (index % 64) }

// putMember writes item i, of rank r, at its place in its group.
func (t *Table) putMember(i int, r rank) {
	t.members[t.group(r.level()).start+int(t.items[i].place)] = t.member(i, r)
}

// leave takes the item at place out of a level's group, whose last member moves there.
func (t *Table) leave(l level, place uint32) {
	g := t.group(l)
	g.len--
	last := t.members[g.start+int(g.len)]
	t.members[g.start+int(place)] = last
	t.items[last&t.indexMask].place = place
}

// join gives an item, whose weight is already set, the next place in a level's
// group. A full group moves to the free end of t.members.
func (t *Table) join(it *item, l level) {
	if !t.spans(l) {
		t.span(l)
	}
	t.markInUse(uint(l - t.base))
	g := t.group(l)
	it.place = g.len
	if g.len++; g.len <= g.cap {
		return
	}
	size := g.len + g.len/2 + 1
	if int(size) >= len(t.members)-t.used {
		t.repack()
		return
	}
	copy(t.members[t.used:], t.members[g.start:][:g.cap])
	g.start, g.cap = t.used, size
	t.used += int(size)
}

// membersFor returns the size of Table.members. Small groups vary most in size,
// so a small table gets more to spare, up to 4 KB.
func membersFor(items, groups int) int {
	const small = 1024
	return max(2*(items+groups), min(2*items+groups*min(items, 8), small))
}

// repack lays the groups out afresh, each with a quarter or a few places to
// spare, and so wins back the space that they left behind as they grew or shrank.
// Items keep their places, so no draw can tell. About a third of t.members is then
// free, which takes a number of updates proportional to its size to use up.
func (t *Table) repack() {
	if 2*(len(t.items)+len(t.groups)) > len(t.members) {
		t.members = make([]uint32, membersFor(cap(t.items), len(t.groups)))
		kernel.AskForHugePages(t.members)
	}
	unclaimed := max(len(t.members)/3*2-len(t.items)-(len(t.items)+3)/4, 0)
	spare := uint32(min(unclaimed/max(len(t.groups), 1), 6))
	t.used = 0
	for index := 1; index < len(t.groups); index++ {
		g := &t.groups[index]
		g.start, g.cap = t.used, g.len+max((g.len+3)/4, spare)
		t.used += int(g.cap)
	}
	t.indexMask = 1<<bits.Len(uint(max(len(t.items), 1)-1)) - 1
	for i := range t.items {
		if weight := t.items[i].weight(); weight != 0 {
			t.putMember(i, rankOf(weight))
		}
	}
}
