package plan

import (
	"fmt"
	"slices"
	"strconv"
)

// Losses returns a sentence for each thing that a game or its players lose when
// next replaces old. It is the one definition of harm: a reload refuses these, and
// a diff counts them as above any threshold. It holds for any variables.
func Losses(old, next *Plan) (losses []string) {
	losef := func(format string, args ...any) { losses = append(losses, fmt.Sprintf(format, args...)) }
	for _, v := range old.Vars {
		if i := next.Var(v.Name); i == None {
			losef("the new rules lack the variable %q", v.Name)
		} else if kind := next.Vars[i].Kind; kind != v.Kind {
			losef("the variable %q held %v, and now holds %v", v.Name, v.Kind, kind)
		}
	}
	usedBefore, usedNow := old.UsedTracks(), next.UsedTracks()
	for _, t := range old.Tracks {
		if i := next.Track(t.Name); i == None {
			losef("the new rules lack the track %q, so players lose their progress on it", t.Name)
		} else if usedBefore[t.Slot] && !usedNow[i] {
			losef("no entry uses the track %q any more, so players lose their progress on it", t.Name)
		}
	}
	for _, b := range old.Boxes {
		switch now := next.Box(b.Name); {
		case now == nil:
			losef("the new rules lack the box %q, so what players took from it no longer counts", b.Name)
		case now.Refill && !b.Refill:
			losef("the box %q now refills, so the prizes that players took come back", b.Name)
		case now.Restocks(b):
			losef("the box %q trades one prize for another, so players who took the old one can take the new one too", b.Name)
		}
	}
	for i := range old.Tables {
		t := &old.Tables[i]
		j := next.Table(t.Name)
		if j == None {
			losef("the new rules lack the table %q", t.Name)
			continue
		}
		for _, item := range lostItems(old, next, t, &next.Tables[j]) {
			losef("the table %q can no longer drop %s", t.Name, item)
		}
		if t.hasNothing() && !next.Tables[j].mayPickNothing() {
			losef("the table %q has lost its entry for nothing, so prizes drop in its place", t.Name)
		}
	}
	return losses
}

// UsedTracks returns, by slot, whether an entry names each track.
func (p *Plan) UsedTracks() []bool {
	used := make([]bool, len(p.Tracks))
	for i := range p.Tables {
		for _, e := range p.Tables[i].Entries {
			if e.Track != nil {
				used[e.Track.Slot] = true
			}
		}
	}
	return used
}

// Restocks reports whether the box lacks a prize of old, and has more tickets of
// another. States count tickets by prize, so that undoes what players took.
func (b *Box) Restocks(old *Box) bool {
	before, now := old.CopiesByPrize(), b.CopiesByPrize()
	return slices.ContainsFunc(old.Prizes, func(p Prize) bool { return before[p] > 0 && now[p] == 0 }) &&
		slices.ContainsFunc(b.Prizes, func(p Prize) bool { return now[p] > before[p] })
}

func (t *Table) hasNothing() bool {
	return slices.ContainsFunc(t.possible(), (*Entry).IsNothing)
}

// mayPickNothing also counts the other ways to write an entry for nothing.
func (t *Table) mayPickNothing() bool {
	return t.hasNothing() || t.Chance != Always || slices.ContainsFunc(t.Groups, func(g Group) bool {
		return g.Chance != Always || !slices.ContainsFunc(g.Entries, func(e Entry) bool { return e.Weighted })
	})
}

// lostItems returns the items that went with the entries that t has lost, quoted and
// sorted. A table that it still rolls reports its own. A count may be edited, but of
// an item's several counts, such as a jackpot and the usual one, none may just go.
func lostItems(old, next *Plan, t, now *Table) (lost []string) {
	before, after := old.countsOf(t), next.countsOf(now)
	var gone []*Entry
	for _, e := range t.possible() {
		switch counts := after[old.target(e)]; {
		case counts == nil:
			gone = append(gone, e)
		case e.Item != None && len(counts) < len(before[old.target(e)]) && !counts[e.Count.String()]:
			lost = append(lost, fmt.Sprintf("%q with the count %v", old.Items[e.Item].ID, e.Count))
		}
	}
	if gone != nil {
		left := next.itemsOf(now.possible())
		for item := range old.itemsOf(gone) {
			if !left[item] {
				lost = append(lost, strconv.Quote(item))
			}
		}
	}
	slices.Sort(lost)
	return slices.Compact(lost)
}

// countsOf returns the counts in which a table can pay each of its targets.
func (p *Plan) countsOf(t *Table) map[string]map[string]bool {
	counts := map[string]map[string]bool{}
	for _, e := range t.possible() {
		target := p.target(e)
		if counts[target] == nil {
			counts[target] = map[string]bool{}
		}
		counts[target][e.Count.String()] = true
	}
	return counts
}

// itemsOf returns the items that some entries may drop, through any tables.
func (p *Plan) itemsOf(entries []*Entry) map[string]bool {
	items, seen := map[string]bool{}, map[int32]bool{None: true}
	for i := 0; i < len(entries); i++ {
		if e := entries[i]; e.Item != None {
			items[p.Items[e.Item].ID] = true
		} else if !seen[e.Table] {
			seen[e.Table] = true
			entries = append(entries, p.Tables[e.Table].possible()...)
		}
	}
	return items
}
