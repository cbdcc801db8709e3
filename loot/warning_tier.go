package loot

import (
	"slices"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// shutOutTier refuses a rare entry that cannot hit while another is forced.
// Some entry has to give way to a guarantee, so the common ones pass.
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
	loser, forced := r.rarestShutOut(g, there)
	if loser == plan.None {
		return
	}
	e, by := &g.Entries[there[loser].Index], &g.Entries[there[forced].Index]
	var steps []string
	if e.Weighted {
		steps = append(steps, "give it a chance in place of a weight")
	}
	if e.Track == nil && by.CanBeForced() {
		steps = append(steps, `give it an empty track of its own, as with "pity: top" here and "top: {}" under pity`)
	}
	if loser > forced {
		steps = append(steps, "list it before "+r.name(by))
	}
	r.refusef(g.entryAt(there[loser].Index), strings.Join(steps, ", and "),
		"%s cannot drop on a roll that track %s forces, so it gets less than it states", r.name(e), quote(by.Track.Name))
}

// common is the least chance that is no rare tier. Forcing such an entry is the
// second toss of a 50/50, which is meant to shut out the rest.
const common = 0.5

// rarestShutOut returns, as indexes into there, the rarest entry that looks like a
// higher tier than one that shuts it out, and that one. Both may be plan.None.
func (r *reviewer) rarestShutOut(g site, there []plan.Candidate) (loser, forced int) {
	loser, forced = plan.None, plan.None
	stated := func(i int) float64 {
		if g.Entries[there[i].Index].Weighted {
			return there[i].Share
		}
		return there[i].Value
	}
	by := plan.None // the commonest so far of the entries that shut others out
	entry := func(i int) *plan.Entry { return &g.Entries[there[i].Index] }
	visit := func(i int, shutsOut bool, shutOut func(e *plan.Entry) bool) {
		e := entry(i)
		if by != plan.None && !e.IsNothing() && stated(i) > 0 && shutOut(e) &&
			(loser == plan.None || stated(i) < stated(loser)) && r.together(e, entry(by)) {
			loser, forced = i, by
		}
		if shutsOut && stated(i) < common && (by == plan.None || stated(i) > stated(by)) {
			by = i
		}
	}
	// rate counts a guarantee towards the chance that an entry states, which may be 0.
	rate := func(i int) float64 {
		if e := entry(i); e.CanBeForced() {
			return max(stated(i), 1/float64(e.Track.Hard))
		}
		return stated(i)
	}
	for i := range there { // after the forced one
		visit(i, entry(i).CanBeForced() || r.rampsToCertain(entry(i), stated(i)), func(e *plan.Entry) bool {
			return !e.Weighted && rate(i) < rate(by) && (stated(i) < stated(by) || stated(by) == 0)
		})
	}
	by = plan.None
	for i := range slices.Backward(there) { // before it
		visit(i, entry(i).CanBeForced(), func(e *plan.Entry) bool {
			if e.Weighted {
				return stated(i) < stated(by)
			}
			return e.Track == nil && stated(i) < common && (stated(by) == 0 || rate(i) < rate(by))
		})
	}
	return loser, forced
}

// rampsToCertain reports whether a ramp takes an entry's chance to 100% in over one
// wait in a thousand. To those after it, that is the same as being forced.
func (r *reviewer) rampsToCertain(e *plan.Entry, base float64) bool {
	const mostAttempts = 1000
	if e.Track == nil || len(e.Track.Ramp) == 0 || e.Weighted {
		return false
	}
	reached := 1.0
	for counter := int64(0); counter < mostAttempts && reached > 1e-3 && r.spend(1); counter++ {
		if reached *= 1 - e.Effective(base, counter); reached == 0 {
			return true
		}
	}
	return false
}

// together reports whether the conditions of two entries can both hold.
func (r *reviewer) together(a, b *plan.Entry) bool {
	if a.When.Expr == nil || b.When.Expr == nil {
		return true
	}
	holding := func(env expr.Env) float64 { return a.When.Eval(env) + b.When.Eval(env) }
	s := r.search(holding, []plan.Value{a.When, b.When}, nil)
	return s.best > 1 || s.gaveUp && !plan.NeverHold(a.When, b.When)
}
