package odds

import "github.com/alias/alias/loot/internal/plan"

// The yields in this file are those of one roll with every counter held at
// zero. They are the true ones for each item on which no track bears.

func (m *model) tableYield(t *table) yield {
	if t.fixed != nil {
		return t.fixed
	}
	parts := make([]yield, len(t.groups))
	held := 0
	for i, g := range t.groups {
		parts[i] = m.groupYield(g)
		held += len(parts[i])
		checkValues(held)
	}
	if len(parts) == 1 {
		t.fixed = m.keep(parts[0].gate(t.pass))
		return t.fixed
	}
	t.fixed = m.keep(m.together(parts).gate(t.pass))
	return t.fixed
}

// keptYield is groupYield, remembered.
func (m *model) keptYield(g *group) yield {
	if g.fixed == nil {
		g.fixed = m.keep(m.groupYield(g))
	}
	return g.fixed
}

// keep returns a copy of y with no spare capacity, which is never nil.
func (m *model) keep(y yield) yield {
	checkValues(m.stored + len(y))
	m.stored += len(y)
	return append(make(yield, 0, len(y)), y...)
}

func (m *model) groupYield(g *group) yield {
	m.prepare(g, g.there)
	if g.Unique && g.Rolls.Max > 1 {
		return m.uniqueYield(g)
	}
	none := g.Shares(g.there, m.zeros)
	sum := tally{m: m}
	var buf yield
	for _, c := range g.there {
		if y := m.entryYield(g, c.Index, &buf); g.Mode == plan.All {
			sum.also(c.Share, y)
		} else {
			sum.either(c.Share, y)
		}
	}
	sum.either(none, nil)
	y := sum.total()
	m.repeat(y, g.Rolls)
	return y.gate(g.pass)
}

// prepare computes the tables that the candidates roll, so that entryYield can
// then be called in the middle of a tally.
func (m *model) prepare(g *group, candidates []plan.Candidate) {
	for _, c := range candidates {
		if t := g.nested[c.Index]; t != nil {
			m.tableYield(t)
		}
	}
}

// entryYield returns what a hit on an entry gives. The result may be in buf.
func (m *model) entryYield(g *group, index int, buf *yield) yield {
	e := &g.Entries[index]
	switch t := g.nested[index]; {
	case t != nil && e.Count == plan.Range{Min: 1, Max: 1}:
		return m.tableYield(t)
	case t != nil:
		*buf = append((*buf)[:0], m.tableYield(t)...)
	case e.Item != plan.None && e.Count.Max > 0:
		*buf = append((*buf)[:0], gain{item: e.Item, sure: true, hit: 1, mean: 1})
	default:
		return nil
	}
	m.repeat(*buf, e.Count)
	return *buf
}

func (m *model) repeat(y yield, r plan.Range) {
	if r.Min == 1 && r.Max == 1 {
		return
	}
	m.spend(expCost * len(y))
	for i := range y {
		y[i] = y[i].repeat(r)
	}
}
