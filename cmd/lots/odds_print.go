package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/term"
)

// rows returns the items, and then the tags in the same shape. With a goal, the
// tags are those that it names.
func (r *oddsResult) rows() []itemOdds {
	rows := slices.Clone(r.Items)
	for _, t := range r.Tags {
		if name := tagPrefix + t.Tag; r.Goal == nil || slices.Contains(r.Goal.Targets, name) {
			rows = append(rows, itemOdds{Item: name, Name: name, Chance: t.Chance, Mean: t.Mean})
		}
	}
	return rows
}

// csv repeats the goal and the value in every row.
func (r *oddsResult) csv() (header []string, rows [][]string) {
	header = []string{"item", "name", "chance", "mean"}
	var summary []string
	if g := r.Goal; g != nil {
		header = append(header, "p50", "p90", "p99", "most", "mean_rolls", "goal_chance")
		summary = listOf(g.figures(), figure.String)
	}
	if r.Value != nil {
		header, summary = append(header, "table_value"), append(summary, r.Value.String())
	}
	return header, listOf(r.rows(), func(row itemOdds) []string {
		return append([]string{row.Item, row.Name, exact(row.Chance), exact(row.Mean)}, summary...)
	})
}

// figures returns the quantiles, the longest and the mean wait, and the chance. Those
// that are unknown are NaN.
func (g *goalOdds) figures() []figure {
	return []figure{g.Needed.P50, g.Needed.P90, g.Needed.P99, g.Needed.Most, figure(g.wait.Mean), *cmp.Or(g.Chance, new(figure(math.NaN())))}
}

func (a *app) printOdds(f queryFlags, s sweep, results []*oddsResult) {
	first, valueOf := results[0], "a roll"
	if first.Rolls > 1 {
		valueOf = plural(first.Rolls, "roll")
	}
	a.printLine(term.Plain, "Table %s. %s", first.Table, describeBasis(first.query.Roller.Set(), first.Rolls, f.state))
	a.printTable(oddsTable(s, results))
	switch {
	case first.Goal != nil:
		titles := []string{">50%", ">90%", ">99%", ">at most", ">on average"}
		if first.Rolls > 0 {
			titles = append(titles, ">chance within "+plural(first.Rolls, "roll"))
		}
		fmt.Fprintln(a.out)
		a.printLine(term.Plain, "Rolls that %s needs for %s:", describePlayer(f.state), describeGoal(f.goal()))
		a.printAcross(s, titles, func(i int) []string {
			g := results[i].Goal.figures()
			return []string{g[0].or("never"), g[1].or("never"), g[2].or("never"), g[3].or("no limit"), g[4].or("no limit"), term.Percent(float64(g[5]))}[:len(titles)]
		})
	case first.Value != nil && s.values == nil:
		fmt.Fprintln(a.out)
		a.printLine(term.Plain, "Mean value of %s: %s", valueOf, first.Value.or(""))
	case first.Value != nil:
		a.printAcross(s, []string{">mean value of " + valueOf}, func(i int) []string { return []string{results[i].Value.or("")} })
	}
}

// oddsTable lists the items and then the tags, likeliest first. With a range, each has
// a row for each run of values with the same odds, and bars to its own scale.
func oddsTable(s sweep, results []*oddsResult) term.Table {
	rows := listOf(results, (*oddsResult).rows)
	// Tags can be out of reach at some values.
	order := make([]int, len(slices.MinFunc(rows, func(x, y []itemOdds) int { return len(x) - len(y) })))
	highest := make([]float64, len(order))
	for at := range order {
		order[at] = at
		for i := range rows {
			highest[at] = max(highest[at], rows[i][at].Chance)
		}
	}
	for _, part := range [][]int{order[:len(results[0].Items)], order[len(results[0].Items):]} {
		slices.SortStableFunc(part, func(x, y int) int { return cmp.Compare(highest[y], highest[x]) })
	}
	table, scale := term.Table{Columns: columns(slices.Insert(s.row(">"+s.name, ">chance", ">odds", ">mean count"), 0, "item")...)}, slices.Max(append(highest, 0))
	for _, at := range order {
		name := label(rows[0][at].Item, rows[0][at].Name)
		if s.values != nil {
			scale = highest[at]
		}
		s.runs(func(i int) []string {
			return []string{term.Percent(rows[i][at].Chance), term.OneIn(rows[i][at].Chance), term.Number(rows[i][at].Mean)}
		}, func(i int, values string, cells []string) {
			row := term.Row{Cells: append([]string{name}, s.row(values, cells...)...), Bar: rows[i][at].Chance / scale}
			if rows[i][at].Chance == 0 {
				row.Style = term.Faint
			}
			table.Rows, name = append(table.Rows, row), ""
		})
	}
	return table
}

// printAcross prints a table with a row for each run of values that have the same cells.
func (a *app) printAcross(s sweep, titles []string, cells func(i int) []string) {
	table := term.Table{Columns: columns(s.row(">"+s.name, titles...)...)}
	s.runs(cells, func(_ int, values string, cells []string) { table.Add(s.row(values, cells...)...) })
	a.printTable(table)
}

// label names an item by the id that flags and rules use, and by its display
// name if it has one.
func label(id, name string) string {
	if name == id {
		return id
	}
	return id + " (" + name + ")"
}
