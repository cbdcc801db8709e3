package odds

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A slotSet is a bitmap of track slots with no trailing zeros, so that equal
// sets are equal strings.
type slotSet string

func setOf(slots ...int) slotSet {
	if len(slots) == 0 {
		return ""
	}
	bitmap := make([]byte, slices.Max(slots)/8+1)
	for _, slot := range slots {
		bitmap[slot/8] |= 1 << (slot % 8)
	}
	return slotSet(bitmap)
}

func (s slotSet) has(slot int) bool { return slot/8 < len(s) && s[slot/8]>>(slot%8)&1 == 1 }

func (s slotSet) union(t slotSet) slotSet {
	if len(s) < len(t) {
		s, t = t, s
	}
	if t == "" || s == t {
		return s
	}
	bitmap := []byte(s)
	for i := range len(t) {
		bitmap[i] |= t[i]
	}
	return slotSet(bitmap)
}

func (s slotSet) meets(t slotSet) bool {
	for i := range min(len(s), len(t)) {
		if s[i]&t[i] != 0 {
			return true
		}
	}
	return false
}

func (s slotSet) len() (n int) {
	for i := range len(s) {
		n += bits.OnesCount8(s[i])
	}
	return n
}

func (s slotSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(s) {
			for b := s[i]; b != 0; b &= b - 1 {
				if !yield(8*i + bits.TrailingZeros8(b)) {
					return
				}
			}
		}
	}
}

// A subchain is some items of a table, with just the tracks that bear on them.
// Leaving the others out keeps unrelated tracks from multiplying the states.
type subchain struct {
	root   *table
	tracks slotSet
	items  map[int32]bool // nil for all
	spans  map[int]span   // by slot

	unpooled bool // keep all entries apart: see layout
}

// A span says how far a track's counter matters.
type span struct {
	top   int64 // from this counter on, all are alike
	shape int64 // from this one on, they allow the same outcomes
}

// unbounded is a counter that stands for infinity. A track with a ramp on a
// weight and no hard limit has its top near there.
const unbounded = math.MaxInt64 / 2

// split returns a table's groups as tables that share no track, and so run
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

// subchains sorts the items of a table by the tracks that bear on them. It returns
// the marginals of those with none, and a subchain for each other set of tracks.
func (m *model) subchains(root *table) (marginals, []subchain) {
	if root.touches == "" {
		return m.tableOdds(root), nil
	}
	tables := m.reach(root)
	spans := spansOf(tables)
	items, itemNeeds, trackNeeds := m.needs(tables, spans)

	var all []subchain
	place, closed := map[slotSet]int{}, map[slotSet]slotSet{}
	plain := map[int32]bool{}
	for _, item := range items {
		direct := itemNeeds[item]
		if direct == "" {
			plain[item] = true
			continue
		}
		tracks, ok := closed[direct]
		if !ok {
			tracks = m.closure(direct, trackNeeds)
			closed[direct] = tracks
		}
		if _, ok := place[tracks]; !ok {
			place[tracks] = len(all)
			all = append(all, subchain{root: root, tracks: tracks, items: map[int32]bool{}, spans: spans})
		}
		all[place[tracks]].items[item] = true
	}
	// The largest goes first, so that no work is wasted if it is past a limit.
	slices.SortStableFunc(all, func(a, b subchain) int { return cmp.Compare(b.tracks.len(), a.tracks.len()) })
	if len(plain) == 0 {
		return nil, all
	}
	return m.tableOdds(root).only(plain), all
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
					spans[e.Track.Slot] = span{max(old.top, own.top), max(old.shape, own.shape)}
				}
			}
		}
	}
	return spans
}

func spanOf(e *plan.Entry, base float64) span {
	if hard := e.Track.Hard; hard > 0 {
		top := min(hard-1, unbounded)
		return span{top, top}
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
		return span{top, min(top, ramps[len(ramps)-1].From)}
	}
	return span{top, top}
}

// needs returns the items that can drop, and the tracks that decide directly
// whether each item drops and how each track moves.
func (m *model) needs(tables []*table, spans map[int]span) ([]int32, map[int32]slotSet, map[int]slotSet) {
	var items []int32
	ofTable, ofItem, ofTrack := map[*table]slotSet{}, map[int32]slotSet{}, map[int]slotSet{}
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
					ofTrack[slot] = ofTrack[slot].union(need)
				}
				if inner := g.nested[c.Index]; inner != nil {
					ofTable[inner] = ofTable[inner].union(need)
				} else if e.Item != plan.None && g.pays(c) {
					known, ok := ofItem[e.Item]
					if !ok {
						items = append(items, e.Item)
					}
					ofItem[e.Item] = known.union(need)
				}
			}
		}
	}
	return items, ofItem, ofTrack
}

func (m *model) closure(tracks slotSet, needs map[int]slotSet) slotSet {
	for last := slotSet(""); last != tracks; {
		last = tracks
		for slot := range last.all() {
			m.Spend(markov.LookupCost + len(tracks))
			tracks = tracks.union(needs[slot])
		}
	}
	return tracks
}
