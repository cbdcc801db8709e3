package odds

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

var ruleSets = flag.Int("rulesets", 150, "random rule sets for TestRandomRules")

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// randomSpec also returns the highest counter that matters on each track, and
// whether one grows for ever.
func randomSpec(r *rand.Rand) (s *spec, highest counters, endless bool) {
	s = &spec{tables: make([]specTable, 1+r.IntN(3))}
	var onWeights [specTracks]bool
	for i := range s.tracks {
		t := &s.tracks[i]
		t.hard, onWeights[i] = oneOf(r, 0, 0, 1, 2, 2, 3, 4), r.IntN(3) == 0
		highest[i] = int8(max(t.hard, 1))
		switch kind := r.IntN(8); {
		case kind < 2:
			t.ramp = map[int]float64{1 + r.IntN(2): oneOf(r, 25.0, 50)}
		case kind == 2:
			t.ramp = map[int]float64{1: 10, 3: oneOf(r, 0.0, 40)}
		case kind == 3 && t.hard == 0 && !onWeights[i]:
			t.prd = true
		}
		if t.hard == 0 && (t.ramp != nil || t.prd) {
			highest[i] = 6
		}
		if r.IntN(4) == 0 {
			t.resets = []int{(i + 1 + r.IntN(2)) % specTracks}
		}
	}
	pityOdds, boxOdds, boxes := oneOf(r, 0.0, 0.2, 0.4, 0.7), oneOf(r, 0.0, 0.4), 0
	for ti := range s.tables {
		t := &s.tables[ti]
		t.chance = oneOf(r, 100.0, 100, 100, 60)
		for range 1 + r.IntN(3-min(ti, 1)) {
			g := specGroup{
				mode: oneOf(r, "pick", "pick", "pick", "all", "first"), absent: r.IntN(15) == 0,
				chance: oneOf(r, 100.0, 100, 100, 30), rolls: oneOf(r, [][2]int{{1, 1}, {1, 1}, {1, 1}, {1, 1}, {2, 2}, {0, 2}}...),
			}
			if g.unique = g.mode == "pick" && r.IntN(3) == 0; g.unique {
				g.rolls = oneOf(r, [][2]int{{2, 2}, {1, 3}}...)
			}
			tracks := r.Perm(specTracks)
			if boxes < specBoxes && r.Float64() < boxOdds {
				boxes++
				g.box, g.refill, g.mode, g.unique, tracks = boxes, r.IntN(3) > 0, "", false, nil
			}
			for range 1 + r.IntN(specWidth) {
				e := specEntry{
					item: r.IntN(specItems+1) - 1, from: -1, track: -1, absent: r.IntN(12) == 0,
					weighted: g.mode == "pick" && r.IntN(2) == 0, count: oneOf(r, [][2]int{{1, 1}, {1, 1}, {1, 1}, {1, 1}, {2, 2}, {0, 1}, {0, 0}}...),
				}
				if later := len(s.tables) - ti - 1; later > 0 && r.IntN(3) == 0 {
					e.item, e.from = -1, ti+1+r.IntN(later)
				} else if e.item < 0 {
					e.count = [2]int{1, 1}
				}
				if len(tracks) > 0 && r.Float64() < pityOdds && (g.mode == "pick" || !onWeights[tracks[0]]) {
					e.track, tracks = tracks[0], tracks[1:]
					e.weighted = onWeights[e.track]
				}
				if e.value = oneOf(r, 0.0, 5, 20, 35, 50, 100); e.track >= 0 {
					track := s.tracks[e.track]
					if track.prd {
						e.value = oneOf(r, 40.0, 50)
					}
					if e.weighted && track.hard == 0 && track.ramp != nil {
						highest[e.track], endless = math.MaxInt8-1, true
					}
				}
				if g.box > 0 {
					e.absent, e.value = false, float64(oneOf(r, 1, 1, 2, 3))
					if slices.ContainsFunc(g.entries, func(o specEntry) bool { return o.item == e.item && o.from == e.from && o.count == e.count }) {
						continue // Set.Box would list the two as one
					}
				}
				g.entries = append(g.entries, e)
			}
			t.groups = append(t.groups, g)
		}
	}
	return s, highest, endless
}

