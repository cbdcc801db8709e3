package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type estimate struct {
	Observed figure `json:"observed"`
	Low      figure `json:"low"`
	High     figure `json:"high"`
	Expected figure `json:"expected"`
}

func newEstimate(e odds.Estimate) estimate {
	return estimate{figure(e.Observed), figure(e.Low), figure(e.High), figure(e.Expected)}
}

func (e estimate) cells() []string {
	return []string{e.Observed.String(), e.Low.String(), e.High.String(), e.Expected.String()}
}

// observations are the figures of a report, as JSON has them.
type observations struct {
	Items []observation `json:"items"`
	Tags  []observation `json:"tags,omitempty"`
	Value *estimate     `json:"value,omitempty"`
}

type observation struct {
	Item    string   `json:"item,omitempty"`
	Tag     string   `json:"tag,omitempty"`
	Hits    int64    `json:"hits"`
	Chance  estimate `json:"chance"`
	Mean    estimate `json:"mean"`
	Verdict string   `json:"verdict"`
}

func observe(set *loot.Set, r *odds.Report) observations {
	all := observations{Items: []observation{}}
	for _, o := range r.Items {
		all.Items = append(all.Items, observation{o.ID, "", o.Hits, newEstimate(o.Chance), newEstimate(o.Mean), o.Verdict.String()})
		// The items' intervals hold together, so their sum holds too.
		if each := set.Item(o.ID).Value; each != 0 {
			all.Value = cmp.Or(all.Value, new(estimate))
			all.Value.Observed += figure(each * o.Mean.Observed)
			all.Value.Expected += figure(each * o.Mean.Expected)
			all.Value.Low += figure(min(each*o.Mean.Low, each*o.Mean.High))
			all.Value.High += figure(max(each*o.Mean.Low, each*o.Mean.High))
		}
	}
	for _, o := range r.Tags {
		all.Tags = append(all.Tags, observation{"", o.ID, o.Hits, newEstimate(o.Chance), newEstimate(o.Mean), o.Verdict.String()})
	}
	return all
}

var observationColumns = strings.Fields(`item hits
	chance_observed chance_low chance_high chance_expected
	mean_observed mean_low mean_high mean_expected verdict`)

// rows returns the items and tags as CSV has them.
func (all observations) rows() (rows [][]string) {
	for _, o := range slices.Concat(all.Items, all.Tags) {
		name := cmp.Or(o.Item, tagPrefix+o.Tag)
		rows = append(rows, slices.Concat([]string{name, itoa(o.Hits)}, o.Chance.cells(), o.Mean.cells(), []string{o.Verdict}))
	}
	return rows
}

// csv repeats the goal and the value in every row.
func (r *simulateResult) csv() (header []string, rows [][]string) {
	header = slices.Clone(observationColumns)
	var summary []string
	add := func(title string, e *estimate) {
		if e != nil {
			header = append(header, title+"_observed", title+"_low", title+"_high", title+"_expected")
			summary = append(summary, e.cells()...)
		}
	}
	if g := r.Goal; g != nil {
		add("p50", &g.Needed.P50)
		add("p90", &g.Needed.P90)
		add("p99", &g.Needed.P99)
		add("mean_rolls", &g.Mean)
		add("goal_chance", g.Chance)
	}
	add("table_value", r.Value)
	return header, listOf(r.rows(), func(row []string) []string { return append(row, summary...) })
}

func (a *app) printSimulations(s sweep, results []*simulateResult, player string) {
	for i, r := range results {
		if i > 0 {
			fmt.Fprintln(a.out)
		}
		title, within := r.Table, "a roll"
		if s.values != nil {
			title += " at " + s.setting(i)
		}
		if r.Span > 0 {
			within = "a player's " + plural(r.Span, "roll")
		}
		a.printLine(term.Plain, "Table %s, %s. Chance of at least one in %s.", title, plural(r.Rolls, "roll"), within)
		a.printObservations(r.query.Roller.Set(), r.report)
		if r.Goal != nil {
			a.printGoalEstimates(r.Goal, r.Span, player)
		}
	}
}

