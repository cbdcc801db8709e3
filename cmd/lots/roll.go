package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type rollFlags struct {
	tableFlags
	seed           seed
	times          count
	state, receipt string
	explain        bool
}

func (a *app) rollCommand() *cobra.Command {
	f := rollFlags{times: 1}
	cmd := &cobra.Command{
		Use:   "roll PATH...",
		Short: "Roll a loot table",
		Long: `Roll a loot table, and print a line of drops for each roll.

Pity carries from one roll to the next, and with --state from one run to the
next. If a run is cut short, the state and the receipts cover exactly the rolls
that were printed.`,
		Example: `  lots roll rules.yaml --table dragon --var level=50 --explain
  lots roll banner.yaml --times 10 --state player.json --receipt pulls.jsonl
  lots roll rules/ --table dragon --times 1000 --seed 7 --format csv`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.roll(paths, f) },
	}
	f.register(a, cmd)
	cmd.Flags().VarP(&f.times, "times", "n", "how many times to roll")
	cmd.Flags().Var((*fileName)(&f.state), "state", "read the player's pity counters from FILE, and save them there")
	cmd.Flags().Var((*fileName)(&f.receipt), "receipt", "save a receipt for each roll in FILE, for lots replay")
	explainFlag(cmd, &f.explain)
	seedFlag(cmd, &f.seed)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

func explainFlag(cmd *cobra.Command, explain *bool) {
	cmd.Flags().BoolVar(explain, "explain", false, "show each condition, chance and pick")
}

var errExplainCSV = usagef("--explain needs --format text or json")

func (a *app) roll(paths []string, f rollFlags) error {
	if f.explain && a.format == formatCSV {
		return errExplainCSV
	}
	if f.state == "-" || f.receipt == "-" {
		return usagef("--state and --receipt are written to, so they need a file, not -")
	}
	if err := errors.Join(
		refuseOverwrite("--state", f.state, paths),
		refuseOverwrite("--receipt", f.receipt, append([]string{f.state}, paths...)),
	); err != nil {
		return err
	}
	q, err := a.loadTable(paths, f.tableFlags)
	if err != nil {
		return err
	}
	if q.State, err = a.loadPlayer(f.state); err != nil {
		return err
	}
	book, err := openLedger(a.stdout, f.state, f.receipt)
	if err != nil {
		return err
	}
	defer book.discard()

	rollErr := a.rollInto(book, q, f)
	if err := book.close(); err != nil {
		return fmt.Errorf("%s printed but not saved: %w", plural(book.printed, "roll"), err)
	}
	if rollErr != nil && f.state+f.receipt != "" {
		a.notef("stopped early: %s printed and saved", plural(book.printed, "roll"))
	}
	return rollErr
}

// rollInto makes the rolls, and prints them through the ledger.
func (a *app) rollInto(book *ledger, q odds.Query, f rollFlags) (err error) {
	src := alias.NewRand(a.resolveSeed(f.seed))
	progress := a.streamProgress("rolling", int64(f.times))
	defer progress.Stop()

	a.printRollHeader(&book.text)
	var result rollResult
	var text bytes.Buffer
	for i := range int64(f.times) {
		var receipt *loot.Receipt
		if f.explain || f.receipt != "" {
			if receipt, err = q.Roller.Record(src, q.Vars, q.State); err == nil {
				result.Drops = receipt.Drops
			}
		} else {
			result.Drops, err = q.Roller.Roll(result.Drops[:0], src, q.Vars, q.State)
		}
		if err == nil && f.explain {
			result.Explanation, err = q.Roller.Set().Explain(receipt)
		}
		if err != nil {
			return cmp.Or(book.flush(), fmt.Errorf("roll %d: %w", i+1, err))
		}
		text.Reset()
		if err := a.printRoll(&text, i+1, result); err != nil {
			return err
		}
		if err := book.add(text.Bytes(), receipt, q.State); err != nil {
			return err
		}
		progress.Add(1)
	}
	return book.flush()
}

// A rollResult is what roll and replay print for one roll.
type rollResult struct {
	Drops       []loot.Drop      `json:"drops"`
	Explanation loot.Explanation `json:"explanation,omitempty"`
}

func (a *app) printRollHeader(w io.Writer) {
	if a.format == formatCSV {
		printCSV(w, "roll", "item", "count")
	}
}

func (a *app) printRoll(w io.Writer, number int64, r rollResult) error {
	switch a.format {
	case formatJSON:
		if r.Drops == nil {
			r.Drops = []loot.Drop{}
		}
		return printJSON(w, r)
	case formatCSV:
		if len(r.Drops) == 0 {
			printCSV(w, itoa(number), loot.Nothing, "0")
		}
		for _, d := range r.Drops {
			printCSV(w, itoa(number), d.Item, itoa(d.Count))
		}
		return nil
	}
	if r.Explanation == nil {
		fmt.Fprintln(w, term.Clean(describeDrops(r.Drops)))
		return nil
	}
	if number > 1 {
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, a.screen.Paint(term.Bold, fmt.Sprintf("roll %d: %s", number, describeDrops(r.Drops))))
	for _, step := range r.Explanation {
		fmt.Fprintln(w, strings.Repeat("  ", step.Depth+1)+term.Clean(step.String()))
	}
	return nil
}

// describeDrops returns "gold x912, sword", or "nothing".
func describeDrops(drops []loot.Drop) string {
	if len(drops) == 0 {
		return loot.Nothing
	}
	parts := make([]string, len(drops))
	for i, d := range drops {
		if parts[i] = d.Item; d.Count != 1 {
			parts[i] += " x" + itoa(d.Count)
		}
	}
	return strings.Join(parts, ", ")
}
