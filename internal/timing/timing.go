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

// A Race times cases in turn, round after round. Noise that lasts longer than a
// round then falls on all alike.
type Race struct {
	Results []Result // one for each case
	cases   []Case
	repeats []int
}

// NewRace prepares to run each case for about slice at a go.
func NewRace(cases []Case, slice time.Duration) *Race {
	r := &Race{cases: cases}
	for _, c := range cases {
		r.Results = append(r.Results, Result{Name: c.Name})
		r.repeats = append(r.repeats, calibrate(c, slice))
	}
	return r
}

// Round times each case once more.
func (r *Race) Round() {
	for i, c := range r.cases {
		// The case before has left its own data in the caches.
		repeat(c, r.repeats[i]/2)
		elapsed := repeat(c, r.repeats[i])
		r.Results[i].Rounds = append(r.Results[i].Rounds, float64(elapsed)/float64(r.repeats[i])/float64(c.Ops))
	}
}

// Settling returns a slice long enough for a table of n items to settle into the caches.
func Settling(n int) time.Duration { return min(time.Duration(n)*40, 60*time.Millisecond) }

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
	return max(time.Since(start), 1) // a coarse clock may not have moved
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
