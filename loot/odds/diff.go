package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A Version is a set of rules, with the variables to compare it at.
type Version struct {
	Set  *loot.Set
	Vars *loot.Vars // nil for the defaults
}

// Diff compares the long-run odds and base rates of every table in two versions, and
// their guarantees, tracks and boxes. It leaves out changes under a relative 1e-9.
// It also lists the edits that the variables hide, and tries other values of the
// variables on each table that an edit reaches: see [Probe].
//
// Tables are matched by name. If each version has just one, as a weight list
// does, those two are compared under the later name, and a rename is still a loss.
func Diff(ctx context.Context, before, after Version) (*Changes, error) {
	c, err := newComparison(ctx, before, after)
	if err != nil {
		return nil, err
	}
	return c.changes()
}

// DiffAcross is [Diff] at each of some values of a variable that holds a number.
// No other value of it is tried, and an edit counts as hidden only if it is
// hidden at all of them.
func DiffAcross(ctx context.Context, before, after Version, variable string, values []float64) ([]*Changes, error) {
	c, err := newComparison(ctx, before, after)
	if err != nil {
		return nil, err
	}
	if slotOf(c.a.Plan, variable, expr.Number) < 0 && slotOf(c.b.Plan, variable, expr.Number) < 0 {
		return nil, fmt.Errorf("%w %q: neither version has such a number", loot.ErrUnknownVar, variable)
	}
	c.held = variable
	all, hidden := make([]*Changes, len(values)), map[HiddenEdit]int{}
	for i, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("variable %q cannot be %v", variable, x)
		}
		if all[i], err = c.with(setting{variable, expr.Number, expr.Value{Num: x}}).changes(); err != nil {
			return nil, err
		}
		for _, edit := range all[i].Hidden {
			hidden[edit]++
		}
	}
	for _, changes := range all {
		changes.Hidden = slices.DeleteFunc(changes.Hidden, func(edit HiddenEdit) bool { return hidden[edit] < len(values) })
	}
	return all, nil
}

// A comparison is two versions at one setting of the variables.
type comparison struct {
	ctx  context.Context
	a, b *side
	held string // a variable that is not to be probed
}

// A side is one version, for a new player. Its models keep the odds of nested
// tables for all that roll them.
type side struct {
	plan.View
	set     *loot.Set
	stocked *model // in which every box refills
	actual  *model
	base    *model    // stocked, and without pity
	digests []*digest // by table; nil until needed
}

func newComparison(ctx context.Context, before, after Version) (c *comparison, err error) {
	var sides []*side
	for _, v := range []Version{before, after} {
		if v.Set == nil {
			return nil, errors.New("a version has no Set")
		}
		roller, err := v.Set.Roller(v.Set.Tables()[0]) // any will do, and a set has one
		if err != nil {
			return nil, err
		}
		view, err := plan.Inspect(roller, v.Vars, (*loot.State)(nil))
		if err != nil {
			return nil, err
		}
		sides = append(sides, newSide(ctx, v.Set, view))
	}
	return &comparison{ctx: ctx, a: sides[0], b: sides[1]}, nil
}

func newSide(ctx context.Context, set *loot.Set, v plan.View) *side {
	s := &side{View: v, set: set, actual: newModel(markov.NewBudget(ctx), v), digests: make([]*digest, len(v.Plan.Tables))}
	if s.stocked = s.actual; slices.ContainsFunc(v.Plan.Boxes, func(b *plan.Box) bool { return !b.Refill }) {
		s.stocked = s.actual.fresh()
		s.stocked.refillAll = true
	}
	if s.base = s.stocked; len(v.Plan.Tracks) > 0 {
		s.base = s.actual.fresh()
		s.base.refillAll, s.base.noPity = true, true
	}
	return s
}

