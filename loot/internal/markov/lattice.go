package markov

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Lattice is a chain of counts that start at 0 and stop at a top. Each roll
// adds to them, independently of all other rolls. It hits once all are at the top.
//
// A state has the counts for its digits, in base top+1. As the sum of two runs of
// rolls is a convolution, a Lattice needs no edges, and can double a run at once.
type Lattice struct {
	budget *Budget
	base   int
	gains  []int                 // the states that the first roll can lead to
	after  map[float64][]float64 // the distribution after so many rolls

	stepwise bool      // rolling one by one is less work than doubling
	now      []float64 // if so, the distribution after the last of
	logMiss  []float64 // these rolls
	mean     float64
}

// NewLattice takes the chance of each state after one roll, and the states that
// are possible then, even if their chance has rounded to 0.
func NewLattice(b *Budget, top int, roll []float64, gains []int) *Lattice {
	l := &Lattice{budget: b, base: top + 1, gains: gains, after: map[float64][]float64{1: roll}}
	l.mean = l.meanWait()

	// Both ways have to reach some five times the mean.
	rolls, size := 5*l.mean, float64(len(roll))
	products := math.Pow(float64(l.base*(l.base+1)/2), float64(l.digits()))
	l.stepwise = rolls*size*float64(len(gains)) < 3*math.Log2(rolls)*products
	l.now, l.logMiss = make([]float64, len(roll)), []float64{0}
	l.now[0] = 1
	return l
}

func (l *Lattice) size() int { return len(l.after[1]) }

func (l *Lattice) digits() (n int) {
	for unit := 1; unit < l.size(); unit *= l.base {
		n++
	}
	return n
}

// add returns the sum of two states.
func (l *Lattice) add(a, b int) (sum int) {
	if l.base == 2 {
		return a | b
	}
	for unit := 1; a+b > 0; a, b, unit = a/l.base, b/l.base, unit*l.base {
		sum += unit * min(a%l.base+b%l.base, l.base-1)
	}
	return sum
}

// backwards returns a value of state 0, given how that of a state follows from
// those of the higher ones. The last state's is 0.
func (l *Lattice) backwards(valueOf func(state int, values []float64) float64) float64 {
	cost := 2 * len(l.gains)
	if l.base > 2 {
		cost *= 4 * l.digits()
	}
	l.budget.Require(float64(cost) * float64(l.size()))
	values := make([]float64, l.size())
	for s := l.size() - 2; s >= 0; s-- {
		l.budget.Spend(cost)
		values[s] = valueOf(s, values)
	}
	return values[0]
}

func (l *Lattice) meanWait() float64 {
	roll := l.after[1]
	return l.backwards(func(s int, mean []float64) float64 {
		sum, leaving := 1.0, 0.0
		for _, gain := range l.gains {
			if to, p := l.add(s, gain), roll[gain]; to != s && p > 0 {
				sum, leaving = sum+p*mean[to], leaving+p
			}
		}
		return sum / leaving
	})
}

// MeanWait returns the mean number of rolls to the hit, or +Inf if it never comes.
func (l *Lattice) MeanWait() float64 { return l.mean }

// Most returns the most rolls that the hit can take, or +Inf.
func (l *Lattice) Most() float64 {
	return l.backwards(func(s int, most []float64) (longest float64) {
		for _, gain := range l.gains {
			to := l.add(s, gain)
			if to == s {
				return math.Inf(1)
			}
			longest = max(longest, most[to])
		}
		return longest + 1
	})
}

// Survival is like the function that [Chain.Survival] returns.
func (l *Lattice) Survival(n float64) float64 {
	if n == 0 || math.IsInf(l.mean, 1) {
		return 0
	}
	if !l.stepwise {
		return logUnfinished(l.distribution(n))
	}
	for rolls := len(l.logMiss) - 1; float64(rolls) < n && l.logMiss[rolls] >= certain; rolls++ {
		l.now = l.sum(l.after[1], l.now)
		l.logMiss = append(l.logMiss, logUnfinished(l.now))
	}
	return l.logMiss[int(min(n, float64(len(l.logMiss)-1)))]
}

func logUnfinished(distribution []float64) float64 {
	last := len(distribution) - 1
	return logMiss(distribution[last], floats.Sum(distribution[:last]))
}

// distribution splits off the lowest bit of n, so that a bisection, which sets
// one bit after another, takes one convolution for each.
func (l *Lattice) distribution(n float64) []float64 {
	d, ok := l.after[n]
	if !ok {
		fraction, exp := math.Frexp(n)
		low := math.Ldexp(1, exp-53+bits.TrailingZeros64(uint64(fraction*(1<<53))))
		if low == n {
			low /= 2
		}
		d = l.sum(l.distribution(low), l.distribution(n-low))
		l.after[n] = d
		CheckValues(len(l.after) * len(d))
	}
	return d
}

// sum returns the distribution of the sum of two independent states. It is
// quickest if a has many zeros.
func (l *Lattice) sum(a, b []float64) []float64 {
	sum := make([]float64, len(a))
	l.convolve(sum, a, b, make([]float64, len(a)))
	Normalize(sum, sum) // or each doubling would double the error in the total
	return sum
}

// convolve adds to dst, taking the slices apart by their highest digit. Each
// part i of a meets the parts of b below top−i one by one, and all the others at
// once, in their sum: those lead to the top.
func (l *Lattice) convolve(dst, a, b, scratch []float64) {
	top, n := l.base-1, len(a)/l.base
	l.budget.Spend(2*len(a) + 4)
	if n == 1 {
		tail := 0.0
		for i, p := range a {
			if tail += b[top-i]; p > 0 {
				l.budget.Spend(top - i)
				floats.AddScaled(dst[i:top], p, b[:top-i])
				dst[top] += p * tail
			}
		}
		return
	}
	tail, scratch := scratch[:n], scratch[n:]
	clear(tail)
	for i := range l.base {
		floats.AddScaled(tail, 1, b[(top-i)*n:][:n])
		part := a[i*n:][:n]
		if !slices.ContainsFunc(part, func(p float64) bool { return p > 0 }) {
			continue
		}
		for j := range top - i {
			l.convolve(dst[(i+j)*n:][:n], part, b[j*n:][:n], scratch)
		}
		l.convolve(dst[top*n:], part, tail, scratch)
	}
}
