package report

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

func chest(t *testing.T) *loot.Roller {
	t.Helper()
	set, err := loot.Compile(loot.Rules{Tables: []loot.Table{
		{Name: "chest", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "gold"}}}}},
	}})
	require.NoError(t, err)
	roller, err := set.Roller("chest")
	require.NoError(t, err)
	return roller
}

func observed(id string, v odds.Verdict, e odds.Estimate) odds.Observation {
	return odds.Observation{ID: id, Hits: int64(1e6 * e.Observed), Chance: e, Mean: e, Verdict: v}
}

func TestComparison(t *testing.T) {
	r := &odds.Report{Verdict: odds.Disagrees, Items: []odds.Observation{
		observed("impossible", odds.Agrees, odds.Estimate{High: 1e-5}),
		observed("rare", odds.TooFewRolls, odds.Estimate{High: 1e-5, Expected: 1e-7}),
		observed("common", odds.Agrees, odds.Estimate{Observed: 0.5, Low: 0.49, High: 0.51, Expected: 0.5}),
		observed("wrong", odds.Disagrees, odds.Estimate{Observed: 0.115, Low: 0.11, High: 0.12, Expected: 0.1}),
	}}
	v := &view{Page: &Page{Query: odds.Query{Roller: chest(t)}}}
	c := v.compare(r)
	assert.Equal(t, []tick{{0, "-20%"}, {25, "-10%"}, {50, "0"}, {75, "+10%"}, {100, "+20%"}}, c.Ticks)
	require.Len(t, c.Rows, 3)
	wrong, common, rare := c.Rows[0].Marks[0], c.Rows[1].Marks[0], c.Rows[2].Marks[0]
	assert.InDeltaSlice(t, []float64{87.5, 75, 25}, []float64{wrong.At, wrong.Interval.From, wrong.Interval.Width}, 1e-9)
	assert.InDelta(t, 50, common.At, 1e-9)
	assert.Equal(t, span{0, 100}, rare.Interval)
	assert.Equal(t, []bool{false, false, true}, []bool{wrong.OffScale, common.OffScale, rare.OffScale})

	for i := range maxChartRows {
		r.Items = append(r.Items, observed(strconv.Itoa(i), odds.Agrees, r.Items[2].Chance))
	}
	c = v.compare(r)
	assert.Equal(t, isolated("wrong"), c.Rows[0].Name)
	assert.EqualValues(t, 3, c.Omitted)
}

func TestEstimatesAreNotPassedOffAsOdds(t *testing.T) {
	page := Page{Query: odds.Query{Roller: chest(t)}, Simulation: &odds.Report{
		Verdict: odds.Unchecked, Limit: &odds.LimitError{},
		Items: []odds.Observation{observed("gold", odds.Unchecked, odds.Estimate{Observed: 0.5, Low: 0.4, High: 0.6, Expected: math.NaN()})},
	}}
	var html strings.Builder
	require.NoError(t, page.WriteForDesigner(&html))
	assert.Contains(t, html.String(), "Estimates from simulation")
	assert.Contains(t, html.String(), "40% to 60%")
	assert.NotRegexp(t, "NaN|<table|Expected|ZgotmplZ", html.String())
}

func TestStepPath(t *testing.T) {
	assert.Equal(t, "M0 100V75.00H50.00V0.00H100.00", stepPath([]float64{0.25, 1}))
	long := make([]float64, 99_999)
	long[len(long)-1] = 1
	path := stepPath(long)
	assert.Equal(t, maxSteps, strings.Count(path, "V"))
	assert.True(t, strings.HasSuffix(path, "V0.00H100.00"), "the hard pity survives thinning")
}

func TestLinePath(t *testing.T) {
	assert.Equal(t, "M0.00 100.00L0.00 100.00L25.00 50.00M100.00 0.00L100.00 0.00", linePath([]float64{1, 2, 3, 5}, []float64{0, 1, math.Inf(1), 2}, 2))
}

func TestRoundTicks(t *testing.T) {
	assert.Equal(t, []tick{{0, "-10"}, {25, "0"}, {50, "10"}, {75, "20"}, {100, "30"}}, roundTicks([]float64{-10, 30}))
	assert.Equal(t, []tick{{25, "1"}, {75, "2"}}, roundTicks([]float64{0.5, 2.5}), "under the steps of a pity curve")
	assert.Equal(t, []tick{{50, "7"}}, roundTicks([]float64{7}))
}

func TestGoalRolls(t *testing.T) {
	never := math.Inf(1)
	for _, c := range []struct {
		wait                 odds.Wait
		atLeast, first, last int64
	}{
		{odds.Wait{P50: 70, P90: 75, P99: 78, Most: 80}, 0, 1, 80},
		{odds.Wait{P50: 1, P90: 1, P99: 1, Most: 1}, 10, 1, 10},
		{odds.Wait{P50: 700, P90: 2000, P99: never, Most: never}, 0, 15, 3000},
		{odds.Wait{P50: never, P90: never, P99: never, Most: never}, math.MaxInt64, 5e12, 1e15},
	} {
		rolls := GoalRolls(odds.GoalWait{Wait: c.wait}, c.atLeast)
		assert.Equal(t, []int64{c.first, c.last}, []int64{rolls[0], rolls[len(rolls)-1]})
	}
}

func TestEveryPhraseHasItsChinese(t *testing.T) {
	used := map[string]bool{}
	for _, verdict := range []odds.Verdict{odds.Agrees, odds.Disagrees, odds.TooFewRolls, odds.Unchecked} {
		used[verdict.String()] = true
	}
	phrase := regexp.MustCompile(`(?:\{\{say |(?:Lang|\bl)\.(?:say|words|list)\()"([^"]+)"`)
	files, err := filepath.Glob("*")
	require.NoError(t, err)
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range phrase.FindAllStringSubmatch(string(source), -1) {
			used[match[1]] = true
		}
	}
	assert.Equal(t, slices.Sorted(maps.Keys(used)), slices.Sorted(maps.Keys(chinese)))

	for english := range chinese {
		args := slices.Repeat([]any{"x"}, strings.Count(english, "%s"))
		assert.NotContains(t, English.say(english, args...)+Chinese.say(english, args...), "%!", english)
	}
}
