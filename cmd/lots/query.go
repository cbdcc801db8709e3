package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/loot/odds"
)

// queryFlags are the flags that odds and simulate share.
type queryFlags struct {
	tableFlags
	pageFlags
	state  string
	rolls  count // 0 for the long run
	until  []string
	copies count
}

func (f *queryFlags) register(a *app, cmd *cobra.Command) {
	f.tableFlags.register(a, cmd)
	cmd.Flag("var").Usage = rangeUsage
	pathFlag(cmd, &f.state, "state", "start from the pity counters and boxes in FILE, which is only read")
	cmd.Flags().Var(&f.rolls, "rolls", "cover a player's next N rolls together (default: one roll in the long run)")
	parsedFlag(cmd, "until", "ITEM", "show the rolls needed for an ITEM or a tag:NAME; repeat it for a full set", func(target string) error {
		if !slices.Contains(f.until, target) {
			f.until = append(f.until, target)
		}
		return nil
	})
	complete(cmd, "until")
	f.copies = 1
	cmd.Flags().Var(&f.copies, "copies", "how many of each --until are needed")
	f.pageFlags.register(cmd)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case cmd.Flags().Changed("rolls") && f.rolls == 0:
			return usagef("--rolls must be at least 1")
		case f.copies == 0:
			return usagef("--copies must be at least 1")
		case cmd.Flags().Changed("copies") && f.until == nil:
			return usagef("--copies needs --until, to say of what")
		}
		return nil
	}
}

const tagPrefix = "tag:"

func (f *queryFlags) goal() odds.Goal { return odds.Goal{Targets: f.until, Copies: int64(f.copies)} }

// describeGoal returns "star" or "3 copies each of star and moon".
func describeGoal(g odds.Goal) string {
	last := len(g.Targets) - 1
	list, each := g.Targets[last], ""
	if last > 0 {
		list, each = strings.Join(g.Targets[:last], ", ")+" and "+list, " each"
	}
	if g.Copies > 1 {
		return fmt.Sprintf("%d copies%s of %s", g.Copies, each, list)
	}
	return list
}

// loadQuery loads what the flags name. It checks the pages too, so that a wrong
// path is reported before any long work.
func (a *app) loadQuery(paths []string, f queryFlags) (q odds.Query, s sweep, page *pages, err error) {
	if page, err = a.checkPages(f.pageFlags, append([]string{f.state}, paths...)); err != nil {
		return q, s, nil, err
	}
	if q, s, err = a.loadSweep(paths, f.tableFlags); err != nil {
		return q, s, nil, err
	}
	q.State, err = a.loadState(f.state)
	return q, s, page, err
}
