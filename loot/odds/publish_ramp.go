package odds

import (
	"cmp"
	"slices"

	"github.com/alias/alias/loot/internal/plan"
)

// A SoftPity says that misses raise the chance of some Items. A miss is an
// attempt that drops none of the items in Without. In a run of misses, each attempt
// from number From to number To raises the chance by Add.
type SoftPity struct {
	Items   []string
	Without []string // nil if a player cannot count the misses; the rest is then zero
	From    int64
	To      int64   // 0 for no end
	Add     float64 // 0 if it varies, as on a weight
	PerRoll bool    // each roll of the table is one attempt
	Shared  bool    // as in a Guarantee
}

func (d discloser) softPity() (all []SoftPity) {
	for _, g := range d.plain.groups(d.root) {
		for i, c := range g.there {
			if e := &g.Entries[c.Index]; e.Track != nil && d.softens(g, i) && d.paidBy(g, c.Index) != nil {
				all = append(all, d.steps(g, c.Index)...)
			}
		}
	}
	return all
}

// softens reports whether misses raise the share of there[i] before it is forced.
// They do not if the chances before it leave no more room.
func (d discloser) softens(g *group, i int) bool {
	e := &g.Entries[g.there[i].Index]
	return d.plain.shareAt(g, i, max(0, cmp.Or(e.Track.Hard, unbounded)-2)) > d.plain.shareAt(g, i, 0)
}

// steps returns a SoftPity for each step of an entry's ramp.
func (d discloser) steps(g *group, entry int) (steps []SoftPity) {
	e := &g.Entries[entry]
	step := SoftPity{Items: d.ids(d.paidBy(g, entry)), Without: d.ids(d.endsRun(g, e.Track))}
	if step.Without == nil {
		return []SoftPity{step}
	}
	step.PerRoll = d.root.pass == 1 && slices.Contains(d.root.groups, g) && g.pass == 1 && g.rolls == plan.Once.Const
	step.Shared = d.shared.has(e.Track.Slot)
	ramps := e.Track.Ramp
	if e.Track.PRD {
		ramps = []plan.Ramp{{From: 2, Add: e.PRD}}
	}
	for i, r := range ramps {
		if step.From, step.To = r.From, 0; i+1 < len(ramps) {
			step.To = ramps[i+1].From - 1
		}
		if !e.Weighted && g.Mode != plan.First {
			step.Add = r.Add
		}
		if r.Add > 0 && !e.Track.Forces(r.From-1) {
			steps = append(steps, step)
		}
	}
	return steps
}

// endsRun returns the items that drop when, and only when, a track is reset in a
// roll of a group. It returns nil if there are no such items.
func (d discloser) endsRun(g *group, track *plan.Track) (items []int32) {
	resets := func(in *group, entry int) bool { return in == g && changedBy(&g.Entries[entry]).has(track.Slot) }
	for _, c := range g.there {
		if resets(g, c.Index) {
			if !d.alwaysPays(g, c.Index) {
				return nil
			}
			items = append(items, d.paidBy(g, c.Index)...)
		}
	}
	if items = distinct(items); d.interferes(items, setOf(track.Slot), resets) {
		return nil
	}
	return items
}

func (d discloser) alwaysPays(g *group, entry int) bool {
	paid, table := d.paidBy(g, entry), int(g.Entries[entry].Table)
	if paid == nil || g.counts[entry].Min == 0 {
		return false
	}
	return table == plan.None || slices.ContainsFunc(d.counting([][]int32{paid}).certainties(table), func(c certainty) bool { return c.within == 1 && c.repeats })
}
