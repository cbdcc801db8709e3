package plan

import (
	"fmt"
	"math"
	"strconv"

	"github.com/alias/alias/loot/internal/expr"
)

// A Range is uniform over the whole numbers from Min to Max, both included.
type Range struct{ Min, Max int64 }

// String returns "3" or "2-4".
func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.FormatInt(r.Min, 10)
	}
	return strconv.FormatInt(r.Min, 10) + "-" + strconv.FormatInt(r.Max, 10)
}

// An Amount is a count or a number of rolls: Const, unless Formula is not nil.
type Amount struct {
	Const   Range
	Formula *Formula
}

// Once is the default amount.
var Once = Amount{Const: Range{1, 1}}

// A Formula is an amount that depends on variables.
type Formula struct {
	Min, Max Value  // the same, if it is not a range
	Source   string // for explanations
	Place    string // for errors
	Unit     Cost   // of each copy or roll that it comes to; set by Measure
}

// At returns the range that the variables give. Each end is rounded down and held
// at 0 or more, and an upper end below the lower one is raised to it.
func (a *Amount) At(env expr.Env) (Range, error) {
	f := a.Formula
	if f == nil {
		return a.Const, nil
	}
	lo, err := f.end(&f.Min, env)
	if err != nil || f.Max == f.Min {
		return Range{lo, lo}, err
	}
	hi, err := f.end(&f.Max, env)
	return Range{lo, max(lo, hi)}, err
}

func (f *Formula) end(v *Value, env expr.Env) (int64, error) {
	x := v.Eval(env)
	switch {
	case math.IsNaN(x):
		return 0, fmt.Errorf("%s: %w", f.Place, v.Expr.Undefined())
	case x >= 1<<63:
		return 0, fmt.Errorf("%s: the amount comes to %g; the limit is %d", f.Place, x, int64(math.MaxInt64))
	}
	return int64(max(x, 0)), nil
}

// MayRepeat reports whether the amount can be more than 1.
func (a *Amount) MayRepeat() bool { return a.Formula != nil || a.Const.Max > 1 }

// String returns the amount in one standard spelling. Saved states hold it, so it never changes.
func (a Amount) String() string {
	if a.Formula == nil {
		return a.Const.String()
	}
	lo, hi := a.Formula.Min.String(), a.Formula.Max.String()
	if lo == hi {
		return lo
	}
	return lo + ".." + hi
}
