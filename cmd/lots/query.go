package main

import (
	"bufio"
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/loot/odds"
)

// queryFlags are the flags that odds and simulate share.
type queryFlags struct {
	tableFlags
	state, html string
}

func (f *queryFlags) register(a *app, cmd *cobra.Command) {
	f.tableFlags.register(a, cmd)
	cmd.Flags().Var((*fileName)(&f.state), "state", "start from the pity counters in FILE, which is only read")
	cmd.Flags().Var((*fileName)(&f.html), "html", "also write a self-contained page to FILE")
}

// loadQuery loads what the flags name. It opens the page too, so that a wrong
// path is reported before any long work. The caller must discard the page.
func (a *app) loadQuery(paths []string, f queryFlags) (q odds.Query, page *pageFile, err error) {
	if f.html == "-" && a.format != formatText {
		return q, nil, usagef("--html - and --format both want standard output")
	}
	if err := refuseOverwrite("--html", f.html, append([]string{f.state}, paths...)); err != nil {
		return q, nil, err
	}
	if q, err = a.loadTable(paths, f.tableFlags); err != nil {
		return q, nil, err
	}
	if q.State, err = a.loadState(f.state); err != nil {
		return q, nil, err
	}
	page = &pageFile{a: a, path: f.html}
	if page.wanted() && !page.replacesOutput() {
		page.file, err = atomicfile.Create(f.html)
	}
	return q, page, err
}

// A pageFile is where --html goes: a file, standard output or nowhere.
type pageFile struct {
	a    *app
	path string
	file *atomicfile.File
}

func (p *pageFile) wanted() bool         { return p.path != "" }
func (p *pageFile) replacesOutput() bool { return p.path == "-" }

func (p *pageFile) discard() {
	if p.file != nil {
		p.file.Discard()
	}
}

// write adds the pity curves to the page and writes it, if one is wanted.
func (p *pageFile) write(page *report.Page) (err error) {
	if !p.wanted() {
		return nil
	}
	page.Curves, err = compute(p.a, "computing", func() ([]odds.Curve, error) { return odds.Curves(p.a.ctx, page.Query) })
	if errors.Is(err, odds.ErrLimit) {
		p.a.notef("the page has no pity curves: %v", err)
	} else if err != nil {
		return err
	}
	if p.replacesOutput() {
		return page.Write(p.a.out)
	}
	_, err = compute(p.a, "writing", func() (bool, error) {
		w := bufio.NewWriter(p.file)
		return true, cmp.Or(page.Write(w), w.Flush())
	})
	if err != nil {
		return err
	}
	return p.file.Commit()
}
