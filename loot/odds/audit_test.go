package odds

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

const (
	taggedBanner   = "items: {featured: {tags: [five]}, standard: {tags: [five]}}" + banner
	boxedAndVaried = `
vars: {luck: 0, unused: 0}
tables:
  t:
    groups:
      - {box: b, refill: true, rolls: 2, entries: [{item: crown}, {item: gem, copies: 4, count: 1-3}, {item: nothing, copies: 7}]}
      - {mode: all, entries: [{item: key, chance: luck * 10%}, {item: coin, count: 0..luck}]}
`
)

// A server rolls for players of all ages and, if the rules have it, of all luck.
type server struct {
	Query
	// reroll is the chance that it rolls again, unseen, after one of the rare items.
	reroll float64
	rare   []string
}

// play calls log after each roll that the server keeps.
func (s server) play(seed uint64, rolls int64, roll func(*alias.Rand, *loot.Vars, *loot.State) []loot.Drop, log func()) {
	r, vars, state := alias.NewRand(seed), s.Roller.Set().NewVars(), new(loot.State)
	chance := func(p float64) bool { return float64(r.Uint64()>>11) < p*(1<<53) }
	isRare := func(d loot.Drop) bool { return slices.Contains(s.rare, d.Item) }
	for range rolls {
		if chance(0.005) {
			state = new(loot.State)
			_ = vars.Set("luck", loot.Number(float64(r.Uint64()%4)))
		}
		var before *loot.State
		if chance(s.reroll) {
			before = state.Clone()
		}
		if drops := roll(r, vars, state); before != nil && slices.ContainsFunc(drops, isRare) {
			state = before
			roll(r, vars, state)
		}
		log()
	}
}

func (s server) serve(t *testing.T, seed uint64, rolls int64, log func(*loot.Receipt)) {
	var receipt *loot.Receipt
	s.play(seed, rolls, func(r *alias.Rand, vars *loot.Vars, state *loot.State) []loot.Drop {
		var err error
		receipt, err = s.Roller.Record(r, vars, state)
		require.NoError(t, err)
		return receipt.Drops
	}, func() { log(receipt) })
}

// audited audits a server's rolls against the claimed rules. It makes no receipts,
// whose replay would at once catch a server with other rules, and it reuses the
// odds that the table already knows.
func (s server) audited(t *testing.T, claimed Query, table *tableAudit, seed uint64, rolls int64) *Audit {
	table.rolls = 0
	for i, sum := range table.sums {
		table.sums[i] = auditSum{subject: subject{Item: Item{ID: sum.ID}, tag: sum.tag}, first: math.NaN()}
	}
	var drops []loot.Drop
	var odds *situation
	ctx, rules := t.Context(), viewOf(t, claimed).Plan
	s.play(seed, rolls, func(r *alias.Rand, vars *loot.Vars, state *loot.State) []loot.Drop {
		view, errView := plan.Inspect(s.Roller, vars, state)
		view.Plan = rules
		var errOdds, errRoll error
		odds, _, errOdds = table.situation(ctx, view)
		drops, errRoll = s.Roller.Roll(drops[:0], r, vars, state)
		if err := errors.Join(errView, errOdds, errRoll); err != nil {
			t.Fatal(err)
		}
		return drops
	}, func() { table.add(odds, drops) })
	return &Audit{set: claimed.Roller.Set(), tables: map[string]*tableAudit{"t": table}}
}

func viewOf(t *testing.T, q Query) plan.View {
	view, err := plan.Inspect(q.Roller, q.Vars, q.State)
	require.NoError(t, err)
	return view
}

func (s server) findings(t *testing.T, rolls int64) *Findings {
	a := NewAudit(s.Roller.Set())
	s.serve(t, 1, rolls, func(r *loot.Receipt) { require.NoError(t, a.Add(t.Context(), r)) })
	return a.Findings()
}