// rules spells a spec out, with expressions where constants would be refused
// and at random elsewhere.
func (s *spec) rules(r *rand.Rand) loot.Rules {
	rules := loot.Rules{
		Vars: []loot.Var{{Name: "one", Default: loot.Number(1)}},
		Items: []loot.Item{
			{ID: "item0", NoStack: true, Tags: []string{"low"}}, {ID: "item1", Tags: []string{"low", "odd"}}, {ID: "item3", Tags: []string{"odd"}},
		},
	}
	percent := func(x float64) string { return fmt.Sprint(x, "%") }
	span := func(ends [2]int) string {
		return fmt.Sprintf(oneOf(r, "%d-%d", "%d-%d", "%d * one..%d.9 * one"), ends[0], ends[1])
	}
	when := func(absent bool) string {
		if absent {
			return "one > 1"
		}
		return oneOf(r, "", "", "", "one == 1")
	}
	for i, t := range s.tracks {
		track := loot.Track{Name: fmt.Sprint("track", i), Hard: int64(t.hard), PRD: t.prd}
		for from, add := range t.ramp {
			track.Ramp = append(track.Ramp, loot.Ramp{From: int64(from), Add: percent(add)})
		}
		for _, other := range t.resets {
			track.Resets = append(track.Resets, fmt.Sprint("track", other))
		}
		rules.Tracks = append(rules.Tracks, track)
	}
	name := func(table int) string { return "t" + "uuu"[:table] }
	for i, t := range s.tables {
		table := loot.Table{Name: name(i), Chance: percent(t.chance)}
		for _, g := range t.groups {
			group := loot.Group{Mode: loot.Mode(g.mode), Unique: g.unique, When: when(g.absent), Chance: percent(g.chance), Rolls: span(g.rolls)}
			if g.box > 0 {
				group.Box, group.Refill = fmt.Sprint("box", g.box), g.refill
			}
			chances := 0.0
			for _, e := range g.entries {
				entry := loot.Entry{Item: loot.Nothing, When: when(e.absent)}
				if e.from >= 0 {
					entry.Item, entry.From, entry.Count = "", name(e.from), span(e.count)
				} else if e.item >= 0 {
					entry.Item, entry.Count = fmt.Sprint("item", e.item), span(e.count)
				}
				if e.track >= 0 {
					entry.Pity = fmt.Sprint("track", e.track)
				}
				if g.box > 0 {
					entry.When, entry.Copies = "", fmt.Sprint(e.value)
				} else if e.weighted {
					entry.Weight = percent(e.value) + oneOf(r, "", "", " * one")
				} else if entry.Chance, chances = percent(e.value), chances+e.value; chances > 100 && entry.When == "" {
					entry.When = "one == 1"
				}
				group.Entries = append(group.Entries, entry)
			}
			table.Groups = append(table.Groups, group)
		}
		rules.Tables = append(rules.Tables, table)
	}
	return rules
}

