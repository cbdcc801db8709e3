package odds

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/alias/alias/loot/internal/plan"
)

// A Guarantee says that pity or a box makes a new player certain to get at least
// one of some items. A [Disclosure] lists none that another implies.
type Guarantee struct {
	Items []string
	// Within is how many rolls of the table that takes at most. If Among is not
	// empty, no number of rolls is enough, and Within counts drops of those items,
	// as for a featured legend that is certain by the second legend.
	Within float64
	Among  []string
	// Repeats is set if it is known to hold for any so many in a row, and not only
	// for the player's first.
	Repeats bool
}

// A promise is a Guarantee, with its items as a set.
type promise struct {
	items   []int32
	within  float64
	repeats bool
}

// guarantees tries the given sets of items, and those that each track leads to.
func (d discloser) guarantees(sets [][]int32) (all []Guarantee) {
	tables, everything := d.plain.reach(d.root), d.itemsOf(d.root)
	inRolls := d.promises(d.view.Table, append(slices.Clone(sets), d.setsOfTracks(tables)...))
	for _, p := range inRolls {
		if p.within > 1 || len(p.items) < len(everything) {
			all = append(all, Guarantee{d.ids(p.items), p.within, nil, p.repeats})
		}
	}
	for index, t := range d.plain.tables {
		if t == nil || t == d.root {
			continue
		}
		own := slices.DeleteFunc(d.setsOfTracks([]*table{t}), func(set []int32) bool {
			return slices.ContainsFunc(inRolls, func(p promise) bool { return isSubset(p.items, set) })
		})
		if len(own) == 0 || !d.dropsCountRolls(t) {
			continue
		}
		among := d.itemsOf(t)
		for _, p := range d.promises(index, own) {
			if len(p.items) < len(among) {
				all = append(all, Guarantee{d.ids(p.items), p.within, d.ids(among), p.repeats})
			}
		}
	}
	return all
}

// setsOfTracks returns two sets for each track in the tables: what its entries
// drop, and that together with all that can take the place of a forced hit.
// The second is the "or better" of a banner.
func (d discloser) setsOfTracks(tables []*table) (sets [][]int32) {
	own, orBetter := make([][]int32, len(d.view.Counters)), make([][]int32, len(d.view.Counters))
	for _, t := range tables {
		for _, g := range t.groups {
			var higherTiers []int32
			for _, c := range g.there {
				e := &g.Entries[c.Index]
				if e.Track == nil {
					continue
				}
				paid, slot := d.paidBy(g, c.Index), e.Track.Slot
				own[slot], orBetter[slot] = append(own[slot], paid...), append(orBetter[slot], higherTiers...)
				for _, other := range e.Track.Resets {
					orBetter[other] = append(orBetter[other], paid...)
				}
				if !e.Weighted && g.Mode != plan.All {
					higherTiers = append(higherTiers, paid...)
				}
			}
		}
	}
	for slot := range own {
		if own[slot] != nil {
			sets = append(sets, asSet(slices.Clone(own[slot])), asSet(append(own[slot], orBetter[slot]...)))
		}
	}
	return sets
}

// promises returns the sets that pity or a box makes certain in rolls of a table,
// soonest first, without those that another implies.
func (d discloser) promises(table int, sets [][]int32) []promise {
	m := d.counting(d.view, sets)
	var kept, found []promise
	for _, part := range m.independent(m.open(table)) {
		plain, chains := m.subchains(part)
		for _, g := range plain {
			if g.sure { // with no help from pity
				kept = append(kept, promise{sets[g.item], 1, true})
			}
		}
		for _, s := range chains {
			c := m.build(s, m.limits(s))
			// The hits from a box are those of a player who has missed from the start.
			holdsThroughout := !c.partial && len(slices.Collect(s.slots.below(len(m.start)))) == s.slots.len()
			for _, set := range slices.Sorted(maps.Keys(s.items)) {
				m.Renew() // each is a question of its own
				if most := m.most(s, c, set); !math.IsInf(most, 1) {
					found = append(found, promise{sets[set], most, holdsThroughout && c.MostFromAnyState(c.sure(set)) == most})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b promise) int {
		return cmp.Or(cmp.Compare(a.within, b.within), cmp.Compare(len(a.items), len(b.items)))
	})
	trivial := len(kept)
	for _, p := range found {
		if !slices.ContainsFunc(kept, func(q promise) bool { return isSubset(q.items, p.items) && (q.repeats || !p.repeats) }) {
			kept = append(kept, p)
		}
	}
	return kept[trivial:]
}

func isSubset(small, large []int32) bool {
	return !slices.ContainsFunc(small, func(item int32) bool {
		_, ok := slices.BinarySearch(large, item)
		return !ok
	})
}

// dropsCountRolls reports whether n drops of a nested table's items mean at least
// n rolls of it, which nothing else has interfered with.
func (d discloser) dropsCountRolls(nested *table) bool {
	if d.plain.mostOfAny(nested) > 1 {
		return false
	}
	items, seen := d.itemsOf(nested), map[*table]bool{nested: true}
	var interferes func(t *table) bool
	interferes = func(t *table) bool {
		seen[t] = true
		for _, g := range t.groups {
			for _, c := range g.there {
				e, inner := &g.Entries[c.Index], g.nested[c.Index]
				_, drops := slices.BinarySearch(items, e.Item)
				if drops || changedBy(e).meets(nested.touches) || inner != nil && !seen[inner] && interferes(inner) {
					return true
				}
			}
		}
		return false
	}
	return !interferes(d.root)
}
