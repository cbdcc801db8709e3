package odds

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/alias/alias/loot/internal/markov"
)

func waitForGoal(t testing.TB, q Query, copies int64, targets ...string) GoalWait {
	t.Helper()
	w, err := WaitForGoal(t.Context(), q, Goal{targets, copies})
	require.NoError(t, err)
	return w
}

func goalChance(t testing.TB, q Query, rolls, copies int64, targets ...string) float64 {
	t.Helper()
	chances, err := GoalChances(t.Context(), q, Goal{targets, copies}, []int64{rolls})
	require.NoError(t, err)
	return chances[0]
}

// numbered returns n entries with the given further fields, in which # stands
// for the entry's number from 1, and the ids of their items.
func numbered(n int, fields string) (entries string, ids []string) {
	var list []string
	for i := 1; i <= n; i++ {
		ids = append(ids, fmt.Sprint("i", i))
		list = append(list, strings.ReplaceAll("{item: i#, "+fields+"}", "#", fmt.Sprint(i)))
	}
	return "entries: [" + strings.Join(list, ", ") + "]", ids
}

func TestFullSet(t *testing.T) {
	entries, ids := numbered(6, "weight: 1")
	q := query(t, oneGroup("", entries))
	w := waitForGoal(t, q, 1, ids...)
	exact(t, 14.7, w.Mean)
	assert.Equal(t, Wait{13, 23, 36, never}, w.Wait)
	exact(t, 720/math.Pow(6, 6), goalChance(t, q, 6, 1, ids...))
	assert.Zero(t, goalChance(t, q, 5, 1, ids...))
	exact(t, 6, waitForGoal(t, q, 1, "i1", "i1").Mean, "a repeated target counts once")
}

func TestCopies(t *testing.T) {
	q := query(t, oneGroup("", "entries: [{item: a, chance: 1%}]"))
	assert.InDelta(t, 0.323321, goalChance(t, q, 200, 3, "a"), 5e-7)
	exact(t, distuv.Binomial{N: 200, P: 0.01}.Survival(2), goalChance(t, q, 200, 3, "a"))
	exact(t, 300, waitForGoal(t, q, 3, "a").Mean)

	rare := query(t, oneGroup("", "entries: [{item: a, chance: 1e-30}]"))
	exact(t, 120e-90, goalChance(t, rare, 10, 3, "a"))

	w := waitForGoal(t, query(t, banner), 7, "featured")
	assert.Equal(t, 7*2*90.0, w.Most)
	exact(t, 7*1.5*meanAttempts(fiveStar), w.Mean)
}

func TestTargets(t *testing.T) {
	q := query(t, `
items: {a: {tags: [red, blue], value: 10}, b: {tags: [red], value: -1}, "tag:blue": {}}
tables: {t: {groups: [{mode: all, entries: [{item: a, chance: 10%}, {item: b, chance: 20%, count: 2}, {item: "tag:blue", chance: 50%}]}]}}`)
	exact(t, 0.28, goalChance(t, q, 1, 1, "tag:red"))
	exact(t, 0.2, goalChance(t, q, 1, 2, "tag:red"))
	exact(t, 0.5, goalChance(t, q, 1, 1, "tag:blue"), "an id goes before a tag")

	items, err := LongRun(t.Context(), q)
	require.NoError(t, err)
	value, ok := Value(q.Roller.Set(), items)
	assert.True(t, ok)
	exact(t, 0.6, value)

	for want, g := range map[string]Goal{
		"the goal has no targets":                                                {},
		"the number of copies is negative: -1":                                   {[]string{"a"}, -1},
		`unknown item "red" in table "t" (did you mean "tag:red"?)`:              {[]string{"a", "red"}, 1},
		`unknown item "tag:yellow" in table "t": none of its items has that tag`: {[]string{"tag:yellow"}, 1},
	} {
		_, err := WaitForGoal(t.Context(), q, g)
		assert.EqualError(t, err, want)
	}
}

func TestGoalsPastALimit(t *testing.T) {
	entries, ids := numbered(70, "weight: #")
	q := query(t, oneGroup("", entries))
	for _, g := range []Goal{{ids, 1}, {ids[:1], math.MaxInt64}} {
		_, err := WaitForGoal(t.Context(), q, g)
		assert.ErrorIs(t, err, ErrLimit)
	}
}

