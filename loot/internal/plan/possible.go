package plan

import (
	"slices"

	"github.com/alias/alias/loot/internal/expr"
)

// possible yields the table's entries, without those that never pay whatever
// the variables.
func (t *Table) possible(yield func(*Group, *Entry) bool) {
	var zero Value
	for i := range t.Groups {
		g := &t.Groups[i]
		if t.Chance == zero || g.Chance == zero || g.Rolls == (Amount{}) {
			continue
		}
		crowdedOut := g.CrowdedOut()
		for j := range g.Entries {
			e := &g.Entries[j]
			raised := e.Track != nil && (e.Track.Hard > 0 || len(e.Track.Ramp) > 0)
			if (e.Value != zero || raised) && e.Count != (Amount{}) && !crowdedOut(j) && !NeverHold(t.When, g.When, e.When) && !yield(g, e) {
				return
			}
		}
	}
}

// NeverHold reports whether the conditions are known never to hold together.
func NeverHold(conditions ...Value) bool {
	var exprs []*expr.Expr
	for _, c := range conditions {
		if c.Expr != nil {
			exprs = append(exprs, c.Expr)
		} else if c.Const == 0 {
			return true
		}
	}
	return expr.Contradict(exprs)
}

// CrowdedOut returns a test of whether an entry never hits because constant
// chances fill every roll before its turn.
func (g *Group) CrowdedOut() func(entry int) bool {
	switch g.Mode {
	case First:
		// Only a forced entry can overtake a sure one, and only if that has no track.
		sure := slices.IndexFunc(g.Entries, isSure)
		return func(i int) bool {
			return sure >= 0 && i > sure && (!g.Entries[i].CanBeForced() || g.Entries[sure].Track != nil)
		}
	case Pick:
		if g.IsFull() && (!g.Unique || !g.Rolls.MayRepeat()) {
			return func(i int) bool { return g.Entries[i].Weighted && !g.Entries[i].CanBeForced() }
		}
	}
	return func(int) bool { return false }
}

func isSure(e Entry) bool { return e.When == Always && e.Value == Always }

// IsFull reports whether the constant chances of a pick leave no remainder.
func (g *Group) IsFull() bool {
	var served []Candidate
	for i := range g.Entries {
		if e := &g.Entries[i]; !e.Weighted && e.When == Always && (e.Track == nil || !e.Track.PRD) {
			served = append(served, Candidate{Index: i, Share: e.Value.Const})
		}
	}
	left, _ := g.takeChances(served)
	return left == 0
}

// mayChooseNothing reports whether a choice of one entry can fall on "nothing", or on none.
func (g *Group) mayChooseNothing() bool {
	switch {
	case g.Mode == All:
		return false
	case slices.ContainsFunc(g.Entries, func(e Entry) bool { return e.IsNothing() && e.Value != Value{} }):
		return true
	case g.Mode == First:
		return !slices.ContainsFunc(g.Entries, isSure)
	}
	return !g.IsFull() && !slices.ContainsFunc(g.Entries, func(e Entry) bool { return e.Weighted })
}
