package loot_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

// counted returns rules that drop count copies of an item, with x at 2.5.
func counted(count string) loot.Rules {
	return loot.Rules{
		Vars:   []loot.Var{{Name: "x", Default: loot.Number(2.5)}, {Name: "zone", Default: loot.Text("a..b")}},
		Tables: []loot.Table{picking("t", loot.Entry{Item: "a", Count: count})},
	}
}

// ends returns the counts of the lowest and the highest words.
func ends(set *loot.Set) (counts [2]int64, err error) {
	for i, src := range []rand.Source{lucky, unlucky} {
		drops, err := must(set.Roller("t")).Roll(nil, src, nil, nil)
		if err != nil {
			return counts, err
		}
		for _, d := range drops {
			counts[i] += d.Count
		}
	}
	return counts, nil
}

var amounts = map[string][2]int64{
	"2-4": {2, 4}, "2..4": {2, 4}, "2 * 3": {6, 6}, "(5 - 2)": {3, 3}, "1..2 * 3": {1, 6},
	"x": {2, 2}, "0..2 + x": {0, 4}, "x..2 * x": {2, 5}, "1 ~ x": {1, 2}, "1..x - 1": {1, 1}, "(x - 1)": {1, 1},
	"(1 - x)": {0, 0}, "-x..x": {0, 2}, "5..x": {5, 5}, "round(x)..9": {3, 9}, "x - 1 + 2": {3, 3},
	`if(zone == "a..b", 7, 1)`: {7, 7}, "0..x * 1e18": {0, 25e17},
	"max(0, 9-2*x)": {4, 4}, `if(zone == "(1-3)", 7, 1)`: {1, 1}, "2 * -x + 9": {4, 4}, "if(x > 2, 2, 1)..if(x > 2, 5, 3)": {2, 5},
}

func TestAmounts(t *testing.T) {
	for count, want := range amounts {
		set, err := loot.Compile(counted(count))
		require.NoError(t, err, count)
		assert.Equal(t, want, must(ends(set)), count)
	}
}

var badAmounts = map[string]string{
	"1-x":                `write "1..x" or "(1 - x)"`,
	"1–x":                `write "1..x" or "(1 - x)"`,
	"x - 1":              `write "x..1" or "(x - 1)"`,
	"x * 2-x * 3":        "could be a range or a subtraction",
	"0-2 + x":            `write "0..2 + x"`,
	"1-x + 2":            `write "1..x + 2"`,
	"x-2*x+1":            `write "x..2*x+1"`,
	"if(x > 2, 1-3, 1)":  "has the range 1-3 inside",
	"if(x > 2, 1, 1..3)": "has the range 1..3 inside",
	"(1-3) + x":          "has the range 1-3 inside",
	"x * (5~9)":          "has the range 5~9 inside",
	"-x":                 "not a whole number",
	"1-2-3":              "not a whole number",
	"7/2":                "not a whole number",
	"0.5..x":             "not a whole number",
	"1..":                "not a whole number",
	"1..2..x":            "unexpected",
	"6..2 * 2":           "runs backward",
	"y":                  `unknown variable "y"`,
	"x > 1":              "a number is needed",
}

func TestBadAmounts(t *testing.T) {
	for count, want := range badAmounts {
		list := faults(t, counted(count))
		assert.Len(t, list.Errors, 1, count)
		assert.ErrorContains(t, list, want, count)
	}
}

func TestRollCountsItsFormulasAsItGoes(t *testing.T) {
	for _, c := range []struct {
		group string
		x     float64
		want  string
	}{
		{"{rolls: x, entries: [{item: a}]}", 1000, ""},
		{"{rolls: x, entries: [{item: a}]}", 1e7, "group 2: with the amount at 10000000, one roll can take"},
		{"{rolls: x, entries: [{item: nothing}]}", 1e18, "steps; the limit is 10000000"},
		{"{entries: [{item: sword, count: x}]}", 1e7, "steps; the limit"},
		{"{rolls: x, entries: [{from: u, count: x}]}", 100, ""},
		{"{rolls: x, entries: [{from: u, count: x}]}", 300, "steps; the limit"},
		{"{entries: [{item: a, count: x}]}", 9e18, ""},
		{"{rolls: 2, entries: [{item: a, count: x}]}", 9e18, "can drop 18000000000000000001 items"},
		{"{entries: [{item: a, count: x}]}", 1e19, "entry 1: the amount comes to 1e+19"},
		{"{entries: [{item: a, count: 1..1/x}]}", 0, "entry 1: division by zero"},
	} {
		r := table(t, `vars: {x: 1}
items: {sword: {stack: false}}
pity: {p: {hard: 9}}
tables:
  u: {groups: [{rolls: x, entries: [{item: a}]}]}
  t: {groups: [{entries: [{item: z, chance: 0, pity: p}]}, `+c.group+`]}`)
		vars, state := r.Set().NewVars(), stateOf(map[string]int64{"p": 3})
		require.NoError(t, vars.Set("x", loot.Number(c.x)))
		drops, err := r.Roll(nil, unlucky, vars, state)
		if c.want == "" {
			assert.NoError(t, err, c)
			continue
		}
		assert.ErrorContains(t, err, c.want, c)
		assert.Empty(t, drops)
		assert.EqualValues(t, 3, state.Counter("p"))
	}
}

func TestFingerprintOfAmounts(t *testing.T) {
	of := func(count string) string { return must(loot.Compile(counted(count))).Fingerprint() }
	for a, b := range map[string]string{"2-4": "2..2 * 2", "x": "(x)..x", "1..x": "1.0 ~ x"} {
		assert.Equal(t, of(a), of(b))
	}
	assert.NotEqual(t, of("1..x"), of("x..1"))
}

func FuzzAmount(f *testing.F) {
	for count := range amounts {
		f.Add(count)
	}
	for count := range badAmounts {
		f.Add(count)
	}
	f.Fuzz(func(t *testing.T, count string) {
		set, err := loot.Compile(counted(count))
		if err != nil {
			require.ErrorContains(t, err, `table "t"`)
			return
		}
		counts, err := ends(set)
		require.True(t, err != nil || 0 <= counts[0] && counts[0] <= counts[1], fmt.Sprint(counts))
	})
}

func TestADateVariableRefusesOtherForms(t *testing.T) {
	for _, when := range []string{`today >= "2026-10-24"`, `not if(x == "", "2026-10" > today, false)`} {
		rules := `{vars: {today: "%s", x: "1/2/2026"}, tables: {t: {groups: [{entries: [{item: a, when: '` + when + `'}]}]}}}`
		vars := must(parse(fmt.Sprintf(rules, "2026-01-01"))).NewVars()
		for _, date := range []string{"2026-09-01", "2026-09-01T08:00:00Z", "2026-09-01 08:00", "2026-09", "2026", "", "never"} {
			assert.NoError(t, vars.Set("today", loot.Text(date)))
		}
		for _, date := range []string{"2026-9-1", "2026-09-1", "2026/09/01", "20260901", "9/1/2026", "1.9.2026", "Sep 1, 2026", " 2026-09-01"} {
			assert.ErrorContains(t, vars.Parse("today", date), "YYYY-MM-DD", date)
			assert.Equal(t, loot.Text("never"), maps.Collect(vars.All())["today"])
			assert.NoError(t, vars.Parse("x", date), "which is ordered against no date")
			_, err := parse(fmt.Sprintf(rules, date))
			assert.ErrorContains(t, err, `variable "today": the rules compare it with a date`)
		}
	}
}
