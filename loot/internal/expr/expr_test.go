package expr

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func scope(name string) (int, Kind, bool) {
	slot := slices.Index([]string{"x", "zero", "kill", "hard", "幸运"}, name)
	if slot < 0 {
		return 0, 0, false
	}
	return slot, []Kind{Number, Number, Text, Bool, Number}[slot], true
}

var env = Env{{Num: 3}, {}, {Text: `fi"re`}, {Num: 1}, {Num: 1e308}}

func value(t *testing.T, src string, kind Kind) float64 {
	t.Helper()
	r, err := Compile(src, kind, scope)
	require.NoError(t, err, src)
	if r.Expr == nil {
		return r.Const
	}
	return r.Expr.Eval(env)
}

var numbers = map[string]float64{
	"0.25": 0.25, "25%": 0.25, "25 ％": 0.25, "250‰": 0.25, "2500‱": 0.25, "1/4": 0.25, ".25": 0.25, "25e-2": 0.25,
	"007": 7, "010.5": 10.5, "5.": 5, "7/2": 3.5, "0.1 + 0.2": 0.3, "1e400/1e399": 10, "9007199254740993": 0x1p53,
	"1 + 2 * 3": 7, "(1 + 2) * 3": 9, "8 - 2 - 1": 5, "8 / 2 / 2": 2, "--+2": 2, "(20 + 5)%": 0.25,
	"floor(-0.5)": -1, "floor(0.7 + 0.1 + 0.2)": 1, "min(3, 1, 2)": 1, "max(3, 1, 4)": 4,
	"1 + 2 * x": 7, "10 - x * 2": 4, "85 - x": 82, "x / 2": 1.5, "x%": 0.03, "-x": -3, "x * 1": 3,
	"floor(x / 2)": 1, "min(x, 2)": 2, "max(x, 2)": 3, "幸运 * 10": math.Inf(1), "1 / (幸运 * 10)": 0,
	"ceil(-0.5)": 0, "ceil(0.1 + 0.2 + 0.7)": 1, "ceil(x / 2)": 2, "ceil(-x / 2)": -1,
	"round(2.5)": 3, "round(-2.5)": -3, "round(2.49)": 2, "round(x - 0.5)": 3, "round(0.5 - x)": -3,
	"mod(7, 3)": 1, "mod(-7, 3)": 2, "mod(7, -3)": -2, "mod(1, 0.1)": 0, "mod(7, x)": 1, "mod(-7, x)": 2, "mod(7, -x)": -2, "mod(-6, x)": 0,
	"pow(2, 10)": 1024, "pow(10%, 3)": 0.001, "pow(2, -2)": 0.25, "pow(0, 0)": 1, "pow(-1, 9e15)": 1,
	"pow(x, 4)": 81, "pow(-2, x)": -8, "pow(2, -x)": 0.125, "pow(zero, zero)": 1, "pow(幸运, 2)": math.Inf(1),
	"if(hard, 1, 2)": 1, "if(not hard, 1, x)": 3, "if(1 > 2, x, 5%)": 0.05, "if(zero == 0, 7, 1 / zero)": 7,
	"2026 - 12 - 25": 1989, "1/2/2000": 0.00025, "2000-100-5": 1895,
}

func TestNumbers(t *testing.T) {
	for src, want := range numbers {
		assert.Equal(t, want, value(t, src, Number), src)
	}
}

var conditions = map[string]bool{
	"true": true, "hard": true, "!hard": false, "not hard": false, "hard == !hard": false, "hard != false": true,
	"x == 3": true, "x != 3": false, "x < 3": false, "x <= 3": true, "x > 3": false, "x >= 3": true,
	"3 == x": true, "4 < x": false, "3 <= x": true, "4 > x": true, "2 >= x": false,
	"0.1 + 0.2 == 0.3": true, "1/3 > 0.33333333333333333333": true, `"a" != "b"`: true, "true and false": false,
	`kill == "fi\"re"`: true, `'fi"re' == kill`: true, `kill != "ice"`: true, `kill == "hard"`: false,
	"not x > 5 and hard": true, "hard or hard and false": true, "(hard || hard) && false": false,
	"zero != 0 and 1 / zero > 1": false, "zero == 0 or 1 / zero > 1": true,
	`kill < "g"`: true, `kill <= "fi"`: false, `"fi" > kill`: false, `kill >= kill`: true, `"Z" < "a"`: true,
	`"2026-10-24" >= "2026-09-30"`: true, "if(hard, x > 5, true)": false,
	"x > 3 and hard": false, "x >= 3 and hard": true, "x < 3 and 1 / zero > 0": false, "zero < 5e-324 and x == 3": true,
}

func TestConditions(t *testing.T) {
	for src, want := range conditions {
		assert.Equal(t, truth(want), value(t, src, Bool), src)
	}
}

