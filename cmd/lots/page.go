package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/loot/odds"
)

// pageFlags are the flags that ask for HTML pages.
type pageFlags struct {
	report.Options
	html, publish, names string
}

func (f *pageFlags) register(cmd *cobra.Command) {
	pathFlag(cmd, &f.html, "html", "also write the designer's page, with charts, to FILE")
	cmd.Flags().StringVar(&f.Title, "title", "", "the page's title, as `TEXT`")
	cmd.Flags().StringVar(&f.Unit, "unit", "", "the `NAME` that players have for one roll, such as ten-pull or box/boxes")
	pathFlag(cmd, &f.names, "names", "read the page's names for items, tags and variables from FILE")
	parsedFlag(cmd, "lang", "LANG", "the page's language, en or zh (default en)", f.Lang.Set)
	complete(cmd, "title")
	complete(cmd, "unit")
	complete(cmd, "lang", "en", "zh")
}

// pages are where --html and --publish go.
type pages struct {
	a                 *app
	options           report.Options
	designer, players string // paths, or "-" for standard output
}

// checkPages refuses flags that would lose something, and writes nothing yet.
func (a *app) checkPages(f pageFlags, inputs []string) (p *pages, err error) {
	p = &pages{a: a, options: f.Options}
	switch {
	case f.html+f.publish == "" && f.Title+f.Unit+f.names+string(f.Lang) != "":
		return nil, usagef("--title, --unit, --names and --lang are for a page, and no page is asked for")
	case a.isStdout(f.html) && a.isStdout(f.publish):
		return nil, usagef("--html and --publish both want standard output")
	}
	inputs = append(inputs, f.names)
	if p.designer, err = a.checkPage("--html", f.html, append(inputs, f.publish)); err != nil {
		return nil, err
	}
	if p.players, err = a.checkPage("--publish", f.publish, inputs); err != nil {
		return nil, err
	}
	p.options.Names, err = a.loadNames(f.names)
	return p, err
}

func (a *app) checkPage(flag, path string, others []string) (string, error) {
	if !a.isStdout(path) {
		return path, refuseOverwrite(flag, path, htmlPage, others)
	}
	if a.format != formatText {
		return "", usagef("%s %s and --format both want standard output", flag, path)
	}
	return "-", nil
}

func (p *pages) wanted() bool         { return p.designer+p.players != "" }
func (p *pages) replacesOutput() bool { return p.designer == "-" || p.players == "-" }

// write adds to the page what only pages show, and writes those that are wanted.
// The results are those of the sweep, if they are within reach.
func (p *pages) write(page *report.Page, f queryFlags, s sweep, results []*oddsResult) error {
	if !p.wanted() {
		return nil
	}
	page.Options, page.Rolls, page.Saved = p.options, int64(f.rolls), f.state != ""
	if results != nil {
		page.Odds, page.Tags = results[0].all, results[0].tags
	}
	if s.values != nil {
		page.Sweep = sweepChart(f.goal(), s, results)
	}
	if err := p.addParts(page, f.goal(), results); err != nil {
		return err
	}
	if p.players != "" {
		if tracks := page.Disclosure.Unstated; len(tracks) > 0 {
			p.a.notef("the page states no guarantee for the hard limit of %s, because players could not count their way to it in rolls or drops", someOf(tracks))
		}
		if page.Disclosure.Several && page.Unit == "" {
			p.a.notef("one roll of this table is several draws; give players a name for it, as with --unit ten-pull")
		}
		if keys := page.Unnamed(); len(keys) > 0 {
			p.a.notef("players will see these as the rules spell them, unless --names has them: %s", someOf(keys))
		}
	}
	return cmp.Or(p.save(p.designer, page.WriteForDesigner), p.save(p.players, page.WriteForPlayers))
}

// addParts leaves out, with a note, those that the designer's page can do without
// if they are out of reach.
func (p *pages) addParts(page *report.Page, goal odds.Goal, results []*oddsResult) (err error) {
	a, q := p.a, page.Query
	optional := func(part string, err error) error {
		if errors.Is(err, odds.ErrLimit) {
			a.notef("the page has no %s: %v", part, err)
			return nil
		}
		return err
	}
	a.progress("computing", 0)
	page.Disclosure, err = odds.Disclose(a.ctx, q)
	if err != nil && p.players != "" {
		return fmt.Errorf("--publish: %w", err)
	}
	if err = optional("base rates or guarantees", err); err != nil || p.designer == "" || page.Sweep != nil {
		return err
	}
	page.Curves, err = odds.Curves(a.ctx, q)
	if err = optional("pity curves", err); err != nil || results == nil || results[0].Goal == nil {
		return err
	}
	chart := &report.Goal{Goal: goal, Wait: results[0].Goal.wait, Rolls: report.GoalRolls(results[0].Goal.wait, page.Rolls)}
	if chart.Chances, err = odds.GoalChances(a.ctx, q, goal, chart.Rolls); err == nil {
		page.Goal = chart
	}
	return optional("curve of the goal", err)
}

func (p *pages) save(path string, write func(io.Writer) error) error {
	switch path {
	case "":
		return nil
	case "-":
		return write(p.a.out)
	}
	var page bytes.Buffer
	if err := write(&page); err != nil {
		return err
	}
	return atomicfile.Write(path, page.Bytes())
}

func sweepChart(goal odds.Goal, s sweep, results []*oddsResult) *report.Sweep {
	chart := &report.Sweep{Var: s.name, Goal: goal}
	// Tags can be out of reach at some values, and every point must list the same.
	tagged := !slices.ContainsFunc(results, func(r *oddsResult) bool { return r.Tags == nil })
	for i, r := range results {
		point := report.Point{At: s.values[i], Odds: r.all}
		if tagged {
			point.Tags = r.tags
		}
		if r.Goal != nil {
			point.MeanRolls, point.GoalChance = r.Goal.wait.Mean, float64(*cmp.Or(r.Goal.Chance, new(figure)))
		}
		chart.Points = append(chart.Points, point)
	}
	return chart
}
