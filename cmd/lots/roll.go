package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/alias/alias"
	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/ledger"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type rollFlags struct {
	tableFlags
	seed           seed
	times          count
	state, receipt string
	detail         detailFlags
	printReceipts  bool // in place of the drops
}

func (a *app) rollCommand() *cobra.Command {
	f := rollFlags{times: 1}
	cmd := &cobra.Command{
		Use:   "roll PATH...",
		Short: "Roll a loot table",
		Long: `Roll a loot table, and print a line of drops for each roll.

Pity and boxes carry from one roll to the next, and with --state from one run to
the next. If a run is cut short, the state and the receipts cover exactly the
rolls that were printed.`,
		Example: `  lots roll rules.yaml --table dragon --var level=50 --explain
  lots roll banner.yaml --times 10 --state player.json --receipt pulls.jsonl
  lots roll banner.yaml --table ten_pull --each
  lots roll rules/ --table dragon --times 1000 --seed 7 --format csv`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.roll(paths, f) },
	}
	f.register(a, cmd)
	cmd.Flags().VarP(&f.times, "times", "n", "how many times to roll")
	cmd.Flags().Var((*fileName)(&f.state), "state", "read the player's pity and boxes from FILE, and save them there")
	cmd.Flags().Var((*fileName)(&f.receipt), "receipt", "save a receipt for each roll in FILE, for lots replay")
	f.detail.register(cmd)
	seedFlag(cmd, &f.seed)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

func (a *app) roll(paths []string, f rollFlags) error {
	if f.detail.explain && a.format == formatCSV {
		return errExplainCSV
	}
	if a.isStdout(f.state) {
		return usagef("--state is read and written, so it needs a file of its own, not standard output")
	}
	if f.printReceipts = a.isStdout(f.receipt); f.printReceipts {
		if f.detail.explain || f.detail.each || a.format == formatCSV {
			return usagef("--receipt %s takes over standard output, so it cannot go with --explain, --each or CSV", f.receipt)
		}
		f.receipt = ""
	}
	if err := cmp.Or(
		refuseInput("--state", f.state, paths), // loadPlayer refuses what is not a state
		a.refuseOverwrite("--receipt", f.receipt, receiptLog, append([]string{f.state}, paths...)),
	); err != nil {
		return err
	}
	q, err := a.loadTable(paths, f.tableFlags)
	if err != nil {
		return err
	}
	if f.state != "" {
		unlock, err := atomicfile.Lock(a.ctx, f.state, func() { a.notef("waiting for another run that is using %s", f.state) })
		if err != nil {
			return err
		}
		defer unlock()
	}
	if q.State, err = a.loadPlayer(f.state); err != nil {
		return err
	}
	book, err := ledger.Open(a.stdout, f.state, f.receipt)
	if err != nil {
		return err
	}
	defer book.Discard()

	rollErr := a.rollInto(book, q, f)
	if err := book.Save(); err != nil {
		return fmt.Errorf("%s printed but not saved: %w", plural(book.Printed(), "roll"), err)
	}
	if rollErr != nil && f.state+f.receipt != "" {
		a.notef("stopped early: %s printed and saved", plural(book.Printed(), "roll"))
	}
	return rollErr
}

// rollInto makes the rolls, and prints them through the ledger.
func (a *app) rollInto(book *ledger.Ledger, q odds.Query, f rollFlags) error {
	src := alias.NewRand(a.resolveSeed(f.seed))
	progress := a.streamProgress("rolling", int64(f.times))
	defer progress.Stop()

	var result rollResult
	var outcome loot.Outcome
	var receipt *loot.Receipt
	roll := func(src *alias.Rand, state *loot.State) (_ *loot.Receipt, err error) {
		switch {
		case f.detail.explain || f.printReceipts || f.receipt != "":
			result, receipt = rollResult{}, nil // a long roll's memory is free for the next
			if receipt, err = q.Roller.Record(src, q.Vars, state); err == nil {
				result, err = f.detail.of(q.Roller.Set(), receipt)
			}
		case f.detail.each:
			err = q.Roller.RollEach(&outcome, src, q.Vars, state)
			result.Drops, result.Results = outcome.Drops, outcome.Results
		default:
			result.Drops, err = q.Roller.Roll(result.Drops[:0], src, q.Vars, state)
		}
		return receipt, err
	}
	a.printRollHeader(book, f.detail)
	return book.Run(int64(f.times), src, q.State, roll, func(number int64) error {
		progress.Add(1)
		if f.printReceipts {
			return ledger.WriteReceipt(book, receipt)
		}
		return a.printRoll(book, f.detail, number, result)
	})
}
