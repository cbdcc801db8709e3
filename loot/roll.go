package loot

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/expr"
	"github.com/alias/alias/internal/plan"
)

// A Drop is some copies of one item.
type Drop struct {
	Item  string `json:"item"`
	Count int64  `json:"count"` // at least 1
}

var errNoSource = errors.New("the random source is nil")

// Roll rolls the table once, appends the drops to dst and updates state. Drops
// of one item merge within the roll, never with what dst held before.
//
// The source may be an [*alias.Rand], which is the fastest, or any other, such
// as a [rand.ChaCha8] for draws that players must not foresee. Vars may be nil
// for the defaults. State may be nil only if the table reaches no pity.
//
// A roll fails if an expression divides by zero, or the arguments do not fit the
// table. Then it returns dst as it was, and state is unchanged.
//
// Roll takes no lock. It allocates only to grow dst, to fit a State to a Set at
// their first roll together, and to fill a pool of work space for large rolls.
func (r *Roller) Roll(dst []Drop, src rand.Source, vars *Vars, state *State) ([]Drop, error) {
	return r.roll(dst, src, vars, state, nil)
}

// A run is one roll under way. The drops are passed along beside it: inside it,
// they would force the caller's buffer onto the heap.
type run struct {
	dice
	set      *Set
	env      expr.Env
	counters []int64
	err      error
	trace    *tracer // nil unless explaining
	work     *workspace
	merger
}

func (r *Roller) roll(dst []Drop, src rand.Source, vars *Vars, state *State, trace *tracer) ([]Drop, error) {
	env, err := r.set.env(vars)
	if err != nil {
		return dst, err
	}
	if src == nil {
		return dst, errNoSource
	}
	var run run
	run.src, run.set, run.env, run.trace = src, r.set, env, trace
	run.fast, _ = src.(*alias.Rand)
	var drops []Drop
	if r.table.Pity {
		drops = run.tableWithPity(dst, r, state)
	} else {
		drops = run.table(dst, r)
	}
	if run.work != nil {
		run.release()
	}
	if run.err != nil {
		return dst, run.err
	}
	return drops, nil
}

// tableWithPity changes state only if the roll succeeds.
func (r *run) tableWithPity(dst []Drop, t *Roller, state *State) []Drop {
	switch {
	case state == nil:
		r.err = fmt.Errorf("table %s has pity, so a roll needs the player's State", quote(t.Name()))
	case state.tracks != r.set.tracks:
		bound := state.boundTo(r.set.tracks)
		r.counters = bound.counters
		if dst = r.table(dst, t); r.err == nil {
			*state = bound
		}
	case !t.canFail:
		r.counters = state.counters
		dst = r.table(dst, t)
	default:
		var few [8]int64
		before := few[:]
		if r.counters = state.counters; len(r.counters) > len(few) {
			before = r.workspace().counters
		}
		copy(before, r.counters)
		if dst = r.table(dst, t); r.err != nil {
			copy(r.counters, before)
		}
	}
	return dst
}

func (r *run) table(dst []Drop, t *Roller) []Drop {
	if t.gated || r.trace != nil {
		if !r.pass(&t.table.Gate, t, wholeTable) {
			return dst
		}
	}
	for i := range t.groups {
		g := &t.groups[i]
		if g.gated || r.trace != nil {
			if !r.pass(&g.Gate, t, i) {
				if r.err != nil {
					break
				}
				continue
			}
		}
		rolls := r.within(g.Rolls)
		if r.trace != nil {
			r.trace.startGroup(g, rolls)
		}
		switch {
		case rolls == 0:
		case !g.fixed:
			dst = r.variable(dst, t, i, rolls)
		case g.Mode == plan.All:
			dst = r.fixedAll(dst, g, rolls)
		default:
			dst = r.fixedPick(dst, g, rolls)
		}
		if r.err != nil {
			break
		}
	}
	return dst
}

// wholeTable stands in place of the index of a group.
const wholeTable = -1

func (r *run) pass(gate *plan.Gate, t *Roller, group int) bool {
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

func (r *run) fixedAll(dst []Drop, g *group, rolls int64) []Drop {
	for ; rolls > 0; rolls-- {
		if r.trace != nil {
			r.trace.startRoll()
		}
		for _, o := range g.outcomes {
			hit := o.share == 1 || r.coin(o.share)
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
	g := t.groups[index].Group
	var few [8]plan.Candidate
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

func (r *run) variablePick(dst []Drop, g *plan.Group, there []plan.Candidate, rolls int64) []Drop {
	for ; rolls > 0 && len(there) > 0 && r.err == nil; rolls-- {
		hit := r.choose(there, g.Shares(there, r.counters))
		hits := []int{hit}
		if hit == plan.None {
			hits = nil
		}
		if r.trace != nil {
			r.trace.variableRoll(g, there, hits, r.counters)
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

func (r *run) variableAll(dst []Drop, g *plan.Group, there []plan.Candidate, rolls int64) []Drop {
	var few [8]int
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
			r.trace.variableRoll(g, there, hits, r.counters)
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