func (c *comparison) changes() (*Changes, error) {
	changes := &Changes{Losses: plan.Losses(c.a.Plan, c.b.Plan)}
	changes.Tracks, changes.Boxes = stateChanges(c.a.Plan, c.b.Plan)
	var tables []TableChange
	var searches []*search
	skipped := map[string]error{}
	for _, p := range pairTables(c.a.Plan, c.b.Plan) {
		t := TableChange{Table: p.name}
		if p.before == plan.None || p.after == plan.None {
			if t.Kind = Added; p.after == plan.None {
				t.Kind = Removed
			}
			t.Err = try(func() { c.compareOdds(p, &t) })
		} else {
			known := len(changes.Guarantees)
			c.compareTables(p, &t, changes)
			if t.Err == nil && c.needsProbes(p) {
				searches = append(searches, c.newSearch(p, max(t.size(), largest(changes.Guarantees[known:]))))
			}
		}
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	changes.Hidden = append(changes.Hidden, c.hiddenOutsideTables()...)
	c.probe(searches)
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	for _, s := range searches {
		if skipped[s.name] = s.skipped; s.worst != nil {
			changes.Probes = append(changes.Probes, *s.worst)
		}
	}
	for _, t := range tables {
		if err := skipped[t.Table]; err != nil {
			t.Skipped = append(t.Skipped, fmt.Errorf("the items' longest waits with other variables: %w", err))
		}
		if t.Kind != Changed || len(t.Items)+len(t.Base)+len(t.Emptied)+len(t.Tags)+len(t.Skipped) > 0 || t.ValueBefore != t.ValueAfter || t.Conditional || t.Err != nil {
			changes.Tables = append(changes.Tables, t)
		}
	}
	return changes, nil
}

func (c *comparison) compareTables(p tablePair, t *TableChange, changes *Changes) {
	before, after := c.a.digest(p.before), c.b.digest(p.after)
	if before.written != after.written && len(before.exprs)+len(after.exprs) > 0 {
		e := edits{table: p.name}
		e.compare(c.a.outline(p.before), c.b.outline(p.after), "", false)
		t.Conditional, changes.Hidden = e.conditional, append(changes.Hidden, e.hidden...)
	}
	guarantees := c.entryGuarantees(p, changes, false)
	if before.values != after.values { // or else the odds need not be computed to be equal
		if t.Err = try(func() { c.compareOdds(p, t) }); t.Err == nil {
			if !t.unlessSkipped("the items' longest waits", func() { guarantees = c.withItemGuarantees(p, t.Items, guarantees) }) {
				guarantees = c.entryGuarantees(p, changes, true) // which stand in for those
			}
		}
	}
	changes.Guarantees = append(changes.Guarantees, guarantees...)
	// Neither full boxes nor empty ones show how long each lasts.
	if !slices.Equal(before.limited, after.limited) && !math.IsInf(max(t.size(), largest(changes.Boxes)), 1) {
		t.Err = fmt.Errorf("its boxes without refill were %q and are now %q, so a player's total can differ by any amount", before.limited, after.limited)
	}
}

// compareItems fills in the changes of items, and returns their odds while boxes last.
func (c *comparison) compareItems(p tablePair, t *TableChange) (before, after []Item) {
	before, after = c.a.stocked.longRunOfTable(p.before), c.b.stocked.longRunOfTable(p.after)
	if t.Items = itemChanges(before, after); t.Kind != Changed {
		return before, after
	}
	if c.a.Plan.Tables[p.before].Pity || c.b.Plan.Tables[p.after].Pity {
		listed := map[ItemChange]bool{}
		for _, change := range t.Items {
			listed[change] = true
		}
		for _, change := range itemChanges(c.a.base.longRunOfTable(p.before), c.b.base.longRunOfTable(p.after)) {
			if !listed[change] {
				t.Base = append(t.Base, change)
			}
		}
	}
	if len(c.a.digest(p.before).limited)+len(c.b.digest(p.after).limited) > 0 {
		t.Emptied = itemChanges(c.a.actual.longRunOfTable(p.before), c.b.actual.longRunOfTable(p.after))
	}
	return before, after
}

func (c *comparison) compareOdds(p tablePair, t *TableChange) {
	before, after := c.compareItems(p, t)
	x, _ := Value(c.a.set, before)
	y, _ := Value(c.b.set, after)
	if relative(x, y) >= exactness {
		t.ValueBefore, t.ValueAfter = x, y
	}
	t.unlessSkipped("the odds of tags", func() { t.Tags = itemChanges(c.a.tags(p.before), c.b.tags(p.after)) })
}

// unlessSkipped compares something that can be out of reach where the items' odds
// are not, and reports whether it could.
func (c *TableChange) unlessSkipped(what string, compare func()) bool {
	err := try(compare)
	if err != nil {
		c.Skipped = append(c.Skipped, fmt.Errorf("%s: %w", what, err))
	}
	return err == nil
}

// exactness is the relative change below which odds count as equal.
const exactness = 1e-9

func (s *side) tags(table int) []Item {
	m := s.stocked.fresh()
	if m.refillAll = true; table == plan.None || !m.countTags(table) {
		return nil
	}
	return m.longRunOfTable(table)
}

// withItemGuarantees adds those that do not just repeat an entry's. It passes over
// items that come or go, and those of which all to say is that every roll drops them.
func (c *comparison) withItemGuarantees(p tablePair, items []ItemChange, all []GuaranteeChange) []GuaranteeChange {
	if c.a.actual.open(p.before).touches == "" && c.b.actual.open(p.after).touches == "" {
		return all
	}
	c.renew()
	before, after := c.a.actual.guarantees(p.before), c.b.actual.guarantees(p.after)
	ids := maps.Clone(before)
	maps.Copy(ids, after)
	for _, item := range items {
		if math.IsInf(item.Size(), 1) {
			delete(ids, item.After.ID)
		}
	}
	ofEntries := all
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		g := GuaranteeChange{Table: p.name, Target: id, Before: orNever(before, id), After: orNever(after, id)}
		repeats := func(e GuaranteeChange) bool { return e.Target == id && e.Before == g.Before && e.After == g.After }
		if g.Before != g.After && max(before[id], after[id]) > 1 && !slices.ContainsFunc(ofEntries, repeats) {
			all = append(all, g)
		}
	}
	return all
}