// TestRandomRules holds the odds of random rules against a listing of every way
// that they can go, and against real rolls.
func TestRandomRules(t *testing.T) {
	sets := *ruleSets
	if testing.Short() {
		sets /= 10
	}
	var last string
	defer func() {
		if t.Failed() {
			t.Log(last)
		}
	}()
	var listed, longRuns, goals, meanWaits, verdicts int
	for seed := range uint64(sets) {
		r := rand.New(rand.NewPCG(seed, 0))
		s, highest, endless := randomSpec(r)
		rules := s.rules(r)
		set, err := loot.CompileForReplay(rules)
		require.NoError(t, err, "seed %d", seed)
		q := queryOf(t, set)
		start := randomStart(t, r, &q)

		last = fmt.Sprintf("seed %d, from %v:\n%+v", seed, start, rules)
		b := &brute{spec: s, highest: highest, rolled: map[bruteKey]worlds{}, prd: map[float64]float64{}}
		if checkNext(t, b, q, start, 1+r.IntN(4)) {
			listed++
		}
		if !endless && checkLongRun(t, b, q, start) {
			longRuns++
		}
		if !endless {
			chances, mean := checkGoal(t, r, b, q, start)
			goals, meanWaits = goals+chances, meanWaits+mean
			verdicts += checkRolls(t, q, seed)
		}
		if t.Failed() {
			return
		}
	}
	t.Logf("%d rule sets: %d listed for the next rolls, %d for the long run, %d for a goal and %d for its mean; %d items simulated",
		sets, listed, longRuns, goals, meanWaits, verdicts)
	assert.Greater(t, goals, sets/2)
	assert.Greater(t, meanWaits, sets/10)
	assert.Greater(t, listed, sets*2/3)
	assert.Greater(t, longRuns, sets/2)
	assert.Greater(t, verdicts, sets)
}

// randomStart gives the query a player with used boxes and raised counters.
func randomStart(t *testing.T, r *rand.Rand, q *Query) (start counters) {
	q.State = new(loot.State)
	for range r.IntN(3) {
		_, err := q.Roller.Roll(nil, alias.NewStream(r.Uint64(), 0), nil, q.State)
		require.NoError(t, err)
	}
	for i, name := range q.Roller.Set().Boxes() {
		prizes, err := q.Roller.Set().Box(name, q.State)
		require.NoError(t, err)
		for entry, p := range prizes {
			start.takenFrom(i + 1)[entry] = int8(p.Copies - p.Left)
		}
	}
	for i := range specTracks {
		if r.IntN(3) == 0 {
			start[i] = int8(r.IntN(6))
		}
		*q = q.at(t, fmt.Sprint("track", i), int64(start[i]))
	}
	return start
}

// withTags adds the odds of tags to those of items.
func withTags(t *testing.T, items map[string]Item, byTag func() ([]Item, error)) map[string]Item {
	tags, err := byTag()
	require.NoError(t, err)
	for _, tag := range tags {
		items[tagPrefix+tag.ID] = tag
	}
	return items
}

func checkNext(t *testing.T, b *brute, q Query, start counters, rolls int) bool {
	if b.next(start, specTargets[0], rolls); b.tooLong() {
		return false
	}
	got := withTags(t, next(t, q, int64(rolls)), func() ([]Item, error) { return NextByTag(t.Context(), q, int64(rolls)) })
	var most map[string]float64
	require.NoError(t, q.run(t.Context(), func(m *model, table int) { most = m.guarantees(table) }))
	for _, target := range specTargets {
		id := target.name
		want, canMiss := b.next(start, target, rolls)
		exact(t, want.Chance, got[id].Chance, "chance of %s in %d rolls", id, rolls)
		exact(t, want.Mean, got[id].Mean, "mean of %s in %d rolls", id, rolls)
		if _, named := got[id]; named && !strings.HasPrefix(id, tagPrefix) {
			w, err := WaitFor(t.Context(), q, id)
			if errors.Is(err, ErrLimit) { // an endless counter that is seldom reset
				return false
			}
			require.NoError(t, err)
			checkWait(t, w, want.Chance, canMiss, rolls, id)
			assert.Equal(t, w.Most, cmp.Or(most[id], never), "guarantee of %s", id)
		}
	}
	return true
}

func checkWait(t *testing.T, w Wait, chance float64, canMiss bool, rolls int, about any) {
	assert.Equal(t, canMiss, w.Most > float64(rolls), "most for %v: %v, against %d rolls", about, w, rolls)
	for goal, needed := range map[float64]float64{0.5: w.P50, 0.9: w.P90, 0.99: w.P99} {
		assert.Equal(t, chance >= goal-1e-14, needed <= float64(rolls), "%v for %v: %v, against %d rolls", goal, about, w, rolls)
	}
}

