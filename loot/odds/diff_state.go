package odds

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/alias/alias/loot/internal/plan"
)

// This file compares what a player's state refers to: tracks and boxes.

// A use is the rules of a track or a box, and where it stands.
type use struct {
	rules   string
	entries map[[2]string]bool // by the names of the table and the entry
	tables  map[string]bool    // whose entries can reset the track
}

func usesOf(p *plan.Plan) (tracks, boxes map[string]use) {
	tracks, boxes = map[string]use{}, map[string]use{}
	for _, t := range p.Tracks {
		tracks[t.Name] = use{writtenAs(p.TrackFields(&t)), map[[2]string]bool{}, map[string]bool{}}
	}
	for _, b := range p.Boxes {
		boxes[b.Name] = use{rules: fmt.Sprintf("%v %#v", b.Refill, b.CopiesByPrize()), entries: map[[2]string]bool{}}
	}
	for _, t := range p.Tables {
		for g, e := range t.Entries {
			if entry := [2]string{t.Name, p.NameOf(e)}; g.Box != nil {
				boxes[g.Box.Name].entries[entry] = true
			} else if e.Track != nil {
				tracks[e.Track.Name].entries[entry] = true
			}
			for slot := range changedBy(e).all() {
				tracks[p.Tracks[slot].Name].tables[t.Name] = true
			}
		}
	}
	return tracks, boxes
}

func stateChanges(a, b *plan.Plan) (tracks []TrackChange, boxes []BoxChange) {
	oldTracks, oldBoxes := usesOf(a)
	newTracks, newBoxes := usesOf(b)
	for _, c := range useChanges(oldBoxes, newBoxes) {
		if c.Kind == Changed {
			boxes = append(boxes, editedBox(a.Box(c.Track), b.Box(c.Track)))
		} else {
			boxes = append(boxes, BoxChange{Box: c.Track, NewName: c.NewName, Kind: c.Kind})
		}
	}
	return useChanges(oldTracks, newTracks), boxes
}

// newResets returns the tables that start to reset a track on which another table still relies.
func newResets(before, after use) []string {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(before.entries)), func(e [2]string) bool { return after.tables[e[0]] }) {
		return nil
	}
	tables := maps.Clone(after.tables)
	maps.DeleteFunc(tables, func(table string, _ bool) bool { return before.tables[table] })
	return slices.Sorted(maps.Keys(tables))
}

func editedBox(a, b *plan.Box) BoxChange {
	tickets := func(box *plan.Box) float64 {
		if box.Refill {
			return math.Inf(1)
		}
		return float64(box.Tickets)
	}
	c := BoxChange{Box: b.Name, Before: tickets(a), After: tickets(b), Restocked: b.Restocks(a)}
	before, after := a.CopiesByPrize(), b.CopiesByPrize()
	for _, p := range slices.Concat(a.Prizes, b.Prizes) {
		if before[p] != after[p] {
			c.Prizes = append(c.Prizes, PrizeChange{p.Item, p.From, p.Count, before[p], after[p]})
			after[p] = before[p] // so that it is listed once
		}
	}
	return c
}

// useChanges takes a name for renamed if it is gone, and a new one stands on
// one of its entries or, failing that, has the same rules.
func useChanges(before, after map[string]use) []TrackChange {
	var changes []TrackChange
	var added []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if old, ok := before[name]; !ok {
			added = append(added, name)
		} else if resetBy := newResets(old, after[name]); len(resetBy) > 0 || old.rules != after[name].rules {
			changes = append(changes, TrackChange{Track: name, Kind: Changed, ResetBy: resetBy})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, ok := after[name]; !ok {
			changes = append(changes, TrackChange{Track: name, Kind: Removed})
		}
	}
	sameEntry := func(x, y use) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(x.entries)), func(e [2]string) bool { return y.entries[e] })
	}
	sameRules := func(x, y use) bool { return x.rules == y.rules }
	for _, alike := range []func(x, y use) bool{sameEntry, sameRules} {
		for i, c := range changes {
			if c.Kind != Removed {
				continue
			}
			if at := slices.IndexFunc(added, func(name string) bool { return alike(before[c.Track], after[name]) }); at >= 0 {
				changes[i].Kind, changes[i].NewName = Renamed, added[at]
				added = slices.Delete(added, at, at+1)
			}
		}
	}
	for _, name := range added {
		changes = append(changes, TrackChange{Track: name, Kind: Added})
	}
	slices.SortFunc(changes, func(x, y TrackChange) int { return cmp.Compare(x.Track, y.Track) })
	return changes
}

// An entryKey names an entry with a guarantee, across versions.
type entryKey struct {
	track, box string
	prize      string // of a box
	place      int    // among the table's entries with the track
}

// entryWaits returns the most rolls of its group that each entry of a table with a
// track can take, and each of a box: those that roll a table and, if asked for,
// those that drop an item. It ignores conditions.
func (s *side) entryWaits(table int, boxItems bool) (keys []entryKey, targets map[entryKey]string, waits map[entryKey]float64) {
	targets, waits = map[entryKey]string{}, map[entryKey]float64{}
	places := map[string]int{}
	for _, g := range s.Plan.Tables[table].Groups {
		for i := range g.Entries {
			var key entryKey
			e := &g.Entries[i]
			switch {
			case e.Track != nil:
				key = entryKey{track: e.Track.Name, place: places[e.Track.Name]}
				places[key.track]++
				waits[key] = certainAt(e, e.Base(s.Env))
			case g.Box != nil && (e.Table != plan.None || boxItems && e.Item != plan.None) && g.Box.Copies[i] > 0:
				key = entryKey{box: g.Box.Name, prize: fmt.Sprint(g.Box.Prizes[i])}
				waits[key] = float64(g.Box.Tickets - g.Box.Copies[i] + 1)
			default:
				continue
			}
			keys, targets[key] = append(keys, key), s.Plan.NameOf(e)
		}
	}
	return keys, targets, waits
}

// certainAt returns the attempt at which an entry's track forces it or, failing
// that, raises its chance to 100%.
func certainAt(e *plan.Entry, base float64) float64 {
	switch {
	case e.Track.Hard > 0:
		return float64(e.Track.Hard)
	case !e.Weighted && e.Effective(base, unbounded) >= 1:
		return float64(spanOf(e, base).top + 1)
	}
	return math.Inf(1)
}

// entryGuarantees leaves out tracks and boxes that are renamed or removed, as
// those are reported already.
func (c *comparison) entryGuarantees(p tablePair, known *Changes, boxItems bool) (all []GuaranteeChange) {
	oldKeys, oldTargets, before := c.a.entryWaits(p.before, boxItems)
	newKeys, newTargets, after := c.b.entryWaits(p.after, boxItems)
	newKeys = slices.DeleteFunc(newKeys, func(key entryKey) bool { return oldTargets[key] != "" })
	for _, key := range append(oldKeys, newKeys...) {
		g := GuaranteeChange{p.name, cmp.Or(newTargets[key], oldTargets[key]), key.track, key.box, orNever(before, key), orNever(after, key)}
		lost := func(t TrackChange) bool { return t.Kind.loses() && (t.Track == key.track || t.NewName == key.track) }
		switch {
		case g.Before == g.After:
		case key.box != "" && math.IsInf(g.Size(), 1): // another prize, which the box's change shows
		case key.box == "" && slices.ContainsFunc(known.Tracks, lost):
		default:
			all = append(all, g)
		}
	}
	return all
}
