package expr

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// Encode appends a form of e that is free of spelling, for fingerprints: each
// operator's number, then its operands.
func (e *Expr) Encode(dst []byte) []byte { return e.root.encode(dst) }

func (n *node) encode(dst []byte) []byte {
	if n == nil {
		return dst
	}
	dst = append(dst, byte(n.op))
	switch n.op {
	case opConst:
		dst = binary.AppendUvarint(dst, math.Float64bits(n.value.Num))
		return append(binary.AppendUvarint(dst, uint64(len(n.value.Text))), n.value.Text...)
	case opVar:
		return binary.AppendUvarint(dst, uint64(n.slot))
	}
	return n.z.encode(n.y.encode(n.x.encode(dst)))
}

// String returns a form of e that is free of spelling and has the names of its
// variables, so it can be compared across rules. Saved states hold it.
func (e *Expr) String() string { return string(e.root.print(nil, false)) }

var spellings = [...]string{
	opNeg: "-", opNot: "not ", opAnd: "and", opOr: "or", opAdd: "+", opSub: "-", opMul: "*", opDiv: "/",
	opEq: "==", opNe: "!=", opLt: "<", opLe: "<=", opGt: ">", opGe: ">=",
	opTextEq: "==", opTextNe: "!=", opTextLt: "<", opTextLe: "<=", opTextGt: ">", opTextGe: ">=",
	opIf: "if", opMin: "min", opMax: "max", opFloor: "floor", opCeil: "ceil", opRound: "round", opMod: "mod", opPow: "pow",
}

// print puts an operator in parentheses if it is the operand of another.
func (n *node) print(dst []byte, isOperand bool) []byte {
	word := spellings[n.op]
	switch n.op {
	case opVar:
		return append(dst, n.name...)
	case opConst:
		return strconv.AppendFloat(dst, n.value.Num, 'g', -1, 64)
	case opIf, opMin, opMax, opFloor, opCeil, opRound, opMod, opPow:
		dst = n.x.print(append(dst, word+"("...), false)
		for _, arg := range [...]*node{n.y, n.z} {
			if arg != nil {
				dst = arg.print(append(dst, ", "...), false)
			}
		}
		return append(dst, ')')
	}
	if isOperand {
		return append(n.print(append(dst, '('), false), ')')
	}
	switch n.op {
	case opNeg, opNot:
		return n.x.print(append(dst, word...), true)
	case opTextEq, opTextNe, opTextLt, opTextLe, opTextGt, opTextGe:
		return append(dst, n.x.printText()+" "+word+" "+n.y.printText()...)
	}
	return n.y.print(append(n.x.print(dst, true), " "+word+" "...), true)
}

// escaper does not depend on the version of Unicode, as strconv.Quote would.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (n *node) printText() string {
	if n.op == opVar {
		return n.name
	}
	return `"` + escaper.Replace(n.value.Text) + `"`
}
