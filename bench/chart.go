package main

import (
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/alias/alias/internal/timing"
)

// The chart shows this suite's rows for uniform weights.
const chartedSuite = "peers"

var chartLines = []struct{ rival, colour string }{
	{"gonum", "#8c6d31"},
	{"weightedrand", "#7b4fa3"},
	{"encryptio", "#0072b2"},
	{"tuned scalar", "#666666"},
	{ours, "#d55e00"},
}

// chart returns an SVG of nanoseconds a draw against table size, on log scales.
func chart(rows []row, machine timing.Machine) string {
	const (
		width, height            = 760, 420
		left, right, top, bottom = 56.0, 630.0, 64.0, 368.0
		fastest, slowest         = 0.3, 2000.0
	)
	between := func(v, low, high, from, to float64) float64 {
		return from + (to-from)*math.Log(v/low)/math.Log(high/low)
	}
	x := func(n int) float64 {
		return between(float64(n), float64(tableSizes[0]), float64(tableSizes[len(tableSizes)-1]), left, right)
	}
	y := func(ns float64) float64 { return between(ns, fastest, slowest, bottom, top) }

	var b strings.Builder
	text := func(x, y float64, attributes, s string) {
		fmt.Fprintf(&b, "<text x=\"%.0f\" y=\"%.0f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
	}
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#222">`+"\n", width, height)
	fmt.Fprintf(&b, `<rect width="%d" height="%d" fill="#fff"/>`+"\n", width, height)
	text(left, 26, `font-size="17" font-weight="bold"`, "Nanoseconds a draw (lower is better)")
	text(left, 46, `fill="#555"`, fmt.Sprintf("Batches of %d, %s kernel, %s", batch, machine.Kernel, machine.CPU))
	for _, ns := range []float64{1, 10, 100, 1000} {
		fmt.Fprintf(&b, `<path d="M%.0f %.1fH%.0f" stroke="#ddd"/>`+"\n", left, y(ns), right)
		text(left-8, y(ns)+4, `text-anchor="end"`, fmt.Sprint(ns))
	}
	for _, n := range tableSizes {
		text(x(n), bottom+20, `text-anchor="middle"`, short(n))
	}
	text((left+right)/2, bottom+42, `text-anchor="middle"`, "items in the table")

	labelY := 0.0
	for _, line := range chartLines {
		var points []string
		endY := 0.0
		for i, n := range tableSizes {
			result, _ := rows[i].find(line.rival)
			endY = y(result.Median())
			points = append(points, fmt.Sprintf("%.1f,%.1f", x(n), endY))
		}
		fmt.Fprintf(&b, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2.5"/>`+"\n", strings.Join(points, " "), line.colour)
		labelY = max(endY+4, labelY+15) // labels keep clear of each other
		text(right+8, labelY, `font-weight="bold" fill="`+line.colour+`"`, line.rival)
	}
	b.WriteString("</svg>\n")
	return b.String()
}
