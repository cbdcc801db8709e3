package odds

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
)

// A certainty is the most rolls that an item of the model can take.
type certainty struct {
	item    int32
	within  float64
	repeats bool    // from any state, and not only from the player's
	slots   slotSet // that it rests on; none if every roll drops the item anyway
}

// certainties returns those of a table. An item may have several.
func (m *model) certainties(table int) (all []certainty) {
	for _, part := range m.independent(m.open(table)) {
		plain, chains := m.subchains(part)
		for _, g := range plain {
			if g.sure {
				all = append(all, certainty{g.item, 1, true, ""})
			}
		}
		for _, s := range chains {
			s, twins := m.withoutTwins(s)
			c := m.build(s, m.limits(s))
			known := map[string]certainty{} // by the payloads that are sure to drop an item
			for _, item := range slices.Sorted(maps.Keys(s.items)) {
				key := c.sureKey(item)
				found, ok := known[key]
				if !ok || c.partial {
					found = certainty{within: m.most(s, c, item), slots: s.slots}
					// The hits from a box are those of a player who has missed from the start.
					found.repeats = !math.IsInf(found.within, 1) && !c.partial && !m.hasBox(s) && c.MostFromAnyState(c.sure(item)) == found.within
					known[key] = found
				}
				for _, t := range append(twins[item], twin{item: item}) {
					found.item = t.item
					all = append(all, found)
				}
			}
		}
	}
	return slices.DeleteFunc(all, func(c certainty) bool { return math.IsInf(c.within, 1) })
}

// guarantees returns the most rolls that each item of a table can take, by id,
// for those that have such a number.
func (m *model) guarantees(table int) map[string]float64 {
	most := map[string]float64{}
	for _, c := range m.certainties(table) {
		id := m.plan.Items[c.item].ID
		most[id] = min(orNever(most, id), c.within)
	}
	return most
}

func (c *chain) sureKey(item int32) string {
	var key []byte
	for _, s := range c.sources[item] {
		if s.sure {
			key = binary.AppendVarint(key, int64(s.payload))
		}
	}
	return string(key)
}

// most returns the most rolls that an item can take, or +Inf, given a chain of
// the subchain. That depends on even the unlikeliest path, so none may be cut off.
func (m *model) most(s subchain, c *chain, item int32) float64 {
	var stops []int32
	if c.partial {
		for _, nodes := range c.cut {
			stops = append(stops, nodes...)
		}
	}
	most, stopped := c.Most(c.sure(item), stops)
	if !stopped {
		return most
	}
	if most, ok := m.mostAlongTrack(s, item); ok {
		return most
	}
	limits := m.limits(s)
	for slot, limit := range limits {
		limits[slot] = max(limit, s.spans[slot].shape)
	}
	return m.most(s, m.build(s, limits), item)
}

// mostAlongTrack finds the most without building the chain, if that has a single
// track which every roll that misses the item raises by the same step.
//
// Until a hit is forced, a higher counter only takes outcomes away. So the
// counters at which a roll can miss come first, and bisection finds the last.
func (m *model) mostAlongTrack(s subchain, item int32) (most float64, ok bool) {
	tracks := slices.Collect(s.slots.below(len(m.start)))
	if len(tracks) != 1 || s.slots.len() != 1 || s.spans[tracks[0]].late {
		return 0, false
	}
	slot := tracks[0]
	start, top := m.start[slot], s.spans[slot].top
	defer func(was int64) { m.start[slot] = was }(start)
	s.horizon = 1
	afterMiss := func(counter int64) (counters []int64) {
		m.start[slot] = counter
		c := m.build(s, map[int]int64{slot: top})
		for _, state := range c.Missable(c.sure(item)) {
			counters = append(counters, int64(c.Rank(state)))
		}
		return counters
	}
	first := afterMiss(start)
	if len(first) != 1 || first[0] <= start {
		return 0, false
	}
	step := first[0] - start
	// A roll can miss after lo misses. If it can after hi, the counter is at its top.
	lo, hi := int64(0), (top-start-1)/step+1
	counterAt := func(misses int64) int64 { return start + min(misses*step, top-start) }
	if after := afterMiss(top); len(after) > 0 {
		return math.Inf(1), slices.Equal(after, []int64{top})
	}
	// The first to try is 1, where a reset cannot pass for a step.
	for mid := int64(1); lo < mid && mid < hi; mid = lo + (hi-lo)/2 {
		switch after := afterMiss(counterAt(mid)); {
		case len(after) == 0:
			hi = mid
		case slices.Equal(after, []int64{counterAt(mid + 1)}):
			lo = mid
		default:
			return 0, false
		}
	}
	return float64(hi + 1), true
}
