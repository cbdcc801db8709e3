// Package timing measures rival pieces of work side by side.
package timing

import (
	"slices"
	"time"
)

// A Case is one piece of work to time.
type Case struct {
	Name string
	Ops  int // how many operations one Run performs
	Run  func()
}

// A Result holds a case's nanoseconds an operation, one figure a round.
type Result struct {
	Name   string
	Rounds []float64
}

// Interleave times the cases in turn, round after round, each for about slice
// at a go. Noise that lasts longer than a round then falls on all alike.
func Interleave(cases []Case, rounds int, slice time.Duration) []Result {
	results := make([]Result, len(cases))
	repeats := make([]int, len(cases))
	for i, c := range cases {
		results[i].Name = c.Name
		repeats[i] = calibrate(c, slice)
	}
	for range rounds {
		for i, c := range cases {
			// The case before has left its own data in the caches.
			repeat(c, repeats[i]/2)
			elapsed := repeat(c, repeats[i])
			results[i].Rounds = append(results[i].Rounds, float64(elapsed)/float64(repeats[i])/float64(c.Ops))
		}
	}
	return results
}

// calibrate returns how many runs of c take about slice.
func calibrate(c Case, slice time.Duration) int {
	for n := 1; ; n *= 2 {
		if elapsed := repeat(c, n); elapsed >= slice/2 {
			return max(1, int(float64(n)*float64(slice)/float64(elapsed)))
		}
	}
}

func repeat(c Case, n int) time.Duration {
	start := time.Now()
	for range n {
		c.Run()
	}
	return time.Since(start)
}

// Median returns the middle round's nanoseconds an operation.
func (r Result) Median() float64 { return median(slices.Clone(r.Rounds)) }

// Speedup returns how many times as fast r is as other, which was timed with
// it: the median of their ratios, round by round.
func (r Result) Speedup(other Result) float64 {
	ratios := make([]float64, len(r.Rounds))
	for i, ns := range r.Rounds {
		ratios[i] = other.Rounds[i] / ns
	}
	return median(ratios)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
