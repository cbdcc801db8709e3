package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// maxWorkers is far above any number of cores, and fits an int everywhere.
const maxWorkers = 1 << 16

type simulateFlags struct {
	queryFlags
	seed           seed
	times, workers count
}

func (a *app) simulateCommand() *cobra.Command {
	f := simulateFlags{times: 1_000_000}
	cmd := &cobra.Command{
		Use:   "simulate PATH...",
		Short: "Compare real rolls with the exact odds",
		Long: `Roll a table many times on all cores, and set what dropped beside the exact odds.

Each item agrees, disagrees, or has too few rolls to tell. The exit status is 1
if any disagrees. A seed gives the same result with any number of workers.`,
		Example: `  lots simulate rules.yaml --table dragon
  lots simulate banner.yaml --times 1e8 --seed 7 --html report.html`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.simulate(paths, f) },
	}
	f.register(a, cmd)
	cmd.Flags().VarP(&f.times, "times", "n", "how many times to roll")
	cmd.Flags().Var(&f.workers, "workers", "how many cores to use (default: all)")
	seedFlag(cmd, &f.seed)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

func (a *app) simulate(paths []string, f simulateFlags) error {
	if f.times == 0 {
		return usagef("--times must be at least 1")
	}
	q, page, err := a.loadQuery(paths, f.queryFlags)
	if err != nil {
		return err
	}
	defer page.discard()

	sim := odds.Simulation{Rolls: int64(f.times), Seed: a.resolveSeed(f.seed), Workers: int(min(f.workers, maxWorkers))}
	progress := a.progress("rolling", sim.Rolls)
	sim.Progress = progress.Set
	result, err := await(a.ctx, 0, func() (*odds.Report, error) { return odds.Simulate(a.ctx, q, sim) })
	progress.Stop()
	if err != nil {
		return err
	}
	if result.Limit != nil {
		a.notef("nothing to compare with: %v", result.Limit)
	}
	if page.wanted() {
		if err := a.writeSimulationPage(page, q, result, sim.Seed); err != nil {
			return err
		}
	}
	if !page.replacesOutput() {
		a.printSimulation(q.Roller, result, sim.Seed)
	}
	if result.Verdict == odds.Disagrees {
		return errors.New("the rolls disagree with the exact odds")
	}
	return nil
}

func (a *app) writeSimulationPage(page *pageFile, q odds.Query, result *odds.Report, seed uint64) error {
	basis := describeBasis(q.Roller.Set(), 0, "")
	items, err := compute(a, "computing", func() ([]odds.Item, error) { return odds.LongRun(a.ctx, q) })
	if errors.Is(err, odds.ErrLimit) {
		basis = "Exact long-run odds are out of reach for these rules. The observed figures below are estimates."
	} else if err != nil {
		return err
	}
	return page.write(&report.Page{Query: q, Basis: basis, Odds: items, Simulation: result, Seed: seed, Verdict: describeVerdict(result)})
}

// describeVerdict sums up a simulation in a sentence.
func describeVerdict(r *odds.Report) string {
	counts := make(map[odds.Verdict]int)
	for _, item := range r.Items {
		counts[item.Verdict]++
	}
	all := plural(len(r.Items), "item")
	switch r.Verdict {
	case odds.Agrees:
		return fmt.Sprintf("Agrees: every item is within %s of its exact odds.", term.Percent(odds.Tolerance))
	case odds.Disagrees:
		return fmt.Sprintf("Disagrees for %s of %s.", term.Count(counts[odds.Disagrees]), all)
	case odds.TooFewRolls:
		return fmt.Sprintf("Too few rolls to tell for %s of %s. None disagrees.", term.Count(counts[odds.TooFewRolls]), all)
	}
	return "Unchecked: these figures are estimates, with no exact odds to compare."
}

type estimate struct {
	Observed figure `json:"observed"`
	Low      figure `json:"low"`
	High     figure `json:"high"`
	Expected figure `json:"expected"`
}

func newEstimate(e odds.Estimate) estimate {
	return estimate{figure(e.Observed), figure(e.Low), figure(e.High), figure(e.Expected)}
}

func (e estimate) cells() []string {
	return []string{e.Observed.String(), e.Low.String(), e.High.String(), e.Expected.String()}
}

func (a *app) printSimulation(roller *loot.Roller, r *odds.Report, seed uint64) {
	type observation struct {
		Item    string   `json:"item"`
		Hits    int64    `json:"hits"`
		Chance  estimate `json:"chance"`
		Mean    estimate `json:"mean"`
		Verdict string   `json:"verdict"`
	}
	items := make([]observation, len(r.Items))
	for i, o := range r.Items {
		items[i] = observation{o.ID, o.Hits, newEstimate(o.Chance), newEstimate(o.Mean), o.Verdict.String()}
	}

	switch a.format {
	case formatJSON:
		// The seed is text, as many JSON readers round large numbers.
		_ = printJSON(a.out, map[string]any{ // figures always encode
			"table": roller.Name(), "rolls": r.Rolls, "seed": strconv.FormatUint(seed, 10),
			"verdict": r.Verdict.String(), "items": items,
		})
	case formatCSV:
		printCSV(a.out, strings.Fields(`item hits
			chance_observed chance_low chance_high chance_expected
			mean_observed mean_low mean_high mean_expected verdict`)...)
		for _, o := range items {
			printCSV(a.out, slices.Concat([]string{o.Item, itoa(o.Hits)}, o.Chance.cells(), o.Mean.cells(), []string{o.Verdict})...)
		}
	default:
		a.printSimulationTable(roller, r)
	}
}

var verdictStyles = map[odds.Verdict]term.Style{odds.Disagrees: term.Red, odds.TooFewRolls: term.Yellow}

func (a *app) printSimulationTable(roller *loot.Roller, r *odds.Report) {
	items := slices.Clone(r.Items)
	slices.SortStableFunc(items, func(a, b odds.Observation) int { return cmp.Compare(b.Hits, a.Hits) })

	table := term.Table{Columns: columns("item", ">expected", ">observed", ">"+term.Percent(odds.Confidence)+" interval", "verdict")}
	cells := func(name string, e odds.Estimate, format func(float64) string, verdict string) []string {
		expected := "?"
		if !math.IsNaN(e.Expected) {
			expected = format(e.Expected)
		}
		return []string{name, expected, format(e.Observed), format(e.Low) + " to " + format(e.High), verdict}
	}
	for _, o := range items {
		style := verdictStyles[o.Verdict]
		verdict, _, _ := strings.Cut(o.Verdict.String(), " rolls") // "too few" keeps the table within 80 cells
		table.Rows = append(table.Rows, term.Row{
			Cells: cells(label(o.ID, roller.Set().Item(o.ID).Name), o.Chance, term.Percent, verdict),
			Bar:   o.Chance.Observed / items[0].Chance.Observed,
			Style: style,
		})
		if report.CountMatters(o) {
			table.Rows = append(table.Rows, term.Row{Cells: cells("  mean count", o.Mean, term.Number, ""), Style: cmp.Or(style, term.Faint)})
		}
	}
	a.printLine(term.Plain, "Table %s, %s. Chance of at least one in a roll.", roller.Name(), plural(r.Rolls, "roll"))
	fmt.Fprintln(a.out)
	table.Print(a.out, a.screen)
	fmt.Fprintln(a.out)
	a.printLine(cmp.Or(verdictStyles[r.Verdict], term.Bold), "%s", describeVerdict(r))
}
