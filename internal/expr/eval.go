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
}

type node struct {
	op    op
	slot  int   // of opVar
	value Value // of opConst
	x, y  *node
}

func newExpr(src string, root *node) *Expr {
	return &Expr{Source: src, root: root, size: root.size()}
}

func (n *node) size() int {
	if n == nil {
		return 0
	}
	return 1 + n.x.size() + n.y.size()
}

// CanFail reports whether some variables might make Eval return NaN.
func (e *Expr) CanFail() bool { return e.root.canFail() }

// canFail takes any arithmetic to be able to: overflow leads to Inf - Inf.
func (n *node) canFail() bool {
	return n != nil && (opAdd <= n.op && n.op <= opDiv || n.x.canFail() || n.y.canFail())
}

// Size returns the number of operands and operators.
func (e *Expr) Size() int { return e.size }

// Eval returns the value of the expression, with 0 and 1 for false and true.
// It returns NaN where the value is undefined: see [ErrUndefined].
func (e *Expr) Eval(env Env) float64 { return e.root.eval(env) }

func (n *node) text(env Env) string {
	if n.op == opVar {
		return env[n.slot].Text
	}
	return n.value.Text
}

// eval carries a failure upward as NaN, through comparisons and logic too.
func (n *node) eval(env Env) float64 {
	switch n.op {
	case opConst:
		return n.value.Num
	case opVar:
		return env[n.slot].Num
	case opTextEq:
		return truth(n.x.text(env) == n.y.text(env))
	case opTextNe:
		return truth(n.x.text(env) != n.y.text(env))
	}
	x := n.x.eval(env)
	switch n.op {
	case opNeg:
		return -x
	case opFloor:
		return math.Floor(x)
	case opNot:
		return 1 - x
	case opAnd:
		if x != 1 {
			return x
		}
		return n.y.eval(env)
	case opOr:
		if x != 0 {
			return x
		}
		return n.y.eval(env)
	}
	return apply(n.op, x, n.y.eval(env))
}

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
