package odds

import (
	"context"
	"errors"
	"math"
	"slices"
)

// ErrUnknownItem is wrapped by the error for an item, or a target of a [Goal],
// that the table never names.
var ErrUnknownItem = errors.New("unknown item")

// A Wait says how many rolls it takes to get an item at least once. Each field
// is a whole number, or +Inf if no number of rolls is enough.
type Wait struct {
	P50, P90, P99 float64 // the fewest rolls that give a chance of 50%, 90% and 99%
	Most          float64 // the rolls that guarantee it
}

// WaitFor returns the rolls that the player needs for an item, or for any item with
// a tag as in a [Goal]. [WaitForGoal] also takes sets and several copies.
func WaitFor(ctx context.Context, q Query, item string) (w Wait, err error) {
	err = q.run(ctx, func(m *model, table int) {
		m.aimAt(table, Goal{Targets: []string{item}})
		w = m.wait(m.open(table))
	})
	return w, err
}

// survivals are independent ways to get something. Each gives the logarithm of
// the chance that n rolls all miss it: see markov.Chain.Survival.
type survivals []func(n float64) float64

func (s survivals) at(n float64) (sum float64) {
	for i := 0; i < len(s) && n > 0; i++ {
		sum += s[i](n)
	}
	return sum
}

func (y marginals) survivals() (s survivals) {
	for _, g := range y {
		s = append(s, func(n float64) float64 { return n * math.Log1p(-g.hit) })
	}
	return s
}

// waysTo returns the odds of the aim in the parts where they are the same at
// every roll, and its subchains in the others.
func (m *model) waysTo(parts []*table) (fixed marginals, chains []subchain) {
	for _, part := range parts {
		plain, all := m.subchains(part)
		fixed, chains = append(fixed, plain...), append(chains, all...)
	}
	return fixed, chains
}

func (m *model) wait(root *table) Wait {
	fixed, chains := m.waysTo(m.independent(root))
	ways, most := fixed.survivals(), math.Inf(1)
	if slices.ContainsFunc(fixed, func(g marginal) bool { return g.sure }) {
		most = 1
	}
	for _, s := range chains {
		c := m.refine(s, m.limits(s), func(c *chain) ([]float64, float64) {
			if c.partial { // a long track: this is far less work than a walk along it
				if mean, through := c.MeanWait(c.hits(aim, nil)); !math.IsInf(mean, 1) {
					return through, 1 / mean
				}
			}
			return c.whileWaiting()
		})
		ways, most = append(ways, c.Survival(c.hits(aim, nil))), min(most, m.most(s, c, aim))
	}
	return waitOf(ways, most)
}

func (m *model) meanWait(root *table) float64 {
	switch fixed, chains := m.waysTo([]*table{root}); {
	case len(chains) > 0:
		_, mean := m.solveMean(chains[0])
		return mean
	case len(fixed) > 0:
		return 1 / fixed[0].hit
	}
	return math.Inf(1)
}

// whileWaiting is a measure for model.refine, over the rolls that 99% of the
// players need for an item that may never come.
func (c *chain) whileWaiting() (through []float64, smallest float64) {
	if c.partial { // the item may lie beyond any of the limits
		return slices.Repeat([]float64{1}, c.Nodes()), 0
	}
	if len(c.cut) == 0 || c.sources[aim] == nil {
		return nil, 0
	}
	survival := c.Survival(c.hits(aim, nil))
	rolls := survivals{survival}.rollsFor(0.99)
	if rolls > farthest { // only the rolls that can still hit matter
		ever := survival(farthest)
		rolls = firstWhole(func(n float64) bool { return survival(n) <= ever*(1-1e-12) })
	}
	return c.Through(c.Visits(rolls, roughly)), 0.5
}

// farthest is the number of rolls that counts as never.
const farthest = 1e250

func waitOf(ways survivals, most float64) Wait {
	return Wait{ways.rollsFor(0.5), ways.rollsFor(0.9), ways.rollsFor(0.99), most}
}

func (s survivals) rollsFor(chance float64) float64 {
	// The slack lets a tie count: two rolls at 90% do give 99%.
	goal := math.Log1p(-chance) * (1 - 1e-13)
	return firstWhole(func(n float64) bool { return s.at(n) <= goal })
}

// firstWhole returns the least positive whole number from which on ok holds.
func firstWhole(ok func(float64) bool) float64 {
	lo, hi := 0.0, 1.0
	for ; !ok(hi); lo, hi = hi, 2*hi {
		if hi > farthest {
			return math.Inf(1)
		}
	}
	for {
		mid := math.Floor(lo + (hi-lo)/2)
		switch {
		case mid == lo || mid == hi:
			return hi
		case ok(mid):
			hi = mid
		default:
			lo = mid
		}
	}
}
