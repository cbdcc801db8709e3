package markov

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A vector holds a chance for each state.
type vector struct {
	p       []float64
	support []int32 // the states whose chance is not 0
}

// A walk follows the distribution of the state, roll by roll, and notices when
// it starts to repeat, so that any number of rolls is within reach.
type walk struct {
	c      *Chain
	now    vector
	rolls  int
	mark   vector // now, as it was after markAt rolls
	markAt int

	tolerance float64 // of repeats
	sparse    *sparseFlow
	work      float64 // of all steps so far
	lastWork  float64
}

// Exactly is the tolerance of a walk whose results count as exact.
const Exactly = 1e-11

func (c *Chain) walk(tolerance float64) *walk {
	start := func() vector {
		v := vector{make([]float64, c.states), []int32{0}}
		v.p[0] = 1
		return v
	}
	return &walk{c: c, now: start(), mark: start(), tolerance: tolerance}
}

// step rolls once. With hits, it goes on with only the part that missed, and
// returns the parts that hit and that missed.
func (w *walk) step(hits []float64) (hit, missed float64) {
	c, now, spent := w.c, &w.now, w.c.budget.spent
	if w.rolls >= 2*w.markAt {
		copy(w.mark.p, now.p)
		w.mark.support, w.markAt = append(w.mark.support[:0], now.support...), w.rolls
	}
	// Those who keep missing tend to move together, as along a counter of misses.
	if hits != nil && 8*len(now.support) < c.states {
		if w.sparse == nil {
			w.sparse = c.sparseFlow()
		}
		hit = w.sparse.flow(now, hits)
		for _, s := range now.support {
			missed += now.p[s]
		}
		for _, s := range now.support {
			now.p[s] /= missed
		}
	} else {
		c.budget.Spend(2 * c.states)
		var to []float64
		hit, to = c.Flow(now.p, hits)
		missed = Normalize(now.p, to)
		now.support = now.support[:0]
		for s, p := range now.p {
			if p > 0 {
				now.support = append(now.support, int32(s))
			}
		}
	}
	w.rolls++
	w.lastWork = c.budget.spent - spent
	w.work += w.lastWork
	return hit, missed
}

// repeats reports whether the rolls since the mark repeat from now on: whether
// every state, however rare, is as likely as it was then. Only a mark that lies
// a third of the walk back counts, since a slow drift hides in a short gap.
func (w *walk) repeats() bool {
	if w.rolls == 0 || 2*w.rolls < 3*w.markAt {
		return false
	}
	for _, support := range [][]int32{w.now.support, w.mark.support} {
		for i, s := range support {
			if !near(w.now.p[s], w.mark.p[s], w.tolerance) {
				w.c.budget.Spend(i)
				return false
			}
		}
	}
	return true
}

// shouldLeap reports whether to reach n rolls by squaring a matrix. The walk
// first gets as much work as that would take, since it may end much sooner.
func (w *walk) shouldLeap(n float64) bool {
	states, left := float64(w.c.states), w.c.budget.left()
	if w.work < min(squaringCost(states), MaxWork/1000) {
		return false
	}
	leap := squaringCost(states)*math.Log2(n) + states*float64(w.c.size()+2*w.c.states)
	return leap < (n-float64(w.rolls))*w.lastWork && leap < left && w.work >= min(leap, left-leap)/2
}

// Visits returns how many of the next n rolls start in each state, on average.
// A fraction of n counts as that part of one more roll.
func (c *Chain) Visits(n, tolerance float64) []float64 {
	w := c.walk(tolerance)
	n, part := math.Modf(n)
	total, recent := make([]float64, c.states), make([]float64, c.states)
	for settled := false; n > 0; n-- {
		if !settled && w.repeats() {
			gap := float64(w.rolls - w.markAt)
			rest := math.Mod(n, gap)
			floats.AddScaled(total, (n-rest)/gap, recent)
			if n, settled = rest, true; n == 0 {
				break
			}
		}
		if !settled && w.shouldLeap(n+float64(w.rolls)) {
			floats.AddScaled(total, 1, c.powers(nil).visits(w.now.p, n)) // and moves w.now.p on
			break
		}
		if w.rolls >= 2*w.markAt { // the mark is about to move
			floats.AddScaled(total, 1, recent)
			clear(recent)
		}
		floats.AddScaled(recent, 1, w.now.p)
		w.step(nil)
	}
	floats.AddScaled(total, 1, recent)
	floats.AddScaled(total, part, w.now.p)
	return total
}

// A series is the running sum of one number a roll, worked out on demand.
type series struct {
	*walk
	next func() float64 // steps the walk and returns that roll's number
	sums []float64      // sums[n] is that of the first n rolls
	// Once the walk repeats, the sum of one round.
	round   float64
	settled bool
}

// extend works towards n rolls while goOn allows. It reports whether sum can
// then be asked for n.
func (s *series) extend(n float64, goOn func() bool) bool {
	for !s.settled && float64(s.rolls) < n {
		if !goOn() {
			return false
		}
		s.c.budget.Spend(4 * ExpCost)
		CheckValues(s.rolls)
		x := s.next()
		if s.rolls == s.markAt+1 {
			s.round = 0
		}
		s.round += x
		s.sums = append(s.sums, s.sums[s.rolls-1]+x)
		s.settled = s.repeats()
	}
	return true
}

func (s *series) sum(n float64) float64 {
	if n <= float64(s.rolls) {
		return s.sums[int(n)]
	}
	n -= float64(s.markAt)
	gap := float64(s.rolls - s.markAt)
	rest := math.Mod(n, gap)
	return s.sums[s.markAt+int(rest)] + (n-rest)/gap*s.round
}

// certain is a logarithm of the chance of missing that rounds the chance of a
// hit to 1.
const certain = -40

// Survival returns a function that gives the logarithm of the chance that the
// next n rolls all miss, or some number so low that a hit is certain.
func (c *Chain) Survival(hits []float64) func(n float64) float64 {
	s := &series{walk: c.walk(Exactly), sums: []float64{0}}
	s.next = func() float64 { return logMiss(s.step(hits)) }
	var leaps *powers
	return func(n float64) float64 {
		over := func() bool { return s.sums[s.rolls] < certain }
		switch {
		case s.extend(n, func() bool { return !over() && leaps == nil && !s.shouldLeap(n) }):
			return s.sum(n)
		case over():
			return s.sums[s.rolls]
		case leaps == nil:
			leaps = c.powers(hits)
		}
		return s.sums[s.rolls] + leaps.survival(s.now.p, n-float64(s.rolls))
	}
}

// logMiss returns the logarithm of missed, which is 1-hit, from whichever of
// the two is more precise.
func logMiss(hit, missed float64) float64 {
	if hit < 0.5 {
		return math.Log1p(-hit)
	}
	return math.Log(missed)
}

// ChanceAt returns a function that gives the chance that the roll after n others
// hits, to an absolute precision of about n·1e-16.
func (c *Chain) ChanceAt(hits []float64) func(n float64) float64 {
	s := &series{walk: c.walk(Exactly), sums: []float64{0}}
	s.next = func() float64 {
		hit, _ := c.Flow(s.now.p, hits)
		s.step(nil)
		return hit
	}
	return func(n float64) float64 {
		s.extend(n+1, func() bool { return true })
		return s.sum(n+1) - s.sum(n)
	}
}