func TestBoxes(t *testing.T) {
	const entries = "entries: [{item: crown}, {item: gem, copies: 4, count: 10}, {item: dust, copies: 90}, {item: gem, copies: 5, count: 10}]"
	q := query(t, oneGroup("", "box: b, "+entries))
	ten := next(t, q, 10)
	exact(t, 0.1, ten["crown"].Chance)
	exact(t, 9, ten["gem"].Mean)
	exact(t, 90, next(t, q, 1e9)["gem"].Mean)
	assert.Equal(t, Item{ID: "crown"}, longRun(t, q)["crown"])
	assert.Equal(t, Wait{50, 90, 99, 100}, wait(t, q, "crown"))
	exact(t, 101.0/2+101.0/10-101.0/11, waitForGoal(t, q, 1, "crown", "gem").Mean, "by inclusion and exclusion")
	assert.Equal(t, GoalWait{Wait{never, never, never, never}, never}, waitForGoal(t, q, 2, "crown"))

	q = query(t, oneGroup("", "box: b, refill: true, "+entries))
	exact(t, 0.01, longRun(t, q)["crown"].Chance)
	exact(t, 250.5, waitForGoal(t, q, 3, "crown").Mean)
	assert.Equal(t, 92.0, wait(t, q, "gem").Most)
}

func TestWaitOnLongTracks(t *testing.T) {
	w := waitForGoal(t, query(t, oneGroup("p: {prd: true}", "entries: [{item: a, chance: 0.1%, pity: p}]")), 1, "a")
	assert.InEpsilon(t, 1000, w.Mean, 1e-9)
	assert.InEpsilon(t, 1/(math.Pi/2*1e-6), w.Most, 1e-2)

	w = waitForGoal(t, query(t, oneGroup("p: {hard: 20000}", "entries: [{item: a, chance: 0.001%, pity: p}]")), 1, "a")
	assert.Equal(t, Wait{20000, 20000, 20000, 20000}, w.Wait)
	exact(t, atLeastOnce(1e-5, 20000)/1e-5, w.Mean)
}

// A question is one that must be answered within a second.
type question struct {
	name string
	q    Query
	ask  func(m *model, table int)
}

func quickQuestions(t testing.TB) []question {
	until := func(copies int64, targets ...string) func(*model, int) {
		return func(m *model, table int) {
			m.aimAt(table, Goal{targets, copies})
			m.waitForGoal(m.open(table))
		}
	}
	everything := func(m *model, table int) {
		m.longRun(m.open(table))
		m.next(m.open(table), 500)
		m.guarantees(table)
	}
	example, err := os.ReadFile("../../examples/loot/banner.yaml")
	require.NoError(t, err)
	pull := query(t, strings.NewReplacer("version: 1", "", " pull:", " t:", "from: pull", "from: t").Replace(string(example)))
	set, ids := numbered(12, "weight: #")
	rare, _ := numbered(12, "chance: 0.01% * #")
	tickets, _ := numbered(44, "copies: #")
	tickets = strings.Replace(tickets, "[", "[{item: a}, {item: b}, {item: c}, {item: d}, {item: e}, {item: f, copies: 5}, ", 1)
	return []question{
		{"set of 12", query(t, oneGroup("", set)), until(1, ids...)},
		{"set of 12 rare", query(t, oneGroup("", "mode: all, "+rare)), until(1, ids...)},
		{"7 copies", pull, until(7, "ember_witch")},
		{"7 copies of an epic", pull, until(7, "storm_bow")},
		{"prd", query(t, oneGroup("p: {prd: true}", "entries: [{item: a, chance: 0.1%, pity: p}]")), until(1, "a")},
		{"hard 20000", query(t, oneGroup("p: {hard: 20000}", "entries: [{item: a, chance: 0.001%, pity: p}]")), until(1, "a")},
		{"box", query(t, oneGroup("", "box: b, "+tickets)), everything},
		{"box by tens", query(t, oneGroup("", "box: b, refill: true, rolls: 10, "+tickets)), everything},
		{"set from a box", query(t, oneGroup("", "box: b, "+tickets)), until(1, ids[:5]...)},
	}
}

func TestQuickQuestionsTakeLittleWork(t *testing.T) {
	slow(t)
	for _, c := range quickQuestions(t) {
		require.NoError(t, c.q.run(t.Context(), func(m *model, table int) {
			c.ask(m, table)
			assert.Less(t, m.Spent(), markov.MaxWork/5.0, c.name)
		}), c.name)
	}
}

func BenchmarkQuickQuestions(b *testing.B) {
	for _, c := range quickQuestions(b) {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, c.q.run(b.Context(), c.ask))
			}
		})
	}
}
