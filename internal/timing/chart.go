package timing

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Chart shows time against size, on log scales.
type Chart struct {
	Title, Subtitle string
	SizeOf          string     // what the sizes count
	Sizes           []int      // ascending
	Results         [][]Result // for each size, the same rivals in the same order
	Caches          []Cache
}

// The chart's measures, in pixels.
const (
	chartWidth, chartHeight = 760, 420
	plotLeft, plotRight     = 56.0, 610.0
	plotTop, plotBottom     = 76.0, 368.0
)

const chartOpening = `<svg xmlns="http://www.w3.org/2000/svg" class="alias-timing"`

// IsChart reports whether content begins as that of [Chart.SVG] does.
func IsChart(content io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(content, int64(len(chartOpening))))
	return string(start) == chartOpening
}

// lineColours can be told apart with the common kinds of colour blindness.
var lineColours = []string{"#d55e00", "#0072b2", "#7b4fa3", "#8c6d31", "#007a5a", "#666666"}

// A logScale places values from low to high between two coordinates.
type logScale struct{ low, high, from, to float64 }

func (s logScale) at(value float64) float64 {
	return s.from + (s.to-s.from)*math.Log(value/s.low)/math.Log(s.high/s.low)
}

// SVG draws the chart. Each point has a bar for its spread.
func (c Chart) SVG() string {
	fastest, slowest := math.Inf(1), 0.0
	for _, result := range slices.Concat(c.Results...) {
		fastest, slowest = min(fastest, result.quantile(0.25)), max(slowest, result.quantile(0.75))
	}
	x := logScale{float64(c.Sizes[0]) / 1.2, float64(c.Sizes[len(c.Sizes)-1]) * 1.2, plotLeft, plotRight}
	y := logScale{fastest / 1.6, slowest * 1.6, plotBottom, plotTop}

	var svg drawing
	svg.add(chartOpening+` viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#222">`, chartWidth, chartHeight)
	svg.add(`<rect width="%d" height="%d" fill="#fff"/>`, chartWidth, chartHeight)
	svg.text(plotLeft, 26, `font-size="17" font-weight="bold"`, c.Title)
	svg.text(plotLeft, 46, `fill="#555"`, c.Subtitle)
	c.drawAxes(&svg, x, y)
	c.drawLines(&svg, x, y)
	svg.add("</svg>")
	return svg.String()
}

func (c Chart) drawAxes(svg *drawing, x, y logScale) {
	steps := []float64{1, 2, 5}
	if y.high/y.low > 1000 {
		steps = steps[:1]
	}
	for exponent := int(math.Floor(math.Log10(y.low))); math.Pow10(exponent) < y.high; exponent++ {
		for _, step := range steps {
			if ns := step * math.Pow10(exponent); y.low < ns && ns < y.high {
				svg.add(`<path d="M%.0f %.1fH%.0f" stroke="#ddd"/>`, plotLeft, y.at(ns), plotRight)
				svg.text(plotLeft-8, y.at(ns)+4, `text-anchor="end"`, strconv.FormatFloat(ns, 'g', 5, 64))
			}
		}
	}
	labelled := math.Inf(-1)
	for _, n := range c.Sizes {
		if at, label := x.at(float64(n)), Short(n); at-labelled > float64(8*len(label)) {
			svg.text(at, plotBottom+20, `text-anchor="middle"`, label)
			labelled = at
		}
	}
	svg.text((plotLeft+plotRight)/2, plotBottom+42, `text-anchor="middle"`, c.SizeOf)
	for _, cache := range c.Caches {
		if full := float64(cache.Holds); x.low < full && full < x.high {
			svg.add(`<path d="M%.1f %.0fV%.0f" stroke="#888" stroke-dasharray="4 4"/>`, x.at(full), plotTop, plotBottom)
			svg.text(x.at(full), plotTop-6, `text-anchor="middle" fill="#555"`, cache.String())
		}
	}
}

func (c Chart) drawLines(svg *drawing, x, y logScale) {
	ends := c.Results[len(c.Results)-1]
	labelY := math.Inf(-1)
	// From the top down, so that each label can keep clear of the one before.
	for _, end := range slices.SortedFunc(slices.Values(ends), func(a, b Result) int { return cmp.Compare(b.Median(), a.Median()) }) {
		rival := slices.IndexFunc(ends, func(r Result) bool { return r.Name == end.Name })
		colour := lineColours[rival%len(lineColours)]
		var line, spreads strings.Builder
		for i, n := range c.Sizes {
			at, result := x.at(float64(n)), c.Results[i][rival]
			fmt.Fprintf(&line, "%.1f,%.1f ", at, y.at(result.Median()))
			fmt.Fprintf(&spreads, "M%.1f %.1fV%.1f", at, y.at(result.quantile(0.25)), y.at(result.quantile(0.75)))
		}
		svg.add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, line.String(), colour)
		svg.add(`<path d="%s" stroke="%s" stroke-width="5" stroke-linecap="round"/>`, spreads.String(), colour)
		labelY = max(y.at(end.Median())+4, labelY+15)
		svg.text(plotRight+8, labelY, `font-weight="bold" fill="`+colour+`"`, end.Name)
	}
}

type drawing struct{ strings.Builder }

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *drawing) text(x, y float64, attributes, s string) {
	d.add(`<text x="%.0f" y="%.0f" %s>%s</text>`, x, y, attributes, html.EscapeString(s))
}

// Short writes powers of ten from a thousand as 1e3, and other numbers in full.
func Short(n int) string {
	digits := strconv.Itoa(n)
	if n >= 1000 && strings.TrimRight(digits, "0") == "1" {
		return "1e" + strconv.Itoa(len(digits)-1)
	}
	return digits
}
