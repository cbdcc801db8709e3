package plan

import (
	"math"

	"github.com/alias/alias/loot/internal/expr"
)

// Eval returns the value, or NaN if it is undefined.
func (v *Value) Eval(env expr.Env) float64 {
	if v.Expr == nil {
		return v.Const
	}
	return v.Expr.Eval(env)
}

func clamp(x, most float64) float64 {
	if x > most {
		return most
	}
	if x > 0 {
		return x
	}
	return 0
}

// Pass returns the chance that the gate lets a roll through: 0 if its
// condition is false.
func (g *Gate) Pass(env expr.Env) (float64, error) {
	when := g.When.Eval(env)
	if when == 0 {
		return 0, nil
	}
	if math.IsNaN(when) {
		return 0, g.When.Expr.Undefined()
	}
	chance := g.Chance.Eval(env)
	if math.IsNaN(chance) {
		return 0, g.Chance.Expr.Undefined()
	}
	return clamp(chance, 1), nil
}

// A Candidate is an entry that is there.
type Candidate struct {
	Index  int     // in Group.Entries
	Value  float64 // its chance or weight with the variables applied, before pity
	Share  float64 // set by Shares
	Forced bool    // by its track; set by Shares
}

// Open appends to dst the entries that are there. A group that is rolled zero
// times is not opened, and so cannot fail.
func (g *Group) Open(dst []Candidate, env expr.Env) ([]Candidate, error) {
	for i := range g.Entries {
		e := &g.Entries[i]
		when := e.When.Eval(env)
		if when == 0 {
			continue
		}
		if math.IsNaN(when) {
			return nil, e.When.Expr.Undefined()
		}
		value := e.Value.Const
		if e.Value.Expr != nil {
			if value = e.Value.Expr.Eval(env); math.IsNaN(value) {
				return nil, e.Value.Expr.Undefined()
			}
			value = clamp(value, e.most())
		}
		dst = append(dst, Candidate{Index: i, Value: value})
	}
	return dst, nil
}

// Base returns e's chance or weight with the variables applied, as if it were
// there. It is 0 if that is undefined.
func (e *Entry) Base(env expr.Env) float64 { return clamp(e.Value.Eval(env), e.most()) }

func (e *Entry) most() float64 {
	if e.Weighted {
		return math.MaxFloat64
	}
	return 1
}

// Takes reports whether a hit removes e from the group's later rolls.
func (g *Group) Takes(e *Entry) bool { return g.Unique && !e.IsNothing() }

// Take returns the candidates for the next roll, after there[hit] has hit.
// It works in place. When none is left, the group's rolls stop.
func (g *Group) Take(there []Candidate, hit int) []Candidate {
	if !g.Takes(&g.Entries[there[hit].Index]) {
		return there
	}
	for i := hit + 1; i < len(there); i++ {
		there[i-1] = there[i]
	}
	return there[:len(there)-1]
}

// Shares sets each candidate's Share to the chance that it hits in one roll.
// In Pick and First one hits at most, and none is the chance that none does.
// In All the candidates hit independently, and none is 0.
// The counters may be nil if the group has no pity.
func (g *Group) Shares(there []Candidate, counters []int64) (none float64) {
	forced := None
	for i := range there {
		c := &there[i]
		c.Share = c.Value
		e := &g.Entries[c.Index]
		if e.Track == nil {
			continue
		}
		counter := counters[e.Track.Slot]
		switch c.Forced = e.Track.Forces(counter); {
		case !c.Forced:
			c.Share = e.Effective(c.Value, counter)
		case g.Mode == All:
			c.Share = 1
		case forced == None:
			forced = i
		}
	}
	if g.Mode == All {
		return 0
	}
	if forced != None {
		g.force(there, forced)
		return 0
	}
	if g.Mode == First {
		return g.tryInOrder(there)
	}
	left, weight := g.takeChances(there)
	if weight == 0 {
		return left
	}
	g.divide(there, left, weight)
	return 0
}

// force gives there[forced] all that the higher tiers leave: those are the
// earlier entries with both a track and a chance.
func (g *Group) force(there []Candidate, forced int) {
	for i := range there {
		if e := &g.Entries[there[i].Index]; i >= forced || e.Track == nil || e.Weighted {
			there[i].Share = 0
		}
	}
	if g.Mode == First {
		there[forced].Share = g.tryInOrder(there[:forced])
	} else {
		there[forced].Share, _ = g.takeChances(there[:forced])
	}
}

// exact reports whether the candidate's chance is still the constant that was
// written, so that e.Low applies.
func (c *Candidate) exact(e *Entry) bool { return e.Value.Expr == nil && c.Share == e.Value.Const }

// tryInOrder turns chances into the shares of First, and returns what is left.
func (g *Group) tryInOrder(there []Candidate) (left float64) {
	left = 1
	for i := range there {
		c := &there[i]
		miss := 1 - c.Share
		if e := &g.Entries[c.Index]; c.exact(e) {
			miss -= e.Low
		}
		c.Share = float64(c.Share * left)
		left = float64(left * miss)
	}
	return left
}

// takeChances cuts each chance down to what earlier ones leave. It returns what
// they all leave, and the sum of the weights.
//
// The remainder is kept in two floats, and counts as zero once it is within the
// rounding of the chances taken. So twenty of 5% leave nothing, while
// 99.9999999999% leaves 1e-12 to full precision.
func (g *Group) takeChances(there []Candidate) (left, weight float64) {
	high, low, noise := 1.0, 0.0, 0.0
	for i := range there {
		c := &there[i]
		e := &g.Entries[c.Index]
		if e.Weighted {
			weight += c.Share
			continue
		}
		if c.Share == 0 {
			continue
		}
		chance := c.Share
		if c.exact(e) {
			noise += 0x1p-100
			low -= e.Low
		} else {
			noise += float64(chance * 0x1p-51)
		}
		if chance > high {
			c.Share = high
		}
		rest := high - chance
		low += (high - rest) - chance
		high = rest + low
		low -= high - rest
		if high <= noise {
			high, low = 0, 0
		}
	}
	return high, weight
}

// divide shares left among the weighted candidates, whose weights sum to total.
func (g *Group) divide(there []Candidate, left, total float64) {
	scale := 1.0
	if total > math.MaxFloat64 {
		scale, total = 0x1p-64, 0
		for _, c := range there {
			if g.Entries[c.Index].Weighted {
				total += float64(c.Share * scale)
			}
		}
	}
	for i := range there {
		if c := &there[i]; g.Entries[c.Index].Weighted {
			c.Share = float64(float64(c.Share*scale) / total * left)
		}
	}
}

// Advance updates the counters after one roll. The hits are indexes into there.
// Nested tables roll after it.
func (g *Group) Advance(there []Candidate, hits []int, counters []int64) {
	for _, c := range there {
		if t := g.Entries[c.Index].Track; t != nil {
			t.Rise(counters)
		}
	}
	for _, hit := range hits {
		if t := g.Entries[there[hit].Index].Track; t != nil {
			t.Reset(counters)
		}
	}
}
