package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/odds"
)

type diffFlags struct {
	vars      []string
	failAbove threshold
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what a change of rules does to the odds",
		Long: `Show how each table's odds, base rates and guarantees differ between two versions
of the rules, and what the game or its players would lose. OLD and NEW are files
or folders.

The exit status is 1 for a loss, which a reload refuses too, and if a table starts
to reset another table's pity track.

With --fail-above it is also 1 if a chance, a mean count or a guarantee moves by
more than that part of its old value, at these variables or at others that diff
tries. A variable with a range is kept within it. An item or a guarantee that
appears or vanishes is above any threshold, and so is an edit that the variables hide.`,
		Example: `  lots diff live/ draft/
  lots diff old.yaml new.yaml --var level=1..60 --var heroic=true
  git show main:rules.yaml | lots diff - rules.yaml --fail-above 10%`,
		Args: needArgs("OLD", "NEW"),
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(args[0], args[1], f) },
	}
	varFlag(cmd, &f.vars)
	cmd.Flag("var").Usage = rangeUsage
	complete(cmd, "var")
	parsedFlag(cmd, "fail-above", "PERCENT", "also fail if a relative change is above this, such as 10%", f.failAbove.set)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// A threshold is a relative change, written 10% or 0.1.
type threshold struct {
	part float64
	text string // empty if there is no threshold
}

func (t *threshold) set(s string) error {
	digits, percent := strings.CutSuffix(s, "%")
	part, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(part >= 0) || math.IsInf(part, 0) || !percent && part >= 1 { // is a bare 5 5% or 500%?
		return errors.New("want a percentage, such as 10%")
	}
	if percent {
		part /= 100
	}
	*t = threshold{part, s}
	return nil
}

// exceededBy allows for the rounding in computed odds, so that a change from
// 10% to 11% is not above 10%.
func (t threshold) exceededBy(size float64) bool {
	return t.text != "" && size > t.part*(1+1e-8)
}

func (a *app) diff(oldPath, newPath string, f diffFlags) error {
	if oldPath == "-" && newPath == "-" {
		return errStdinTwice
	}
	// Two lists are two versions of one table, although each is named after its file.
	if !isFolder(oldPath) && !isFolder(newPath) {
		name := filepath.Base(displayName(newPath))
		a.loader.Table = strings.TrimSuffix(name, filepath.Ext(name))
	}
	oldSet, err := a.loadPastRules(oldPath)
	if err != nil {
		return err
	}
	newSet, err := a.loadRules(newPath)
	if err != nil {
		return err
	}
	before, after := odds.Version{Set: oldSet, Vars: oldSet.NewVars()}, odds.Version{Set: newSet, Vars: newSet.NewVars()}
	sweep, err := a.setVars(f.vars, before.Vars, after.Vars)
	if err != nil {
		return err
	}
	a.progress("computing", 0)
	all := make([]*odds.Changes, 1)
	if sweep.values != nil {
		all, err = odds.DiffAcross(a.ctx, before, after, sweep.name, sweep.values)
	} else {
		all[0], err = odds.Diff(a.ctx, before, after)
	}
	if err != nil {
		return err
	}
	results := make([]diffResult, len(all))
	for i, c := range all {
		results[i] = newDiffResult(sweep.vars(i), c)
	}
	return cmp.Or(printResults(a, sweep, results, func() { a.printChanges(sweep, all, f.failAbove) }), f.failAbove.judge(all))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// judge returns an error that says why the changes do not pass, if they do not.
func (t threshold) judge(all []*odds.Changes) error {
	var size, worst float64
	for _, c := range all {
		size, worst = max(size, c.Size()), max(worst, c.Worst())
	}
	where := ""
	if !t.exceededBy(size) {
		size, where = worst, "with other variables, "
	}
	reset := slices.IndexFunc(all[0].Tracks, func(t odds.TrackChange) bool { return len(t.ResetBy) > 0 })
	switch {
	case len(all[0].Losses) > 0:
		return fmt.Errorf("a server would refuse to reload this: %s", all[0].Losses[0])
	case reset >= 0:
		return fmt.Errorf("another table can now reset the track %q, which voids its guarantees", all[0].Tracks[reset].Track)
	case !t.exceededBy(size):
		return nil
	case len(all[0].Hidden) > 0:
		return errors.New("an edit that these variables hide is above any threshold; run again with a --var that shows it")
	case math.IsInf(size, 1):
		return fmt.Errorf("%sthe change is above any threshold: something appeared or vanished, or the odds cannot be compared", where)
	}
	return fmt.Errorf("%sthe largest change is %s%%, above --fail-above %s", where, term.Number(100*size), t.text)
}