func TestUndefinedReachesTheTop(t *testing.T) {
	for _, src := range []string{
		"1 / zero > 0", "not (zero / zero == 1)", "min(1, 1 / zero) != 1", "1 / zero < 0 or true",
		"hard and floor(x / zero) > 0", "幸运 * 10 - 幸运 * 10 > 0", "幸运 * 10 * zero > 0",
		"mod(x, zero) > 0", "pow(2, x / 2) > 0", "pow(zero, -1) > 0", "pow(1 / zero, 0) > 0", "if(1 / zero > 0, true, true)",
	} {
		assert.True(t, math.IsNaN(value(t, src, Bool)), src)
	}
}

func TestProductsAreNotFused(t *testing.T) {
	// x*x is 1 + 2⁻²⁹ + 2⁻⁶⁰, and only a fused operation keeps the last part.
	for _, src := range []string{"x * x - (1 + 1/536870912)", "-(1 + 1/536870912) + (1 + 1/1073741824) * x"} {
		r, err := Compile(src, Number, scope)
		require.NoError(t, err)
		assert.Zero(t, r.Expr.Eval(Env{{Num: 1 + 0x1p-30}}), src)
	}
}

var faults = map[string]string{
	"":               "expected a value, found the end",
	"1 +":            "expected a value",
	"(1":             `expected ")"`,
	"1)":             `unexpected ")"`,
	"1,5":            `unexpected ","`,
	"0x10":           `unexpected "x10"`,
	"5 % 2":          "no remainder operator",
	"x = 1":          `did you mean "=="`,
	"1 < x < 3":      "do not chain",
	"y":              `unknown variable "y"`,
	"sqrt(2)":        "unknown function",
	"min(1)":         "two numbers or more",
	"min":            `expected "("`,
	"floor(1, 2)":    "one number",
	"hard":           "this is a boolean, but a number is needed",
	"x + kill":       `"+" needs a number, not a text`,
	"x and hard":     `"and" needs a boolean, not a number`,
	"-hard":          "needs a number",
	"kill == 1":      "cannot compare a text with a number",
	`"open`:          "closing",
	`"a\n"`:          "backslash",
	"\xff":           "UTF-8",
	"1/0":            "division by zero",
	"x / (2 - 2)":    "division by zero",
	"1e309":          "too large",
	"x * 1e-330":     "too close to zero",
	"1e999999999":    "out of range",
	"0e-99999999999": "out of range",
	"1e400 * 1e400":  "too many digits",

	"if(x, 1, 2)":              "needs a condition first",
	"if(hard, 1)":              "a condition and two values",
	"if(hard, 1, true)":        "two numbers or two booleans",
	"round(x, 2)":              "one number",
	"mod(x, 0)":                "division by zero",
	"mod(x)":                   "two numbers",
	"pow(x, 0.5)":              "whole number",
	"pow(0, -1)":               "division by zero",
	"pow(3, 1e15)":             "too large",
	"kill < 1":                 "cannot compare a text with a number",
	"x >= 2026-12-25":          "2026-12-25 looks like a date",
	"kill >= 2026-12-25":       "2026-12-25 looks like a date",
	"if(x < 2026/1/5, 1, 0)":   "2026/1/5 looks like a date",
	"25/12/2026 <= x":          "25/12/2026 looks like a date",
	`kill >= "2026-1-05"`:      "would compare wrongly",
	`kill < "2026-10-5 12:00"`: "would compare wrongly",
	`"12/25/2026" <= kill`:     "would compare wrongly",
	"x == 2026-12":             "2026-12 looks like a date",
}

func TestFaults(t *testing.T) {
	for src, want := range faults {
		_, err := Compile(src, Number, scope)
		assert.ErrorContains(t, err, want, src)
	}
}

func TestLimits(t *testing.T) {
	nest := func(open string, n int, end string) error {
		_, err := Compile(strings.Repeat(open, n)+"x"+strings.Repeat(end, n), Number, scope)
		return err
	}
	for open, end := range map[string]string{"(": ")", "-": "", "floor(": ")", "min(1,": ")"} {
		assert.NoError(t, nest(open, MaxDepth, end))
		assert.ErrorContains(t, nest(open, MaxDepth+1, end), "nests more than 64")
	}
	assert.Equal(t, 3.0*MaxLength/2, value(t, strings.Repeat("x+", MaxLength/2-1)+"x ", Number))
	assert.ErrorContains(t, nest("x+", MaxLength/2, ""), "the limit is 4096")
}

