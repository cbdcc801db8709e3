package odds

import (
	"context"
	"fmt"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A model is a plan with the variables applied.
type model struct {
	*markov.Budget
	plan   *plan.Plan
	env    expr.Env
	start  []int64  // the player's counters
	zeros  []int64  // a new player's
	tables []*table // by index in the plan; nil until opened
	place  []int32  // scratch space for a tally
	stored int      // items kept in tables and groups
}

// A table holds the groups that can run.
type table struct {
	name    string
	pass    float64
	groups  []*group
	touches slotSet   // the tracks that a roll of it can change
	fixed   marginals // see model.tableOdds
}

// A group holds the entries that are there.
type group struct {
	*plan.Group
	pass    float64
	there   []plan.Candidate
	nested  map[int]*table // by entry, for those that can be rolled
	touches slotSet
	fixed   marginals // see model.keptOdds
}

func newModel(ctx context.Context, v plan.View) *model {
	return &model{
		Budget: markov.NewBudget(ctx),
		plan:   v.Plan,
		env:    v.Env,
		start:  v.Counters,
		zeros:  make([]int64, len(v.Plan.Tracks)),
		tables: make([]*table, len(v.Plan.Tables)),
		place:  make([]int32, len(v.Plan.Items)),
	}
}

// open applies the variables to a table and to those that it can roll.
// It fails where a roll could: on a division by zero.
func (m *model) open(index int) *table {
	if t := m.tables[index]; t != nil {
		return t
	}
	src := &m.plan.Tables[index]
	t := &table{name: src.Name}
	var err error
	t.pass, err = src.Pass(m.env)
	for i := 0; err == nil && t.pass > 0 && i < len(src.Groups); i++ {
		var g *group
		if g, err = m.openGroup(&src.Groups[i]); g != nil {
			t.groups = append(t.groups, g)
			t.touches = t.touches.union(g.touches)
		}
	}
	if err != nil {
		markov.Fail(fmt.Errorf("table %q: %w", src.Name, err))
	}
	m.tables[index] = t
	return t
}

// openGroup returns nil for a group that never rolls.
func (m *model) openGroup(src *plan.Group) (*group, error) {
	pass, err := src.Pass(m.env)
	if err != nil || pass == 0 || src.Rolls.Const.Max == 0 {
		return nil, err
	}
	m.Spend(len(src.Entries))
	there, err := src.Open(make([]plan.Candidate, 0, len(src.Entries)), m.env)
	if err != nil || len(there) == 0 {
		return nil, err
	}
	g := &group{Group: src, pass: pass, there: there}
	g.Shares(there, m.zeros)
	for _, c := range there {
		e := &g.Entries[c.Index]
		g.touches = g.touches.union(changedBy(e))
		if e.Table != plan.None && g.pays(c) {
			if g.nested == nil {
				g.nested = map[int]*table{}
			}
			t := m.open(int(e.Table))
			g.nested[c.Index] = t
			g.touches = g.touches.union(t.touches)
		}
	}
	return g, nil
}

// pays reports whether c, one of g.there, may ever hit with a count above zero.
func (g *group) pays(c plan.Candidate) bool {
	e := &g.Entries[c.Index]
	sharesVary := g.Pity || g.Unique
	return e.Count.Const.Max > 0 && (c.Share > 0 || e.Track != nil || sharesVary && c.Value > 0)
}

// changedBy returns the tracks that an entry itself can change.
func changedBy(e *plan.Entry) slotSet {
	if e.Track == nil {
		return ""
	}
	return setOf(e.Track.Slot).union(setOf(e.Track.Resets...))
}

// reach returns t and the tables that it can roll, each after all that it rolls.
func (m *model) reach(t *table) []*table {
	var order []*table
	seen := map[*table]bool{}
	var visit func(*table)
	visit = func(t *table) {
		seen[t] = true
		for _, g := range t.groups {
			m.Spend(markov.LookupCost + len(g.there))
			for _, c := range g.there {
				if inner := g.nested[c.Index]; inner != nil && !seen[inner] {
					visit(inner)
				}
			}
		}
		order = append(order, t)
	}
	visit(t)
	return order
}

// mentioned returns the items that a table and its nested tables name, in
// order of mention, whatever the variables.
func mentioned(p *plan.Plan, root int) []int32 {
	var items []int32
	seenItem, seenTable := make([]bool, len(p.Items)), make([]bool, len(p.Tables))
	var visit func(int)
	visit = func(t int) {
		seenTable[t] = true
		for _, g := range p.Tables[t].Groups {
			for i := range g.Entries {
				switch e := &g.Entries[i]; {
				case e.Item != plan.None && !seenItem[e.Item]:
					seenItem[e.Item] = true
					items = append(items, e.Item)
				case e.Table != plan.None && !seenTable[e.Table]:
					visit(int(e.Table))
				}
			}
		}
	}
	visit(root)
	return items
}
