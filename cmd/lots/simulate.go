package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/loot/odds"
)

// maxWorkers is far above any number of cores, and fits an int everywhere.
const maxWorkers = 1 << 16

type simulateFlags struct {
	queryFlags
	times, workers count
}

func (a *app) simulateCommand() *cobra.Command {
	f := simulateFlags{times: 1_000_000}
	cmd := &cobra.Command{
		Use:   "simulate PATH...",
		Short: "Compare real rolls with the exact odds",
		Long: `Roll a table many times on all cores, and set what dropped beside the exact odds.

Each item agrees, disagrees, or has too few rolls to tell. The exit status is 1
if any disagrees, or is unchecked because its exact odds are out of reach. A seed
gives the same result with any number of workers.

It takes the questions of lots odds, and estimates those that have no exact answer.`,
		Example: `  lots simulate rules.yaml --table dragon
  lots simulate rules.yaml --table dragon --until helm --until boots --rolls 50
  lots simulate banner.yaml --times 1e8 --seed 7 --html report.html`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.simulate(paths, f) },
	}
	f.register(a, cmd)
	cmd.Flags().VarP(&f.times, "times", "n", "how many times to roll, over all players")
	cmd.Flags().Var(&f.workers, "workers", "how many cores to use (default: all)")
	a.seedFlag(cmd)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// minPlayers is the fewest that --rolls may leave: a spread needs a sample.
const minPlayers = 32

func (a *app) simulate(paths []string, f simulateFlags) error {
	if f.times == 0 {
		return usagef("--times must be at least 1")
	}
	if f.rolls > f.times/minPlayers {
		return usagef("--rolls is for each player, and --times for %d or more of them together; raise --times", minPlayers)
	}
	q, sweep, page, err := a.loadQuery(paths, f.queryFlags)
	if err != nil {
		return err
	}
	if page.wanted() && sweep.values != nil {
		return usagef("--html shows one simulation; lots odds --html can chart a range")
	}

	sim := odds.Simulation{
		Rolls: int64(f.times), Seed: a.resolveSeed(), Workers: int(min(f.workers, maxWorkers)),
		Span: int64(f.rolls), Reports: sweep.size() * (1 + min(len(f.until), 1)),
	}
	progress := a.progress("rolling", min(sim.Rolls, math.MaxInt64/int64(sim.Reports))*int64(sim.Reports))
	var before int64 // the rolls of finished reports
	sim.Progress = func(done int64) {
		if progress.Set(before + done); done == sim.Rolls {
			before += done
		}
	}
	results := make([]*simulateResult, sweep.size())
	err = sweep.each(q, func(i int, q odds.Query) (err error) {
		if results[i], err = a.simulateOnce(q, f.goal(), sim); err == nil {
			results[i].Vars = sweep.vars(i)
		}
		return err
	})
	if err != nil {
		return err
	}
	if f.rolls == 0 && a.runsOut(results[0].query, nil) {
		a.notef(runsOutNote)
	}
	if page.wanted() {
		if err := a.writeSimulationPage(page, f.queryFlags, results[0], sim.Seed); err != nil {
			return err
		}
	}
	if !page.replacesOutput() {
		err = printResults(a, sweep, results, func() { a.printSimulations(sweep, results, describePlayer(f.state)) })
	}
	for _, r := range results {
		if r.verdict == odds.Disagrees {
			return errors.New("the rolls disagree with the exact odds")
		} else if r.limit != nil {
			err = fmt.Errorf("unchecked, so some figures are only estimates: %w", r.limit)
		}
	}
	return err
}

// A simulateResult is what lots simulate prints, for one setting of the variables.
type simulateResult struct {
	Table   string             `json:"table"`
	Vars    map[string]float64 `json:"vars,omitempty"`
	Rolls   int64              `json:"rolls"`
	Span    int64              `json:"rolls_per_player,omitempty"`
	Seed    string             `json:"seed"` // text, as many JSON readers round large numbers
	Verdict string             `json:"verdict"`
	observations
	Goal *goalEstimates `json:"goal,omitempty"`

	query   odds.Query
	report  *odds.Report
	verdict odds.Verdict
	limit   *odds.LimitError // why a figure is unchecked, if one is
}

type goalEstimates struct {
	Targets []string `json:"targets"`
	Copies  int64    `json:"copies"`
	Players int64    `json:"players"`
	GaveUp  int64    `json:"gave_up"`
	Needed  struct {
		P50 estimate `json:"p50"`
		P90 estimate `json:"p90"`
		P99 estimate `json:"p99"`
	} `json:"rolls_needed"`
	Mean    estimate  `json:"mean_rolls"`
	Chance  *estimate `json:"chance,omitempty"`
	Verdict string    `json:"verdict"`

	report *odds.GoalReport
}

func (a *app) simulateOnce(q odds.Query, goal odds.Goal, sim odds.Simulation) (r *simulateResult, err error) {
	r = &simulateResult{Table: q.Roller.Name(), Span: sim.Span, Seed: strconv.FormatUint(sim.Seed, 10), query: q, verdict: odds.Agrees}
	if goal.Targets != nil {
		seen, err := odds.SimulateGoal(a.ctx, q, goal, sim)
		if err != nil {
			return nil, err
		}
		g := &goalEstimates{Targets: goal.Targets, Copies: goal.Copies, Players: seen.Players, GaveUp: seen.GaveUp, Verdict: seen.Verdict.String(), report: seen}
		g.Needed.P50, g.Needed.P90, g.Needed.P99, g.Mean = newEstimate(seen.P50), newEstimate(seen.P90), newEstimate(seen.P99), newEstimate(seen.Mean)
		if chance := newEstimate(seen.Chance); sim.Span > 0 {
			g.Chance = &chance
		}
		r.Goal, r.verdict, r.limit = g, seen.Verdict, seen.Limit
	}
	if r.report, err = odds.Simulate(a.ctx, q, sim); err != nil {
		return nil, err
	}
	r.verdict, r.limit = r.verdict.And(r.report.Verdict), cmp.Or(r.report.Limit, r.limit)
	r.Rolls, r.Verdict, r.observations = r.report.Rolls, r.verdict.String(), observe(q.Roller.Set(), r.report)
	return r, nil
}

func (a *app) writeSimulationPage(page *pages, f queryFlags, r *simulateResult, seed uint64) error {
	a.progress("computing", 0)
	exact := []*oddsResult{{Rolls: int64(f.rolls), query: r.query}}
	if err := a.answer(exact[0], f); errors.Is(err, odds.ErrLimit) {
		exact = nil
	} else if err != nil {
		return err
	}
	return page.write(&report.Page{Query: r.query, Simulation: r.report, Seed: seed}, f, sweep{}, exact)
}
