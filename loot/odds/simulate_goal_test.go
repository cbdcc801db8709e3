package odds

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func simulateGoal(t *testing.T, q Query, g Goal, s Simulation) *GoalReport {
	t.Helper()
	r, err := SimulateGoal(t.Context(), q, g, s)
	require.NoError(t, err)
	return r
}

func TestSimulateGoal(t *testing.T) {
	entries, ids := numbered(6, "weight: 1")
	q, done := query(t, oneGroup("", entries)), int64(0)
	s := Simulation{Rolls: 400_000, Span: 12, Seed: 1, Workers: 3, Progress: func(n int64) { done = n }}
	r := simulateGoal(t, q, Goal{Targets: ids}, s)
	assert.Equal(t, Agrees, r.Verdict)
	assert.Equal(t, s.Rolls, done)
	assert.InEpsilon(t, 14.7, r.Mean.Observed, 0.02)
	assert.InEpsilon(t, s.Rolls, 14.7*float64(r.Players), 0.3)
	s.Workers = 1
	assert.Equal(t, r, simulateGoal(t, q, Goal{Targets: ids}, s))

	entries, _ = numbered(6, "copies: 1")
	r = simulateGoal(t, query(t, oneGroup("", "box: b, "+entries)), Goal{ids, 2}, Simulation{Rolls: 3200})
	assert.Equal(t, []int64{32, 32, 100}, []int64{r.Players, r.GaveUp, r.Cutoff})
	assert.Equal(t, Estimate{never, 101, never, never}, r.P50)
	assert.Equal(t, TooFewRolls, r.Verdict)
}

func TestSimulateGoalPastALimit(t *testing.T) {
	entries, ids := numbered(30, "weight: 1")
	r := simulateGoal(t, query(t, oneGroup("", entries)), Goal{Targets: ids}, Simulation{Rolls: 300_000, Seed: 1})
	assert.Equal(t, Unchecked, r.Verdict)
	assert.ErrorIs(t, r.Limit, ErrLimit)
	assert.True(t, math.IsNaN(r.Mean.Expected))
	mean := 0.0
	for left := 1.0; left <= 30; left++ {
		mean += 30 / left
	}
	assert.Less(t, r.Mean.Low, mean)
	assert.Greater(t, r.Mean.High, mean)
	assert.Less(t, r.Mean.High-r.Mean.Low, mean/10)
}

func TestSimulateGoalSeesWrongRolls(t *testing.T) {
	rules := func(chance string) Query { return query(t, oneGroup("", "entries: [{item: a, chance: "+chance+"}]")) }
	for _, chance := range []string{"9.5%", "10.5%"} {
		c := &chase{q: rules(chance), countsAs: map[string][]int{"a": {0}}, targets: 1, copies: 2, cutoff: 1000}
		seen, err := c.waits(t.Context(), Simulation{Rolls: 20_000})
		require.NoError(t, err)
		r := seen.report(0, 1-Confidence)
		r.judge(waitForGoal(t, rules("10%"), 2, "a"), 0, seen)
		assert.Equal(t, Disagrees, r.Verdict, chance)
	}
}

func TestSimulateASpan(t *testing.T) {
	q := query(t, "items: {a: {tags: [x]}, b: {tags: [x]}}\n"+oneGroup("", "box: b, entries: [{item: a}, {item: b}, {item: nothing, copies: 8}]"))
	r, err := Simulate(t.Context(), q, Simulation{Rolls: 200_003, Span: 5, Seed: 1})
	require.NoError(t, err)
	require.NoError(t, r.Err())
	assert.Equal(t, []int64{200_000, 40_000}, []int64{r.Rolls, int64(r.Players)})
	exact(t, 0.5, r.Items[0].Chance.Expected)
	require.Len(t, r.Tags, 1)
	exact(t, 1-5.0*4/(10*9), r.Tags[0].Chance.Expected)
}