func TestAuditExpectsEachRollsOwnOdds(t *testing.T) {
	for _, rules := range []string{boss, taggedBanner, boxedAndVaried} {
		q := query(t, rules)
		a, want := NewAudit(q.Roller.Set()), map[string]Item{}
		server{Query: q}.serve(t, 1, 400, func(r *loot.Receipt) {
			q.Vars, q.State = q.Roller.Set().NewVars(), r.State
			_ = q.Vars.Set("luck", r.Vars["luck"])
			tags, err := NextByTag(t.Context(), q, 1)
			require.NoError(t, err)
			items, err := Next(t.Context(), q, 1)
			require.NoError(t, err)
			for _, item := range append(items, tags...) {
				want[item.ID] = Item{item.ID, want[item.ID].Chance + item.Chance/400, want[item.ID].Mean + item.Mean/400}
			}
			require.NoError(t, a.Add(t.Context(), r))
			if r.Words[0]%100 == 0 {
				a.cached = maxCached + 1 // forgetting the odds must lose no roll
			}
		})
		report := a.Findings().Tables["t"]
		require.Len(t, want, len(report.Items)+len(report.Tags))
		for _, o := range slices.Concat(report.Items, report.Tags) {
			exact(t, want[o.ID].Chance, o.Chance.Expected, o.ID)
			exact(t, want[o.ID].Mean, o.Mean.Expected, o.ID)
		}
	}
}

func TestAuditCatchesRerolls(t *testing.T) {
	slow(t)
	s := server{Query: query(t, taggedBanner), rare: []string{"featured", "standard"}}
	assert.NotEqual(t, Disagrees, s.findings(t, 100_000).Verdict)
	s.reroll = 0.3
	f := s.findings(t, 100_000)
	assert.Equal(t, Disagrees, f.Verdict)
	assert.Zero(t, f.Rejected, "every receipt replays")
	assert.Equal(t, Disagrees, f.Tables["t"].Tags[0].Verdict)

	assert.Equal(t, Agrees, server{Query: query(t, oneGroup("p: {hard: 3}", "entries: [{item: a, chance: 30%, pity: p}, {item: b}]"))}.findings(t, 40_000).Verdict)
}

func TestAuditRejectsReceipts(t *testing.T) {
	q := query(t, boxedAndVaried)
	a := NewAudit(q.Roller.Set())
	assert.Equal(t, TooFewRolls, a.Findings().Verdict)
	for _, item := range []string{"sword", "key", "crown"} { // unknown; not with this luck; just not with these words
		r, err := q.Roller.Record(alias.NewRand(1), nil, new(loot.State))
		require.NoError(t, err)
		r.Drops = append(r.Drops, loot.Drop{Item: item, Count: 1})
		require.ErrorIs(t, a.Add(t.Context(), r), loot.ErrBadReceipt)
	}
	require.ErrorIs(t, a.Add(t.Context(), &loot.Receipt{Table: "t", Drops: []loot.Drop{{Item: "old", Count: 1}}}), loot.ErrOtherRules)
	assert.Equal(t, &Findings{map[string]*Report{}, 4, []string{"key", "sword"}, nil, Disagrees, Links{}}, a.Findings())

	assert.PanicsWithValue(t, "odds: use of an Audit with no rules; make one with NewAudit", func() { new(Audit).Findings() })
}

func TestAuditDoubtsAServerThatForgetsPity(t *testing.T) {
	q := query(t, oneGroup("p: {hard: 3}", "entries: [{item: a, chance: 50%, pity: p}, {item: b}]"))
	a, src := NewAudit(q.Roller.Set()), alias.NewRand(1)
	for range 20_000 {
		r, err := q.Roller.Record(src, nil, new(loot.State))
		require.NoError(t, err)
		require.NoError(t, a.Add(t.Context(), r))
	}
	f := a.Findings()
	assert.Equal(t, Agrees, f.Tables["t"].Verdict, "each roll is fair for its state")
	assert.Equal(t, Unchecked, f.Verdict)
	require.Len(t, f.Doubts, 1)
	assert.Contains(t, f.Doubts[0], `track "p" at 0`)
}

func TestRepeatsAreSeenInBoundedMemory(t *testing.T) {
	r := repeats{rolls: map[firstWord]int64{}}
	assert.Empty(t, r.doubts())
	add := func(n int) {
		for src := alias.NewRand(1); n > 0; n-- {
			r.add(nil, []uint64{src.Uint64()})
		}
	}
	add(6 * maxSampled)
	assert.Empty(t, r.doubts())
	add(2 * maxSampled)
	require.Len(t, r.doubts(), 1)
	assert.Regexp(t, `^about 2[45](\.\d)?% `, r.doubts()[0])
	assert.LessOrEqual(t, len(r.rolls), maxSampled)
}

