// Package timing measures rival pieces of work side by side.
package timing

import (
	"sync"
	"time"
)

// A Case is one piece of work to time.
type Case struct {
	Name string
	Ops  int // how many operations one Run performs
	Run  func()
	// Others are like Run, and run at the same time, each on a goroutine of its own.
	Others []func()
	// Around, if set, is given each series of runs to call, so that a setting can hold meanwhile.
	Around func(runs func())
}

// Within calls runs in the case's setting.
func (c Case) Within(runs func()) {
	if c.Around == nil {
		runs()
		return
	}
	c.Around(runs)
}

// A Race times cases in turn, round after round. Noise that lasts longer than a
// round then falls on all alike.
type Race struct {
	Results []Result // one for each case
	cases   []Case
	repeats []int
}

// NewRace prepares to run each case for about slice at a go, or for longer if
// the clock is too coarse for that.
func NewRace(cases []Case, slice time.Duration) *Race {
	slice = max(slice, 20*clockTick())
	r := &Race{cases: cases}
	for _, c := range cases {
		r.Results = append(r.Results, Result{Name: c.Name})
		r.repeats = append(r.repeats, c.calibrate(slice))
	}
	return r
}

// Round times each case once more.
func (r *Race) Round() {
	for i, c := range r.cases {
		// The case before has left its own data in the caches.
		c.repeat(r.repeats[i] / 2)
		elapsed := c.repeat(r.repeats[i])
		ops := float64(r.repeats[i]) * float64(c.Ops) * float64(1+len(c.Others))
		r.Results[i].Rounds = append(r.Results[i].Rounds, float64(elapsed)/ops)
	}
}

// Settling returns a slice long enough for a table of n items to settle into the caches.
func Settling(n int) time.Duration { return min(time.Duration(n)*40, 60*time.Millisecond) }

// Spreading is a slice long enough for goroutines: the system can take
// milliseconds to move one to another core.
const Spreading = 60 * time.Millisecond

// clockTick returns the least time that the clock can show, which on Windows may be a millisecond.
var clockTick = sync.OnceValue(func() time.Duration {
	tick := time.Hour
	for range 3 {
		start, elapsed := time.Now(), time.Duration(0)
		for elapsed == 0 {
			elapsed = time.Since(start)
		}
		tick = min(tick, elapsed)
	}
	return tick
})

// calibrate returns how many runs of c take about slice.
func (c Case) calibrate(slice time.Duration) int {
	for n := 1; ; n *= 2 {
		if elapsed := c.repeat(n); elapsed >= slice/2 {
			// The first figure may have held a pause, or the first touch of the memory.
			elapsed = min(elapsed, c.repeat(n))
			if elapsed >= slice/4 {
				return max(1, int(float64(n)*float64(slice)/float64(elapsed)))
			}
		}
	}
}

func (c Case) repeat(n int) (elapsed time.Duration) {
	loop := func(run func()) {
		for range n {
			run()
		}
	}
	c.Within(func() {
		start := time.Now()
		var others sync.WaitGroup
		for _, run := range c.Others {
			others.Add(1)
			go func() {
				defer others.Done()
				loop(run)
			}()
		}
		loop(c.Run)
		others.Wait()
		elapsed = max(time.Since(start), 1) // a coarse clock may not have moved
	})
	return elapsed
}
