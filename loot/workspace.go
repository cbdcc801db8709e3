package loot

import "github.com/alias/alias/loot/internal/plan"

// A workspace holds what a large roll cannot keep on the stack.
type workspace struct {
	counters   []int64
	candidates stack[plan.Candidate]
	hits       stack[int]
	at         []int   // by item: the index of its drop, or 0
	placed     []int32 // the items that are not 0 in at
	saved      []savedStock
	savedLeft  []int64 // the Left of each of those, end to end
}

// A savedStock is a stock as it was before the roll.
type savedStock struct {
	stock *stock
	total int64
}

func (w *workspace) save(s *stock) {
	s.saved = true
	w.saved, w.savedLeft = append(w.saved, savedStock{s, s.Total}), append(w.savedLeft, s.Left...)
}

// settle ends the saving of stocks, and puts them back as they were if undo is set.
func (w *workspace) settle(undo bool) {
	left := w.savedLeft
	for _, s := range w.saved {
		if s.stock.saved = false; undo {
			s.stock.Total, left = s.total, left[copy(s.stock.Left, left):]
			s.stock.sumBlocks()
		}
	}
	clear(w.saved) // so that the pool keeps no player alive
	w.saved, w.savedLeft = w.saved[:0], w.savedLeft[:0]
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