var verdictStyles = map[odds.Verdict]term.Style{odds.Disagrees: term.Red, odds.Unchecked: term.Red, odds.TooFewRolls: term.Yellow}

// shortVerdict keeps a table within 80 cells, by "too few".
func shortVerdict(v odds.Verdict) string {
	short, _, _ := strings.Cut(v.String(), " rolls")
	return short
}

func estimateColumns(first string) []term.Column {
	return columns(first, ">expected", ">observed", ">"+term.Percent(odds.Confidence)+" interval")
}

// text returns the cells that go with estimateColumns.
func (e estimate) text(name string, format func(float64) string) []string {
	show := func(f figure) string {
		if f.String() == "" {
			return f.or("∞")
		}
		return format(float64(f))
	}
	return []string{name, show(e.Expected), show(e.Observed), show(e.Low) + " to " + show(e.High)}
}

// printObservations prints the table of a report, and its verdict.
func (a *app) printObservations(set *loot.Set, r *odds.Report) {
	rows, highest := slices.Concat(r.Items, r.Tags), 0.0
	for i, o := range rows {
		if rows[i].ID = label(o.ID, set.Item(o.ID).Name); i >= len(r.Items) {
			rows[i].ID = tagPrefix + o.ID
		}
		highest = max(highest, o.Chance.Observed)
	}
	for _, part := range [][]odds.Observation{rows[:len(r.Items)], rows[len(r.Items):]} {
		slices.SortStableFunc(part, func(a, b odds.Observation) int { return cmp.Compare(b.Hits, a.Hits) })
	}
	table := term.Table{Columns: append(estimateColumns("item"), columns("verdict")...)}
	for _, o := range rows {
		style := verdictStyles[o.Verdict]
		table.Rows = append(table.Rows, term.Row{
			Cells: append(newEstimate(o.Chance).text(o.ID, term.Percent), shortVerdict(o.Verdict)),
			Bar:   o.Chance.Observed / highest,
			Style: style,
		})
		if report.CountMatters(o) {
			table.Rows = append(table.Rows, term.Row{Cells: append(newEstimate(o.Mean).text("  mean count", term.Number), ""), Style: cmp.Or(style, term.Faint)})
		}
	}
	if value := observe(set, r).Value; value != nil {
		table.Add(append(value.text("mean value", term.Number), "")...)
	}
	a.printTable(table)
	fmt.Fprintln(a.out)
	a.printLine(cmp.Or(verdictStyles[r.Verdict], term.Bold), "%s", report.English.Summary(r))
}

func (a *app) printGoalEstimates(g *goalEstimates, span int64, player string) {
	table := term.Table{Columns: estimateColumns("")}
	table.Add(g.Needed.P50.text("rolls for 50%", term.Number)...)
	table.Add(g.Needed.P90.text("rolls for 90%", term.Number)...)
	table.Add(g.Needed.P99.text("rolls for 99%", term.Number)...)
	table.Add(g.Mean.text("rolls on average", term.Number)...)
	if g.Chance != nil {
		table.Add(g.Chance.text("chance within "+term.Count(span), term.Percent)...)
	}
	fmt.Fprintln(a.out)
	a.printLine(term.Plain, "What %s needs for %s, from a sample of %s:", player, describeGoal(odds.Goal{Targets: g.Targets, Copies: g.Copies}), term.Count(g.Players))
	table.Print(a.out, a.screen)
	fmt.Fprintln(a.out)
	if g.GaveUp > 0 {
		a.printLine(term.Yellow, "%s gave up after %s; raise --times to follow them further.", plural(g.GaveUp, "player"), plural(g.report.Cutoff, "roll"))
	}
	a.printLine(cmp.Or(verdictStyles[g.report.Verdict], term.Bold), "Verdict on the goal: %s.", g.Verdict)
}
