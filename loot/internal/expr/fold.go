package expr

import (
	"errors"
	"fmt"
	"math"
	"math/big"
)

// A term is a parsed part of an expression. A constant number or boolean is
// exact; all else is a node.
type term struct {
	kind  Kind
	exact *big.Rat
	node  *node
}

// maxBits bounds a constant's numerator and denominator, so that folding takes
// bounded time. Any float64 fits.
const maxBits = 2048

func (p *parser) number(x *big.Rat) term {
	if x.Num().BitLen() > maxBits || x.Denom().BitLen() > maxBits {
		return p.fail(errors.New("a constant has too many digits"))
	}
	return term{exact: x}
}

func boolean(b bool) term {
	return term{kind: Bool, exact: big.NewRat(int64(truth(b)), 1)}
}

// lower returns t as a node, rounding a constant to float64.
func (p *parser) lower(t term) *node {
	if t.exact == nil {
		return t.node
	}
	x, _ := t.exact.Float64()
	if math.IsInf(x, 0) {
		p.fail(errors.New("a constant is too large: the limit is about 1.8e308"))
	} else if x == 0 && t.exact.Sign() != 0 {
		p.fail(errors.New("a constant is too close to zero: the limit is about 5e-324"))
	}
	return &node{value: Value{Num: x}}
}

// Low returns the float64 nearest to Exact - Const.
func (r Result) Low() float64 {
	rounded := new(big.Rat).SetFloat64(r.Const)
	low, _ := rounded.Sub(r.Exact, rounded).Float64()
	return low
}

var unaryOps = map[string]op{
	"+": opNeg, "-": opNeg, "not": opNot, "!": opNot, "floor": opFloor, "ceil": opCeil, "round": opRound,
}

func (p *parser) unary(word string, t term) term {
	op, want := unaryOps[word], Number
	if op == opNot {
		want = Bool
	}
	switch {
	case t.kind != want:
		return p.fail(fmt.Errorf("%q needs %v, not %v", word, want, t.kind))
	case word == "+":
		return t
	case t.exact == nil:
		return term{kind: want, node: &node{op: op, x: t.node}}
	case op == opNot:
		return boolean(t.exact.Sign() == 0)
	case op == opNeg:
		return term{exact: new(big.Rat).Neg(t.exact)}
	}
	return term{exact: exactRound(op, t.exact)}
}

var errDivisionByZero = errors.New("division by zero")

var binaryOps = map[string]op{
	"+": opAdd, "-": opSub, "*": opMul, "/": opDiv, "min": opMin, "max": opMax, "mod": opMod, "pow": opPow,
	"==": opEq, "!=": opNe, "<": opLt, "<=": opLe, ">": opGt, ">=": opGe,
	"and": opAnd, "&&": opAnd, "or": opOr, "||": opOr,
}

func (p *parser) binary(word string, x, y term) term {
	op := binaryOps[word]
	operands, result := Number, Number
	switch op {
	case opEq, opNe:
		if x.kind != y.kind {
			return p.fail(fmt.Errorf("%q cannot compare %v with %v", word, x.kind, y.kind))
		}
		operands, result = x.kind, Bool
	case opLt, opLe, opGt, opGe:
		if result = Bool; x.kind == Text && y.kind == Text {
			operands = Text
			p.refuseUnsortedDate(x.node.value.Text)
			p.refuseUnsortedDate(y.node.value.Text)
		} else if x.kind == Text || y.kind == Text {
			return p.fail(fmt.Errorf("%q cannot compare %v with %v", word, x.kind, y.kind))
		}
	case opAnd, opOr:
		operands, result = Bool, Bool
	}
	for _, t := range [...]term{x, y} {
		if t.kind != operands {
			return p.fail(fmt.Errorf("%q needs %v, not %v", word, operands, t.kind))
		}
	}
	switch {
	case operands == Text:
		return compareTexts(op, x.node, y.node)
	case (op == opDiv || op == opMod) && y.exact != nil && y.exact.Sign() == 0:
		return p.fail(errDivisionByZero)
	case op == opPow && y.exact != nil && !isPower(y.exact):
		return p.fail(errors.New("the exponent of pow must be a whole number, of at most 9e15"))
	case x.exact != nil && y.exact != nil:
		return p.fold(op, x.exact, y.exact)
	}
	return term{kind: result, node: simplify(op, p.lower(x), p.lower(y))}
}

var textOps = map[op]op{opEq: opTextEq, opNe: opTextNe, opLt: opTextLt, opLe: opTextLe, opGt: opTextGt, opGe: opTextGe}

func compareTexts(op op, x, y *node) term {
	n := &node{op: textOps[op], x: x, y: y}
	if x.op == opConst && y.op == opConst {
		return boolean(n.evaluator()(nil) != 0)
	}
	return term{kind: Bool, node: n}
}

// simplify builds x op y. Its two rewrites never change a value; they give
// luck * 1/4 and luck * 25% the same form.
func simplify(op op, x, y *node) *node {
	if y.op == opConst {
		if frac, exp := math.Frexp(y.value.Num); op == opDiv && frac == 0.5 && -1000 < exp && exp < 1000 {
			op, y = opMul, &node{value: Value{Num: 1 / y.value.Num}}
		}
		if op == opMul && y.value.Num == 1 {
			return x
		}
	}
	return &node{op: op, x: x, y: y}
}

func (p *parser) fold(op op, x, y *big.Rat) term {
	switch op {
	case opAdd:
		return p.number(new(big.Rat).Add(x, y))
	case opSub:
		return p.number(new(big.Rat).Sub(x, y))
	case opMul:
		return p.number(new(big.Rat).Mul(x, y))
	case opDiv:
		return p.number(new(big.Rat).Quo(x, y))
	case opMod:
		return p.number(exactMod(x, y))
	case opPow:
		return p.foldPow(x, y)
	case opAnd:
		return boolean(x.Sign() != 0 && y.Sign() != 0)
	case opOr:
		return boolean(x.Sign() != 0 || y.Sign() != 0)
	case opMin, opMax:
		if (x.Cmp(y) < 0) == (op == opMin) {
			return term{exact: x}
		}
		return term{exact: y}
	}
	return boolean(apply(op, float64(x.Cmp(y)), 0) != 0)
}
