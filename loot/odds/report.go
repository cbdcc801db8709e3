package odds

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Confidence is the chance that all the intervals of a [Report] hold their
	// true values. So sound rules fail one run in 1,000 at most.
	Confidence = 0.999
	// Tolerance is the relative error that the verdict [Agrees] rules out.
	Tolerance = 0.05
)

// A Verdict says what a simulation has shown.
type Verdict int

// The verdicts.
const (
	TooFewRolls Verdict = iota // no sign of an error, but one of Tolerance could hide
	Agrees                     // the expected values are inside the intervals, and those within Tolerance
	Disagrees                  // an expected value is outside its interval
	Unchecked                  // exact odds are out of reach, or an audit has doubts
)

func (v Verdict) String() string {
	if v < TooFewRolls || v > Unchecked {
		return "Verdict(" + strconv.Itoa(int(v)) + ")"
	}
	return [...]string{"too few rolls to tell", "agrees", "disagrees", "unchecked"}[v]
}

// An Estimate sets an observed value beside the expected one.
type Estimate struct {
	Observed  float64
	Low, High float64 // an interval for the true value; see Confidence
	Expected  float64 // NaN if the verdict is Unchecked
}

// An Observation is what a simulation saw of one item.
type Observation struct {
	ID      string
	Hits    int64    // the rolls that dropped it, or with a Span the players who got it
	Chance  Estimate // of at least one, per roll
	Mean    Estimate // count per roll
	Verdict Verdict
}

// A Report is the result of a simulation.
type Report struct {
	Rolls   int64
	Players int // who shared the rolls
	Items   []Observation
	// Verdict is the worst of those of the items and the tags.
	Verdict Verdict
	// Limit says why the verdict is Unchecked. Otherwise it is nil.
	Limit *LimitError
	// Tags has an observation for each tag of the items.
	Tags []Observation
}

// Err returns nil if the verdict is [Agrees], and otherwise an error that names
// an item at fault. To pass over items that are too rare to check, compare the
// verdict with [Disagrees] instead.
func (r *Report) Err() error {
	if r.Limit != nil {
		return r.Limit
	}
	for i, o := range slices.Concat(r.Items, r.Tags) {
		if r.Verdict == Agrees || o.Verdict != r.Verdict {
			continue
		}
		if i >= len(r.Items) {
			o.ID = tagPrefix + o.ID
		}
		if o.Verdict == TooFewRolls && o.Mean.Expected == 0 {
			return fmt.Errorf("item %q: %v: in %d rolls no player's pity got far enough to drop it", o.ID, o.Verdict, r.Rolls)
		}
		what, e := "chance", o.Chance
		if e.verdict() != o.Verdict {
			what, e = "mean count", o.Mean
		}
		return fmt.Errorf("item %q: %v: its %s should be %.6g, and in %d rolls was %.6g (%.6g to %.6g)",
			o.ID, o.Verdict, what, e.Expected, r.Rolls, e.Observed, e.Low, e.High)
	}
	return nil
}

func (e Estimate) verdict() Verdict {
	const rounding = 1e-9
	switch {
	case e.Expected*(1+rounding) < e.Low || e.Expected*(1-rounding) > e.High:
		return Disagrees
	case e.Expected == 0: // and none was seen, as Low is 0
		return Agrees
	case e.Low > e.Expected*(1-Tolerance) && e.High < e.Expected*(1+Tolerance):
		return Agrees
	}
	return TooFewRolls
}

// bySeverity lists the verdicts from the best to the worst.
var bySeverity = []Verdict{Agrees, TooFewRolls, Unchecked, Disagrees}

// And returns the verdict on two things together, which is the worse of the two.
// From the best, they are Agrees, TooFewRolls, Unchecked and Disagrees.
func (v Verdict) And(w Verdict) Verdict {
	if slices.Index(bySeverity, w) > slices.Index(bySeverity, v) {
		return w
	}
	return v
}

// A subject is an item to observe, with what the rules say of it.
type subject struct {
	Item
	most float64 // no roll drops more than this
	pity bool    // its rolls depend on each other
	tag  bool    // it stands for all items with a tag; such subjects come last
}

