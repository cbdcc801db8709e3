package odds

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// uniqueOdds returns the marginals of a unique group.
func (m *model) uniqueOdds(g *group) marginals {
	weightsOnly := true
	for _, c := range g.there {
		e := &g.Entries[c.Index]
		weightsOnly = weightsOnly && e.Weighted && e.Track == nil
	}
	if weightsOnly && manySubsets(g) {
		return m.byClocks(g, g.there, g.rolls).gate(g.pass)
	}
	return m.subsets(g, manySubsets(g))
}

// subsets returns the marginals of a unique group by going through every set of
// entries that it can have taken. With pooling, its weights go by clocks instead.
func (m *model) subsets(g *group, pooling bool) marginals {
	c := m.build(subchain{root: &table{pass: 1, groups: []*group{g}}, unpooled: !pooling}, nil)
	y := c.perRoll([]float64{1})
	for i := range y {
		if y[i].hit > 1-1e-9 && len(c.Missable(c.sure(y[i].item))) == 0 {
			y[i].hit, y[i].sure = 1, true
		}
	}
	return y
}

// manySubsets reports whether clocks are cheaper than going through every set
// of entries that a unique group can have taken.
func manySubsets(g *group) bool {
	const enough = 5000
	n, subsets, steps := float64(len(g.there)), 1.0, 0.0
	for taken := 0.0; taken < float64(g.rolls.Max) && steps <= enough; taken++ {
		steps += subsets * n * (float64(g.rolls.Max) - taken)
		subsets = max(1, subsets*(n-taken)/(taken+1))
	}
	return steps > enough
}

// clocks are exponential clocks, which give the odds of unique picks by weight
// without listing subsets.
//
// Let each entry ring once, after an exponential time with its weight as the
// rate, and let "nothing" ring for ever at its rate. The rings come in the same
// order as the picks. So an entry is among the first k picks with chance
//
//	∫ w·exp(−w·t) · P(fewer than k others have rung by t) dt.
//
// The others ring independently, so their count is a product of polynomials.
type clocks struct {
	logRate []float64 // of each entry, as a part of the total
	logIdle float64   // of nothing
	more    []float64 // more[j] is the chance that there are over j picks
	step    float64   // of the integral

	// At the current time:
	rung, silent []float64 // the chance that each entry has rung, or not
	ringing      []float64 // its density, times the step of the integral
	idle         []float64 // the distribution of the rings of nothing
}

// firstTime is where the integral starts: at 1e-20 of the time to the first ring.
const firstTime = -3.75

// A stake is the chance that a hit on an entry drops some item.
type stake struct {
	entry int
	hit   float64
}

// byClocks returns the marginals of unique picks among weighted entries without tracks.
func (m *model) byClocks(g *group, members []plan.Candidate, picks plan.Range) marginals {
	r, entries := m.newClocks(g, members, picks)
	items := tally{m: m}
	var stakes [][]stake // by item
	var sure []int
	var buf marginals
	held := 0
	for i, index := range entries {
		y := m.entryOdds(g, index, &buf)
		held += len(y)
		markov.CheckValues(held)
		for _, one := range y {
			at := items.find(one.item)
			if at == len(stakes) {
				stakes, sure = append(stakes, nil), append(sure, 0)
			}
			stakes[at] = append(stakes[at], stake{i, one.hit})
			if one.sure {
				sure[at]++
			}
		}
	}
	if len(stakes) == 0 {
		return nil
	}

	picked, hits := r.integrate(m.Budget, stakes)
	for i, index := range entries {
		for _, one := range m.entryOdds(g, index, &buf) {
			items.items[items.find(one.item)].mean += picked[i] * one.mean
		}
	}
	for at := range items.items {
		avoidable := !math.IsInf(r.logIdle, -1) || int64(len(entries)-sure[at]) >= picks.Min
		items.items[at].hit, items.items[at].sure = hits[at], sure[at] > 0 && !avoidable
	}
	return items.total()
}

// newClocks also returns the entries that take part, by index in the group.
func (m *model) newClocks(g *group, members []plan.Candidate, picks plan.Range) (*clocks, []int) {
	var largest, total, idle float64
	for _, c := range members {
		largest = max(largest, c.Value)
	}
	if largest == 0 {
		return nil, nil
	}
	for _, c := range members {
		total += c.Value / largest
	}
	r := &clocks{logIdle: math.Inf(-1)}
	logTotal := logOf(largest) + math.Log(total)
	var entries []int
	for _, c := range members {
		switch {
		case c.Value == 0:
		case g.Entries[c.Index].IsNothing():
			idle += c.Value / largest
			r.logIdle = max(logOf(c.Value)-logTotal, math.Log(idle/total))
		default:
			entries = append(entries, c.Index)
			r.logRate = append(r.logRate, logOf(c.Value)-logTotal)
		}
	}
	n, k := len(entries), picks.Max
	if math.IsInf(r.logIdle, -1) {
		k = min(k, int64(n))
	}
	r.step = min(0.125, 0.5/math.Sqrt(float64(k)))
	// The integral runs at least until the first ring is due. Refuse at once if that is too much.
	m.Require(-firstTime / r.step * 3 * float64(n+1) * float64(k))
	r.more = make([]float64, k)
	for j := range r.more {
		r.more[j] = min(1, float64(picks.Max-int64(j))/float64(picks.Max-picks.Min+1))
	}
	r.rung, r.silent, r.ringing = make([]float64, n), make([]float64, n), make([]float64, n)
	r.idle = make([]float64, k)
	return r, entries
}

