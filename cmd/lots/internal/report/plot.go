package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// maxSteps bounds the steps drawn for one curve. More would be under a pixel.
const maxSteps = 500

// A plot is one pity curve. Its paths fill a box of 100 by 100.
type plot struct {
	Name, Track, Table string
	Chance, Within     string // SVG path data
	Ticks              []tick
	Facts              []fact
}

type fact struct{ Label, Value string }

func newPlot(set *loot.Set, c odds.Curve) plot {
	p := plot{
		Name: set.Item(c.Entry).Name, Track: c.Track, Table: c.Table,
		Chance: stepPath(c.Chance), Within: stepPath(c.Within),
		Ticks: attemptTicks(len(c.Chance)),
		Facts: []fact{{"First attempt", term.Percent(c.Chance[0])}},
	}
	if !math.IsInf(c.Mean, 0) {
		p.Facts = append(p.Facts, fact{"Mean attempts", term.Number(c.Mean)})
	}
	reach := func(label string, values []float64, level float64) {
		if i := slices.IndexFunc(values, func(v float64) bool { return v >= level }); i >= 0 {
			p.Facts = append(p.Facts, fact{label, term.Count(i + 1)})
		}
	}
	const rounding = 1e-12
	reach("Half by", c.Within, 0.5-rounding)
	reach("90% by", c.Within, 0.9-rounding)
	reach("Certain by", c.Chance, 1-rounding)
	return p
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

// attemptTicks labels at most six round attempt numbers, each under its step.
func attemptTicks(attempts int) []tick {
	every := 1
	for i := 0; attempts/every > 6; i++ {
		every = every * [...]int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20, ...
	}
	var ticks []tick
	for a := every; a <= attempts; a += every {
		ticks = append(ticks, tick{100 * (float64(a) - 0.5) / float64(attempts), term.Count(a)})
	}
	return ticks
}
