package loot

import (
	"slices"

	"github.com/alias/alias/loot/internal/plan"
)

// searched is how many of a roll's drops are merged by looking through them. The
// rest are indexed in the workspace, so merging never takes quadratic time.
const searched = 16

// itemBit is shared by many items, so it can only show that one has not dropped.
func itemBit(index int32) uint64 { return 1 << (index & 63) }

// drop adds copies of an item to the roll. Compile has bounded the merged counts.
func (r *run) drop(room []Drop, index int32, count int64) {
	item := &r.set.plan.Items[index]
	if item.NoStack {
		r.spilled = slices.Grow(r.spilled, max(0, r.drops+int(count)-len(room)-len(r.spilled)))
		for range count {
			r.add(room, Drop{item.ID, 1})
		}
		return
	}
	if r.seen&itemBit(index) != 0 {
		for i := range min(r.drops, searched) {
			if d := r.dropAt(room, i); d.Item == item.ID {
				d.Count += count
				return
			}
		}
	}
	if r.drops < searched {
		r.seen |= itemBit(index)
	} else if at := r.workspace().place(index, r.drops, len(r.set.plan.Items)); at < r.drops {
		r.dropAt(room, at).Count += count
		return
	}
	r.add(room, Drop{item.ID, count})
}

func (r *run) add(room []Drop, d Drop) {
	if r.drops < len(room) {
		room[r.drops] = d
	} else {
		r.spilled = append(r.spilled, d)
	}
	r.drops++
}

func (r *run) dropAt(room []Drop, i int) *Drop {
	if i < len(room) {
		return &room[i]
	}
	return &r.spilled[i-len(room)]
}

// A workspace holds what a large roll cannot keep on the stack.
type workspace struct {
	counters   []int64
	candidates stack[plan.Candidate]
	hits       stack[int]
	at         []int   // by item: the index of its drop, or 0
	placed     []int32 // the items that are not 0 in at
}

func (r *run) workspace() *workspace {
	if r.work == nil {
		if r.work, _ = r.set.workspaces.Get().(*workspace); r.work == nil {
			r.work = &workspace{counters: make([]int64, len(r.set.plan.Tracks))}
		}
	}
	return r.work
}

func (r *run) release() {
	w := r.work
	for _, item := range w.placed {
		w.at[item] = 0
	}
	w.placed = w.placed[:0]
	r.set.workspaces.Put(w)
}

// place returns the index of an item's drop, which is next if the item is new.
// The searched drops come first, so next is never 0.
func (w *workspace) place(item int32, next, items int) int {
	if w.at == nil {
		w.at = make([]int, items)
	}
	if w.at[item] == 0 {
		w.at[item] = next
		w.placed = append(w.placed, item)
	}
	return w.at[item]
}

// A stack lends space to nested groups.
type stack[T any] struct {
	space []T
	used  int
}

// push returns an empty slice with room for n. When the stack grows, earlier
// borrowers keep the old array, so nothing needs copying.
func (s *stack[T]) push(n int) []T {
	start := s.used
	if s.used += n; s.used > len(s.space) {
		s.space = make([]T, max(s.used, 2*len(s.space)))
	}
	return s.space[start:start:s.used]
}

func (s *stack[T]) pop(n int) { s.used -= n }
