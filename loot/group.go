package loot

import (
	"fmt"
	"math"

	"github.com/alias/alias/internal/plan"
)

// This file is the general way to roll a table: see program.go.

func (r *run) table(dst []Drop, t *Roller) []Drop {
	if r.trace != nil {
		return r.tracedTable(dst, t)
	}
	return r.execute(dst, t)
}

func (r *run) tracedTable(dst []Drop, t *Roller) []Drop {
	if !r.pass(t, wholeTable) {
		return dst
	}
	for i := 0; i < len(t.groups) && r.err == nil; i++ {
		if g := &t.groups[i]; r.pass(t, i) {
			rolls := r.within(g.Rolls)
			r.trace.startGroup(g, rolls)
			dst = r.group(dst, t, i, rolls)
		}
	}
	return dst
}

func (r *run) group(dst []Drop, t *Roller, index int, rolls int64) []Drop {
	switch g := &t.groups[index]; {
	case rolls == 0:
		return dst
	case !g.fixed:
		return r.variable(dst, t, index, rolls)
	case g.coins:
		return r.fixedCoins(dst, g, rolls)
	default:
		return r.fixedPick(dst, g, rolls)
	}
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

func (r *run) fixedPick(dst []Drop, g *group, rolls int64) []Drop {
	for ; rolls > 0 && r.err == nil; rolls-- {
		o := &g.outcomes[0]
		if g.alias != nil {
			o = &g.outcomes[g.alias.SampleFrom(r.src)]
		}
		if r.trace != nil {
			r.trace.fixedPick(g, o)
		}
		if o.entry != nil {
			dst = r.pay(dst, o.entry)
		}
	}
	return dst
}

func (r *run) fixedCoins(dst []Drop, g *group, rolls int64) []Drop {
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
				if dst = r.pay(dst, o.entry); r.err != nil {
					return dst
				}
			}
		}
	}
	return dst
}

// variable rolls a group whose shares depend on variables, pity or earlier hits.
func (r *run) variable(dst []Drop, t *Roller, index int, rolls int64) []Drop {
	g := &t.groups[index]
	var few [fewEntries]plan.Candidate
	space := few[:0]
	if len(g.Entries) > len(few) {
		space = r.workspace().candidates.push(len(g.Entries))
	}
	there, err := g.Open(space, r.env)
	if err != nil {
		r.fail(err, t, index)
	} else if g.Mode == plan.All {
		dst = r.variableAll(dst, g, there, rolls)
	} else {
		dst = r.variablePick(dst, g, there, rolls)
	}
	if len(g.Entries) > len(few) {
		r.work.candidates.pop(len(g.Entries))
	}
	return dst
}

func (r *run) variablePick(dst []Drop, g *group, there []plan.Candidate, rolls int64) []Drop {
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
			dst = r.pay(dst, &g.Entries[there[hit].Index])
			there = g.Take(there, hit)
		}
	}
	return dst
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

func (r *run) variableAll(dst []Drop, g *group, there []plan.Candidate, rolls int64) []Drop {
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
			if dst = r.pay(dst, &g.Entries[there[hit].Index]); r.err != nil {
				break
			}
		}
	}
	if len(there) > len(few) {
		r.work.hits.pop(len(there))
	}
	return dst
}

// pay drops the item of an entry that has hit, or rolls its table.
func (r *run) pay(dst []Drop, e *plan.Entry) []Drop {
	if e.IsNothing() {
		return dst
	}
	count := r.within(e.Count)
	if r.trace != nil {
		r.trace.startPay(e, count)
	}
	if e.Item == plan.None {
		for ; count > 0 && r.err == nil; count-- {
			dst = r.table(dst, &r.set.rollers[e.Table])
		}
	} else if count > 0 {
		dst = r.drop(dst, e.Item, count)
	}
	if r.trace != nil {
		r.trace.endPay()
	}
	return dst
}
