package odds

import (
	"cmp"
	"math"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A subchain is some items of a table, with just the slots that bear on them.
// Leaving the others out keeps unrelated tracks from multiplying the states.
type subchain struct {
	root  *table
	slots slotSet
	items map[int32]bool // nil for all
	spans map[int]span   // by slot

	// perRoll is set for questions on single rolls. Otherwise a chain's hits are
	// those of a player who has missed since the start. The two differ in a box.
	perRoll  bool
	horizon  float64 // if not 0, the chain is only right for so many rolls
	unpooled bool    // keep all entries apart: see layout
}

// A span says how far a track's counter matters.
type span struct {
	top   int64 // from this counter on, all are alike
	shape int64 // from this one on, they allow the same outcomes
	late  bool  // a ramp makes a hit possible that was not
}

// unbounded is a counter that stands for infinity. A track with a ramp on a
// weight and no hard limit has its top near there.
const unbounded = math.MaxInt64 / 2

// split returns a table's groups as tables that share no slot, and so run
// independently of each other once the table's own gate is passed.
func (m *model) split(t *table) []*table {
	var parts []*table
	plain := &table{pass: 1}
	for _, g := range t.groups {
		if g.touches == "" {
			plain.groups = append(plain.groups, g)
			continue
		}
		m.Spend(len(parts) * len(g.touches))
		joined := &table{pass: 1, touches: g.touches}
		parts = slices.DeleteFunc(parts, func(p *table) bool {
			if !p.touches.meets(g.touches) {
				return false
			}
			joined.groups = append(joined.groups, p.groups...)
			joined.touches = joined.touches.union(p.touches)
			return true
		})
		joined.groups = append(joined.groups, g)
		parts = append(parts, joined)
	}
	return append(parts, plain)
}

// subchains sorts the items of a table by the slots that bear on them. It returns
// the marginals of those with none, and a subchain for each other set of slots.
func (m *model) subchains(root *table) (marginals, []subchain) {
	if root.touches == "" {
		return m.tableOdds(root), nil
	}
	tables := m.reach(root)
	spans := spansOf(tables)
	items, itemNeeds, slotNeeds := m.needs(tables, spans)

	var all []subchain
	place, closed := map[slotSet]int{}, map[slotSet]slotSet{}
	plain := map[int32]bool{}
	for _, item := range items {
		direct := itemNeeds[item]
		if direct == "" {
			plain[item] = true
			continue
		}
		slots, ok := closed[direct]
		if !ok {
			slots = m.closure(direct, slotNeeds)
			closed[direct] = slots
		}
		if _, ok := place[slots]; !ok {
			place[slots] = len(all)
			all = append(all, subchain{root: root, slots: slots, items: map[int32]bool{}, spans: spans})
		}
		all[place[slots]].items[item] = true
	}
	// The largest goes first, so that no work is wasted if it is past a limit.
	slices.SortStableFunc(all, func(a, b subchain) int { return cmp.Compare(b.slots.len(), a.slots.len()) })
	if len(plain) == 0 {
		return nil, all
	}
	return m.tableOdds(root).only(plain), all
}

func (m *model) hasBox(s subchain) bool {
	return len(slices.Collect(s.slots.below(len(m.start)))) < s.slots.len()
}

func (y marginals) only(items map[int32]bool) marginals {
	var kept marginals
	for _, g := range y {
		if items == nil || items[g.item] {
			kept = append(kept, g)
		}
	}
	return kept
}

func spansOf(tables []*table) map[int]span {
	spans := map[int]span{}
	for _, t := range tables {
		for _, g := range t.groups {
			for _, c := range g.there {
				if e := &g.Entries[c.Index]; e.Track != nil {
					old, own := spans[e.Track.Slot], spanOf(e, c.Value)
					spans[e.Track.Slot] = span{max(old.top, own.top), max(old.shape, own.shape), old.late || c.Value == 0 && len(e.Track.Ramp) > 0}
				}
			}
		}
	}
	return spans
}

func spanOf(e *plan.Entry, base float64) span {
	if hard := e.Track.Hard; hard > 0 {
		top := min(hard-1, unbounded)
		return span{top: top, shape: top}
	}
	last := e.Effective(base, unbounded)
	top, hi := int64(0), int64(unbounded)
	for top < hi { // ramps only rise
		if mid := top + (hi-top)/2; e.Effective(base, mid) == last {
			hi = mid
		} else {
			top = mid + 1
		}
	}
	if ramps := e.Track.Ramp; e.Weighted && len(ramps) > 0 {
		return span{top: top, shape: min(top, ramps[len(ramps)-1].From)}
	}
	return span{top: top, shape: top}
}

// needs returns the items that can drop, and the slots that decide directly
// whether each item drops and how each slot changes.
func (m *model) needs(tables []*table, spans map[int]span) ([]int32, map[int32]slotSet, map[int]slotSet) {
	var items []int32
	ofTable, ofItem, ofSlot := map[*table]slotSet{}, map[int32]slotSet{}, map[int]slotSet{}
	own := func(e *plan.Entry) slotSet {
		if e.Track == nil || spans[e.Track.Slot].top == 0 {
			return ""
		}
		return setOf(e.Track.Slot)
	}
	for _, t := range slices.Backward(tables) {
		for _, g := range t.groups {
			m.Spend(markov.LookupCost * len(g.there))
			rivals, tiers, topTier := ofTable[t], ofTable[t], !g.Unique
			if g.Box != nil {
				rivals, ofSlot[m.boxSlot(g.Box)] = rivals.union(setOf(m.boxSlot(g.Box))), rivals
			}
			for _, c := range g.there {
				rivals = rivals.union(own(&g.Entries[c.Index]))
			}
			for _, c := range g.there {
				e := &g.Entries[c.Index]
				need := rivals
				// Leading entries with a track and a chance give way to no later one.
				topTier = topTier && e.Track != nil && !e.Weighted
				if g.Mode == plan.All {
					need = ofTable[t].union(own(e))
				} else if topTier {
					tiers = tiers.union(own(e))
					need = tiers
				}
				for slot := range changedBy(e).all() {
					ofSlot[slot] = ofSlot[slot].union(need)
				}
				if inner := g.nested[c.Index]; inner != nil {
					ofTable[inner] = ofTable[inner].union(need)
				} else if g.pays(c.Index) {
					for _, item := range m.paidAs(g, c.Index) {
						known, ok := ofItem[item]
						if !ok {
							items = append(items, item)
						}
						ofItem[item] = known.union(need)
					}
				}
			}
		}
	}
	return items, ofItem, ofSlot
}

func (m *model) closure(slots slotSet, needs map[int]slotSet) slotSet {
	for last := slotSet(""); last != slots; {
		last = slots
		for slot := range last.all() {
			m.Spend(markov.LookupCost + len(slots))
			slots = slots.union(needs[slot])
		}
	}
	return slots
}
