package odds

import (
	"fmt"
	"slices"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A model is a plan with the variables applied.
//
// What changes from roll to roll lies in slots: first one for each track, then one
// for each box, and last one for the copies that count towards a goal.
type model struct {
	*markov.Budget
	plan   *plan.Plan
	env    expr.Env
	start  []int64      // the player's counters
	stocks []plan.Stock // and boxes
	zeros  []int64      // a new player's counters
	tables []*table     // by index in the plan; nil until opened
	boxes  []*group     // by slot of the box; likewise
	place  []int32      // scratch space for a tally
	stored int          // marginals kept in tables and groups
	worst  func(table int) plan.Cost

	// These are set before a table is opened, if at all.
	memberOf  [][]int32       // by item: see count
	tags      []string        // the names of those sets, if they are tags
	prizes    map[prize]int32 // one more set for each of these to count as
	goal      *goal
	refillAll bool // as if every box refilled
	noPity    bool // as if no miss had raised a chance, and nothing were forced
}

// A table holds the groups that can run.
type table struct {
	name    string
	pass    float64
	groups  []*group
	touches slotSet   // what a roll of it can change
	drops   bool      // it may have marginals
	fixed   marginals // see model.tableOdds
}

// A group holds the entries that are there.
type group struct {
	*plan.Group
	pass    float64
	rolls   plan.Range
	there   []plan.Candidate
	counts  []plan.Range   // by entry; zero for those that never hit
	nested  map[int]*table // by entry, for those that can be rolled
	touches slotSet
	drops   bool
	fixed   marginals // see model.keptOdds
}

func newModel(b *markov.Budget, v plan.View) *model {
	return &model{
		Budget: b,
		plan:   v.Plan,
		env:    v.Env,
		start:  v.Counters,
		stocks: v.Stocks,
		zeros:  make([]int64, len(v.Plan.Tracks)),
		tables: make([]*table, len(v.Plan.Tables)),
		boxes:  make([]*group, len(v.Plan.Boxes)),
		place:  make([]int32, len(v.Plan.Items)),
		worst:  v.Plan.WorstCosts(v.Env),
	}
}

// fresh returns a model of the same player, with nothing set or opened yet.
func (m *model) fresh() *model {
	return newModel(m.Budget, plan.View{Plan: m.plan, Env: m.env, Counters: m.start, Stocks: m.stocks})
}

func (m *model) boxSlot(b *plan.Box) int { return len(m.plan.Tracks) + b.Slot }

func (m *model) goalSlot() int { return len(m.plan.Tracks) + len(m.plan.Boxes) }

func (m *model) refills(b *plan.Box) bool { return b.Refill || m.refillAll }

// count makes the model take any item of sets[i] for its item i, and see no others.
func (m *model) count(sets [][]int32) {
	m.memberOf, m.place = make([][]int32, len(m.plan.Items)), make([]int32, len(sets))
	for i, set := range sets {
		for _, item := range set {
			m.memberOf[item] = append(m.memberOf[item], int32(i))
		}
	}
}

// countedAs returns the items of the model that one of the plan, or None, counts as.
func (m *model) countedAs(item int32) []int32 {
	switch {
	case item == plan.None:
		return nil
	case m.memberOf == nil:
		return []int32{item}
	}
	return m.memberOf[item]
}

// A prize is an item with the count that an entry gives when it gives any.
type prize struct {
	item  int32
	count plan.Range
}

func (g *group) prize(entry int) prize {
	return prize{g.Entries[entry].Item, plan.Range{Min: max(1, g.counts[entry].Min), Max: g.counts[entry].Max}}
}

// paidAs is countedAs for what an entry drops.
func (m *model) paidAs(g *group, entry int) []int32 {
	items := m.countedAs(g.Entries[entry].Item)
	if set, ok := m.prizes[g.prize(entry)]; ok {
		return append(slices.Clip(items), set)
	}
	return items
}

// open applies the variables to a table and to those that it can roll. It fails
// where a roll could: on a division by zero, or an amount past the limits.
func (m *model) open(index int) *table {
	t := m.openNested(index)
	if err := m.worst(index).Check(); err != nil {
		markov.Fail(fmt.Errorf("table %q: with these variables, %w", t.name, err))
	}
	return t
}

func (m *model) openNested(index int) *table {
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
			t.touches, t.drops = t.touches.union(g.touches), t.drops || g.drops
		}
	}
	if err != nil {
		markov.Fail(fmt.Errorf("table %q: %w", src.Name, err))
	}
	m.tables[index] = t
	return t
}