func TestAuditOutOfReach(t *testing.T) {
	var tracks, entries []string
	for i := range 70 {
		tracks = append(tracks, fmt.Sprintf("p%d: {hard: 5}", i))
		entries = append(entries, fmt.Sprintf("{item: a, chance: 1%%, pity: p%d}", i))
	}
	f := server{Query: query(t, oneGroup(strings.Join(tracks, ","), "mode: all, entries: ["+strings.Join(entries, ",")+"]"))}.findings(t, 100)
	assert.Equal(t, Unchecked, f.Verdict)
	assert.Empty(t, f.Tables)
	require.Len(t, f.Doubts, 1)
	assert.Regexp(t, "leaves out 100 of the 100 receipts .* out of reach", f.Doubts[0])
}

// A roll that fails leaves no receipt, so the others at those variables are no fair sample.
func TestAuditGoesOnPastUnknownOdds(t *testing.T) {
	var tracks, entries []string
	for i := range 70 {
		tracks = append(tracks, fmt.Sprintf("p%d: {hard: 5}", i))
		entries = append(entries, fmt.Sprintf("{item: c, chance: 1%%, pity: p%d, when: n == 0}", i))
	}
	for rare, why := range map[string]string{
		"{item: c, chance: 1 / n}":            "division by zero",
		"{item: c, count: 1 / n}":             "division by zero",
		"{from: coin, count: (1 - n) * 1e12}": "the limit is",
		strings.Join(entries, ","):            "out of reach",
	} {
		q := query(t, `vars: {n: 1}
pity: {`+strings.Join(tracks, ",")+`}
tables:
  t: {groups: [{entries: [{from: coin}]}, {chance: 1e-9, mode: all, entries: [`+rare+`]}]}
  coin: {groups: [{entries: [{item: a}, {item: b}]}]}`)
		for keepsAll, want := range map[bool]Verdict{true: Unchecked, false: Disagrees} {
			a, src, vars := NewAudit(q.Roller.Set()), alias.NewRand(1), q.Roller.Set().NewVars()
			for i := range 1000 {
				require.NoError(t, vars.Set("n", loot.Number(float64(min((i+1)%100, 1)))))
				r, err := q.Roller.Record(src, vars, new(loot.State))
				require.NoError(t, err)
				if keepsAll || r.Drops[0].Item == "a" || i%2 == 1 {
					require.NoError(t, a.Add(t.Context(), r))
				}
			}
			f := a.Findings()
			assert.Equal(t, want, f.Verdict, why)
			require.Len(t, f.Doubts, 1)
			assert.Regexp(t, "leaves out 10 of the .*"+why, f.Doubts[0])
			assert.Equal(t, keepsAll, f.Tables["t"].Rolls == 990)
		}
	}
}

func TestAuditForgetsWhatDoesNotBearOnTheTable(t *testing.T) {
	q := query(t, "vars: {player: 0}\n"+banner)
	a, vars := NewAudit(q.Roller.Set()), q.Roller.Set().NewVars()
	for i := range 100 {
		require.NoError(t, vars.Set("player", loot.Number(float64(i))))
		r, err := q.Roller.Record(alias.NewRand(1), vars, q.at(t, "elsewhere", int64(i)).State)
		require.NoError(t, err)
		require.NoError(t, a.Add(t.Context(), r))
	}
	assert.Len(t, a.tables["t"].situations, 1)
}

// totalsOf rolls for so many new players.
func totalsOf(t testing.TB, q Query, seed uint64, rolls int64, players int) Totals {
	totals, r := Totals{rolls, map[string]int64{}, players}, alias.NewRand(seed)
	var drops []loot.Drop
	for range players {
		state := new(loot.State)
		for range rolls / int64(players) {
			var err error
			if drops, err = q.Roller.Roll(drops[:0], r, nil, state); err != nil {
				t.Fatal(err)
			}
			for _, d := range drops {
				totals.Counts[d.Item] += d.Count
			}
		}
	}
	return totals
}

