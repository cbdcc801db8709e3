package odds

import (
	"context"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

const boss = `
items: {scale: {stack: false}}
tables:
  t:
    chance: 95%
    groups:
      - {mode: all, entries: [{item: gold, count: 800-1200}, {item: scale, chance: 1/3, count: 2-4}]}
      - {rolls: 2, unique: true, entries: [{item: blade, weight: 5}, {from: u, weight: 70}, {item: nothing, weight: 25}]}
  u: {groups: [{entries: [{item: potion, weight: 3}, {item: arrow, count: 20}]}]}
`

// rare has items that a short simulation sees a few times or not at all.
const rare = `
pity: {p: {hard: 300}}
tables:
  t:
    groups:
      - mode: all
        entries:
          - {item: a, chance: 1e-3}
          - {item: b, chance: 1e-4}
          - {item: c, chance: 1e-5}
          - {item: d, chance: 1e-7}
          - {item: coin}
          - {item: coin, chance: 2e-5, count: 1000000}
          - {item: spark, chance: 1e-5, pity: p}
`

func simulate(t testing.TB, q Query, s Simulation) *Report {
	t.Helper()
	report, err := Simulate(t.Context(), q, s)
	require.NoError(t, err)
	return report
}

// trial rolls one table and holds it against the odds of another, at each risk.
func trial(t testing.TB, claimed []subject, rolled Query, s Simulation, risks ...float64) (reports []*Report) {
	t.Helper()
	sample, err := s.sample(t.Context(), s.players(), len(claimed), rolled.playerMaker(claimed, 0))
	require.NoError(t, err)
	for _, risk := range risks {
		reports = append(reports, newReport(claimed, sample, nil, risk))
	}
	return reports
}

func claims(t testing.TB, rules string, rolls int64) []subject {
	t.Helper()
	subjects, limit, err := query(t, rules).expect(t.Context(), Simulation{Rolls: rolls}, Simulation{Rolls: rolls}.players(), false)
	require.NoError(t, err)
	require.Nil(t, limit)
	return subjects
}

func TestSoundRulesAgree(t *testing.T) {
	slow(t)
	for _, rules := range []string{boss, strings.Replace(banner, "0.6%", "6%", 1)} {
		report := simulate(t, query(t, rules), Simulation{Rolls: 500_000, Seed: 1})
		assert.Equal(t, Agrees, report.Verdict)
		assert.NoError(t, report.Err())
	}
}

func TestSameReportWithAnyWorkers(t *testing.T) {
	for _, rules := range []string{boss, banner} {
		q := query(t, rules).at(t, "five", 80)
		before := q.State.Clone()
		want := simulate(t, q, Simulation{Rolls: 10_007, Seed: 7, Workers: 1})
		for _, workers := range []int{0, 2, 5, 1000} {
			assert.Equal(t, want, simulate(t, q, Simulation{Rolls: 10_007, Seed: 7, Workers: workers}))
		}
		assert.NotEqual(t, want, simulate(t, q, Simulation{Rolls: 10_007, Seed: 8}))
		assert.Equal(t, before, q.State)
	}
}

// The hits of a seed are part of the API, so spell out where they come from.
func TestPlayersRollOnTheirOwnStreams(t *testing.T) {
	q := query(t, banner)
	want := map[string]int64{}
	for player := range uint64(32) {
		r, state, rolls := alias.NewStream(7, player), new(loot.State), 100
		if player < 5 {
			rolls++
		}
		for range rolls {
			drops, err := q.Roller.Roll(nil, r, nil, state)
			require.NoError(t, err)
			want[drops[0].Item]++
		}
	}
	for _, o := range simulate(t, q, Simulation{Rolls: 3205, Seed: 7}).Items {
		assert.Equal(t, want[o.ID], o.Hits, o.ID)
	}
	for rolls, players := range map[int64]int{1: 1, 31: 31, 3_299_999: 32, 3_300_000: 33, 1e12: 1024} {
		assert.Equal(t, players, Simulation{Rolls: rolls}.players())
	}
}

func TestExpectedAllowsForTheStart(t *testing.T) {
	// Three players of 32 reach roll 12, where both tracks pay.
	o := simulate(t, query(t, inStep), Simulation{Rolls: 32*11 + 3}).Items[0]
	assert.EqualValues(t, 32*3+3, o.Hits)
	exact(t, o.Chance.Observed, o.Chance.Expected)
	exact(t, o.Mean.Observed, o.Mean.Expected)
}

func TestPityNarrowsTheInterval(t *testing.T) {
	q := query(t, oneGroup("five: {ramp: {74: 6%}, hard: 90}", "entries: [{item: five, chance: 0.6%, pity: five}]"))
	pity := simulate(t, q, Simulation{Rolls: 500_000}).Items[0].Chance
	plain := simulate(t, query(t, oneGroup("", "entries: [{item: five, chance: 1.6%}]")), Simulation{Rolls: 500_000}).Items[0].Chance
	assert.Less(t, pity.High-pity.Low, 0.6*(plain.High-plain.Low))
}

var plantedErrors = []struct {
	name, rules, old, new, item string
}{
	{"a chance", boss, "chance: 1/3", "chance: 0.35", "scale"},
	{"a weight", boss, "blade, weight: 5", "blade, weight: 5.3", "blade"},
	{"a count", boss, "800-1200", "840-1260", "gold"},
	{"a rate under pity", banner, "{74: 6%}", "{69: 5.2%}", "featured"},
}

func TestPlantedErrorIsCaught(t *testing.T) {
	slow(t)
	for _, c := range plantedErrors {
		sound, broken := query(t, c.rules), query(t, strings.Replace(c.rules, c.old, c.new, 1))
		size := ItemChange{longRun(t, sound)[c.item], longRun(t, broken)[c.item]}.Size()
		assert.InDelta(t, 0.05, size, 0.003, c.name)

		report := trial(t, claims(t, c.rules, 500_000), broken, Simulation{Rolls: 500_000}, 1-Confidence)[0]
		assert.Equal(t, Disagrees, report.Verdict, c.name)
		assert.ErrorContains(t, report.Err(), "disagrees", c.name)
		for _, o := range report.Items {
			assert.True(t, o.ID != c.item || o.Verdict == Disagrees, c.name)
		}
	}
}

func TestOneRollRefutesTheImpossible(t *testing.T) {
	const rules = "pity: {p: {hard: 2}}\ntables: {t: {groups: [{mode: all, entries: [{item: a, chance: %s, pity: p, when: %s}]}]}}"
	for claimed, rolled := range map[string]string{
		fmt.Sprintf(rules, "1%", "false"):  fmt.Sprintf(rules, "0", "true"),
		fmt.Sprintf(rules, "100%", "true"): fmt.Sprintf(rules, "90%", "true"),
	} {
		assert.Equal(t, Disagrees, trial(t, claims(t, claimed, 40), query(t, rolled), Simulation{Rolls: 40}, 1-Confidence)[0].Verdict)
	}
}

func TestTooFewRolls(t *testing.T) {
	for _, rolls := range []int64{1, 2, 33, 1000} {
		for _, rules := range []string{boss, banner, rare} {
			report := simulate(t, query(t, rules), Simulation{Rolls: rolls})
			assert.Equal(t, TooFewRolls, report.Verdict)
			assert.ErrorContains(t, report.Err(), "too few rolls to tell")
			for _, o := range report.Items {
				assert.True(t, 0 <= o.Chance.Low && o.Chance.Low <= o.Chance.Observed && o.Chance.Observed <= o.Chance.High && o.Chance.High <= 1, o)
				assert.True(t, 0 <= o.Mean.Low && o.Mean.Low <= o.Mean.Observed && o.Mean.Observed <= o.Mean.High, o)
			}
		}
	}
}

func TestItemThatNoPlayerReachesIsNotConfirmed(t *testing.T) {
	q := query(t, oneGroup("p: {hard: 50}", "entries: [{item: late, chance: 0, pity: p}, {item: never, weight: 0}]"))
	report := simulate(t, q, Simulation{Rolls: 1000})
	assert.Equal(t, TooFewRolls, report.Items[0].Verdict)
	assert.Equal(t, Agrees, report.Items[1].Verdict)
	assert.ErrorContains(t, report.Err(), `item "late": too few rolls to tell: in 1000 rolls no player's pity`)
	assert.NoError(t, simulate(t, q, Simulation{Rolls: 50_000}).Err())
}

func TestGoldenSimulation(t *testing.T) {
	report := simulate(t, query(t, banner), Simulation{Rolls: 20_000, Seed: 2026})
	hits := map[string]int64{}
	for _, o := range report.Items {
		hits[o.ID] = o.Hits
	}
	assert.Equal(t, map[string]int64{"featured": 202, "standard": 103, "four": 2640, "three": 17055}, hits)
}

func TestBoundsOnCounts(t *testing.T) {
	require.NoError(t, query(t, boss).run(t.Context(), func(m *model, table int) {
		root := m.open(table)
		assert.Equal(t, []Item{{"gold", 0, 1200}, {"scale", 0, 4}, {"blade", 0, 2}, {"potion", 0, 2}, {"arrow", 0, 40}}, m.list(table, m.mostOf(root)))
		assert.Equal(t, 1244.0, m.mostOfAny(root))
	}))
}

func TestBinomialInterval(t *testing.T) {
	const tail = 1e-5
	for _, n := range []int64{1, 50, 1e6, 1e9, 1e12} {
		j := newJudge(&sample{rolls: n, players: 1}, tail)
		none, all := j.binomial(0), j.binomial(n)
		assert.Zero(t, none.Low)
		assert.InEpsilon(t, -math.Expm1(math.Log(tail)/float64(n)), none.High, 1e-2, n)
		assert.Equal(t, 1.0, all.High)
		if n >= 1e6 { // where it is all but normal
			half := -distuv.UnitNormal.Quantile(tail) * math.Sqrt(0.3*0.7/float64(n))
			e := j.binomial(n / 10 * 3)
			assert.InEpsilon(t, half, e.High-0.3, 1e-2, n)
			assert.InEpsilon(t, half, 0.3-e.Low, 1e-2, n)
		}
	}
}

var seeds = flag.Int("seeds", 0, "measure false alarms and detection over this many seeds")

// TestFalseAlarms counts them at the real risk, and at one large enough to show
// in a few hundred seeds whether the intervals keep their word.
func TestFalseAlarms(t *testing.T) {
	n, sizes := 200, []int64{2000}
	if *seeds > 0 {
		n, sizes = *seeds, []int64{2000, 200_000}
	} else if testing.Short() {
		n = 20
	}
	var many []string
	for i := 1; i <= 300; i++ {
		many = append(many, fmt.Sprintf("{item: i%d, weight: 1/%d}", i, i*i))
	}
	for _, c := range [][2]string{
		{"boss", boss}, {"banner", banner}, {"rare", rare}, {"many", oneGroup("", "entries: ["+strings.Join(many, ",")+"]")},
	} {
		for _, rolls := range sizes {
			q, claimed := query(t, c[1]), claims(t, c[1], rolls)
			var alarms [2]int
			for seed := range uint64(n) {
				for i, r := range trial(t, claimed, q, Simulation{Rolls: rolls, Seed: seed}, 1-Confidence, 0.1) {
					if r.Verdict == Disagrees {
						alarms[i]++
					}
				}
			}
			t.Logf("%s, %d rolls, %d seeds: %d false alarms at a risk of 0.1%%, %d at 10%%", c[0], rolls, n, alarms[0], alarms[1])
			for i, risk := range []float64{1 - Confidence, 0.1} {
				chance := distuv.Binomial{N: float64(n), P: risk}.Survival(float64(alarms[i] - 1))
				assert.Greater(t, chance, 1e-3, "%s, %d rolls: too many alarms for a risk of %v", c[0], rolls, risk)
			}
		}
	}
}

func TestDetection(t *testing.T) {
	if *seeds == 0 {
		t.Skip("a measurement; run it with -seeds")
	}
	for _, c := range plantedErrors {
		broken := query(t, strings.Replace(c.rules, c.old, c.new, 1))
		for _, rolls := range []int64{10_000, 100_000, 500_000} {
			claimed, verdicts := claims(t, c.rules, rolls), map[Verdict]int{}
			for seed := range uint64(*seeds) {
				verdicts[trial(t, claimed, broken, Simulation{Rolls: rolls, Seed: seed}, 1-Confidence)[0].Verdict]++
			}
			t.Logf("5%% on %s, %d rolls: %v", c.name, rolls, verdicts)
			assert.LessOrEqual(t, verdicts[Agrees], *seeds/100)
		}
	}
}

func TestProgressAndCancel(t *testing.T) {
	q := query(t, banner)
	var calls []int64
	simulate(t, q, Simulation{Rolls: 100_001, Workers: 4, Progress: func(done int64) { calls = append(calls, done) }})
	assert.IsIncreasing(t, calls)
	assert.EqualValues(t, 100_001, calls[len(calls)-1])

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := Simulate(ctx, query(t, boss), Simulation{Rolls: math.MaxInt64, Workers: 3, Progress: func(int64) { cancel() }})
	assert.Nil(t, report)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestBadSimulations(t *testing.T) {
	q := query(t, boss)
	_, err := Simulate(t.Context(), q, Simulation{})
	assert.EqualError(t, err, "a simulation needs at least 1 roll, not 0")
	_, err = Simulate(t.Context(), q, Simulation{Rolls: 1, Workers: -1})
	assert.EqualError(t, err, "the number of workers is negative: -1")
	_, err = Simulate(t.Context(), query(t, "vars: {n: 0}\n"+oneGroup("", "entries: [{item: a, weight: 1/n}]")), Simulation{Rolls: 1})
	assert.ErrorContains(t, err, "division by zero")
}

func TestCheckTable(t *testing.T) {
	weights := []int{1, 5, 0, 24, 70}
	table, err := alias.New(weights)
	require.NoError(t, err)
	s := Simulation{Rolls: 2_000_000, Seed: 1}
	report, err := CheckTable(table, weights, s)
	require.NoError(t, err)
	assert.NoError(t, report.Err())
	exact(t, 0.24, report.Items[3].Chance.Expected)

	report, err = CheckTable(table, []float64{1.05, 5, 0, 24, 70}, s)
	require.NoError(t, err)
	assert.Equal(t, Disagrees, report.Verdict)
	assert.ErrorContains(t, report.Err(), `item "0": disagrees: its chance should be 0.0104948`)

	_, err = CheckTable(table, []int{1, 2}, s)
	assert.EqualError(t, err, "the table has 5 items, but there are 2 weights")
	_, err = CheckTable(nil, weights, s)
	assert.EqualError(t, err, "the table is nil or empty")
	_, err = CheckTable(table, []int{1, 5, -1, 24, 70}, s)
	assert.ErrorAs(t, err, new(*alias.WeightError))
}
