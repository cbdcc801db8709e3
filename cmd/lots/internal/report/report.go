// Package report writes a table's odds as one self-contained HTML page, with no
// script and nothing to fetch.
package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"regexp"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// A Page is what there is to say about one table.
type Page struct {
	Query odds.Query
	Basis string      // what the odds cover, such as "Per roll."
	Odds  []odds.Item // nil if exact odds are out of reach

	Curves []odds.Curve

	Simulation *odds.Report // optional
	Seed       uint64       // of the simulation
	Verdict    string       // of the simulation, as a sentence
}

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	styleSource string

	// html/template keeps names from becoming markup, and "text" keeps them
	// from reordering or hiding what stands around them.
	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
		"text":       term.Clean,
		"percent":    term.Percent,
		"oneIn":      term.OneIn,
		"number":     term.Number,
		"count":      term.Count[int64],
		"confidence": func() string { return term.Percent(odds.Confidence) },
		"tolerance":  func() string { return term.Percent(odds.Tolerance) },
		"style":      func() template.CSS { return template.CSS(styleSource) },
	}).Parse(pageSource))
)

// view is a Page, laid out for the template.
type view struct {
	*Page
	Table, Fingerprint string
	Vars               []variable
	Rows               []oddsRow
	Chart              *comparison
	Plots              []plot
}

type variable struct{ Name, Value string }

type oddsRow struct {
	odds.Item
	Name string
	Bar  float64 // percent of the longest
}

// Write writes the page to w.
func (p *Page) Write(w io.Writer) error {
	set := p.Query.Roller.Set()
	v := view{Page: p, Table: p.Query.Roller.Name(), Fingerprint: set.Fingerprint(), Rows: oddsRows(set, p.Odds)}
	for name, value := range cmp.Or(p.Query.Vars, set.NewVars()).All() {
		v.Vars = append(v.Vars, variable{name, value.String()})
	}
	if p.Simulation != nil {
		v.Chart = compare(set, p.Simulation)
	}
	for _, c := range p.Curves {
		if len(c.Chance) > 0 {
			v.Plots = append(v.Plots, newPlot(set, c))
		}
	}
	return pageTemplate.Execute(w, v)
}

// oddsRows lists the items that can drop, likeliest first.
func oddsRows(set *loot.Set, items []odds.Item) []oddsRow {
	var rows []oddsRow
	for _, item := range items {
		if item.Chance > 0 {
			rows = append(rows, oddsRow{Item: item, Name: set.Item(item.ID).Name})
		}
	}
	slices.SortStableFunc(rows, func(a, b oddsRow) int { return cmp.Compare(b.Chance, a.Chance) })
	for i := range rows {
		rows[i].Bar = 100 * rows[i].Chance / rows[0].Chance
	}
	return rows
}

// pageStart matches how the pages of every release begin.
var pageStart = regexp.MustCompile(`^<!DOCTYPE html>\s+<html lang="[\w-]+">\s+<head>\s+<meta charset="utf-8">\s+` +
	`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">`)

// IsPage reports whether r holds a page that this package wrote.
func IsPage(r io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(r, 512)) // what cannot be read does not match
	return pageStart.Match(start)
}
