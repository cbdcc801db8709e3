package odds

import (
	"cmp"
	"math"
	"slices"

	"github.com/alias/alias/loot/internal/plan"
)

// A Guarantee says that pity or a box makes a new player certain to get at least
// one of some items. A [Disclosure] lists none that another implies.
type Guarantee struct {
	Items []string
	// Within is how many rolls of the table that takes at most. If Among is not
	// empty, Within counts the table's drops of those items instead, as for a
	// featured legend that is certain by the second legend.
	Within float64
	Among  []string
	// Repeats is set if the guarantee is known to hold for any Within rolls or drops
	// in a row, and not only for the player's first.
	Repeats bool
	// Shared is set if another table moves a track or a box that it rests on. It
	// then holds only for a player who does not roll that table.
	Shared bool
	// Base is the chance that a drop of Among is one of the Items, without pity.
	Base float64
}

// A promise is a certainty of a set of items.
type promise struct {
	certainty
	items  []int32
	shared bool
}

// soonest returns the least wait that the promises imply for a set, or +Inf.
func soonest(promises []promise, set []int32) float64 {
	if i := slices.IndexFunc(promises, func(p promise) bool { return isSubset(p.items, set) }); i >= 0 {
		return promises[i].within
	}
	return math.Inf(1)
}

// guarantees tries the given sets of items, and those that each track leads to.
func (d discloser) guarantees(sets [][]int32) (all []Guarantee, unstated []string) {
	groups := d.plain.groups(d.root)
	tracks, everything := d.prizesOf(groups), d.itemsOf(d.root)
	inRolls := d.promises(append(sets, setsOf(tracks)...))
	for _, p := range inRolls {
		if p.slots != "" && (p.within > 1 || len(p.items) < len(everything)) {
			all = append(all, Guarantee{Items: d.ids(p.items), Within: p.within, Repeats: p.repeats, Shared: p.shared})
		}
	}
	made := slices.Clone(inRolls)
	for _, g := range groups {
		if !g.Pity {
			continue
		}
		inner := d.attemptOf(g)
		among := inner.itemsOf(inner.root)
		if inner.plain.mostOfAny(inner.root) > 1 || d.interferes(among, g.touches, func(other *group, _ int) bool { return other == g }) {
			continue // so n drops need not mean n attempts in a row
		}
		for _, p := range inner.promises(setsOf(d.prizesOf([]*group{g}))) {
			if p.slots != "" && len(p.items) < len(among) && p.within < soonest(inRolls, p.items) {
				rates := inner.rates([][]int32{p.items, among}, nil, false)
				all = append(all, Guarantee{d.ids(p.items), p.within, d.ids(among), p.repeats, p.shared, rates[0].Base / cmp.Or(rates[1].Base, 1)})
				made = append(made, p)
			}
		}
	}
	for _, t := range tracks {
		if t.Hard > 0 && math.IsInf(soonest(made, t.orBetter), 1) {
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
func (d discloser) promises(sets [][]int32) (kept []promise) {
	found := d.counting(sets).certainties(d.view.Table)
	slices.SortStableFunc(found, func(a, b certainty) int {
		// What needs no pity goes first, since it implies any guarantee of the same.
		return cmp.Or(cmp.Compare(a.within, b.within), cmp.Compare(min(1, len(a.slots)), min(1, len(b.slots))),
			cmp.Compare(len(sets[a.item]), len(sets[b.item])), cmp.Compare(a.item, b.item))
	})
	byFirstItem := map[int32][]promise{}
	for _, c := range found {
		p := promise{c, sets[c.item], c.slots.meets(d.shared)}
		if p.shared && len(p.items) > 1 {
			p.shared = d.deciding(p.items).meets(d.shared)
		}
		implies := func(q promise) bool {
			return isSubset(q.items, p.items) && (q.repeats || !p.repeats) && (!q.shared || p.shared)
		}
		if !slices.ContainsFunc(p.items, func(item int32) bool { return slices.ContainsFunc(byFirstItem[item], implies) }) {
			kept, byFirstItem[p.items[0]] = append(kept, p), append(byFirstItem[p.items[0]], p)
		}
	}
	return kept
}

// deciding returns the slots that can decide whether a roll drops any of some items.
// That leaves out those of a 50/50 between two of them.
func (d discloser) deciding(items []int32) slotSet {
	slots := map[*table]slotSet{}
	sure := map[*table]bool{} // it drops one of them in any state
	for _, t := range d.plain.reach(d.root) {
		for _, g := range t.groups {
			weighted, allPay := false, true
			for _, c := range g.there {
				e, inner := &g.Entries[c.Index], g.nested[c.Index]
				weighted = weighted || e.Weighted && c.Value > 0
				allPay = allPay && g.counts[c.Index].Min > 0 && (sure[inner] || isSubset([]int32{e.Item}, items))
				if slots[t] = slots[t].union(changedBy(e)); !sure[inner] {
					slots[t] = slots[t].union(slots[inner])
				}
			}
			if g.Box != nil {
				slots[t] = slots[t].union(setOf(d.plain.boxSlot(g.Box)))
			}
			sure[t] = sure[t] || t.pass == 1 && g.pass == 1 && g.rolls.Min > 0 && g.Box == nil && weighted && allPay
		}
	}
	return slots[d.root]
}

func isSubset(small, large []int32) bool {
	return !slices.ContainsFunc(small, func(item int32) bool {
		_, ok := slices.BinarySearch(large, item)
		return !ok
	})
}

// interferes reports whether a roll can drop one of the items, or move one of the
// slots, other than through the entries that are excepted.
func (d discloser) interferes(items []int32, slots slotSet, except func(g *group, entry int) bool) bool {
	seen := map[*table]bool{}
	var in func(t *table) bool
	in = func(t *table) bool {
		seen[t] = true
		for _, g := range t.groups {
			for _, c := range g.there {
				e, inner := &g.Entries[c.Index], g.nested[c.Index]
				_, drops := slices.BinarySearch(items, e.Item)
				if !except(g, c.Index) && (drops || changedBy(e).meets(slots) || inner != nil && !seen[inner] && in(inner)) {
					return true
				}
			}
		}
		return false
	}
	return in(d.root)
}