// logOf is math.Log, which on amd64 is wrong for subnormal numbers.
func logOf(x float64) float64 {
	frac, exp := math.Frexp(x)
	return math.Log(frac) + float64(exp)*math.Ln2
}

// integrate returns the chance that each entry is picked, and that each item drops.
//
// It uses the trapezoid rule in s, with t = exp(s − exp(−s)). The integrand is
// then analytic and dies doubly exponentially at both ends, so the error falls
// exponentially with the step: at this one it is lost in rounding.
func (r *clocks) integrate(b *markov.Budget, stakes [][]stake) (picked, hits []float64) {
	n, k := len(r.rung), len(r.more)
	picked, hits = make([]float64, n), make([]float64, len(stakes))
	later := make([]float64, n*(k+1))
	before, first, stake := make([]float64, k), make([]float64, k), make([]float64, n)
	for i, done := 0, false; !done; i++ {
		b.Spend(n*(3*k+3*markov.ExpCost) + 3*markov.ExpCost*k)
		s := firstTime + float64(i)*r.step
		r.setTime(s-math.Exp(-s), r.step*(1+math.Exp(-s)))
		done = r.addPicked(picked, before, later)
		for at, list := range stakes {
			if len(list) > 1 {
				b.Spend(2 * n * (k + 1))
				hits[at] += r.firstDrop(list, stake, before, first)
			}
		}
	}
	for at, list := range stakes {
		if len(list) == 1 {
			hits[at] = picked[list[0].entry] * list[0].hit
		}
	}
	return picked, hits
}

func (r *clocks) setTime(logTime, width float64) {
	const never = 7 // exp(-exp(7)) is zero
	for e, logRate := range r.logRate {
		x := math.Exp(min(logRate+logTime, never))
		r.rung[e], r.silent[e] = -math.Expm1(-x), math.Exp(-x)
		r.ringing[e] = x * r.silent[e] * width
	}
	logMean := r.logIdle + logTime
	mean := math.Exp(logMean)
	r.idle[0] = math.Exp(-mean)
	for j := 1; j < len(r.idle); j++ {
		logFactorial, _ := math.Lgamma(float64(j + 1))
		r.idle[j] = math.Exp(float64(j)*logMean - mean - logFactorial)
	}
}

// addPicked adds the chance that each entry rings now and is picked. It reports
// whether all later times together can add nothing more.
func (r *clocks) addPicked(picked, before, later []float64) (done bool) {
	n, k := len(r.rung), len(r.more)
	// Row e of later has the chance that a pick is left, given that j have gone
	// to earlier entries and the entries after e have taken theirs.
	copy(later[(n-1)*(k+1):], r.more)
	for e := n - 1; e > 0; e-- {
		row, above := later[e*(k+1):][:k+1], later[(e-1)*(k+1):][:k]
		for j := range above {
			above[j] = markov.Flush(r.silent[e]*row[j] + r.rung[e]*row[j+1])
		}
	}
	copy(before, r.idle)
	done = true
	for e := range n {
		room := floats.Dot(before, later[e*(k+1):][:k])
		picked[e] += r.ringing[e] * room
		done = done && r.silent[e]*room <= 1e-17*picked[e]
		multiply(before, r.silent[e], r.rung[e])
	}
	return done
}

// firstDrop returns the chance that an item of several entries first drops now.
// The other arguments are scratch space, and hit must be all zeros.
func (r *clocks) firstDrop(stakes []stake, hit, missed, first []float64) float64 {
	for _, s := range stakes {
		hit[s.entry] = s.hit
	}
	copy(missed, r.idle)
	clear(first)
	for e, h := range hit {
		multiply(first, r.silent[e], r.rung[e]*(1-h))
		if h > 0 {
			floats.AddScaled(first, r.ringing[e]*h, missed)
		}
		multiply(missed, r.silent[e], r.rung[e]*(1-h))
	}
	clear(hit)
	return floats.Dot(first, r.more)
}

// multiply multiplies a polynomial by a + b·z, keeping its length.
func multiply(poly []float64, a, b float64) {
	lower := 0.0
	for j, c := range poly {
		poly[j], lower = markov.Flush(a*c+b*lower), c
	}
}
