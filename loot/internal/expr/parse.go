package expr

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Scope resolves the name of a variable.
type Scope func(name string) (slot int, kind Kind, ok bool)

// An UnknownVarError reports a name that is not in the Scope.
type UnknownVarError struct{ Name string }

func (e *UnknownVarError) Error() string { return fmt.Sprintf("unknown variable %.60q", e.Name) }

// A Result is a compiled expression: either Expr, or a constant.
type Result struct {
	Expr  *Expr
	Exact *big.Rat // 0 or 1 for a boolean; read only
	Const float64  // the float64 nearest to Exact
}

// Compile compiles src, which must be of the kind wanted: Number or Bool.
// A nil scope has no variables.
func Compile(src string, want Kind, scope Scope) (Result, error) {
	if len(src) > MaxLength {
		return Result{}, fmt.Errorf("the expression is %d bytes long; the limit is %d", len(src), MaxLength)
	}
	if !utf8.ValidString(src) {
		return Result{}, errors.New("the expression is not valid UTF-8")
	}
	p := parser{rest: src, scope: scope}
	p.next()
	t := p.or()
	if p.token.kind != tokenEnd {
		p.fail(fmt.Errorf("unexpected %v", p.token))
	}
	if t.kind != want {
		p.fail(fmt.Errorf("this is %v, but %v is needed", t.kind, want))
	}
	root := p.lower(t)
	switch {
	case p.err != nil:
		return Result{}, p.err
	case t.exact != nil:
		return Result{Exact: t.exact, Const: root.value.Num}, nil
	}
	return Result{Expr: newExpr(src, root)}, nil
}

// Constant returns the value of a numeric expression without variables.
func Constant(src string) (float64, error) {
	if x, ok := Literal(src); ok {
		return x, nil
	}
	r, err := Compile(src, Number, nil)
	return r.Const, err
}

// A parser descends this grammar, checking types and folding as it goes:
//
//	or      = and { ("or" | "||") and }
//	and     = not { ("and" | "&&") not }
//	not     = ("not" | "!") not | compare
//	compare = sum [ ("==" | "!=" | "<" | "<=" | ">" | ">=") sum ]
//	sum     = product { ("+" | "-") product }
//	product = signed { ("*" | "/") signed }
//	signed  = ("+" | "-" | "!") signed | operand [ "%" | "‰" | "‱" ]
//	operand = number | text | "true" | "false" | name | name "(" or { "," or } ")" | "(" or ")"
//
// After the first error it sees only the end of the input, and so unwinds.
type parser struct {
	token token
	ahead string // the source from token on
	rest  string // the source after it
	scope Scope
	depth int
	err   error
}

func (p *parser) fail(err error) term {
	if p.err == nil {
		p.err = err
	}
	p.token, p.ahead, p.rest = token{}, "", ""
	return term{exact: new(big.Rat)}
}

func (p *parser) next() {
	var err error
	p.ahead = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	if p.token, p.rest, err = scan(p.rest); err != nil {
		p.fail(err)
	}
}

// accept consumes the next token if it is one of the given symbols or words.
func (p *parser) accept(words ...string) (word string, ok bool) {
	if p.token.kind == tokenSymbol || p.token.kind == tokenName {
		for _, word := range words {
			if p.token.text == word {
				p.next()
				return word, true
			}
		}
	}
	return "", false
}

func (p *parser) nested(parse func() term) term {
	if p.depth++; p.depth > MaxDepth {
		return p.fail(fmt.Errorf("the expression nests more than %d deep", MaxDepth))
	}
	t := parse()
	p.depth--
	return t
}

func (p *parser) chain(operand func() term, words ...string) term {
	t := operand()
	for {
		word, ok := p.accept(words...)
		if !ok {
			return t
		}
		t = p.binary(word, t, operand())
	}
}

func (p *parser) or() term      { return p.chain(p.and, "or", "||") }
func (p *parser) and() term     { return p.chain(p.not, "and", "&&") }
func (p *parser) sum() term     { return p.chain(p.product, "+", "-") }
func (p *parser) product() term { return p.chain(p.signed, "*", "/") }

func (p *parser) not() term {
	if word, ok := p.accept("not", "!"); ok {
		return p.unary(word, p.nested(p.not))
	}
	return p.compare()
}

var comparisons = []string{"==", "!=", "<", "<=", ">", ">="}

func (p *parser) compare() term {
	t, left := p.side()
	if word, ok := p.accept(comparisons...); ok {
		u, right := p.side()
		p.refuseDate(comparedDate, left)
		p.refuseDate(comparedDate, right)
		t = p.binary(word, t, u)
		if _, ok := p.accept(comparisons...); ok {
			return p.fail(errors.New(`comparisons do not chain; join them with "and"`))
		}
	}
	return t
}

// side parses what may be one side of a comparison, and returns its source too.
func (p *parser) side() (term, string) {
	start := p.ahead
	t := p.sum()
	return t, start[:len(start)-len(p.ahead)]
}

var units = map[string]int64{"%": 100, "％": 100, "‰": 1000, "‱": 10000}

func (p *parser) signed() term {
	if word, ok := p.accept("+", "-", "!"); ok {
		return p.unary(word, p.nested(p.signed))
	}
	t := p.operand()
	if unit, ok := p.accept("%", "％", "‰", "‱"); ok {
		if p.token.kind == tokenNumber {
			return p.fail(fmt.Errorf("unexpected %v: %q is a unit, and there is no remainder operator", p.token, unit))
		}
		return p.binary("/", t, term{exact: big.NewRat(units[unit], 1)})
	}
	return t
}

func (p *parser) operand() term {
	if _, ok := p.accept("("); ok {
		t := p.nested(p.or)
		p.closeParenthesis()
		return t
	}
	if word, ok := p.accept("true", "false"); ok {
		return boolean(word == "true")
	}
	if word, ok := p.accept("min", "max", "floor"); ok {
		return p.call(word)
	}
	t := p.token
	switch {
	case t.kind == tokenNumber:
		if len(t.text) == len("2026") {
			p.refuseDate(leadingDate, p.ahead)
		}
		x, err := parseNumber(t.text)
		if err != nil {
			return p.fail(err)
		}
		p.next()
		return p.number(x)
	case t.kind == tokenText:
		p.next()
		return term{kind: Text, node: &node{value: Value{Text: t.text}}}
	case t.kind == tokenName && IsName(t.text):
		if p.next(); p.token == (token{tokenSymbol, "("}) {
			return p.call(t.text)
		}
		return p.variable(t.text)
	}
	return p.fail(fmt.Errorf("expected a value, found %v", t))
}

func (p *parser) variable(name string) term {
	if p.scope != nil {
		if slot, kind, ok := p.scope(name); ok {
			return term{kind: kind, node: &node{op: opVar, slot: slot, name: name}}
		}
	}
	return p.fail(&UnknownVarError{name})
}

func (p *parser) closeParenthesis() {
	if _, ok := p.accept(")"); !ok {
		p.fail(fmt.Errorf(`expected ")", found %v`, p.token))
	}
}