func orNever[K comparable](waits map[K]float64, key K) float64 {
	if wait, ok := waits[key]; ok {
		return wait
	}
	return math.Inf(1)
}

// longRunOfTable gives each table the whole limit of work, and the use of the
// nested tables that earlier ones have computed.
func (m *model) longRunOfTable(index int) []Item {
	if index == plan.None {
		return nil
	}
	m.Renew()
	if m.stored > markov.MaxValues/2 {
		m.stored = 0
		clear(m.tables)
	}
	return m.list(index, m.longRun(m.open(index)))
}

// A tablePair holds the indexes of a table in two plans, or plan.None.
type tablePair struct {
	name          string
	before, after int
}

func pairTables(a, b *plan.Plan) (pairs []tablePair) {
	if len(a.Tables) == 1 && len(b.Tables) == 1 {
		return []tablePair{{b.Tables[0].Name, 0, 0}}
	}
	var names []string
	for _, t := range slices.Concat(a.Tables, b.Tables) {
		names = append(names, t.Name)
	}
	for _, name := range distinct(names) {
		pairs = append(pairs, tablePair{name, a.Table(name), b.Table(name)})
	}
	return pairs
}

func itemChanges(before, after []Item) (changes []ItemChange) {
	add := func(c ItemChange) {
		if c.Size() >= exactness {
			changes = append(changes, c)
		}
	}
	unmatched := make(map[string]Item, len(after))
	for _, item := range after {
		unmatched[item.ID] = item
	}
	for _, item := range before {
		add(ItemChange{item, cmp.Or(unmatched[item.ID], Item{ID: item.ID})})
		delete(unmatched, item.ID)
	}
	for _, item := range after {
		if _, ok := unmatched[item.ID]; ok {
			add(ItemChange{Item{ID: item.ID}, item})
		}
	}
	return changes
}
