package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type oddsFlags struct {
	queryFlags
	rolls count // 0 for the long run
	until string
}

func (a *app) oddsCommand() *cobra.Command {
	var f oddsFlags
	cmd := &cobra.Command{
		Use:   "odds PATH...",
		Short: "Compute the exact odds of a table",
		Long: `For each item, print the chance of at least one and the expected count. They are
computed from the rules, not simulated: per roll in the long run, pity included,
or with --rolls over a player's next rolls together.`,
		Example: `  lots odds rules.yaml --table dragon --var luck=2
  lots odds banner.yaml --rolls 10 --state player.json
  lots odds rules.yaml --table dragon --until mount
  lots odds banner.yaml --html odds.html`,
		Args: needArgs("PATH..."),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("rolls") && f.rolls == 0 {
				return usagef("--rolls must be at least 1")
			}
			return a.odds(paths, f)
		},
	}
	f.register(a, cmd)
	cmd.Flags().Var(&f.rolls, "rolls", "cover the next N rolls together (default: one roll in the long run)")
	cmd.Flags().StringVar(&f.until, "until", "", "show one `ITEM`, with the rolls needed to get it")
	complete(cmd, "until")
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// An oddsResult is what lots odds prints.
type oddsResult struct {
	Table string     `json:"table"`
	Rolls int64      `json:"rolls,omitempty"`
	Items []itemOdds `json:"items"`
}

type itemOdds struct {
	Item   string       `json:"item"`
	Name   string       `json:"name"`
	Chance float64      `json:"chance"`
	Mean   float64      `json:"mean"`
	Needed *rollsNeeded `json:"rolls_needed,omitempty"`
}

type rollsNeeded struct {
	P50  figure `json:"p50"`
	P90  figure `json:"p90"`
	P99  figure `json:"p99"`
	Most figure `json:"most"`
}

func (a *app) odds(paths []string, f oddsFlags) error {
	q, page, err := a.loadQuery(paths, f.queryFlags)
	if err != nil {
		return err
	}
	defer page.discard()

	items, err := compute(a, "computing", func() ([]odds.Item, error) {
		if f.rolls > 0 {
			return odds.Next(a.ctx, q, int64(f.rolls))
		}
		return odds.LongRun(a.ctx, q)
	})
	if err != nil {
		return offerSimulation(err)
	}
	var needed *rollsNeeded
	if f.until != "" {
		w, err := compute(a, "computing", func() (odds.Wait, error) { return odds.WaitFor(a.ctx, q, f.until) })
		if err != nil {
			return offerSimulation(err)
		}
		needed = &rollsNeeded{figure(w.P50), figure(w.P90), figure(w.P99), figure(w.Most)}
	}
	result := oddsResult{Table: q.Roller.Name(), Rolls: int64(f.rolls), Items: []itemOdds{}}
	for _, item := range items {
		if f.until == "" || f.until == item.ID {
			result.Items = append(result.Items, itemOdds{item.ID, q.Roller.Set().Item(item.ID).Name, item.Chance, item.Mean, needed})
		}
		if f.until == "" && item.ID == a.loader.Item {
			a.notef("--item names a column of a weight list; for the rolls needed to get %s, use --until", item.ID)
		}
	}
	if f.state != "" && f.rolls == 0 && f.until == "" {
		a.notef("these are long-run odds; add --rolls N for what this player can expect next")
	}

	basis := describeBasis(q.Roller.Set(), int64(f.rolls), f.state)
	if err := page.write(&report.Page{Query: q, Basis: basis, Odds: items}); err != nil || page.replacesOutput() {
		return err
	}
	switch a.format {
	case formatJSON:
		return printJSON(a.out, result)
	case formatCSV:
		a.printOddsCSV(result.Items, needed)
	default:
		a.printLine(term.Plain, "Table %s. %s", result.Table, basis)
		fmt.Fprintln(a.out)
		a.printOddsTable(result.Items)
		if needed != nil {
			a.printRollsNeeded(f.until, describePlayer(f.state), needed)
		}
	}
	return nil
}

func offerSimulation(err error) error {
	if errors.Is(err, odds.ErrLimit) {
		return fmt.Errorf("%w\nfor estimates with their intervals, run lots simulate", err)
	}
	return err
}

// describeBasis says in a sentence what the odds cover.
func describeBasis(set *loot.Set, rolls int64, statePath string) string {
	pity := len(set.Tracks()) > 0
	switch {
	case rolls > 0 && pity:
		return fmt.Sprintf("Exact odds over the next %s of %s.", plural(rolls, "roll"), describePlayer(statePath))
	case rolls > 0:
		return fmt.Sprintf("Exact odds over %s.", plural(rolls, "roll"))
	case pity:
		return "Exact odds per roll in the long run, pity included."
	}
	return "Exact odds per roll."
}

func describePlayer(statePath string) string {
	if statePath == "" {
		return "a new player"
	}
	return "the saved player"
}

func (a *app) printOddsCSV(items []itemOdds, needed *rollsNeeded) {
	header := []string{"item", "name", "chance", "mean"}
	var extra []string
	if needed != nil {
		header = append(header, "p50", "p90", "p99", "most")
		extra = []string{needed.P50.String(), needed.P90.String(), needed.P99.String(), needed.Most.String()}
	}
	printCSV(a.out, header...)
	for _, item := range items {
		printCSV(a.out, append([]string{item.Item, item.Name, exact(item.Chance), exact(item.Mean)}, extra...)...)
	}
}

func (a *app) printOddsTable(items []itemOdds) {
	slices.SortStableFunc(items, func(a, b itemOdds) int { return cmp.Compare(b.Chance, a.Chance) })
	table := term.Table{Columns: columns("item", ">chance", ">odds", ">mean count")}
	for _, item := range items {
		row := term.Row{
			Cells: []string{label(item.Item, item.Name), term.Percent(item.Chance), term.OneIn(item.Chance), term.Number(item.Mean)},
			Bar:   item.Chance / items[0].Chance,
		}
		if item.Chance == 0 {
			row.Style = term.Faint
		}
		table.Rows = append(table.Rows, row)
	}
	table.Print(a.out, a.screen)
}

// label names an item by the id that flags and rules use, and by its display
// name if it has one.
func label(id, name string) string {
	if name == id {
		return id
	}
	return id + " (" + name + ")"
}

func (a *app) printRollsNeeded(item, player string, n *rollsNeeded) {
	rolls := func(f figure, otherwise string) string {
		if math.IsInf(float64(f), 1) {
			return otherwise
		}
		return term.Number(float64(f))
	}
	fmt.Fprintln(a.out)
	a.printLine(term.Plain, "Rolls that %s needs for %s:", player, item)
	table := term.Table{Columns: columns(">50%", ">90%", ">99%", ">at most")}
	table.Add(rolls(n.P50, "never"), rolls(n.P90, "never"), rolls(n.P99, "never"), rolls(n.Most, "no limit"))
	table.Print(a.out, a.screen)
}
