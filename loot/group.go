package loot

import (
	"fmt"
	"math"

	"github.com/alias/alias/loot/internal/plan"
)

// This file is the general way to roll a table: see program.go.

func (r *run) table(room []Drop, t *Roller) {
	switch {
	case r.each != nil:
		r.each.enter(t.table.Name)
		r.generalTable(room, t)
		r.each.leave()
	case r.trace != nil:
		r.generalTable(room, t)
	default:
		r.execute(room, t)
	}
}

func (r *run) generalTable(room []Drop, t *Roller) {
	if !r.pass(t, wholeTable) {
		return
	}
	for i := 0; i < len(t.groups) && r.err == nil; i++ {
		if r.pass(t, i) {
			r.group(room, t, i)
		}
	}
}

// group makes the rolls of a group whose gate has let it run.
func (r *run) group(room []Drop, t *Roller, index int) {
	g := &t.groups[index]
	span, rolls := g.Rolls.Const, g.Rolls.Const.Min
	if !isSure(&g.Rolls) {
		span, rolls = r.amount(&g.Rolls)
	}
	if r.trace != nil {
		r.trace.startGroup(g, span, rolls)
	}
	switch {
	case rolls == 0:
	case g.Box != nil:
		r.box(room, g.Group, rolls)
	case !g.Fixed:
		r.variable(room, t, index, rolls)
	case g.coins:
		r.fixedCoins(room, g, rolls)
	default:
		r.fixedPick(room, g, rolls)
	}
}

// isSure spares most amounts a call.
func isSure(a *plan.Amount) bool { return a.Const.Min == a.Const.Max && a.Formula == nil }

// amount draws a count or a number of rolls from its span. It is 0 if the roll fails.
func (r *run) amount(a *plan.Amount) (span plan.Range, n int64) {
	if a.Formula == nil {
		return a.Const, r.within(a.Const)
	}
	if span, r.err = a.At(r.env); r.err != nil {
		return span, 0
	}
	n = r.within(span)
	if r.err = r.cost.Charge(a.Formula, n); r.err != nil {
		return span, 0
	}
	return span, n
}

// wholeTable stands in place of the index of a group.
const wholeTable = -1

func (r *run) pass(t *Roller, group int) bool {
	gate := &t.table.Gate
	if group != wholeTable {
		gate = &t.groups[group].Gate
	}
	chance, err := gate.Pass(r.env)
	if err != nil {
		r.fail(err, t, group)
		return false
	}
	passed := r.coin(chance)
	if r.trace != nil {
		r.trace.gate(t.table, group, chance, passed)
	}
	return passed
}

func (r *run) fail(err error, t *Roller, group int) {
	at := place{kind: "table", name: t.Name(), group: group + 1}
	if group != wholeTable {
		at.groupName = t.groups[group].Name
	}
	r.err = fmt.Errorf("%v: %w", at, err)
}

func (r *run) fixedPick(room []Drop, g *group, rolls int64) {
	for ; rolls > 0 && r.err == nil; rolls-- {
		o := &g.outcomes[0]
		if g.alias != nil {
			o = &g.outcomes[g.alias.SampleFrom(r.src)]
		}
		if r.trace != nil {
			r.trace.fixedPick(g, o)
		}
		if o.entry != nil {
			r.pay(room, o.entry, false)
		}
	}
}

func (r *run) fixedCoins(room []Drop, g *group, rolls int64) {
	for ; rolls > 0; rolls-- {
		if r.trace != nil {
			r.trace.startRoll()
		}
		for _, o := range g.outcomes {
			hit := r.coin(o.share)
			if r.trace != nil {
				r.trace.entry(o.entry, "", o.share, hit)
			}
			if hit {
				if r.pay(room, o.entry, false); r.err != nil {
					return
				}
			}
		}
	}
}

