package odds

import (
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// mostOfAny returns a bound on the count of all that one roll drops. It is looser
// than mostOf, but never out of reach.
func (m *model) mostOfAny(root *table) float64 { return m.mostRolls(root, nil) }

// mostRolls returns a bound on how often one roll rolls a group or, for nil, pays a copy.
func (m *model) mostRolls(root *table, target *group) float64 {
	bounds := map[*table]float64{}
	if target == nil {
		bounds[nil] = 1
	}
	for _, t := range m.reach(root) {
		for _, g := range t.groups {
			most := 0.0
			for _, c := range g.there {
				most = g.addMost(most, bounds[g.nested[c.Index]], c.Index)
			}
			if g == target {
				most = float64(g.rolls.Max)
			}
			bounds[t] += most
		}
	}
	return bounds[root]
}

// addMost widens a bound on a group's count by an entry, whose item or table
// gives each at most.
func (g *group) addMost(most, each float64, entry int) float64 {
	count := each * float64(g.counts[entry].Max) * float64(g.rolls.Max)
	if g.Mode == plan.All {
		return most + count
	}
	return max(most, count)
}

// mostOf returns, in each marginal's mean, a bound on the count that one roll drops.
func (m *model) mostOf(root *table) marginals {
	bounds := map[*table]marginals{}
	held := 0
	for _, t := range m.reach(root) {
		var groups []marginals
		for _, g := range t.groups {
			sum := tally{m: m}
			for _, c := range g.there {
				y := bounds[g.nested[c.Index]]
				for _, item := range m.countedAs(g.Entries[c.Index].Item) {
					y = append(y, marginal{item: item, mean: 1})
				}
				m.Spend(3 * len(y))
				for _, one := range y {
					i := sum.find(one.item)
					sum.items[i].mean = g.addMost(sum.items[i].mean, one.mean, c.Index)
				}
			}
			groups = append(groups, sum.items)
		}
		bounds[t] = m.together(groups)
		held += len(bounds[t])
		markov.CheckValues(held)
	}
	return bounds[root]
}
