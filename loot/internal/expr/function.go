package expr

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// functions are known by the parenthesis after them. Only min, max and floor are
// reserved: stored rules may have variables named like the rest.
var functions = []string{"if", "min", "max", "floor", "ceil", "round", "mod", "pow"}

// call parses the arguments of a function, whose name has been read.
func (p *parser) call(name string) term {
	if !slices.Contains(functions, name) {
		return p.fail(fmt.Errorf("unknown function %.60q; there are if, min, max, floor, ceil, round, mod and pow", name))
	}
	if _, ok := p.accept("("); !ok {
		return p.fail(fmt.Errorf(`expected "(" after %s, found %v`, name, p.token))
	}
	var args []term
	for more := true; more; _, more = p.accept(",") {
		args = append(args, p.nested(p.or))
	}
	p.closeParenthesis()
	switch name {
	case "if":
		if len(args) != 3 {
			return p.fail(errors.New("if takes a condition and two values"))
		}
		return p.choice(args[0], args[1], args[2])
	case "floor", "ceil", "round":
		if len(args) != 1 {
			return p.fail(fmt.Errorf("%s takes one number", name))
		}
		return p.unary(name, args[0])
	case "mod", "pow":
		if len(args) != 2 {
			return p.fail(fmt.Errorf("%s takes two numbers", name))
		}
	}
	if len(args) == 1 {
		return p.fail(fmt.Errorf("%s takes two numbers or more", name))
	}
	t := args[0]
	for _, arg := range args[1:] {
		t = p.binary(name, t, arg)
	}
	return t
}

func (p *parser) choice(condition, yes, no term) term {
	switch {
	case condition.kind != Bool:
		return p.fail(fmt.Errorf(`"if" needs a condition first, not %v`, condition.kind))
	case yes.kind != no.kind || yes.kind == Text:
		return p.fail(fmt.Errorf(`"if" chooses between two numbers or two booleans, not %v and %v`, yes.kind, no.kind))
	case condition.exact == nil:
		return term{kind: yes.kind, node: &node{op: opIf, x: condition.node, y: p.lower(yes), z: p.lower(no)}}
	case condition.exact.Sign() != 0:
		return yes
	}
	return no
}

// mod is a - b·floor(a/b), so it has the sign of b.
func mod(a, b float64) float64 {
	rest := math.Mod(a, b) // exact, and so the same everywhere
	if rest != 0 && (rest < 0) != (b < 0) {
		rest += b
	}
	return rest
}

// maxPower bounds the exponent of pow, and so its multiplications.
const maxPower = 1 << 53

// pow multiplies 1 by a, a², a⁴ and so on for each set bit of n, from the lowest.
// Seeded rolls depend on that order; math.Pow differs between architectures.
func pow(a, n float64) float64 {
	if math.IsNaN(a) || n != math.Trunc(n) || math.Abs(n) > maxPower {
		return math.NaN()
	}
	power := 1.0
	for bits := uint64(math.Abs(n)); bits > 0; bits >>= 1 {
		if bits&1 == 1 {
			power = float64(power * a)
		}
		a = float64(a * a)
	}
	if n < 0 {
		return apply(opDiv, 1, power)
	}
	return power
}

func exactFloor(x *big.Rat) *big.Rat {
	// Div rounds down, as the denominator is positive.
	return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
}

// exactRound applies opFloor, opCeil or opRound.
func exactRound(op op, x *big.Rat) *big.Rat {
	negated := new(big.Rat).Neg(x)
	switch {
	case op == opFloor:
		return exactFloor(x)
	case op == opCeil:
		return negated.Neg(exactFloor(negated))
	case x.Sign() < 0:
		return negated.Neg(exactRound(opRound, negated))
	}
	return exactFloor(new(big.Rat).Add(x, big.NewRat(1, 2)))
}

func exactMod(a, b *big.Rat) *big.Rat {
	whole := exactFloor(new(big.Rat).Quo(a, b))
	return whole.Sub(a, whole.Mul(whole, b))
}

func isPower(n *big.Rat) bool {
	return n.IsInt() && n.Num().CmpAbs(big.NewInt(maxPower)) <= 0
}

// foldPow is exact where the fraction fits, and otherwise works as a roll would.
func (p *parser) foldPow(a, n *big.Rat) term {
	power := n.Num().Int64()
	if power < 0 && a.Sign() == 0 {
		return p.fail(errDivisionByZero)
	}
	times := max(power, -power)
	if bits := max(a.Num().BitLen(), a.Denom().BitLen()); times <= int64(maxBits/bits) || bits == 1 {
		num, denom := new(big.Int).Exp(a.Num(), big.NewInt(times), nil), new(big.Int).Exp(a.Denom(), big.NewInt(times), nil)
		if power < 0 {
			num, denom = denom, num
		}
		return term{exact: new(big.Rat).SetFrac(num, denom)}
	}
	x := pow(p.lower(term{exact: a}).value.Num, float64(power))
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return p.fail(errors.New("a power is too large, or too close to zero"))
	}
	return term{exact: new(big.Rat).SetFloat64(x)}
}
