package expr

import (
	"cmp"
	"slices"
)

// A bound requires a variable to be below, equal to or above a constant.
type bound struct {
	slot                int
	constant            Value
	below, equal, above bool
}

// Contradict reports whether some conditions are sure never to hold together.
// It looks for two bounds on one variable that exclude each other, among the
// booleans and the comparisons with a constant that "and" joins.
func Contradict(conditions []*Expr) bool {
	const most = 32 // of the bounds, whose pairs are all tried
	var bounds []bound
	for _, e := range conditions {
		bounds = e.root.bounds(bounds)
	}
	for i, b := range bounds[:min(most, len(bounds))] {
		if slices.ContainsFunc(bounds[:i], b.excludes) {
			return true
		}
	}
	return false
}

var boundOf = map[op]bound{
	opLt: {below: true}, opLe: {below: true, equal: true}, opEq: {equal: true},
	opGt: {above: true}, opGe: {above: true, equal: true}, opNe: {below: true, above: true},
	opTextLt: {below: true}, opTextLe: {below: true, equal: true}, opTextEq: {equal: true},
	opTextGt: {above: true}, opTextGe: {above: true, equal: true}, opTextNe: {below: true, above: true},
}

func (n *node) bounds(all []bound) []bound {
	switch b, compares := boundOf[n.op]; {
	case n.op == opAnd:
		return n.y.bounds(n.x.bounds(all))
	case n.op == opVar:
		return append(all, bound{slot: n.slot, above: true})
	case n.op == opNot && n.x.op == opVar:
		return append(all, bound{slot: n.x.slot, equal: true})
	case compares && n.x.op == opVar && n.y.op == opConst:
		return append(all, bound{n.x.slot, n.y.value, b.below, b.equal, b.above})
	case compares && n.x.op == opConst && n.y.op == opVar:
		return append(all, bound{n.y.slot, n.x.value, b.above, b.equal, b.below})
	}
	return all
}

func (a bound) excludes(b bound) bool {
	if a.slot != b.slot {
		return false
	}
	switch cmp.Or(cmp.Compare(a.constant.Num, b.constant.Num), cmp.Compare(a.constant.Text, b.constant.Text)) {
	case -1:
		return !a.above && !b.below
	case +1:
		return !a.below && !b.above
	}
	return (!a.below || !b.below) && (!a.equal || !b.equal) && (!a.above || !b.above)
}
