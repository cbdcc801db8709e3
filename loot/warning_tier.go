package loot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alias/alias/loot/internal/plan"
)

func canForce(e *plan.Entry) bool { return e.Track != nil && e.Track.Hard > 0 }

// shutOutTier warns of a rare entry that cannot hit while another is forced.
// Some entry has to give way to a guarantee, so the common ones get no warning.
func (r *reviewer) shutOutTier(g site) {
	if !g.Pity || g.Mode == plan.All || len(g.Entries) == 1 {
		return
	}
	var there []plan.Candidate // as if every condition held
	for i := range g.Entries {
		if e := &g.Entries[i]; e.When != (plan.Value{}) {
			there = append(there, plan.Candidate{Index: i, Value: e.Base(r.defaults)})
		}
	}
	g.Shares(there, r.counters)
	loser, forced := g.rarestShutOut(there)
	if loser == plan.None {
		return
	}
	e, by := &g.Entries[there[loser].Index], &g.Entries[there[forced].Index]
	var steps []string
	if e.Weighted {
		steps = append(steps, "give it a chance in place of a weight")
	}
	if e.Track == nil {
		steps = append(steps, "give it a pity track of its own, which may be empty")
	}
	if loser > forced {
		steps = append(steps, "list it before "+r.name(by))
	}
	r.warnf(g.entryAt(there[loser].Index), "chance", strings.Join(steps, ", and "),
		"%s cannot drop on a pull that track %s forces, so it gets less than it states%s",
		r.name(e), quote(by.Track.Name), r.realRate(g, there, loser, forced))
}

// common is the least chance that is no rare tier. Forcing such an entry is the
// second toss of a 50/50, which is meant to shut out the rest.
const common = 0.5

// rarestShutOut returns, as indexes into there, the rarest entry that looks like a
// higher tier than one that shuts it out, and that one. Both may be plan.None.
func (g site) rarestShutOut(there []plan.Candidate) (loser, forced int) {
	loser, forced = plan.None, plan.None
	stated := func(i int) float64 {
		if g.Entries[there[i].Index].Weighted {
			return there[i].Share
		}
		return there[i].Value
	}
	by := plan.None // the commonest so far of the entries that can be forced
	visit := func(i int, shutOut func(e *plan.Entry) bool) {
		e := &g.Entries[there[i].Index]
		if by != plan.None && !e.IsNothing() && stated(i) > 0 && shutOut(e) && (loser == plan.None || stated(i) < stated(loser)) {
			loser, forced = i, by
		}
		if canForce(e) && stated(i) < common && (by == plan.None || stated(i) > stated(by)) {
			by = i
		}
	}
	for i := range there { // after the forced one
		visit(i, func(e *plan.Entry) bool { return !e.Weighted && stated(i) < stated(by) })
	}
	by = plan.None
	for i := range slices.Backward(there) { // before it
		visit(i, func(e *plan.Entry) bool {
			if e.Weighted {
				return stated(i) < stated(by)
			}
			return e.Track == nil && stated(i) < common
		})
	}
	return loser, forced
}

// realRate returns the loser's long-run rate for a message, if that depends on
// nothing but the forced entry's counter. Otherwise it returns "".
func (r *reviewer) realRate(g site, there []plan.Candidate, loser, forced int) string {
	track := g.Entries[there[forced].Index].Track
	if r.uses[track.Slot] > 1 || r.reset[track.Slot] || g.Unique || track.Hard > int64(r.budget/len(there)) {
		return ""
	}
	for i, c := range there {
		if e := &g.Entries[c.Index]; e.When.Expr != nil || e.Value.Expr != nil || e.Track != nil && i != forced {
			return ""
		}
	}
	r.spend(int(track.Hard) * len(there))
	// The rate is the hits over the pulls, from one hit of the forced entry to the next.
	hits, pulls, reached := 0.0, 0.0, 1.0
	for r.counters[track.Slot] = range track.Hard {
		g.Shares(there, r.counters)
		hits, pulls = hits+reached*there[loser].Share, pulls+reached
		reached *= 1 - there[forced].Share
	}
	r.counters[track.Slot] = 0
	return fmt.Sprintf(" (%.5g%%)", 100*hits/pulls)
}
