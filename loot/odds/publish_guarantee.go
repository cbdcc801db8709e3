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
	trivial bool // it needs no pity and no box
}

func promised(promises []promise, set []int32) bool {
	return slices.ContainsFunc(promises, func(p promise) bool { return isSubset(p.items, set) })
}

// guarantees tries the given sets of items, and those that each track leads to.
func (d discloser) guarantees(sets [][]int32) (all []Guarantee, unstated []string) {
	var groups []*group
	for _, t := range d.plain.reach(d.root) {
		groups = append(groups, t.groups...)
	}
	tracks, everything := d.prizesOf(groups), d.itemsOf(d.root)
	inRolls := d.promises(append(slices.Clone(sets), setsOf(tracks)...))
	for _, p := range inRolls {
		if !p.trivial && (p.within > 1 || len(p.items) < len(everything)) {
			all = append(all, Guarantee{d.ids(p.items), p.within, nil, p.repeats})
		}
	}
	made := slices.Clone(inRolls)
	for _, g := range groups {
		open := slices.DeleteFunc(setsOf(d.prizesOf([]*group{g})), func(set []int32) bool { return promised(inRolls, set) })
		if len(open) == 0 {
			continue
		}
		inner := d.attemptOf(g)
		among := inner.itemsOf(inner.root)
		if inner.plain.mostOfAny(inner.root) > 1 || d.interferes(g, among) {
			continue // so n drops need not mean n attempts in a row
		}
		for _, p := range inner.promises(open) {
			if !p.trivial && len(p.items) < len(among) {
				all, made = append(all, Guarantee{d.ids(p.items), p.within, d.ids(among), p.repeats}), append(made, p)
			}
		}
	}
	for _, t := range tracks {
		if t.Hard > 0 && !promised(made, t.orBetter) {
			unstated = append(unstated, t.Name)
		}
	}
	slices.Sort(unstated)
	return all, unstated
}

// attemptOf returns a discloser of a table that only rolls a group once. Whatever
// keeps the real group from rolling neither drops its items nor counts as a miss.
func (d discloser) attemptOf(g *group) discloser {
	p, once, open := *d.view.Plan, *g.Group, plan.Gate{When: plan.Always, Chance: plan.Always}
	if once.Gate = open; !once.Unique {
		once.Rolls = plan.Once
	}
	p.Tables = append(slices.Clip(p.Tables), plan.Table{Gate: open, Groups: []plan.Group{once}})
	d.view.Plan, d.view.Table = &p, len(p.Tables)-1
	d.plain = newModel(d.plain.Budget, d.view)
	d.root = d.plain.open(d.view.Table)
	return d
}

// trackPrizes are the sets of items that a track leads to.
type trackPrizes struct {
	*plan.Track
	own      []int32 // what its entries drop
	orBetter []int32 // those, and all that can take the place of a forced hit
}

func setsOf(tracks []trackPrizes) (sets [][]int32) {
	for _, t := range tracks {
		sets = append(sets, t.own, t.orBetter)
	}
	return sets
}

// prizesOf returns the prizes of each track that has any in the groups.
func (d discloser) prizesOf(groups []*group) []trackPrizes {
	tracks := make([]trackPrizes, len(d.view.Counters))
	for _, g := range groups {
		var higherTiers []int32
		for _, c := range g.there {
			e := &g.Entries[c.Index]
			if e.Track == nil {
				continue
			}
			paid, t := d.paidBy(g, c.Index), &tracks[e.Track.Slot]
			*t = trackPrizes{e.Track, distinct(append(t.own, paid...)), distinct(slices.Concat(t.orBetter, paid, higherTiers))}
			for _, other := range e.Track.Resets {
				tracks[other].orBetter = distinct(append(tracks[other].orBetter, paid...))
			}
			if !e.Weighted && g.Mode != plan.All {
				higherTiers = append(higherTiers, paid...)
			}
		}
	}
	return slices.DeleteFunc(tracks, func(t trackPrizes) bool { return len(t.own) == 0 })
}

// promises returns the sets that are certain in rolls of the table, soonest first,
// without those that another implies.
func (d discloser) promises(sets [][]int32) []promise {
	m := d.counting(d.view, sets)
	var kept, found []promise
	for _, part := range m.independent(m.open(d.view.Table)) {
		plain, chains := m.subchains(part)
		for _, g := range plain {
			if g.sure {
				kept = append(kept, promise{sets[g.item], 1, true, true})
			}
		}
		for _, s := range chains {
			c := m.build(s, m.limits(s))
			// The hits from a box are those of a player who has missed from the start.
			holdsThroughout := !c.partial && len(slices.Collect(s.slots.below(len(m.start)))) == s.slots.len()
			for _, set := range slices.Sorted(maps.Keys(s.items)) {
				m.Renew() // each is a question of its own
				if most := m.most(s, c, set); !math.IsInf(most, 1) {
					found = append(found, promise{sets[set], most, holdsThroughout && c.MostFromAnyState(c.sure(set)) == most, false})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b promise) int {
		return cmp.Or(cmp.Compare(a.within, b.within), cmp.Compare(len(a.items), len(b.items)))
	})
	for _, p := range found {
		if !slices.ContainsFunc(kept, func(q promise) bool { return isSubset(q.items, p.items) && (q.repeats || !p.repeats) }) {
			kept = append(kept, p)
		}
	}
	return kept
}

func isSubset(small, large []int32) bool {
	return !slices.ContainsFunc(small, func(item int32) bool {
		_, ok := slices.BinarySearch(large, item)
		return !ok
	})
}

// interferes reports whether a roll can drop one of the items, or move one of a
// group's counters, other than through that group.
func (d discloser) interferes(with *group, items []int32) bool {
	seen := map[*table]bool{}
	var in func(t *table) bool
	in = func(t *table) bool {
		seen[t] = true
		for _, g := range t.groups {
			for i := 0; i < len(g.there) && g != with; i++ {
				e, inner := &g.Entries[g.there[i].Index], g.nested[g.there[i].Index]
				_, drops := slices.BinarySearch(items, e.Item)
				if drops || changedBy(e).meets(with.touches) || inner != nil && !seen[inner] && in(inner) {
					return true
				}
			}
		}
		return false
	}
	return in(d.root)
}
