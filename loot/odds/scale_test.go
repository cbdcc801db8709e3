package odds

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/markov"
)

func compile(t testing.TB, rules loot.Rules) Query {
	t.Helper()
	set, err := loot.CompileForReplay(rules)
	require.NoError(t, err)
	return queryOf(t, set)
}

// web returns n tables that each pick one of three items of their own, or one of
// five later tables.
func web(n int) loot.Rules {
	r := rand.New(rand.NewPCG(1, 1))
	tables := make([]loot.Table, n)
	for i := range tables {
		var entries []loot.Entry
		for j := range 3 {
			entries = append(entries, loot.Entry{Item: fmt.Sprint("item", i, "-", j), Weight: fmt.Sprint(1 + r.IntN(9))})
		}
		for j := 0; j < 5 && i+1 < n; j++ {
			entries = append(entries, loot.Entry{From: fmt.Sprint("t", i+1+r.IntN(min(1+20*j, n-i-1))), Weight: "20"})
		}
		tables[i] = loot.Table{Name: fmt.Sprint("t", i), Groups: []loot.Group{{Entries: entries}}}
	}
	tables[0].Name = "t"
	return loot.Rules{Tables: tables}
}

// tiers returns one pick among tracks of the given lengths, so all interact.
func tiers(hards ...int) loot.Rules {
	var rules loot.Rules
	var entries []loot.Entry
	for i, hard := range hards {
		name := fmt.Sprint("tier", i)
		rules.Tracks = append(rules.Tracks, loot.Track{Name: name, Hard: int64(hard)})
		entries = append(entries, loot.Entry{Item: name, Chance: fmt.Sprint("1/", 2*hard), Pity: name})
	}
	rules.Tables = []loot.Table{{Name: "t", Groups: []loot.Group{{Entries: append(entries, loot.Entry{Item: "rest"})}}}}
	return rules
}

func uniquePicks(n int, rolls string) loot.Rules {
	entries := make([]loot.Entry, n)
	for i := range entries {
		entries[i] = loot.Entry{Item: fmt.Sprint(i), Weight: fmt.Sprint(1 + i*i)}
	}
	return loot.Rules{Tables: []loot.Table{{Name: "t", Groups: []loot.Group{{Unique: true, Rolls: rolls, Entries: entries}}}}}
}

func sumOfMeans(items map[string]Item) (sum float64) {
	for _, item := range items {
		sum += item.Mean
	}
	return sum
}

// work returns the steps that the long run takes, of which a second holds
// some hundreds of millions.
func work(t *testing.T, q Query) (steps float64) {
	require.NoError(t, q.run(t.Context(), func(m *model, table int) {
		m.longRun(m.open(table))
		steps = m.Spent()
	}))
	return steps
}

func TestUsualRulesAreLittleWork(t *testing.T) {
	slow(t)
	assert.Less(t, work(t, query(t, banner)), 1e7)
	q := compile(t, web(1000))
	assert.Less(t, work(t, q), 1e8)
	items := longRun(t, q)
	assert.Len(t, items, 3000)
	exact(t, 1, sumOfMeans(items))
}

// Three tracks of this size are solved by iteration. A walk, which shares
// nothing with that, must settle on the same rates.
func TestInteractingTracks(t *testing.T) {
	slow(t)
	q := compile(t, tiers(22, 17, 13))
	rates, far := longRun(t, q), next(t, q, 1e18)
	exact(t, 1/44.0/(1-math.Pow(43/44.0, 22)), rates["tier0"].Chance)
	exact(t, 1, sumOfMeans(rates))
	for id, item := range rates {
		exact(t, far[id].Mean/1e18, item.Chance, id)
	}
}

func TestLimits(t *testing.T) {
	slow(t)
	q := compile(t, tiers(900, 800, 700))
	report, err := Simulate(t.Context(), q, Simulation{Rolls: 100_000})
	require.NoError(t, err)
	assert.Equal(t, &LimitError{"states", markov.MaxNodes}, report.Limit)
	assert.ErrorIs(t, report.Err(), ErrLimit)
	assert.EqualError(t, report.Err(), fmt.Sprintf("exact odds are out of reach: they take more than %d states", markov.MaxNodes))
	assert.Equal(t, Unchecked, report.Verdict)
	for _, o := range report.Items {
		assert.Equal(t, Unchecked, o.Verdict)
		assert.True(t, math.IsNaN(o.Chance.Expected) && math.IsNaN(o.Mean.Expected))
		assert.True(t, 0 < o.Chance.Low && o.Chance.Low < o.Chance.Observed && o.Chance.Observed < o.Chance.High, o)
	}
}

// These counters settle too slowly to be followed for 100,000 rolls.
func TestSimulateShortensLives(t *testing.T) {
	slow(t)
	report := simulate(t, compile(t, tiers(100, 45, 10)), Simulation{Rolls: 3_000_001})
	assert.Equal(t, 3001, report.Players)
	assert.NoError(t, report.Err())
}

func TestLimitOnCounters(t *testing.T) {
	_, err := LongRun(t.Context(), compile(t, tiers(1000, 1000, 1000, 1000, 1000, 1000, 1000)))
	assert.Equal(t, &LimitError{"bits of counters for one item", 64}, err)
}

func TestLimitOnWork(t *testing.T) {
	items, err := LongRun(t.Context(), compile(t, uniquePicks(5000, "1000")))
	assert.Nil(t, items)
	var limit *LimitError
	require.ErrorAs(t, err, &limit)
	assert.Equal(t, LimitError{"steps of work", markov.MaxWork}, *limit)
}

// An expiring context is done once it has been asked so many times, whatever the clock says.
type expiring struct {
	context.Context
	left int
}

func (c *expiring) Err() error {
	if c.left--; c.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestCancel(t *testing.T) {
	q := compile(t, tiers(900, 800, 700))
	ctx := &expiring{t.Context(), 5}
	_, err := LongRun(ctx, q)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, -1, ctx.left, "the work ends at once")

	// The others are asked with a context that is done already.
	_, err = Next(ctx, q, 1)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = WaitFor(ctx, q, "rest")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = Curves(ctx, q)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = Diff(ctx, Version{Set: q.Roller.Set()}, Version{Set: q.Roller.Set()})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func BenchmarkLongRun(b *testing.B) {
	for _, c := range []struct {
		name  string
		query Query
	}{
		{"banner", query(b, banner)},
		{"tiers=200x90x10", compile(b, tiers(200, 90, 10))},
		{"tiers=500x400", compile(b, tiers(500, 400))},
		{"web=1000", compile(b, web(1000))},
		{"unique=10of100", compile(b, uniquePicks(100, "10"))},
		{"unique=100of1000", compile(b, uniquePicks(1000, "100"))},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := LongRun(b.Context(), c.query)
				require.NoError(b, err)
			}
		})
	}
}
