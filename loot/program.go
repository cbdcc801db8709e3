package loot

import (
	"math"
	"slices"

	"github.com/alias/alias"
	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// A table is rolled in one of two ways, which read the same words and give the
// same drops. The general way, in group.go, follows package plan step by step.
// The fast way runs a program: a graph of small operations for the shapes that
// package plan names, which hands all else to the general way. Explanations take
// the general way throughout, so each one checks a roll that took the fast one.

// An op is one operation of a program. A nil *op ends the program.
type op struct {
	code      opcode
	readsWord bool
	index     int32 // of the group in its table, or wholeTable
	next      *op
	other     *op // where a test that fails goes
	odds      odds
	item      string
	count     plan.Range
	bit       uint64 // the item's in run.seen, or the mark's in picking.marks
	entry     *plan.Entry
	oddsUntil int64 // the counter below which odds hold
	alias     *alias.Table
	weights   *weightedPick
	when      *expr.Expr
	targets   []*op // by outcome
}

type opcode uint8

const (
	opCoin      opcode = iota // test a constant chance
	opWhen                    // test a condition
	opGate                    // test any other gate
	opPity                    // test an entry with a constant chance and a track
	opMark                    // note a hit, to be paid once all the coins of its group are tossed
	opMarked                  // test and clear that note
	opDrop                    // drop a constant count of an item
	opDropRange               // drop a count from a range
	opPay                     // pay any other entry
	opPick                    // go to the target of a fixed pick
	opWeights                 // start a pick by weights that vary
	opByWeight                // go to the target of one roll of it
	opBox                     // go to the target of a ticket
	opGroup                   // roll any other group
)

// fewEntries is the most that a group can have and still get ops for each, and
// keep its candidates on the stack.
const fewEntries = plan.Few

// program returns ops that roll the table and go on to next. Like the functions
// below, it builds backward from there.
func (r *Roller) program(next *op) *op {
	end := next
	for i := len(r.groups) - 1; i >= 0; i-- {
		g := &r.groups[i]
		next = gateOps(&g.Gate, i, r.groupOps(g, int32(i), next), next)
	}
	return gateOps(&r.table.Gate, wholeTable, next, end)
}

func gateOps(g *plan.Gate, index int, pass, skip *op) *op {
	if g.Chance.Expr != nil {
		return &op{code: opGate, index: int32(index), next: pass, other: skip}
	}
	pass = coinOps(g.Chance.Const, pass, skip)
	switch {
	case g.When.Expr != nil:
		return &op{code: opWhen, index: int32(index), when: g.When.Expr, next: pass, other: skip}
	case g.When.Const == 0:
		return skip
	}
	return pass
}

func coinOps(chance float64, hit, miss *op) *op {
	switch {
	case chance >= 1:
		return hit
	case chance == 0:
		return miss
	}
	return &op{code: opCoin, readsWord: true, odds: newOdds(chance), next: hit, other: miss}
}

func (r *Roller) groupOps(g *group, index int32, next *op) *op {
	switch g.Shape {
	case plan.FixedRoll:
		return r.fixedOps(g, next)
	case plan.LonePity:
		return entryOps(&g.Entries[0], r.payOps(&g.Entries[0], next), next)
	case plan.FewCoins:
		for i, c := range slices.Backward(g.opened) {
			next = &op{code: opMarked, bit: 1 << i, next: r.payOps(&g.Entries[c.Index], next), other: next}
		}
		for i, c := range slices.Backward(g.opened) {
			next = entryOps(&g.Entries[c.Index], &op{code: opMark, bit: 1 << i, next: next}, next)
		}
		return next
	case plan.FewWeights:
		return r.weightOps(g, index, next)
	case plan.BoxRoll:
		box := &op{code: opBox, index: index, targets: make([]*op, len(g.Entries)), next: next}
		for i := range g.Entries {
			box.targets[i] = r.payOps(&g.Entries[i], next)
		}
		return box
	}
	return &op{code: opGroup, index: index, next: next}
}

func (r *Roller) fixedOps(g *group, next *op) *op {
	if g.alias == nil {
		for _, o := range slices.Backward(g.outcomes) {
			next = coinOps(o.share, r.payOps(o.entry, next), next)
		}
		return next
	}
	pick := &op{code: opPick, alias: g.alias, targets: make([]*op, len(g.outcomes))}
	for i, o := range g.outcomes {
		pick.targets[i] = r.payOps(o.entry, next)
	}
	return pick
}

func (r *Roller) weightOps(g *group, index int32, end *op) *op {
	s := &weightedPick{entries: len(g.Entries), rolls: g.Rolls.Const.Min, least: math.MaxFloat64, end: end}
	s.open = &op{code: opByWeight, weights: s, readsWord: true}
	s.sure = &op{code: opByWeight, weights: s}
	for i := range g.Entries {
		e := &g.Entries[i]
		s.takes[i], s.targets[i] = g.Takes(e), r.payOps(e, nil)
		if e.When.Expr != nil || e.Value.Expr != nil {
			s.variable = append(s.variable, variableWeight{uint(i), e})
		} else if e.When.Const == 1 && e.Value.Const > 0 {
			s.weights[i], s.least = e.Value.Const, min(s.least, e.Value.Const)
			s.positive, s.total = s.positive+1, s.total+e.Value.Const
		}
	}
	return &op{code: opWeights, index: index, weights: s, next: end}
}

// entryOps test an entry with a constant chance, and move its track if it has one.
func entryOps(e *plan.Entry, hit, miss *op) *op {
	if e.Track == nil {
		return coinOps(e.Value.Const, hit, miss)
	}
	o := &op{code: opPity, entry: e, next: hit, other: miss}
	if chance := e.Value.Const; 0 < chance && chance < 1 {
		o.odds, o.oddsUntil = newOdds(chance), e.Track.FirstEffect()
	}
	return o
}

func (r *Roller) payOps(e *plan.Entry, next *op) *op {
	switch {
	case e == nil || e.IsNothing():
		return next
	case e.Count.Formula != nil:
	case e.Item == plan.None:
		if nested := &r.set.rollers[e.Table]; e.Count == plan.Once && nested.isSmall() {
			return nested.program(next)
		}
	case e.Count.Const.Min > 0 && (e.Count.Const.Max == 1 || !r.set.plan.Items[e.Item].NoStack):
		drop := &op{code: opDrop, entry: e, item: r.set.plan.Items[e.Item].ID, count: e.Count.Const, bit: itemBit(e.Item), next: next}
		if e.Count.Const.Min != e.Count.Const.Max {
			drop.code, drop.readsWord = opDropRange, true
		}
		return drop
	}
	return &op{code: opPay, entry: e, next: next}
}

// isSmall reports whether the table's program can be copied into those that roll
// it: it is short, and none of its ops needs to know which table it is in.
func (r *Roller) isSmall() bool {
	return r.table.Shape >= plan.Leaf && r.groups[0].Shape == plan.FixedRoll
}
