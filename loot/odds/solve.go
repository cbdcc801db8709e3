package odds

import (
	"math"

	"github.com/alias/alias/loot/internal/markov"
)

// A counter that can grow for ever, or very far, is held to a limit. The limit
// starts low and doubles, until the rolls that it falsifies are too few to touch
// any result.
const (
	shortTop   = 1024 // tracks up to this long are followed to their end at once
	firstLimit = 128
)

// roughly is the tolerance of a walk that only has to judge the limits.
const roughly = 1e-3

// limits returns the limits to try first, by track.
func (m *model) limits(s subchain) map[int]int64 {
	limits := map[int]int64{}
	for slot := range s.slots.below(len(m.start)) {
		if limits[slot] = s.spans[slot].top; limits[slot] > shortTop {
			limits[slot] = min(limits[slot], min(m.start[slot], unbounded)+firstLimit)
		}
	}
	return limits
}

// refine builds the chain of a subchain, raising the limits in place as needed.
// The measure says how often each node is passed, or nil if that cannot matter,
// and the smallest chance that has to be right.
func (m *model) refine(s subchain, limits map[int]int64, measure func(*chain) (through []float64, smallest float64)) *chain {
	for {
		c := m.build(s, limits)
		wrong := c.falsified(measure(c))
		if len(wrong) == 0 {
			return c
		}
		for _, slot := range wrong {
			limits[slot] = min(s.spans[slot].top, 2*limits[slot])
		}
	}
}

// falsified returns the tracks whose limits are met too often to be ignored.
func (c *chain) falsified(through []float64, smallest float64) (slots []int) {
	if through == nil {
		return nil
	}
	for slot, nodes := range c.cut {
		wrong := 0.0
		for _, node := range nodes {
			wrong += through[node]
		}
		if wrong > max(1e-15*smallest, markov.Negligible) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// solve returns the marginals of a subchain, given a measure that says how often
// each state is visited and what then drops.
func (m *model) solve(s subchain, measure func(*chain) (visits []float64, y marginals)) (c *chain, y marginals) {
	s, twins := m.withoutTwins(s)
	c = m.refine(s, m.limits(s), func(c *chain) (through []float64, smallest float64) {
		var visits []float64
		if visits, y = measure(c); len(c.cut) == 0 {
			return nil, 0
		}
		smallest = 1
		for _, g := range y {
			smallest = min(smallest, g.hit)
		}
		if len(y) < len(s.items) {
			smallest = 0 // the missing item may lie beyond a limit
		}
		return c.Through(visits), smallest
	})
	for _, g := range y {
		for _, twin := range twins[g.item] {
			y = append(y, marginal{twin.item, g.sure, g.hit, g.mean * twin.scale})
			c.sources[twin.item] = c.sources[g.item] // right for the chances, which are all that is still asked
		}
	}
	return c, y
}

// solveMean returns the mean wait for the aim, and a chain whose limits next to
// no player meets before it.
func (m *model) solveMean(s subchain) (c *chain, mean float64) {
	c = m.refine(s, m.limits(s), func(c *chain) (through []float64, smallest float64) {
		if mean, through = c.MeanWait(c.hits(aim, nil)); !math.IsInf(mean, 1) {
			return through, 1 / mean
		}
		return c.whileWaiting()
	})
	return c, mean
}