// newReport sets the sample against the subjects, so that the intervals all
// hold but for the given risk. The expected values are ignored if limit is set,
// or if they are NaN.
func newReport(subjects []subject, s *sample, limit *LimitError, risk float64) *Report {
	r := &Report{Rolls: s.rolls, Players: s.players, Items: make([]Observation, len(subjects)), Verdict: Agrees, Limit: limit}
	intervals := len(subjects)
	for _, sub := range subjects {
		if s.mostOfTrial(sub.most) > 1 {
			intervals++
		}
	}
	j := newJudge(s, risk/float64(2*max(intervals, 1)))
	for i, sub := range subjects {
		o, seen := &r.Items[i], &s.items[i]
		o.ID, o.Hits = sub.ID, seen.hits
		if sub.pity {
			o.Chance = j.spread(float64(seen.hits), seen.hitRate, 1)
		} else {
			o.Chance = j.binomial(seen.hits)
		}
		if o.Mean = o.Chance; s.mostOfTrial(sub.most) > 1 || seen.count != float64(seen.hits) {
			o.Mean = j.spread(seen.count, seen.countRate, sub.most)
		}
		if limit != nil || math.IsNaN(sub.Mean) {
			o.Chance.Expected, o.Mean.Expected, o.Verdict = math.NaN(), math.NaN(), Unchecked
			r.Verdict = r.Verdict.And(Unchecked)
			continue
		}
		o.Chance.Expected, o.Mean.Expected = sub.Chance, sub.Mean
		o.Verdict = o.Chance.verdict().And(o.Mean.verdict())
		if sub.pity && sub.Mean == 0 { // it can drop, but no player rolled long enough
			o.Verdict = TooFewRolls
		}
		// What cannot happen, or must, is refuted by one roll.
		if sub.Mean == 0 && o.Hits > 0 || sub.Chance == 1 && o.Hits < s.rolls {
			o.Verdict = Disagrees
		}
		r.Verdict = r.Verdict.And(o.Verdict)
	}
	if at := slices.IndexFunc(subjects, func(s subject) bool { return s.tag }); at >= 0 {
		r.Items, r.Tags = r.Items[:at:at], r.Items[at:]
	}
	return r
}

// A judge makes intervals that each miss on either side with chance tail at most.
type judge struct {
	*sample
	tail    float64
	student float64
	known   map[int64]Estimate // binomial intervals, which are slow to find
}

func newJudge(s *sample, tail float64) *judge {
	j := &judge{sample: s, tail: tail, known: map[int64]Estimate{}}
	if s.players > 1 {
		// Fewer degrees of freedom only widen the interval, and keep gonum accurate.
		j.student = -distuv.StudentsT{Sigma: 1, Nu: float64(min(s.players-1, 1023))}.Quantile(tail)
	}
	return j
}

// binomial returns the interval of Clopper and Pearson, which is sound for any
// number of hits in independent rolls.
func (j *judge) binomial(hits int64) Estimate {
	e, ok := j.known[hits]
	if !ok {
		k, n := float64(hits), float64(j.rolls)
		e = Estimate{Observed: k / n, Low: j.lowest(k, n), High: 1 - j.lowest(n-k, n)}
		j.known[hits] = e
	}
	return e
}

// lowest returns the chance at which k or more hits in n rolls are as rare as
// the tail. It bisects, since the inverse in gonum loses its way at large n.
func (j *judge) lowest(k, n float64) float64 {
	lo, hi := 0.0, k/n
	for hi-lo > 1e-6*(k/n-lo) || hi-lo > 1e-6*hi {
		mid := (lo + hi) / 2
		if mid == lo || mid == hi {
			break
		}
		if mathext.RegIncBeta(k, n-k+1, mid) < j.tail {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// spread returns an interval from how the players differ. They are independent
// even where their rolls are not, so this holds under pity, whose variance is
// far below the binomial one.
//
// Student's interval alone fails on rare events: none may have been seen. So it
// is widened by as many rolls of the largest count as could have gone unseen.
func (j *judge) spread(total float64, rate moments, most float64) Estimate {
	n := float64(j.rolls)
	half := most * -math.Log(j.tail) / n
	if j.players > 1 {
		half += j.student * math.Sqrt(rate.squares/float64(j.players-1)/n)
	}
	mean := total / n
	return Estimate{Observed: mean, Low: max(0, mean-half), High: max(mean, min(j.mostOfTrial(most), mean+half))}
}