// interpret is the plain meaning of a tree, for the evaluator to be held against.
func interpret(n *node, env Env) float64 {
	switch n.op {
	case opConst:
		return n.value.Num
	case opVar:
		return env[n.slot].Num
	case opTextEq, opTextNe:
		return truth((n.x.text(env) == n.y.text(env)) == (n.op == opTextEq))
	case opTextLt, opTextGe:
		return truth((n.x.text(env) < n.y.text(env)) == (n.op == opTextLt))
	case opTextGt, opTextLe:
		return truth((n.x.text(env) > n.y.text(env)) == (n.op == opTextGt))
	}
	switch x := interpret(n.x, env); {
	case math.IsNaN(x), n.op == opAnd && x == 0, n.op == opOr && x == 1:
		return x
	case n.op == opAnd, n.op == opOr, n.op == opIf && x == 1:
		return interpret(n.y, env)
	case n.op == opIf:
		return interpret(n.z, env)
	case n.op == opCeil:
		return math.Ceil(x)
	case n.op == opRound:
		return math.Round(x)
	case n.op == opNeg:
		return -x
	case n.op == opFloor:
		return math.Floor(x)
	case n.op == opNot:
		return truth(x == 0)
	default:
		return apply(n.op, x, interpret(n.y, env))
	}
}

func FuzzCompile(f *testing.F) {
	for src := range numbers {
		f.Add(src, 1e308)
	}
	for src := range conditions {
		f.Add(src, 3.0)
	}
	for src := range faults {
		f.Add(src, 0.0)
	}
	f.Add("max(1 / zero, 幸运 * 10) + min(-x * x, zero / x)", 1e308)
	f.Fuzz(func(t *testing.T, src string, x float64) {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			t.Skip("variables are finite")
		}
		env := append(Env{{Num: x}}, env[1:]...)
		for _, cut := range []func(string) (string, string, bool){CutRange, CutDash} {
			if before, after, ok := cut(src); ok {
				require.True(t, strings.HasPrefix(src, before) && strings.HasSuffix(src, after) && len(before+after) < len(src))
			}
		}
		for _, kind := range []Kind{Number, Bool} {
			r, err := Compile(src, kind, scope)
			if literal, ok := Literal(src); ok && kind == Number {
				require.NoError(t, err)
				require.Equal(t, literal, r.Const)
			}
			if err != nil || r.Expr == nil {
				require.False(t, math.IsNaN(r.Const) || math.IsInf(r.Const, 0))
				continue
			}
			got, want := r.Expr.Eval(env), interpret(r.Expr.root, env)
			if math.IsNaN(want) {
				require.True(t, math.IsNaN(got) && r.Expr.CanFail())
				continue
			}
			require.Equal(t, want, got)
			require.True(t, kind == Number || got == 0 || got == 1)
			require.LessOrEqual(t, r.Expr.Size(), 2*len(src)+loopSize*(strings.Count(src, "mod")+strings.Count(src, "pow")))
		}
	})
}

// Fingerprints hold both floats, so the short way to them must match to the bit.
func TestConstantsRoundAsBigNumbersDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		num, denom := r.Int64()>>r.IntN(64), r.Int64()>>r.IntN(64)|1<<r.IntN(3)
		if r.IntN(4) == 0 {
			num = -num
		}
		got, err := Compile(fmt.Sprint(num, "/", denom), Number, nil)
		require.NoError(t, err)
		exact := big.NewRat(num, denom)
		high, _ := exact.Float64()
		low, _ := exact.Sub(exact, new(big.Rat).SetFloat64(high)).Float64()
		require.Equal(t, math.Float64bits(high), math.Float64bits(got.Const), "%d/%d", num, denom)
		require.Equal(t, math.Float64bits(low), math.Float64bits(got.Low()), "%d/%d", num, denom)
	}
}

// Seeded rolls depend on the order of pow's multiplications.
func TestPowSquaresFromTheLowestBit(t *testing.T) {
	for _, a := range []float64{0.9, 1.1, 1.0 / 3, 0.7} {
		a2 := float64(a * a)
		a4 := float64(a2 * a2)
		want := float64(float64(a*a4) * float64(a4*a4))
		assert.Equal(t, want, pow(a, 13))
		assert.Equal(t, 1/want, pow(a, -13))
	}
}

func TestNewFunctionsAreNotReserved(t *testing.T) {
	for _, name := range []string{"if", "ceil", "round", "mod", "pow"} {
		r, err := Compile(name+" + round("+name+")", Number, func(string) (int, Kind, bool) { return 0, Number, true })
		require.NoError(t, err)
		assert.Equal(t, 6.0, r.Expr.Eval(env))
		assert.True(t, IsName(name))
	}
}

// Saved states hold these texts.
func TestString(t *testing.T) {
	for src, want := range map[string]string{
		"(x)": "x", "1+2*x": "1 + (2 * x)", "x / 4": "x * 0.25", "-(x-1)": "-(x - 1)", "min(x,1,2e30)": "min(min(x, 1), 2e+30)",
		`if(!hard&&kill>='a"', mod(x,2), pow(x,2))`: `if((not hard) and (kill >= "a\""), mod(x, 2), pow(x, 2))`,
	} {
		r, err := Compile(src, Number, scope)
		require.NoError(t, err)
		assert.Equal(t, want, r.Expr.String())
	}
}