// variable rolls a group whose shares depend on variables, pity or earlier hits.
func (r *run) variable(room []Drop, t *Roller, index int, rolls int64) {
	g := &t.groups[index]
	var few [fewEntries]plan.Candidate
	there, err := few[:0], error(nil)
	if len(g.Entries) > len(few) {
		there = r.workspace().candidates.push(len(g.Entries))
	}
	if g.opened != nil {
		there = append(there, g.opened...)
	} else {
		there, err = g.Open(there, r.env)
	}
	if err != nil {
		r.fail(err, t, index)
	} else if g.Mode == plan.All {
		r.variableAll(room, g, there, rolls)
	} else {
		r.variablePick(room, g, there, rolls)
	}
	if len(g.Entries) > len(few) {
		r.work.candidates.pop(len(g.Entries))
	}
}

func (r *run) variablePick(room []Drop, g *group, there []plan.Candidate, rolls int64) {
	for ; rolls > 0 && len(there) > 0 && r.err == nil; rolls-- {
		hit := r.pick(g, there)
		hits := []int{hit}
		if hit == plan.None {
			hits = nil
		}
		if r.trace != nil {
			r.trace.variableRoll(g.Group, there, hits, r.counters)
		}
		if g.Pity {
			g.Advance(there, hits, r.counters)
		}
		if hit != plan.None {
			r.pay(room, &g.Entries[there[hit].Index], there[hit].Forced)
			there = g.Take(there, hit)
		}
	}
}

// pick returns the index of the candidate that hits, or plan.None.
func (r *run) pick(g *group, there []plan.Candidate) int {
	if g.byWeight {
		// There is no need to divide weights by their sum, unless that is extreme.
		total := 0.0
		for i := range there {
			there[i].Share = there[i].Value
			total += there[i].Value
		}
		if smallestTotal < total && total <= math.MaxFloat64 {
			return r.choose(there, 0)
		}
	}
	none := g.Shares(there, r.counters)
	if len(there) > 1 {
		return r.choose(there, none)
	}
	if r.coin(there[0].Share) {
		return 0
	}
	return plan.None
}

// smallestTotal keeps a tiny part of a total clear of the subnormal numbers.
const smallestTotal = 0x1p-900

func (r *run) variableAll(room []Drop, g *group, there []plan.Candidate, rolls int64) {
	var few [fewEntries]int
	space := few[:0]
	if len(there) > len(few) {
		space = r.workspace().hits.push(len(there))
	}
	for ; rolls > 0 && r.err == nil; rolls-- {
		g.Shares(there, r.counters)
		hits := space
		for i := range there {
			if r.coin(there[i].Share) {
				hits = append(hits, i)
			}
		}
		if r.trace != nil {
			r.trace.variableRoll(g.Group, there, hits, r.counters)
		}
		if g.Pity {
			g.Advance(there, hits, r.counters)
		}
		for _, hit := range hits {
			if r.pay(room, &g.Entries[there[hit].Index], there[hit].Forced); r.err != nil {
				break
			}
		}
	}
	if len(there) > len(few) {
		r.work.hits.pop(len(there))
	}
}

// pay drops the item of an entry that has hit, or rolls its table.
func (r *run) pay(room []Drop, e *plan.Entry, forced bool) {
	if r.each != nil && e.Table == plan.None {
		r.each.countPull()
	}
	if e.IsNothing() {
		return
	}
	span, count := e.Count.Const, e.Count.Const.Min
	if !isSure(&e.Count) {
		span, count = r.amount(&e.Count)
	}
	if r.trace != nil {
		r.trace.startPay(e, span, count)
	}
	marks := r.each != nil && forced && !r.each.forced
	if marks {
		r.each.forced = true
	}
	if e.Item == plan.None {
		for ; count > 0 && r.err == nil; count-- {
			r.table(room, &r.set.rollers[e.Table])
		}
	} else if count > 0 {
		if r.drop(room, e.Item, count); r.each != nil && r.err == nil {
			r.err = r.each.add(r.set.plan.Items[e.Item].ID, count)
		}
	}
	if marks {
		r.each.forced = false
	}
	if r.trace != nil {
		r.trace.endPay()
	}
}
