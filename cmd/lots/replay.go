package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/ledger"
)

func (a *app) replayCommand() *cobra.Command {
	var detail detailFlags
	cmd := &cobra.Command{
		Use:   "replay RECEIPT PATH...",
		Short: "Reproduce rolls from their receipts",
		Long: `Roll again from saved receipts, and print the drops as lots roll did.

RECEIPT holds one or more receipts in JSON, from lots roll --receipt or from a
game server. Replay fails if the rules are not the ones that were rolled, or if
a receipt's drops do not follow from its random words.`,
		Example: `  lots roll banner.yaml --times 10 --receipt pulls.jsonl
  lots replay pulls.jsonl banner.yaml
  sed -n 7p pulls.jsonl | lots replay - banner.yaml --explain`,
		Args: needArgs("RECEIPT", "PATH..."),
		RunE: func(_ *cobra.Command, args []string) error { return a.replay(args[0], args[1:], detail) },
	}
	detail.register(cmd)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

func (a *app) replay(path string, rulePaths []string, detail detailFlags) error {
	if detail.explain && a.format == formatCSV {
		return errExplainCSV
	}
	file, err := a.open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	set, err := a.loadPastRules(rulePaths...)
	if err != nil {
		return err
	}

	receipts := ledger.NewReader(io.TeeReader(file, a.progress("replaying, bytes", sizeOf(file))))
	var done int64
	for ; ; done++ {
		receipt, err := receipts.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		var result rollResult
		if err == nil {
			_, _, err = set.Replay(receipt)
		}
		if err == nil {
			result, err = detail.of(set, receipt)
		}
		if err != nil {
			return fmt.Errorf("%s: receipt %d: %w", displayName(path), done+1, err)
		}
		if done == 0 {
			a.printRollHeader(a.out, detail)
		}
		// This goes on past a closed pipe: the exit status vouches for every receipt.
		if err := a.printRoll(a.out, detail, done+1, result); err != nil {
			return err
		}
	}
	if done == 0 {
		return fmt.Errorf("%s holds no receipt", displayName(path))
	}
	a.notef("%s reproduced", plural(done, "receipt"))
	return nil
}
