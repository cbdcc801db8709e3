package expr

import (
	"math"
	"strings"
)

// An evaluator carries a failure upward as NaN, through comparisons and logic too.
type evaluator func(Env) float64

func (n *node) evaluator() evaluator {
	if fused := n.fused(); fused != nil {
		return fused
	}
	switch n.op {
	case opConst:
		c := n.value.Num
		return func(Env) float64 { return c }
	case opVar:
		slot := n.slot
		return func(env Env) float64 { return env[slot].Num }
	case opTextEq, opTextNe:
		equal := n.op == opTextEq
		return func(env Env) float64 { return truth((n.x.text(env) == n.y.text(env)) == equal) }
	case opTextLt, opTextLe, opTextGt, opTextGe:
		op := n.op - opTextLt + opLt
		return func(env Env) float64 { return apply(op, float64(strings.Compare(n.x.text(env), n.y.text(env))), 0) }
	}
	x := n.x.evaluator()
	switch n.op {
	case opNeg:
		return func(env Env) float64 { return -x(env) }
	case opFloor:
		return func(env Env) float64 { return math.Floor(x(env)) }
	case opCeil:
		return func(env Env) float64 { return math.Ceil(x(env)) }
	case opRound:
		return func(env Env) float64 { return math.Round(x(env)) }
	case opIf:
		return choose(x, n.y.evaluator(), n.z.evaluator())
	case opNot:
		return func(env Env) float64 { return 1 - x(env) }
	}
	op, y := n.op, n.y.evaluator()
	if op != opAnd && op != opOr {
		return func(env Env) float64 { return apply(op, x(env), y(env)) }
	}
	undecided := truth(op == opAnd)
	return func(env Env) float64 {
		if left := x(env); left != undecided {
			return left
		}
		return y(env)
	}
}

// choose evaluates only the side that is chosen, so the other cannot fail.
func choose(condition, yes, no evaluator) evaluator {
	return func(env Env) float64 {
		switch condition(env) {
		case 1:
			return yes(env)
		case 0:
			return no(env)
		}
		return math.NaN()
	}
}

func (n *node) text(env Env) string {
	if n.op == opVar {
		return env[n.slot].Text
	}
	return n.value.Text
}

// fused returns a single function for the shapes that most rules are made of,
// or nil. It gives the same values as the general evaluator.
func (n *node) fused() evaluator {
	if n.y == nil {
		return nil
	}
	if a, b, slot, ok := n.linear(); ok {
		return func(env Env) float64 { return a + float64(b*env[slot].Num) }
	}
	if slot, lo, hi, ok := n.interval(); ok {
		return func(env Env) float64 { return truth(lo <= env[slot].Num && env[slot].Num <= hi) }
	}
	if slot, lo, hi, ok := n.x.interval(); ok && n.op == opAnd {
		y := n.y.evaluator()
		return func(env Env) float64 {
			if x := env[slot].Num; x < lo || x > hi {
				return 0
			}
			return y(env)
		}
	}
	if n.op == opTextEq && n.x.op == opVar && n.y.op == opConst {
		slot, text := n.x.slot, n.y.value.Text
		return func(env Env) float64 { return truth(env[slot].Text == text) }
	}
	return nil
}

// interval matches a comparison of a variable with a constant, which holds from
// lo to hi, both included.
func (n *node) interval() (slot int, lo, hi float64, ok bool) {
	if n.y == nil || n.x.op != opVar || n.y.op != opConst {
		return 0, 0, 0, false
	}
	c, inf := n.y.value.Num, math.Inf(1)
	switch n.op {
	case opEq:
		return n.x.slot, c, c, true
	case opLt:
		return n.x.slot, -inf, math.Nextafter(c, -inf), true
	case opLe:
		return n.x.slot, -inf, c, true
	case opGt:
		return n.x.slot, math.Nextafter(c, inf), inf, true
	case opGe:
		return n.x.slot, c, inf, true
	}
	return 0, 0, 0, false
}

// linear matches a + b*v and a - b*v, with b on either side of v or left out.
func (n *node) linear() (a, b float64, slot int, ok bool) {
	if n.op != opAdd && n.op != opSub || n.x.op != opConst {
		return 0, 0, 0, false
	}
	v, b := n.y, 1.0
	if v.op == opMul && v.x.op == opConst {
		v, b = v.y, v.x.value.Num
	} else if v.op == opMul && v.y.op == opConst {
		v, b = v.x, v.y.value.Num
	}
	if n.op == opSub {
		b = -b
	}
	return n.x.value.Num, b, v.slot, v.op == opVar
}
