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

// pageFlags are the flags that ask for an HTML page.
type pageFlags struct{ html string }

func (f *pageFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var((*fileName)(&f.html), "html", "also write a self-contained page to FILE")
}

// A pageFile is where --html goes: a file, standard output or nowhere.
type pageFile struct {
	a    *app
	path string
	file *atomicfile.File
}

// checkPages refuses flags that would lose something, and writes nothing yet.
func (a *app) checkPages(f pageFlags, inputs []string) (*pageFile, error) {
	if !a.isStdout(f.html) {
		return &pageFile{a: a, path: f.html}, a.refuseOverwrite("--html", f.html, htmlPage, inputs)
	}
	if a.format != formatText {
		return nil, usagef("--html %s and --format both want standard output", f.html)
	}
	return &pageFile{a: a, path: "-"}, nil
}

func (p *pageFile) open() (err error) {
	if p.wanted() && !p.replacesOutput() {
		p.file, err = atomicfile.Create(p.path)
	}
	return err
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