// openGroup returns nil for a group that never rolls.
func (m *model) openGroup(src *plan.Group) (_ *group, err error) {
	if m.noPity && src.Pity {
		src = withoutPity(*src)
	}
	g := &group{Group: src}
	if g.pass, err = src.Pass(m.env); err != nil || g.pass == 0 {
		return nil, err
	}
	if g.rolls = m.rangeOf(&src.Rolls); g.rolls.Max == 0 {
		return nil, nil
	}
	m.Spend(len(src.Entries))
	if g.there, err = src.Open(make([]plan.Candidate, 0, len(src.Entries)), m.env); err != nil || len(g.there) == 0 {
		return nil, err
	}
	if g.Box != nil {
		m.boxes[g.Box.Slot], g.touches = g, setOf(m.boxSlot(g.Box))
	}
	g.Shares(g.there, m.zeros)
	g.counts = make([]plan.Range, len(g.Entries))
	for _, c := range g.there {
		m.openEntry(g, c)
	}
	return g, nil
}

func withoutPity(g plan.Group) *plan.Group {
	g.Pity, g.Entries = false, slices.Clone(g.Entries)
	for i := range g.Entries {
		e := &g.Entries[i]
		if e.Track != nil && e.Track.PRD { // its written chance is the long-run one
			e.Value, e.Low = plan.Value{Const: e.PRD}, 0
		}
		e.Track = nil
	}
	return &g
}

func (m *model) rangeOf(a *plan.Amount) plan.Range {
	r, err := a.At(m.env)
	if err != nil {
		markov.Fail(err) // which names its place
	}
	return r
}

func (m *model) openEntry(g *group, c plan.Candidate) {
	e := &g.Entries[c.Index]
	g.touches = g.touches.union(changedBy(e))
	if sharesVary := g.Pity || g.Unique; c.Share == 0 && e.Track == nil && (!sharesVary || c.Value == 0) {
		return // it never hits
	}
	if g.counts[c.Index] = m.rangeOf(&e.Count); !g.pays(c.Index) {
		return
	}
	switch {
	case e.Table != plan.None:
		if g.nested == nil {
			g.nested = map[int]*table{}
		}
		t := m.openNested(int(e.Table))
		g.nested[c.Index] = t
		g.touches, g.drops = g.touches.union(t.touches), g.drops || t.drops
	case len(m.paidAs(g, c.Index)) == 0:
	case m.goal != nil:
		g.touches = g.touches.union(setOf(m.goalSlot()))
	default:
		g.drops = true
	}
}

// pays reports whether an entry may ever hit with a count above zero.
func (g *group) pays(entry int) bool { return g.counts[entry].Max > 0 }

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

// groups returns those of all the tables in reach.
func (m *model) groups(root *table) (groups []*group) {
	for _, t := range m.reach(root) {
		groups = append(groups, t.groups...)
	}
	return groups
}

// mentioned returns the items that a table and its nested tables name, in
// order of mention, whatever the variables.
func mentioned(p *plan.Plan, root int) []int32 {
	var items []int32
	seenItem, seenTable := make([]bool, len(p.Items)), make([]bool, len(p.Tables))
	var visit func(int)
	visit = func(t int) {
		seenTable[t] = true
		for _, e := range p.Tables[t].Entries {
			switch {
			case e.Item != plan.None && !seenItem[e.Item]:
				seenItem[e.Item] = true
				items = append(items, e.Item)
			case e.Table != plan.None && !seenTable[e.Table]:
				visit(int(e.Table))
			}
		}
	}
	visit(root)
	return items
}
