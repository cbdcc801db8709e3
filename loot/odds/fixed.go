package odds

import (
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// The marginals in this file are those of one roll with every counter held at
// zero. They are the true ones for each item on which no track or box bears.

func (m *model) tableOdds(t *table) marginals {
	if t.fixed != nil {
		return t.fixed
	}
	parts := make([]marginals, len(t.groups))
	held := 0
	for i, g := range t.groups {
		parts[i] = m.groupOdds(g)
		held += len(parts[i])
		markov.CheckValues(held)
	}
	t.fixed = m.keep(m.together(parts).gate(t.pass))
	return t.fixed
}

// keptOdds is groupOdds, remembered.
func (m *model) keptOdds(g *group) marginals {
	if g.fixed == nil {
		g.fixed = m.keep(m.groupOdds(g))
	}
	return g.fixed
}

// keep returns a copy of y with no spare capacity, which is never nil.
func (m *model) keep(y marginals) marginals {
	markov.CheckValues(m.stored + len(y))
	m.stored += len(y)
	return append(make(marginals, 0, len(y)), y...)
}

func (m *model) groupOdds(g *group) marginals {
	if !g.drops {
		return nil
	}
	m.prepare(g, g.there)
	if g.Unique && g.rolls.Max > 1 {
		return m.uniqueOdds(g)
	}
	none := g.Shares(g.there, m.zeros)
	sum := tally{m: m}
	var buf marginals
	for _, c := range g.there {
		if y := m.entryOdds(g, c.Index, &buf); g.Mode == plan.All {
			sum.also(c.Share, y)
		} else {
			sum.either(c.Share, y)
		}
	}
	sum.either(none, nil)
	y := sum.total()
	m.repeat(y, g.rolls)
	return y.gate(g.pass)
}

// prepare computes the tables that the candidates roll, so that entryOdds can
// then be called in the middle of a tally.
func (m *model) prepare(g *group, candidates []plan.Candidate) {
	for _, c := range candidates {
		if t := g.nested[c.Index]; t != nil {
			m.tableOdds(t)
		}
	}
}

// entryOdds returns what a hit on an entry gives. The result may be in buf.
func (m *model) entryOdds(g *group, index int, buf *marginals) marginals {
	count := g.counts[index]
	switch t := g.nested[index]; {
	case t != nil && count == plan.Range{Min: 1, Max: 1}:
		return m.tableOdds(t)
	case t != nil:
		*buf = append((*buf)[:0], m.tableOdds(t)...)
	case g.drops && count.Max > 0:
		*buf = (*buf)[:0]
		for _, item := range m.paidAs(g, index) {
			*buf = append(*buf, marginal{item: item, sure: true, hit: 1, mean: 1})
		}
	default:
		return nil
	}
	m.repeat(*buf, count)
	return *buf
}

func (m *model) repeat(y marginals, r plan.Range) {
	if r.Min == 1 && r.Max == 1 {
		return
	}
	m.Spend(markov.ExpCost * len(y))
	for i := range y {
		y[i] = y[i].repeat(r)
	}
}
