package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/odds"
)

// maxSteps bounds the steps drawn for one curve. More would be under a pixel.
const maxSteps = 500

// A plot is one chart of lines. Its paths fill a box of 100 by 100.
type plot struct {
	Name, Caption template.HTML
	Main, Second  string   // SVG path data
	Shaded        bool     // under Main
	Scale         []string // from the top
	Ticks         []tick
	Axis          template.HTML
	Facts         []fact
}

type fact struct {
	Label template.HTML
	Value string
}

var wholeScale = []string{"100%", "50%", "0"}

func (v *view) pityPlot(c odds.Curve) plot {
	p := plot{
		Name: v.item(c.Entry), Caption: v.Lang.say("track %s, in table %s", isolated(c.Track), isolated(c.Table)),
		Main: stepPath(c.Within), Second: stepPath(c.Chance), Shaded: true,
		// Each label stands under the middle of its step.
		Scale: wholeScale, Ticks: roundTicks([]float64{0.5, float64(len(c.Chance)) + 0.5}), Axis: v.Lang.say("attempt"),
		Facts: []fact{{v.Lang.say("First attempt"), term.Percent(c.Chance[0])}},
	}
	reach := func(values []float64, level float64) float64 {
		const rounding = 1e-12
		if i := slices.IndexFunc(values, func(v float64) bool { return v >= level-rounding }); i >= 0 {
			return float64(i + 1)
		}
		return math.Inf(1)
	}
	p.addCount(v.Lang.say("Mean attempts"), c.Mean)
	p.addCount(v.Lang.say("Half by"), reach(c.Within, 0.5))
	p.addCount(v.Lang.say("90%% by"), reach(c.Within, 0.9))
	p.addCount(v.Lang.say("Most attempts"), reach(c.Chance, 1))
	return p
}

// addCount adds a fact, unless it is unknown or no number is enough.
func (p *plot) addCount(label template.HTML, n float64) {
	if finite(n) {
		p.Facts = append(p.Facts, fact{label, term.Number(n)})
	}
}

// A Goal is the chance of reaching one, against the number of rolls.
type Goal struct {
	odds.Goal
	Wait    odds.GoalWait
	Rolls   []int64 // from GoalRolls
	Chances []float64
}

// GoalRolls returns the numbers of rolls at which to chart a goal: evenly spaced,
// up to where nearly every player is there, and at least to atLeast.
func GoalRolls(w odds.GoalWait, atLeast int64) (rolls []int64) {
	const points, farthest = 200, 1e15
	end := 100.0 // for a goal that most never reach
	for _, n := range []float64{2 * w.P50, 1.5 * w.P90, 1.1 * w.P99} {
		if !math.IsInf(n, 1) {
			end = n
		}
	}
	if w.Most < 1.5*end {
		end = w.Most
	}
	end = math.Ceil(min(max(end, float64(atLeast), 1), farthest))
	step := int64(math.Ceil(end / points))
	for n := step; n < int64(end)+step; n += step {
		rolls = append(rolls, n)
	}
	return rolls
}

func (v *view) goalName(g odds.Goal) template.HTML {
	var names []template.HTML
	for _, target := range g.Targets {
		tag, isTag := strings.CutPrefix(target, tagKey)
		if isTag && !slices.ContainsFunc(v.Odds, func(item odds.Item) bool { return item.ID == target }) {
			names = append(names, v.anyWithTag(tag))
		} else {
			names = append(names, v.item(target))
		}
	}
	all := v.Lang.list("%s and %s", names)
	switch {
	case g.Copies <= 1:
		return all
	case len(names) == 1:
		return English.say("%s ×%s", all, term.Count(g.Copies))
	}
	return v.Lang.say("%s, copies of each: %s", all, term.Count(g.Copies))
}

func (v *view) goalPlot(g *Goal) *plot {
	p := &plot{Name: v.goalName(g.Goal), Shaded: true, Scale: wholeScale, Axis: v.Lang.say("rolls")}
	xs := []float64{0}
	for _, n := range g.Rolls {
		xs = append(xs, float64(n))
	}
	p.Main, p.Ticks = linePath(xs, append([]float64{0}, g.Chances...), 1), roundTicks(xs)
	p.addCount(v.Lang.say("Mean rolls"), g.Wait.Mean)
	p.addCount(v.Lang.say("Half by"), g.Wait.P50)
	p.addCount(v.Lang.say("90%% by"), g.Wait.P90)
	p.addCount(v.Lang.say("99%% by"), g.Wait.P99)
	p.addCount(v.Lang.say("At most"), g.Wait.Most)
	return p
}

// linePath joins points of rising x, with top at the top. A y that is not finite
// leaves a gap.
func linePath(xs, ys []float64, top float64) string {
	var b strings.Builder
	drawing := false
	for i, y := range ys {
		if !finite(y) {
			drawing = false
			continue
		}
		point := fmt.Sprintf("%.2f %.2f", along(xs, xs[i]), 100-100*y/top)
		if !drawing {
			b.WriteString("M" + point)
		}
		b.WriteString("L" + point)
		drawing = true
	}
	return b.String()
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// along returns where x lies from the first of xs to the last, in percent.
func along(xs []float64, x float64) float64 {
	if len(xs) == 1 {
		return 50
	}
	return 100 * (x - xs[0]) / (xs[len(xs)-1] - xs[0])
}

// roundUp returns the least of ..., 0.5, 1, 2, 5, 10, ... that is not below x.
func roundUp(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// roundTicks labels round whole numbers from the first of xs to the last, and
// fewer of them if they are long.
func roundTicks(xs []float64) (ticks []tick) {
	first, last := xs[0], xs[len(xs)-1]
	room := float64(max(1, min(6, 24/len(term.Number(max(-first, last))))))
	every := roundUp(max(1, (last-first)/room))
	for i := math.Ceil(first / every); i*every <= last && len(ticks) < 8; i++ {
		ticks = append(ticks, tick{along(xs, i*every), term.Number(i * every)})
	}
	return ticks
}

// stepPath draws each attempt as a step of equal width. Where several share a
// step it shows the last, so that a hard pity at the very end is not lost.
func stepPath(values []float64) string {
	steps := min(len(values), maxSteps)
	var b strings.Builder
	b.WriteString("M0 100")
	for i := 1; i <= steps; i++ {
		fmt.Fprintf(&b, "V%.2fH%.2f", 100-100*values[i*len(values)/steps-1], 100*float64(i)/float64(steps))
	}
	return b.String()
}
