// Package expr compiles and evaluates the expressions of loot rules.
//
// Constant parts are folded as exact fractions. The rest is evaluated in
// float64, one rounding an operation, so every architecture agrees.
package expr

import (
	"errors"
	"math"
)

// Limits on the source of an expression.
const (
	MaxLength = 4096
	MaxDepth  = 64
)

// A Kind is the type of an expression or a variable.
type Kind uint8

// The kinds.
const (
	Number Kind = iota
	Text
	Bool
)

func (k Kind) String() string {
	return [...]string{"a number", "a text", "a boolean"}[k]
}

// A Value is the content of a variable. A boolean is Num 0 or 1.
type Value struct {
	Num  float64
	Text string
}

// An Env holds the variables of a roll, by slot.
type Env []Value

// ErrUndefined is the failure of an evaluation.
var ErrUndefined = errors.New("division by zero, or a number too large")

type op uint8

// Fingerprints hold these numbers, so they never change.
const (
	opConst op = iota
	opVar
	opNeg
	opAdd
	opSub
	opMul
	opDiv
	opMin
	opMax
	opFloor
	opEq
	opNe
	opLt
	opLe
	opGt
	opGe
	opTextEq
	opTextNe
	opNot
	opAnd
	opOr
)

// An Expr is a compiled expression that depends on variables.
type Expr struct {
	Source string
	root   *node
	size   int
	eval   evaluator
}

type node struct {
	op    op
	slot  int   // of opVar
	value Value // of opConst
	x, y  *node
}

func newExpr(src string, root *node) *Expr {
	return &Expr{Source: src, root: root, size: root.size(), eval: root.evaluator()}
}

func (n *node) size() int {
	if n == nil {
		return 0
	}
	return 1 + n.x.size() + n.y.size()
}

// CanFail reports whether some variables might make Eval return NaN.
func (e *Expr) CanFail() bool {
	_, undefined := e.root.hazards()
	return undefined
}

// hazards reports whether n might be infinite, and whether it might be NaN.
func (n *node) hazards() (infinite, undefined bool) {
	if n == nil {
		return false, false
	}
	infX, nanX := n.x.hazards()
	infY, nanY := n.y.hazards()
	undefined = nanX || nanY
	switch n.op {
	case opAdd, opSub:
		return true, undefined || infX && infY
	case opMul:
		return true, undefined || infX && n.y.mayBeZero() || infY && n.x.mayBeZero()
	case opDiv:
		return true, undefined || n.y.mayBeZero()
	}
	return infX || infY, undefined
}

func (n *node) mayBeZero() bool { return n.op != opConst || n.value.Num == 0 }

// Variable returns the slot of the variable that is the whole of e, if one is.
func (e *Expr) Variable() (slot int, ok bool) { return e.root.slot, e.root.op == opVar }

// Size returns the number of operands and operators.
func (e *Expr) Size() int { return e.size }

// Eval returns the value of the expression, with 0 and 1 for false and true.
// It returns NaN where the value is undefined: see [ErrUndefined].
func (e *Expr) Eval(env Env) float64 { return e.eval(env) }

func apply(op op, x, y float64) float64 {
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opMul:
		return float64(x * y)
	case opDiv:
		if y == 0 {
			return math.NaN()
		}
		return x / y
	case opMin:
		return min(x, y)
	case opMax:
		return max(x, y)
	}
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	switch op {
	case opEq:
		return truth(x == y)
	case opNe:
		return truth(x != y)
	case opLt:
		return truth(x < y)
	case opLe:
		return truth(x <= y)
	case opGt:
		return truth(x > y)
	}
	return truth(x >= y)
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
