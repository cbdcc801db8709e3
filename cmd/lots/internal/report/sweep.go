package report

import (
	"fmt"
	"html/template"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/odds"
)

// maxSweepPlots bounds the charts of a sweep.
const maxSweepPlots = 60

// A Sweep is the odds at each value of one variable.
type Sweep struct {
	Var    string
	Points []Point // by rising value; each lists the same items and tags
	Goal   odds.Goal
}

// A Point is the odds at one value.
type Point struct {
	At         float64
	Odds, Tags []odds.Item
	// These count only if the sweep has a goal, and the second only with Page.Rolls.
	MeanRolls, GoalChance float64
}

// A steadyRow is a figure that the variable does not move.
type steadyRow struct {
	Name, What template.HTML
	Value      string
}

func (s *Sweep) span(l Language) string {
	return fmt.Sprintf(l.words("%s to %s"), term.Number(s.Points[0].At), term.Number(s.Points[len(s.Points)-1].At))
}

func (s *Sweep) series(of func(Point) float64) (ys []float64) {
	for _, p := range s.Points {
		ys = append(ys, of(p))
	}
	return ys
}

// layOutSweep gives each figure that moves a chart of its own, as on a shared
// scale the rare items would all lie on the axis.
func (v *view) layOutSweep() {
	s, first, set := v.Sweep, v.Sweep.Points[0], v.Query.Roller.Set()
	if len(s.Goal.Targets) > 0 {
		v.addSeries(v.goalName(s.Goal), v.Lang.say("Mean rolls"), term.Number, s.series(func(p Point) float64 { return p.MeanRolls }))
		if v.Rolls > 0 {
			v.addSeries(v.goalName(s.Goal), v.Lang.say("Chance of reaching the goal"), term.Percent, s.series(func(p Point) float64 { return p.GoalChance }))
		}
	}
	v.addSeries(v.Lang.say("All that drops"), v.Lang.say("Mean value"), term.Number, s.series(func(p Point) float64 {
		value, _ := odds.Value(set, p.Odds)
		return value
	}))
	add := func(name template.HTML, of func(Point) odds.Item) {
		chances, means := s.series(func(p Point) float64 { return of(p).Chance }), s.series(func(p Point) float64 { return of(p).Mean })
		if v.addSeries(name, v.Lang.say("Chance"), term.Percent, chances); !slices.EqualFunc(chances, means, near) {
			v.addSeries(name, v.Lang.say("Average count"), term.Number, means)
		}
	}
	for i, tag := range first.Tags {
		add(v.anyWithTag(tag.ID), func(p Point) odds.Item { return p.Tags[i] })
	}
	for i, item := range first.Odds {
		add(v.item(item.ID), func(p Point) odds.Item { return p.Odds[i] })
	}
}

// near reports whether two figures differ by no more than their calculation can.
func near(x, y float64) bool { return max(x-y, y-x) <= 1e-9*max(x, y, -x, -y) }

func (v *view) addSeries(name, what template.HTML, format func(float64) string, ys []float64) {
	known := slices.DeleteFunc(slices.Clone(ys), func(y float64) bool { return !finite(y) })
	if len(known) == 0 {
		return
	}
	low, high := slices.Min(known), slices.Max(known)
	switch {
	case low == 0 && high == 0:
	case near(low, high) && len(known) == len(ys):
		v.Steady = append(v.Steady, steadyRow{name, what, format(low)})
	case len(v.SweepPlots) == maxSweepPlots:
		v.SweepOmitted++
	default:
		bottom, top := 0.0, 0.0 // only a value can be negative
		if low < 0 {
			bottom = -roundUp(-low)
		}
		if high > 0 {
			top = roundUp(high)
		}
		for i := range ys {
			ys[i] -= bottom
		}
		xs := v.Sweep.series(func(p Point) float64 { return p.At })
		v.SweepPlots = append(v.SweepPlots, plot{
			Name: name, Caption: what, Main: linePath(xs, ys, top-bottom),
			Scale: []string{format(top), format((top + bottom) / 2), format(bottom)}, Ticks: roundTicks(xs), Axis: v.SweepName(),
			Facts: []fact{{v.Lang.say("Lowest"), format(low)}, {v.Lang.say("Highest"), format(high)}},
		})
	}
}

// SweepName is what the page calls the variable of the sweep.
func (v *view) SweepName() template.HTML { return isolated(v.varName(v.Sweep.Var)) }
