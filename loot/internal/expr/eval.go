// Package expr compiles and evaluates the expressions of loot rules.
//
// Constant parts are folded as exact fractions. The rest is evaluated in
// float64, one rounding an operation, so every architecture agrees.
package expr

import (
	"errors"
	"fmt"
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
	opCeil
	opRound
	opMod
	opPow
	opIf
	opTextLt
	opTextLe
	opTextGt
	opTextGe
)

// An Expr is a compiled expression that depends on variables.
type Expr struct {
	Source string
	root   *node
	size   int
	eval   evaluator
}

type node struct {
	op      op
	slot    int    // of opVar
	name    string // of opVar
	value   Value  // of opConst
	x, y, z *node
}

func newExpr(src string, root *node) *Expr {
	return &Expr{Source: src, root: root, size: root.size(), eval: root.evaluator()}
}

func (n *node) size() int {
	if n == nil {
		return 0
	}
	own := 1
	if n.op == opMod || n.op == opPow {
		own = loopSize
	}
	return own + n.x.size() + n.y.size() + n.z.size()
}

// loopSize is what mod and pow count as, since each of them loops.
const loopSize = 32

// Undefined returns the error for when Eval has returned NaN.
func (e *Expr) Undefined() error {
	if e.root.has(opPow) {
		return fmt.Errorf("%w, or an exponent that is not whole, in %q", ErrUndefined, e.Source)
	}
	return fmt.Errorf("%w in %q", ErrUndefined, e.Source)
}

func (n *node) has(op op) bool {
	return n != nil && (n.op == op || n.x.has(op) || n.y.has(op) || n.z.has(op))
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
	infZ, nanZ := n.z.hazards()
	undefined = nanX || nanY || nanZ
	switch n.op {
	case opAdd, opSub:
		return true, undefined || infX && infY
	case opMul:
		return true, undefined || infX && n.y.mayBeZero() || infY && n.x.mayBeZero()
	case opDiv:
		return true, undefined || n.y.mayBeZero()
	case opMod, opPow:
		return true, true
	}
	return infX || infY || infZ, undefined
}

func (n *node) mayBeZero() bool { return n.op != opConst || n.value.Num == 0 }

// Size returns the steps of an evaluation: about one for each operand and operator.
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
	case opMod:
		return mod(x, y)
	case opPow:
		return pow(x, y)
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
