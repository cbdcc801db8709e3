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

// summary returns the CSV columns that are the same in all rows of a result.
func (r *oddsResult) summary() (header, cells []string) {
	add := func(title string, f *figure) {
		header, cells = append(header, title), append(cells, "")
		if f != nil {
			cells[len(cells)-1] = f.String()
		}
	}
	if g := r.Goal; g != nil {
		add("p50", &g.Needed.P50)
		add("p90", &g.Needed.P90)
		add("p99", &g.Needed.P99)
		add("most", &g.Needed.Most)
		add("mean_rolls", g.Mean)
		add("goal_chance", g.Chance)
	}
	if r.Value != nil {
		add("table_value", r.Value)
	}
	return header, cells
}

func (a *app) printOddsCSV(s sweep, results []*oddsResult) {
	for i, r := range results {
		header, summary := r.summary()
		if i == 0 {
			printCSV(a.out, append(s.header("item", "name", "chance", "mean"), header...)...)
		}
		for _, row := range r.rows() {
			printCSV(a.out, append(s.row(i, row.Item, row.Name, exact(row.Chance), exact(row.Mean)), summary...)...)
		}
	}
}

func (a *app) printOdds(f queryFlags, s sweep, results []*oddsResult) {
	first := results[0]
	a.printLine(term.Plain, "Table %s. %s", first.Table, describeBasis(first.query.Roller.Set(), first.Rolls, f.state))
	fmt.Fprintln(a.out)
	if s.values == nil {
		a.printOddsTable(first)
	} else {
		a.printOddsAcross(s, results)
	}
	if first.Value != nil && first.Goal == nil {
		fmt.Fprintln(a.out)
		what := "Mean value of a roll"
		if first.Rolls > 0 {
			what = "Mean value of " + plural(first.Rolls, "roll")
		}
		value := func(i int) []string { return []string{term.Number(float64(*results[i].Value))} }
		if s.values == nil {
			a.printLine(term.Plain, "%s: %s", what, value(0)[0])
		} else {
			a.printLine(term.Plain, "%s:", what)
			a.printAcross(s, []string{">value"}, value)
		}
	}
	if first.Goal != nil {
		fmt.Fprintln(a.out)
		a.printLine(term.Plain, "Rolls that %s needs for %s:", describePlayer(f.state), describeGoal(f.goal()))
		a.printGoal(s, results)
	}
}

func oddsCells(row itemOdds) []string {
	return []string{term.Percent(row.Chance), term.OneIn(row.Chance), term.Number(row.Mean)}
}

func oddsRow(chance, highest float64, cells []string) term.Row {
	row := term.Row{Cells: cells, Bar: chance / highest}
	if chance == 0 {
		row.Style = term.Faint
	}
	return row
}

func (a *app) printOddsTable(r *oddsResult) {
	rows, highest := r.rows(), 0.0
	for _, part := range [][]itemOdds{rows[:len(r.Items)], rows[len(r.Items):]} {
		slices.SortStableFunc(part, func(a, b itemOdds) int { return cmp.Compare(b.Chance, a.Chance) })
	}
	for _, row := range rows {
		highest = max(highest, row.Chance)
	}
	table := term.Table{Columns: columns("item", ">chance", ">odds", ">mean count")}
	for _, row := range rows {
		table.Rows = append(table.Rows, oddsRow(row.Chance, highest, append([]string{label(row.Item, row.Name)}, oddsCells(row)...)))
	}
	table.Print(a.out, a.screen)
}

// printOddsAcross gives each item a row for each run of values with the same odds.
// Its bars are to its own scale, to show how it moves.
func (a *app) printOddsAcross(s sweep, results []*oddsResult) {
	rows, shared := make([][]itemOdds, len(results)), math.MaxInt
	for i, r := range results {
		rows[i] = r.rows()
		shared = min(shared, len(rows[i])) // tags can be out of reach at some values
	}
	table := term.Table{Columns: columns("item", ">"+s.name, ">chance", ">odds", ">mean count")}
	for at := range shared {
		name, highest := label(rows[0][at].Item, rows[0][at].Name), 0.0
		for i := range rows {
			highest = max(highest, rows[i][at].Chance)
		}
		s.runs(func(i int) []string { return oddsCells(rows[i][at]) }, func(i int, values string, cells []string) {
			table.Rows = append(table.Rows, oddsRow(rows[i][at].Chance, highest, append([]string{name, values}, cells...)))
			name = ""
		})
	}
	table.Print(a.out, a.screen)
}

// printAcross prints a table with a row for each run of values that have the same cells.
func (a *app) printAcross(s sweep, titles []string, cells func(i int) []string) {
	table := term.Table{Columns: columns(append([]string{">" + s.name}, titles...)...)}
	s.runs(cells, func(_ int, values string, cells []string) { table.Add(append([]string{values}, cells...)...) })
	table.Print(a.out, a.screen)
}

// label names an item by the id that flags and rules use, and by its display
// name if it has one.
func label(id, name string) string {
	if name == id {
		return id
	}
	return id + " (" + name + ")"
}

// numberOr returns term.Number with a word for infinity.
func numberOr(infinite string) func(float64) string {
	return func(x float64) string {
		if math.IsInf(x, 1) {
			return infinite
		}
		return term.Number(x)
	}
}

func rollsOr(otherwise string, f *figure) string {
	if f == nil {
		return "?"
	}
	return numberOr(otherwise)(float64(*f))
}

func (a *app) printGoal(s sweep, results []*oddsResult) {
	titles := []string{">50%", ">90%", ">99%", ">at most", ">on average"}
	if rolls := results[0].Rolls; rolls > 0 {
		titles = append(titles, ">chance within "+plural(rolls, "roll"))
	}
	cells := func(i int) []string {
		g := results[i].Goal
		n := &g.Needed
		cells := []string{rollsOr("never", &n.P50), rollsOr("never", &n.P90), rollsOr("never", &n.P99), rollsOr("no limit", &n.Most), rollsOr("no limit", g.Mean)}
		if g.Chance != nil {
			cells = append(cells, term.Percent(float64(*g.Chance)))
		}
		return cells
	}
	if s.values != nil {
		a.printAcross(s, titles, cells)
		return
	}
	const quantiles = 4
	table, all := term.Table{Columns: columns(titles[:quantiles]...)}, cells(0)
	table.Add(all[:quantiles]...)
	table.Print(a.out, a.screen)
	fmt.Fprintln(a.out)
	a.printLine(term.Plain, "Rolls on average: %s", all[quantiles])
	if rolls := results[0].Rolls; rolls > 0 {
		a.printLine(term.Bold, "Chance within %s: %s", plural(rolls, "roll"), all[quantiles+1])
	}
}
