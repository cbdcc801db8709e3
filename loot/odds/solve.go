package odds

import "github.com/alias/alias/loot/internal/markov"

// A counter that can grow for ever, or very far, is held to a limit. The limit
// starts low and doubles, until the rolls that it falsifies are too few to touch
// any result.
const (
	shortTop   = 1024 // tracks up to this long are followed to their end at once
	firstLimit = 128
)

// A measure says how often each state of a chain is visited, and what then drops.
// It returns no visits if the limits cannot matter.
type measure func(*chain) (visits []float64, y marginals)

// limits returns the limits to try first.
func (m *model) limits(s subchain) map[int]int64 {
	limits := map[int]int64{}
	for slot := range s.tracks.all() {
		if limits[slot] = s.spans[slot].top; limits[slot] > shortTop {
			limits[slot] = min(limits[slot], min(m.start[slot], unbounded)+firstLimit)
		}
	}
	return limits
}

// solve measures the chain of a subchain, raising the limits in place as needed.
func (m *model) solve(s subchain, limits map[int]int64, measure measure) (*chain, marginals) {
	for {
		c := m.build(s, limits)
		visits, y := measure(c)
		if len(c.cut) == 0 || visits == nil {
			return c, y
		}
		smallest := 1.0
		for _, g := range y {
			smallest = min(smallest, g.hit)
		}
		if len(y) < len(s.items) {
			smallest = 0 // the missing item may lie beyond a limit
		}
		through := c.Through(visits)
		exact := true
		for slot, nodes := range c.cut {
			wrong := 0.0
			for _, node := range nodes {
				wrong += through[node]
			}
			if wrong > max(1e-15*smallest, markov.Negligible) {
				limits[slot], exact = min(s.spans[slot].top, 2*limits[slot]), false
			}
		}
		if exact {
			return c, y
		}
	}
}
