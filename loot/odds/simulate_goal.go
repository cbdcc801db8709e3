package odds

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

// A GoalReport is the result of [SimulateGoal]. Its figures are those of a
// [GoalWait], and are +Inf where they depend on players who gave up.
type GoalReport struct {
	Players int64
	GaveUp  int64 // those who had not reached the goal after Cutoff rolls
	Cutoff  int64

	P50, P90, P99, Mean Estimate
	Chance              Estimate // of reaching the goal within the simulation's Span

	// Verdict is Agrees if Mean and Chance do, and Disagrees if an expected value is
	// outside its interval or a player waited past a guarantee. But a mean that is
	// observed too low is TooFewRolls: a few very long waits may have gone unseen.
	Verdict Verdict
	// Limit says why the verdict is Unchecked. Otherwise it is nil.
	Limit *LimitError
}

// pilotPlayers roll first, to find how many players the rolls allow.
// Seeded results depend on this number.
const pilotPlayers = 32

// SimulateGoal has players roll until each reaches a goal, and compares their waits
// with [WaitForGoal] and [GoalChances]. Where those are out of reach, the report
// still has the observed values, and the verdict [Unchecked].
//
// All start from the query's state, and there are as many as make about s.Rolls
// rolls together. A player gives up after a 32nd of those, or s.Span if that is more.
func SimulateGoal(ctx context.Context, q Query, g Goal, s Simulation) (*GoalReport, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	c := &chase{q: q, copies: max(g.Copies, 1), cutoff: max(s.Rolls/pilotPlayers, s.Span, 1), countsAs: map[string][]int{}}
	err := q.run(ctx, func(m *model, table int) {
		for _, set := range g.targets(m.plan, table) {
			for _, item := range set {
				id := m.plan.Items[item].ID
				c.countsAs[id] = append(c.countsAs[id], c.targets)
			}
			c.targets++
		}
	})
	if err != nil {
		return nil, err
	}

	var limit *LimitError
	exact, err := WaitForGoal(ctx, q, g)
	var chances []float64
	if err == nil {
		chances, err = GoalChances(ctx, q, g, []int64{s.Span})
	}
	if err != nil && !errors.As(err, &limit) {
		return nil, err
	}

	// The pilot's waits are dropped, so that the size of the sample does not depend on it.
	pilot, err := c.waits(ctx, Simulation{Rolls: pilotPlayers, Seed: ^s.Seed, Workers: s.Workers})
	if err != nil {
		return nil, err
	}
	sized := s
	sized.Span = int64(min(math.Ceil(pilot.mean), float64(c.cutoff)))
	seen, err := c.waits(ctx, sized)
	if err != nil {
		return nil, err
	}
	r := seen.report(s.Span, s.risk())
	if r.Limit = limit; limit == nil {
		r.judge(exact, chances[0], seen)
	}
	return r, nil
}

// A chase is a goal as simulated players pursue it.
type chase struct {
	q        Query
	countsAs map[string][]int // by item: its targets
	targets  int
	copies   int64
	cutoff   int64
}

// waits are the rolls that some players needed. Those who gave up count as cutoff+1.
type waits struct {
	players, cutoff int64
	rolls           []int64 // rising
	within          []int64 // the players who needed no more than each of rolls
	moments
}

// waits follows a player to the goal in each trial of s.
func (c *chase) waits(ctx context.Context, s Simulation) (*waits, error) {
	var mu sync.Mutex
	tally := map[int64]int64{}
	_, err := s.sample(ctx, s.players(), 0, func(r *alias.Rand) player {
		lacking := make([]int64, c.targets)
		var drops []loot.Drop
		return func(trials int, _ []itemCount, stop *atomic.Bool) (err error) {
			needed := make([]int64, trials)
			for i := 0; i < trials && err == nil; i++ {
				needed[i], err = c.follow(r, lacking, &drops, stop)
			}
			mu.Lock()
			defer mu.Unlock()
			for _, rolls := range needed {
				tally[rolls]++
			}
			return err
		}
	})
	w := &waits{cutoff: c.cutoff, rolls: slices.Sorted(maps.Keys(tally))}
	for _, rolls := range w.rolls {
		w.players += tally[rolls]
		w.within = append(w.within, w.players)
		w.add(float64(rolls), float64(tally[rolls]), float64(w.players))
	}
	return w, err
}

