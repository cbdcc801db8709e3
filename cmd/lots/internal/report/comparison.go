package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/odds"
)

const maxChartRows = 200

// A comparison charts how far each observed figure is from its expected one.
// Relative differences put a common item and a rare one on the same axis.
type comparison struct {
	Checked  bool // there are expected figures
	Class    string
	Summary  string
	Ticks    []tick
	Band     span
	Rows     []comparisonRow
	Omitted  int
	OffScale bool // some mark is
}

// Positions on a chart are percentages of its width or height.
type (
	tick struct {
		At    float64
		Label string
	}
	span struct{ From, Width float64 }
)

type comparisonRow struct {
	Name, Verdict template.HTML
	Class         string
	Marks         []mark
}

type mark struct {
	Observed, Expected, Detail string
	At                         float64
	Interval                   span
	OffScale                   bool
}

// An observation is of an item or a tag.
type observation struct {
	odds.Observation
	name template.HTML
}

func (v *view) compare(r *odds.Report) *comparison {
	var items []observation
	for i, o := range slices.Concat(r.Items, r.Tags) {
		switch {
		case o.Hits == 0 && o.Chance.Expected == 0:
		case i < len(r.Items):
			items = append(items, observation{o, v.item(o.ID)})
		default:
			items = append(items, observation{o, v.anyWithTag(o.ID)})
		}
	}
	rank := func(o observation) float64 { // disagreements come first, so they are never omitted
		if o.Verdict == odds.Disagrees {
			return 2
		}
		return o.Chance.Observed
	}
	slices.SortStableFunc(items, func(a, b observation) int { return cmp.Compare(rank(b), rank(a)) })

	c := &comparison{Checked: r.Limit == nil, Class: classes[r.Verdict], Summary: v.Lang.Summary(r), Omitted: max(0, len(items)-maxChartRows)}
	items = items[:min(len(items), maxChartRows)]
	x := axisFor(items)
	c.Band = x.span(-odds.Tolerance, odds.Tolerance)
	for _, at := range []float64{-1, -0.5, 0, 0.5, 1} {
		label := fmt.Sprintf("%+g%%", math.Round(1000*at*float64(x))/10)
		if at == 0 {
			label = "0"
		}
		c.Ticks = append(c.Ticks, tick{50 + 50*at, label})
	}
	for _, o := range items {
		row := comparisonRow{Name: o.name, Verdict: v.Lang.say(o.Verdict.String()), Class: classes[o.Verdict]}
		row.Marks = append(row.Marks, x.mark(v.Lang, o.Chance, term.Percent))
		if CountMatters(o.Observation) {
			row.Marks = append(row.Marks, x.mark(v.Lang, o.Mean, func(n float64) string { return "×" + term.Number(n) }))
		}
		c.OffScale = c.OffScale || slices.ContainsFunc(row.Marks, func(m mark) bool { return m.OffScale })
		c.Rows = append(c.Rows, row)
	}
	return c
}

// Summary sums up the verdicts on a report's items and tags in a sentence.
func (l Language) Summary(r *odds.Report) string {
	all := slices.Concat(r.Items, r.Tags)
	total := term.Count(len(all))
	alike := term.Count(len(slices.DeleteFunc(all, func(o odds.Observation) bool { return o.Verdict != r.Verdict })))
	switch r.Verdict {
	case odds.Agrees:
		return fmt.Sprintf(l.words("Agrees: every item is within %s of its exact odds."), term.Percent(odds.Tolerance))
	case odds.Disagrees:
		return fmt.Sprintf(l.words("Disagrees for %s of the %s rows."), alike, total)
	case odds.TooFewRolls:
		return fmt.Sprintf(l.words("Too few rolls to tell for %s of the %s rows. None disagrees."), alike, total)
	}
	return fmt.Sprintf(l.words("Unchecked for %s of the %s rows: those figures are estimates, with no exact odds to compare."), alike, total)
}

// CountMatters reports whether an item's mean count says more than its chance,
// as it does unless the item always drops singly.
func CountMatters(o odds.Observation) bool {
	return o.Mean.Observed != o.Chance.Observed || math.Abs(o.Mean.Expected-o.Chance.Expected) > 1e-9*o.Mean.Expected
}

// classes name the verdicts in the style sheet.
var classes = [...]string{odds.Agrees: "agrees", odds.Disagrees: "disagrees", odds.TooFewRolls: "unsure", odds.Unchecked: "unsure"}

// An axis runs from minus to plus this relative difference.
type axis float64

// axisFor returns the narrowest axis that holds the figures with a verdict.
// An item too rare to judge would squeeze all the others into a point.
func axisFor(items []observation) axis {
	farthest := 0.0
	for _, o := range items {
		for _, e := range []odds.Estimate{o.Chance, o.Mean} {
			if e.Expected > 0 && o.Verdict != odds.TooFewRolls {
				farthest = max(farthest, math.Abs(e.Observed/e.Expected-1))
			}
		}
	}
	for _, x := range []axis{0.1, 0.2, 0.5} {
		if farthest < float64(x) {
			return x
		}
	}
	return 1
}

func (x axis) at(difference float64) float64 {
	if math.IsNaN(difference) {
		return 50
	}
	return 50 + 50*max(-1, min(1, difference/float64(x)))
}

func (x axis) span(low, high float64) span { return span{x.at(low), x.at(high) - x.at(low)} }

func (x axis) mark(l Language, e odds.Estimate, format func(float64) string) mark {
	expected := "?"
	if !math.IsNaN(e.Expected) {
		expected = format(e.Expected)
	}
	return mark{
		Observed: format(e.Observed),
		Expected: expected,
		Detail:   fmt.Sprintf(l.words("%s to %s"), format(e.Low), format(e.High)),
		At:       x.at(e.Observed/e.Expected - 1),
		OffScale: math.Abs(e.Observed/e.Expected-1) > float64(x),
		Interval: x.span(e.Low/e.Expected-1, e.High/e.Expected-1),
	}
}
