package loot

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// amount compiles a count or a number of rolls.
func (c *compiler) amount(field, src string) plan.Amount {
	if src == "" {
		return plan.Once
	}
	if r, ok := plainRange(src); ok {
		return c.constantAmount(field, src, r)
	}
	if inner := expr.NestedRange(src); inner != "" {
		c.errorf(field, "%s %s has the range %s inside an expression; give each end its own, as in %s",
			field, quote(src), inner, quote("if(hard, 2, 1)..if(hard, 5, 3)"))
		return plan.Once
	}
	first, last, isRange := expr.CutRange(src)
	if !isRange && !c.checkMinus(field, src) {
		return plan.Once
	}
	lo, ok := c.end(field, src, first)
	hi := lo
	if ok && isRange {
		hi, ok = c.end(field, src, last)
	}
	switch {
	case !ok:
		return plan.Once
	case lo.Expr == nil && hi.Expr == nil:
		return c.constantAmount(field, src, plan.Range{Min: lo.Exact.Num().Int64(), Max: hi.Exact.Num().Int64()})
	case lo.value().String() == hi.value().String():
		hi = lo
	}
	return plan.Amount{Formula: &plan.Formula{Min: lo.value(), Max: hi.value(), Source: strings.TrimSpace(src), Place: c.at.String()}}
}

// plainRange reads 3, 2-4 and 2..4.
func plainRange(src string) (r plan.Range, ok bool) {
	first, last := src, src
	for _, separator := range [...]string{"-", "..", "~", "–", "～"} {
		if before, after, ok := strings.Cut(src, separator); ok {
			first, last = before, after
			break
		}
	}
	if r.Min, ok = wholeNumber(first); ok {
		r.Max, ok = wholeNumber(last)
	}
	return r, ok
}

func (c *compiler) constantAmount(field, src string, r plan.Range) plan.Amount {
	if r.Min > r.Max {
		c.errorf(field, "%s %s runs backward; write %d-%d", field, quote(src), r.Max, r.Min)
		return plan.Once
	}
	return plan.Amount{Const: r}
}

// checkMinus refuses a minus that could be meant as the dash of a range.
func (c *compiler) checkMinus(field, src string) (ok bool) {
	typed := strings.ReplaceAll(src, "–", "-")
	before, after, ambiguous := expr.CutDash(typed)
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	switch {
	case !ambiguous:
		return true
	case before == "" || after == "" || !strings.ContainsFunc(typed, unicode.IsLetter):
		c.notAnAmount(field, src)
	default:
		c.errorf(field, "%s %s could be a range or a subtraction; write %s or %s",
			field, quote(src), quote(before+".."+after), quote("("+before+" - "+after+")"))
	}
	return false
}

func (c *compiler) notAnAmount(field, src string) {
	c.errorf(field, "%s %s is not a whole number from 0 to %d, or a range such as 2-4", field, quote(src), int64(math.MaxInt64))
}

// end compiles one end of an amount. Only what depends on variables is rounded:
// a constant that would need it is a mistake.
func (c *compiler) end(field, src, end string) (out compiled, ok bool) {
	if !strings.ContainsFunc(end, unicode.IsLetter) {
		if _, err := expr.Compile(end, expr.Number, nil); err != nil {
			c.notAnAmount(field, src)
			return compiled{}, false
		}
	}
	if out, ok = c.expr(field, field, strings.TrimSpace(end), expr.Number); !ok || out.Expr != nil {
		return out, ok
	}
	if x := out.Exact; !x.IsInt() || x.Sign() < 0 || !x.Num().IsInt64() {
		c.notAnAmount(field, src)
		return compiled{}, false
	}
	return out, true
}

// wholeNumber reads 1000, 1000.0 or 1e3.
func wholeNumber(s string) (n int64, ok bool) {
	s = strings.TrimSpace(s)
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return n, n >= 0
	}
	if _, ok := expr.Literal(s); !ok {
		return 0, false
	}
	r, err := expr.Compile(s, expr.Number, nil)
	if err != nil || !r.Exact.IsInt() || !r.Exact.Num().IsInt64() {
		return 0, false
	}
	return r.Exact.Num().Int64(), true
}