// follow returns the rolls that one player needs. The slices are scratch space.
func (c *chase) follow(r *alias.Rand, lacking []int64, drops *[]loot.Drop, stop *atomic.Bool) (rolls int64, err error) {
	for i := range lacking {
		lacking[i] = c.copies
	}
	state, unfinished := c.q.State.Clone(), c.targets
	for rolls = 1; rolls <= c.cutoff && !stop.Load(); rolls++ {
		if *drops, err = c.q.Roller.Roll((*drops)[:0], r, c.q.Vars, state); err != nil {
			break
		}
		for _, d := range *drops {
			for _, target := range c.countsAs[d.Item] {
				if lacking[target] > 0 && lacking[target] <= d.Count {
					unfinished--
				}
				lacking[target] = max(lacking[target]-d.Count, 0)
			}
		}
		if unfinished == 0 {
			break
		}
	}
	return rolls, err
}

func (w *waits) doneWithin(rolls int64) int64 {
	if at, _ := slices.BinarySearch(w.rolls, rolls+1); at > 0 {
		return w.within[at-1]
	}
	return 0
}

// report returns what was observed, with no expected values.
func (w *waits) report(span int64, risk float64) *GoalReport {
	const intervals = 5
	j := newJudge(sampleOf(w.players), risk/(2*intervals))
	r := &GoalReport{
		Players: w.players, GaveUp: w.players - w.doneWithin(w.cutoff), Cutoff: w.cutoff, Verdict: Unchecked,
		P50: w.quantile(j, 0.5), P90: w.quantile(j, 0.9), P99: w.quantile(j, 0.99),
		Mean:   j.spread(w.mean*float64(w.players), w.moments, float64(w.rolls[len(w.rolls)-1])),
		Chance: j.binomial(w.doneWithin(span)),
	}
	r.Mean.High = 2*r.Mean.Observed - r.Mean.Low // the longest wait seen is no bound
	if r.GaveUp > 0 {
		r.Mean.Observed = math.Inf(1)
	}
	if r.GaveUp > 0 || r.Mean.Low == 0 {
		r.Mean.High = math.Inf(1)
	}
	for _, e := range []*Estimate{&r.P50, &r.P90, &r.P99, &r.Mean, &r.Chance} {
		e.Expected = math.NaN()
	}
	return r
}

// quantile estimates the fewest rolls that give a chance. Its interval holds the
// waits at which the interval of the players who are done holds that chance.
func (w *waits) quantile(j *judge, chance float64) Estimate {
	first := func(bound func(Estimate) float64) float64 {
		at, _ := slices.BinarySearchFunc(w.within, chance, func(done int64, chance float64) int {
			if bound(j.binomial(done)) < chance {
				return -1
			}
			return 1
		})
		if at == len(w.rolls) || w.rolls[at] > w.cutoff {
			return math.Inf(1)
		}
		return float64(w.rolls[at])
	}
	e := Estimate{
		Observed: first(func(e Estimate) float64 { return e.Observed }),
		Low:      min(first(func(e Estimate) float64 { return e.High }), float64(w.cutoff)+1),
		High:     first(func(e Estimate) float64 { return e.Low }),
	}
	if j.binomial(0).High >= chance { // too few players to rule out any wait
		e.Low = 1
	}
	return e
}

func (r *GoalReport) judge(exact GoalWait, chance float64, seen *waits) {
	r.P50.Expected, r.P90.Expected, r.P99.Expected = exact.P50, exact.P90, exact.P99
	r.Mean.Expected, r.Chance.Expected = exact.Mean, chance
	// A few players who wait very long can carry the mean, and no sample rules them
	// out. So a mean that is observed too low is no sign of an error.
	if r.Verdict = r.Mean.verdict(); exact.Mean > r.Mean.High {
		r.Verdict = TooFewRolls
	}
	r.Verdict = r.Verdict.And(r.Chance.verdict())
	for _, e := range []Estimate{r.P50, r.P90, r.P99} {
		if e.verdict() == Disagrees {
			r.Verdict = Disagrees
		}
	}
	if float64(seen.rolls[len(seen.rolls)-1]) > exact.Most {
		r.Verdict = Disagrees
	}
}