// checkGoal returns 1 for each that it could check: a random goal's chances, and its mean.
func checkGoal(t *testing.T, r *rand.Rand, b *brute, q Query, start counters) (chances, mean int) {
	named := withTags(t, next(t, q, 0), func() ([]Item, error) { return NextByTag(t.Context(), q, 0) })
	goal, wanted := Goal{Copies: oneOf[int64](r, 1, 1, 2, 3)}, 1+r.IntN(3)
	var targets []specTarget
	for _, i := range r.Perm(len(specTargets)) {
		if _, ok := named[specTargets[i].name]; ok && len(targets) < wanted {
			targets, goal.Targets = append(targets, specTargets[i]), append(goal.Targets, specTargets[i].name)
		}
	}
	if b.tooLong() || targets == nil {
		return 0, 0
	}
	b.steps = 0
	lacking := b.unfinished(start, targets, int(goal.Copies), 300)
	if b.tooLong() {
		lacking = lacking[:len(lacking)-1]
	}
	w, err := WaitForGoal(t.Context(), q, goal)
	if errors.Is(err, ErrLimit) {
		return 0, 0
	}
	require.NoError(t, err)
	report, err := SimulateGoal(t.Context(), q, goal, Simulation{Rolls: 3000, Span: 3, Seed: r.Uint64(), Reports: 1000})
	require.NoError(t, err)
	assert.NotEqual(t, Disagrees, report.Verdict, "%v: %+v", goal, report)
	rolls := []int64{0, 1, 2, 3, 5, 8, 20}
	rolls = slices.DeleteFunc(rolls, func(n int64) bool { return int(n) >= len(lacking) })
	got, err := GoalChances(t.Context(), q, goal, rolls)
	require.NoError(t, err)
	for i, n := range rolls {
		assert.InDelta(t, 1-lacking[n], got[i], 1e-10*got[i]+1e-14, "chance of %v in %d rolls", goal, n)
		checkWait(t, w.Wait, 1-lacking[n], lacking[n] > 0, int(n), goal)
	}
	if lacking[len(lacking)-1] < 1e-15 {
		sum := 0.0
		for _, p := range lacking {
			sum += p
		}
		exact(t, sum, w.Mean, "mean rolls for %v", goal)
		mean = 1
	}
	return min(1, len(rolls)/3), mean
}

func checkLongRun(t *testing.T, b *brute, q Query, start counters) bool {
	want, ok := b.longRun(start)
	if !ok {
		return false
	}
	const many = 1e18
	got := withTags(t, longRun(t, q), func() ([]Item, error) { return LongRunByTag(t.Context(), q) })
	far := withTags(t, next(t, q, many), func() ([]Item, error) { return NextByTag(t.Context(), q, many) })
	for i, target := range specTargets {
		id := target.name
		exact(t, want[i].Chance, got[id].Chance, "long-run chance of %s", id)
		exact(t, want[i].Mean, got[id].Mean, "long-run mean of %s", id)
		assert.InDelta(t, want[i].Mean, far[id].Mean/many, 1e-10*want[i].Mean+1e-13, "mean of %s over many rolls", id)
	}
	return true
}

// checkRolls is Simulate at a risk that thousands of runs can bear.
func checkRolls(t *testing.T, q Query, seed uint64) int {
	report, err := Simulate(t.Context(), q, Simulation{Rolls: 10_001, Seed: seed, Span: int64(seed % 2 * 3), Reports: 1000})
	require.NoError(t, err)
	require.Nil(t, report.Limit)
	assert.NotEqual(t, Disagrees, report.Verdict, report.Err())
	return len(report.Items) + len(report.Tags)
}
