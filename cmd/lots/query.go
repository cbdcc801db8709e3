package main

import (
	"github.com/spf13/cobra"

	"github.com/alias/alias/loot/odds"
)

// queryFlags are the flags that odds and simulate share.
type queryFlags struct {
	tableFlags
	pageFlags
	state string
}

func (f *queryFlags) register(a *app, cmd *cobra.Command) {
	f.tableFlags.register(a, cmd)
	cmd.Flags().Var((*fileName)(&f.state), "state", "start from the pity counters in FILE, which is only read")
	f.pageFlags.register(cmd)
}

// loadQuery loads what the flags name. It opens the page too, so that a wrong
// path is reported before any long work. The caller must discard the page.
func (a *app) loadQuery(paths []string, f queryFlags) (q odds.Query, page *pageFile, err error) {
	if page, err = a.checkPages(f.pageFlags, append([]string{f.state}, paths...)); err != nil {
		return q, nil, err
	}
	if q, err = a.loadTable(paths, f.tableFlags); err != nil {
		return q, nil, err
	}
	if q.State, err = a.loadState(f.state); err != nil {
		return q, nil, err
	}
	return q, page, page.open()
}