func TestAuditTotals(t *testing.T) {
	audit := func(q Query, totals Totals) *Findings {
		f, err := AuditTotals(t.Context(), q, totals)
		require.NoError(t, err)
		return f
	}
	coin := query(t, oneGroup("", "entries: [{item: heads}, {item: tails}, {item: edge, weight: 0}]"))
	assert.Equal(t, Agrees, audit(coin, Totals{Rolls: 1e6, Counts: map[string]int64{"heads": 500_900, "tails": 499_100, "cow": 0}}).Verdict)
	assert.Equal(t, TooFewRolls, audit(coin, Totals{Rolls: 10, Counts: map[string]int64{"heads": 7, "tails": 3}}).Verdict)
	assert.Equal(t, Disagrees, audit(coin, Totals{Rolls: 10, Counts: map[string]int64{"heads": 11}}).Verdict)
	assert.Equal(t, Disagrees, audit(coin, Totals{Rolls: 1e6, Counts: map[string]int64{"heads": 503_000, "tails": 497_000}}).Verdict)
	f := audit(coin, Totals{Rolls: 10, Counts: map[string]int64{"heads": 5, "tails": 3, "edge": 1, "cow": 1}})
	assert.Equal(t, Disagrees, f.Verdict)
	assert.Equal(t, []string{"cow", "edge"}, f.Impossible)

	// Short lives never reach the pity, so the long run would be the wrong measure.
	q := query(t, banner)
	totals := totalsOf(t, q, 1, 50_000, 1000)
	assert.NotEqual(t, Disagrees, audit(q, totals).Verdict)
	totals.Players = 1
	assert.Equal(t, Disagrees, audit(q, totals).Verdict)
	totals.Players = 0
	assert.Equal(t, Unchecked, audit(q, totals).Verdict)

	for _, bad := range []Totals{{}, {Rolls: 1, Players: 2}, {Rolls: 1, Counts: map[string]int64{"three": -1}}} {
		_, err := AuditTotals(t.Context(), q, bad)
		assert.Error(t, err)
	}
}

// auditsOf returns the two ways to audit a server against the claimed rules.
func auditsOf(t *testing.T, claimed string, s server, rolls int64) map[string]func(seed uint64) func(risk float64) *Findings {
	const players = 100
	q := query(t, claimed)
	table := newTableAudit(viewOf(t, q))
	subjects, limit, err := q.expect(t.Context(), Simulation{Rolls: rolls}, players, false)
	require.NoError(t, err)
	audits := map[string]func(uint64) func(float64) *Findings{
		"receipts": func(seed uint64) func(float64) *Findings { return s.audited(t, q, table, seed, rolls).findings },
	}
	if s.reroll == 0 {
		audits["totals"] = func(seed uint64) func(float64) *Findings {
			totals := totalsOf(t, s.Query, seed, rolls, players)
			return func(risk float64) *Findings { return totals.judge("t", subjects, limit, risk) }
		}
	}
	return audits
}

// TestAuditFalseAlarms follows TestFalseAlarms.
func TestAuditFalseAlarms(t *testing.T) {
	n, sizes := 50, []int64{2000}
	if *seeds > 0 {
		n, sizes = *seeds, []int64{2000, 100_000}
	} else if testing.Short() {
		n = 3
	}
	for name, rules := range map[string]string{"boss": boss, "banner": taggedBanner, "rare": rare, "box": boxedAndVaried} {
		t.Run(name, func(t *testing.T) {
			for _, rolls := range sizes {
				for log, audit := range auditsOf(t, rules, server{Query: query(t, rules)}, rolls) {
					alarms := map[float64]int{1 - Confidence: 0, 0.1: 0}
					for seed := range uint64(n) {
						findings := audit(seed)
						for risk := range alarms {
							if findings(risk).Verdict == Disagrees {
								alarms[risk]++
							}
						}
					}
					t.Logf("%s of %d rolls, %d seeds: false alarms by risk: %v", log, rolls, n, alarms)
					for risk, count := range alarms {
						assert.Greater(t, distuv.Binomial{N: float64(n), P: risk}.Survival(float64(count-1)), 1e-3, "%s at a risk of %v", log, risk)
					}
				}
			}
		})
	}
}

func TestAuditDetection(t *testing.T) {
	if *seeds == 0 {
		t.Skip("a measurement; run it with -seeds")
	}
	measure := func(name, claimed string, s server) {
		for _, rolls := range []int64{10_000, 100_000, 300_000} {
			t.Run(fmt.Sprint(name, "/", rolls), func(t *testing.T) {
				for log, audit := range auditsOf(t, claimed, s, rolls) {
					verdicts := map[Verdict]int{}
					for seed := range uint64(*seeds) {
						verdicts[audit(seed)(1-Confidence).Verdict]++
					}
					t.Logf("%s of %d rolls: %v", log, rolls, verdicts)
					assert.LessOrEqual(t, verdicts[Agrees], *seeds/100)
				}
			})
		}
	}
	for _, c := range plantedErrors {
		measure(c.name, c.rules, server{Query: query(t, strings.Replace(c.rules, c.old, c.new, 1))})
	}
	measure("rerolls", taggedBanner, server{query(t, taggedBanner), 0.1, []string{"featured", "standard"}})
}
