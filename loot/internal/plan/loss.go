package plan

import (
	"fmt"
	"slices"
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
	for _, t := range old.Tracks {
		if i := next.Track(t.Name); i == None {
			losef("the new rules lack the track %q, so players lose their progress on it", t.Name)
		} else if now := next.Tracks[i]; t.Hard > 0 && now.Hard == 0 {
			losef("the track %q has lost its hard limit, so players lose their guarantee", t.Name)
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
	for i, t := range old.Tables {
		// A table that it rolls reports for itself, and what has only moved into one is not lost.
		if j := next.Table(t.Name); j == None {
			losef("the new rules lack the table %q", t.Name)
		} else if old.holdings(&t).beyond(next.holdings(&next.Tables[j])) != nil {
			for _, lost := range old.holdings(old.Reach(i)...).beyond(next.holdings(next.Reach(j)...)) {
				losef("the table %q has lost %s", t.Name, lost)
			}
		}
	}
	return losses
}

// Restocks reports whether the box lacks a prize of old, and has more tickets of
// another. States count tickets by prize, so that undoes what players took.
func (b *Box) Restocks(old *Box) bool {
	before, now := old.CopiesByPrize(), b.CopiesByPrize()
	return slices.ContainsFunc(old.Prizes, func(p Prize) bool { return before[p] > 0 && now[p] == 0 }) &&
		slices.ContainsFunc(b.Prizes, func(p Prize) bool { return now[p] > before[p] })
}

// holdings count what some tables have. A file that is cut short has fewer of something,
// even if each of its items can still drop.
type holdings map[holding]int

type holding struct{ what, name string }

const (
	itemEntry  = "an entry that drops"
	tableEntry = "an entry that rolls"
	trackUse   = "a use of the track"
	blank      = "a chance to drop"
)

func (p *Plan) holdings(tables ...*Table) holdings {
	h := holdings{}
	for _, t := range tables {
		h[holding{tableEntry, t.Name}]-- // its own holdings stand for the first entry that rolls it
		h[holding{blank, "nothing"}] += t.blanks()
		seen := map[[2]string]*Group{} // entries that could be joined count as one
		for g, e := range t.possible {
			key := [2]string{p.target(e), e.Count.String() + " " + e.When.String()}
			switch {
			case seen[key] == g:
			case e.Table != None:
				h[holding{tableEntry, p.NameOf(e)}]++
			case e.Item != None:
				h[holding{itemEntry, p.NameOf(e)}]++
			}
			if seen[key] = g; e.Track != nil {
				h[holding{trackUse, e.Track.Name}]++
			}
		}
	}
	return h
}

// beyond describes, sorted, what h has more of than other.
func (h holdings) beyond(other holdings) (more []string) {
	for k, n := range h {
		if n > other[k] {
			more = append(more, fmt.Sprintf("%s %q", k.what, k.name))
		}
	}
	slices.Sort(more)
	return more
}

// blanks counts the places in a table where chance can give nothing.
func (t *Table) blanks() int {
	mayMiss := []bool{t.Chance != Always}
	for i := range t.Groups {
		mayMiss = append(mayMiss, t.Groups[i].Chance != Always, t.Groups[i].mayChooseNothing())
	}
	for g, e := range t.Entries {
		mayMiss = append(mayMiss, g.Mode == All && e.Value != Always)
	}
	return len(slices.DeleteFunc(mayMiss, func(may bool) bool { return !may }))
}
