package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/alias/alias"
	"github.com/alias/alias/cmd/lots/internal/ledger"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type rollFlags struct {
	tableFlags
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
the next. A roll is printed only after its receipt and the state are saved.`,
		Example: `  lots roll rules.yaml --table dragon --var level=50 --explain
  lots roll banner.yaml --times 10 --state player.json --receipt pulls.jsonl
  lots roll banner.yaml --table ten_pull --each
  lots roll rules/ --table dragon --times 1000 --seed 7 --format csv`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.roll(paths, f) },
	}
	f.register(a, cmd)
	cmd.Flags().VarP(&f.times, "times", "n", "how many times to roll")
	pathFlag(cmd, &f.state, "state", "read the player's pity and boxes from FILE, and save them there")
	pathFlag(cmd, &f.receipt, "receipt", "append a receipt for each roll to FILE, for lots replay and lots audit")
	f.detail.register(cmd)
	a.seedFlag(cmd)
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
	// Beyond this, each file is refused by its content if it is of another kind.
	if err := cmp.Or(refuseInput("--state", f.state, paths), refuseInput("--receipt", f.receipt, append([]string{f.state}, paths...))); err != nil {
		return err
	}
	q, err := a.loadTable(paths, f.tableFlags)
	if err != nil {
		return err
	}
	ctx, release := catchSignals(a.ctx)
	defer release()
	book, err := ledger.Open(ctx, impatientWriter{ctx, a}, f.state, f.receipt, a.notef)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer book.Close()
	if q.State, err = a.loadPlayer(f.state); err != nil {
		return err
	}

	err = a.rollInto(ctx, book, q, f)
	err = cmp.Or(context.Cause(ctx), err)
	switch saved, printed := book.Rolls(); {
	case err == nil || f.state+f.receipt == "":
	case saved > printed:
		a.notef("stopped early: %s saved, of which the last %s may not have been printed", plural(saved, "roll"), term.Count(saved-printed))
	default:
		a.notef("stopped early: %s saved and printed", plural(saved, "roll"))
	}
	return err
}

// maxRollSize bounds the text of one roll, in bytes, since a roll is held in
// memory until it is saved. It also keeps every receipt small enough to replay.
const maxRollSize = 64 << 20

// rollInto makes the rolls, and prints them through the ledger.
func (a *app) rollInto(ctx context.Context, book *ledger.Ledger, q odds.Query, f rollFlags) error {
	src := alias.NewRand(a.resolveSeed())
	progress := a.progress("rolling", int64(f.times))
	a.printRollHeader(&book.Text, f.detail)
	var outcome loot.Outcome
	for done := int64(0); done < int64(f.times) && ctx.Err() == nil; done++ {
		receipt, err := f.rollOnce(&outcome, src, q)
		if err != nil { // the state is as the last roll left it
			return cmp.Or(book.Flush(q.State), fmt.Errorf("roll %d: %w", done+1, err))
		}
		if err := a.writeRoll(&book.Text, f, q.Roller.Set(), done+1, &outcome, receipt); err != nil {
			return fmt.Errorf("roll %d: %w", done+1, err) // its batch is neither saved nor shown
		}
		if err := book.Add(receipt, q.State); err != nil {
			return err
		}
		progress.Add(1)
	}
	return book.Flush(q.State)
}

// rollOnce returns a receipt if the flags need one, and otherwise fills outcome.
func (f *rollFlags) rollOnce(outcome *loot.Outcome, src *alias.Rand, q odds.Query) (_ *loot.Receipt, err error) {
	switch {
	case f.detail.explain || f.printReceipts || f.receipt != "":
		return q.Roller.Record(src, q.Vars, q.State)
	case f.detail.each:
		return nil, q.Roller.RollEach(outcome, src, q.Vars, q.State)
	}
	outcome.Drops, err = q.Roller.Roll(outcome.Drops[:0], src, q.Vars, q.State)
	return nil, err
}

// writeRoll writes the text of what rollOnce gave.
func (a *app) writeRoll(w io.Writer, f rollFlags, set *loot.Set, number int64, outcome *loot.Outcome, receipt *loot.Receipt) (err error) {
	result, words := rollResult{Drops: outcome.Drops, Results: outcome.Results}, 0
	if receipt != nil {
		if result, err = f.detail.of(set, receipt); err != nil {
			return err
		}
		words = len(receipt.Words)
	}
	switch {
	case result.size()+int64(words*len(`"0123456789abcdef",`)) > maxRollSize:
		return fmt.Errorf("too long to print or save: the limit is about %d MiB for one roll", maxRollSize>>20)
	case f.printReceipts:
		return printJSON(w, receipt)
	}
	return a.printRoll(w, f.detail, number, result)
}
