package loot

import (
	"errors"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

type exprKey struct {
	src  string
	kind expr.Kind
}

// compiled is an expression, with what chances need to know of a constant.
type compiled struct {
	expr.Result
	low     float64 // Exact - Const
	overOne bool
}

func (c compiled) value() plan.Value { return plan.Value{Const: c.Const, Expr: c.Expr} }

// maxCached is how many recent expressions are remembered. Rules repeat a few of
// them many times, and a cache that outgrew the CPU's would cost more than it saves.
const maxCached = 512

// expr compiles a field, which messages call label.
func (c *compiler) expr(field, label, src string, kind expr.Kind) (out compiled, ok bool) {
	key := exprKey{src, kind}
	if out, ok = c.exprs[key]; ok {
		return out, true
	}
	result, err := expr.Compile(src, kind, c.variable)
	if err != nil {
		c.errorf(field, "%s %s: %v%s", label, quote(src), err, c.exprHint(src, err))
		return compiled{}, false
	}
	out = compiled{Result: result}
	if exact := result.Exact; exact != nil {
		out.overOne, out.low = overOne(exact), result.Low()
	} else if !c.forReplay {
		if err := result.Expr.AddDateForms(c.dates); err != nil {
			c.errorf(field, "%s %s: %v", label, quote(src), err)
		}
	}
	if len(c.exprs) == maxCached {
		clear(c.exprs)
	}
	c.exprs[key] = out
	return out, true
}

func (c *compiler) variable(name string) (slot int, kind expr.Kind, ok bool) {
	if slot, ok = c.vars.slots[name]; ok {
		kind = c.plan.Vars[slot].Kind
	}
	return slot, kind, ok
}

func (c *compiler) exprHint(src string, err error) string {
	var unknown *expr.UnknownVarError
	if !errors.As(err, &unknown) {
		return ""
	}
	if hint := c.hint(unknown.Name, c.vars); hint != "" {
		return hint
	}
	if strings.Contains(src, "==") || strings.Contains(src, "!=") {
		return " (declare it in vars, or put it in quotes if it is a text)"
	}
	return " (declare it in vars)"
}

func (c *compiler) condition(src string) plan.Value {
	if src == "" {
		return plan.Always
	}
	out, _ := c.expr("when", "when", src, expr.Bool)
	return out.value()
}

func (c *compiler) chance(src string) compiled {
	if src == "" {
		return compiled{Result: expr.Result{Const: 1}}
	}
	out, _ := c.expr("chance", "chance", src, expr.Number)
	switch {
	case out.Const < 0:
		c.errorf("chance", "chance %s is negative", quote(src))
	case out.overOne:
		c.errorf("chance", "chance %s is over 100%%%s", quote(src), percentHint(src))
	default:
		return out
	}
	return compiled{}
}

func (c *compiler) weight(src string) plan.Value {
	if src == "" {
		return plan.Value{Const: 1}
	}
	if x, ok := expr.Literal(src); ok {
		return plan.Value{Const: x}
	}
	out, _ := c.expr("weight", "weight", src, expr.Number)
	if out.Const < 0 {
		c.errorf("weight", "weight %s is negative", quote(src))
	}
	return out.value()
}
