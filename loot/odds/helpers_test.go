package odds

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under emulation")
	}
}

func tryLoad(rules string) (*loot.Set, error) {
	// The odds must be right for past rules too, since an audit needs them.
	return lootfile.Loader{ForReplay: true}.LoadFS(fstest.MapFS{"test.yaml": {Data: []byte("version: 1\n" + rules)}}, "test.yaml")
}

func load(t testing.TB, rules string) *loot.Set {
	t.Helper()
	set, err := tryLoad(rules)
	require.NoError(t, err)
	return set
}

// queryOf asks about the table "t".
func queryOf(t testing.TB, set *loot.Set) Query {
	t.Helper()
	roller, err := set.Roller("t")
	require.NoError(t, err)
	return Query{Roller: roller}
}

func query(t testing.TB, rules string) Query {
	t.Helper()
	return queryOf(t, load(t, rules))
}

// oneGroup returns rules with the given tracks, and a table of one group.
func oneGroup(tracks, group string) string {
	return "pity: {" + tracks + "}\ntables: {t: {groups: [{" + group + "}]}}"
}

func (q Query) at(t testing.TB, track string, counter int64) Query {
	t.Helper()
	if q.State == nil {
		q.State = new(loot.State)
	}
	q.State = q.State.Clone()
	require.NoError(t, q.State.SetCounter(track, counter))
	return q
}

func byID(items []Item) map[string]Item {
	m := map[string]Item{}
	for _, item := range items {
		m[item.ID] = item
	}
	return m
}

func longRun(t testing.TB, q Query) map[string]Item {
	t.Helper()
	items, err := LongRun(t.Context(), q)
	require.NoError(t, err)
	return byID(items)
}

func next(t testing.TB, q Query, rolls int64) map[string]Item {
	t.Helper()
	items, err := Next(t.Context(), q, rolls)
	require.NoError(t, err)
	return byID(items)
}

func wait(t testing.TB, q Query, item string) Wait {
	t.Helper()
	w, err := WaitFor(t.Context(), q, item)
	require.NoError(t, err)
	return w
}

// exact holds a result to a tenth of the error that the package allows itself.
func exact(t testing.TB, want, got float64, about ...any) {
	t.Helper()
	assert.InDelta(t, want, got, 1e-10*want, about...)
}

// meanAttempts returns the mean wait for a hit, given its chance at each attempt.
func meanAttempts(chance func(attempt float64) float64) (mean float64) {
	for attempt, missed := 1.0, 1.0; missed > 1e-25; attempt++ {
		mean += missed
		missed *= 1 - min(1, chance(attempt))
	}
	return mean
}

var never = math.Inf(1)

const banner = `
pity:
  five: {ramp: {74: 6%}, hard: 90}
  four: {ramp: {9: 51%}, hard: 10}
  featured: {hard: 2}
tables:
  t:
    groups:
      - entries:
          - {from: five, chance: 0.6%, pity: five}
          - {item: four, chance: 5.1%, pity: four}
          - {item: three}
  five:
    groups:
      - entries: [{item: featured, chance: 50%, pity: featured}, {item: standard}]
`

func fiveStar(attempt float64) float64 { return 0.006 + 0.06*max(0, attempt-73) }
