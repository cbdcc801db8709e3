// Package report writes a table's odds as one self-contained HTML page, with no
// script and nothing to fetch. One page is for players. The designer's has all of
// that, and charts.
package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/odds"
)

// Options choose a page's words.
type Options struct {
	Lang  Language
	Title string
	Unit  string // what players call one roll, as "pull", or with its plural as "box/boxes"
	// Names replace those of the rules. A key is an item's id, "tag:NAME",
	// "var:NAME" or "var:NAME=VALUE".
	Names map[string]string
}

// A Page is what there is to say about one table.
type Page struct {
	Options
	Query      odds.Query
	Disclosure *odds.Disclosure // nil if it is out of reach

	// The rest is for the designer, and optional.
	Odds, Tags []odds.Item
	Rolls      int64 // that Odds cover; 0 for one in the long run
	Saved      bool  // they are those of a saved player
	Goal       *Goal
	Sweep      *Sweep // in place of all else that depends on its variable
	Curves     []odds.Curve
	Simulation *odds.Report
	Seed       uint64 // of the simulation
}

var (
	//go:embed *.html
	templates embed.FS
	//go:embed page.css
	styleSource string
)

// view is a Page, laid out for the templates.
type view struct {
	*Page
	Designer          bool
	Heading, Tab      string // the titles on the page and of the browser's tab
	Fingerprint       string
	Vars              []variable
	Rates             *rates
	Value             string // the mean, of what Rates or else Rows cover
	Rows              []oddsRow
	GoalPlot          *plot
	SweepPlots, Plots []plot
	Steady            []steadyRow
	SweepOmitted      int
	Chart             *comparison
}

type oddsRow struct {
	odds.Item
	Name template.HTML
	Bar  float64 // percent of the longest
}

// WriteForPlayers writes the page that a game can publish. It needs a Disclosure.
func (p *Page) WriteForPlayers(w io.Writer) error {
	v := &view{Page: p, Heading: cmp.Or(p.Title, p.Lang.words("Drop rates"))}
	v.Rates = v.layOutRates(p.Disclosure)
	return v.write(w)
}

// WriteForDesigner writes the page with all that there is.
func (p *Page) WriteForDesigner(w io.Writer) error {
	v := &view{Page: p, Designer: true, Heading: cmp.Or(p.Title, p.Query.Roller.Name())}
	if p.Sweep != nil {
		v.layOutSweep()
		return v.write(w)
	}
	if p.Disclosure != nil {
		v.Rates = v.layOutRates(p.Disclosure)
	}
	if p.Rolls > 0 || p.Disclosure == nil {
		v.Rows = v.oddsRows()
	}
	if value, ok := odds.Value(p.Query.Roller.Set(), p.Odds); ok {
		v.Value = term.Number(value)
	}
	if p.Goal != nil {
		v.GoalPlot = v.goalPlot(p.Goal)
	}
	for _, c := range p.Curves {
		if len(c.Chance) > 0 {
			v.Plots = append(v.Plots, v.pityPlot(c))
		}
	}
	if p.Simulation != nil {
		v.Chart = v.compare(p.Simulation)
	}
	return v.write(w)
}

func (v *view) write(w io.Writer) error {
	v.Fingerprint, v.Vars = v.Query.Roller.Set().Fingerprint(), v.variables()
	if v.Tab = v.Heading; v.Designer || v.Title != "" {
		v.Tab = fmt.Sprintf(v.Lang.words("Drop rates: %s"), v.Heading)
	}
	// html/template keeps names from becoming markup, and "text" keeps them
	// from reordering or hiding what stands around them.
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"text":       term.Clean,
		"say":        v.Lang.say,
		"percent":    term.Percent,
		"oneIn":      v.Lang.oneIn,
		"number":     term.Number,
		"count":      term.Count[int64],
		"lang":       func() Language { return cmp.Or(v.Lang, English) },
		"confidence": func() string { return term.Percent(odds.Confidence) },
		"tolerance":  func() string { return term.Percent(odds.Tolerance) },
		"style":      func() template.CSS { return template.CSS(styleSource) },
	}).ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	return t.Execute(w, v)
}

// oddsRows lists the tags and then the items that can drop, likeliest first.
func (v *view) oddsRows() (rows []oddsRow) {
	longest := 0.0
	add := func(items []odds.Item, name func(id string) template.HTML) {
		for _, item := range slices.SortedStableFunc(slices.Values(items), func(a, b odds.Item) int { return cmp.Compare(b.Chance, a.Chance) }) {
			if item.Chance > 0 {
				rows, longest = append(rows, oddsRow{Item: item, Name: name(item.ID)}), max(longest, item.Chance)
			}
		}
	}
	add(v.Tags, v.anyWithTag)
	add(v.Odds, v.item)
	for i := range rows {
		rows[i].Bar = 100 * rows[i].Chance / longest
	}
	return rows
}

func (v *view) item(id string) template.HTML { return isolated(v.itemName(id)) }

func (v *view) anyWithTag(tag string) template.HTML {
	return v.Lang.say("any %s", isolated(v.tagName(tag)))
}

// pageStart matches how the pages of every release begin.
var pageStart = regexp.MustCompile(`^<!DOCTYPE html>\s+<html lang="[\w-]+">\s+<head>\s+<meta charset="utf-8">\s+` +
	`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">`)

// IsPage reports whether r holds a page that this package wrote.
func IsPage(r io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(r, 512)) // what cannot be read does not match
	return pageStart.Match(start)
}
