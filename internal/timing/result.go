package timing

import (
	"math"
	"slices"
	"strconv"
)

// A Result holds a case's nanoseconds an operation, one figure a round.
type Result struct {
	Name   string
	Rounds []float64
}

// NoiseLimit is the greatest spread at which a result still says something.
const NoiseLimit = 0.1

// Median returns the middle round's nanoseconds an operation.
func (r Result) Median() float64 { return r.quantile(0.5) }

// Spread returns how far from the median the middle half of the rounds reaches,
// as a share of the median. For 15 rounds, that half is about a 95% confidence
// interval of the median.
func (r Result) Spread() float64 {
	median := r.Median()
	return max(r.quantile(0.75)-median, median-r.quantile(0.25)) / median
}

// Noisy reports whether the rounds disagree too much to be trusted.
func (r Result) Noisy() bool { return r.Spread() > NoiseLimit }

// Speedup returns how many times as fast r is as other, which was timed with
// it. It is the ratio of the medians, so it agrees with the times beside it.
func (r Result) Speedup(other Result) float64 { return other.Median() / r.Median() }

func (r Result) quantile(q float64) float64 {
	sorted := slices.Sorted(slices.Values(r.Rounds))
	whole, fraction := math.Modf(q * float64(len(sorted)-1))
	below := int(whole)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + fraction*(sorted[above]-sorted[below])
}

// Figure prints a time to three digits, or to the nanosecond.
func Figure(ns float64) string { return format(ns, 100) }

// Ratio prints how many times as fast r is as other. It divides the printed
// times, so a reader who does the same gets the same.
func Ratio(r, other Result) string {
	printed := func(r Result) float64 {
		ns, _ := strconv.ParseFloat(Figure(r.Median()), 64)
		return ns
	}
	return format(printed(other)/printed(r), 20)
}

// format gives x a decimal if it is below limit, and another for each power of ten further.
func format(x, limit float64) string {
	decimals := 0
	for ; x < limit && decimals < 6; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
