package odds

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// An edit that is small at the given variables can be large at others: one of two
// sources of an item doubles, and a condition switches the other off. No formula
// bounds that through pity and nesting, so a diff tries other values.

// A setting gives a variable a value, in each version that has it with that kind.
type setting struct {
	name  string
	kind  expr.Kind
	value expr.Value
}

func slotOf(p *plan.Plan, name string, kind expr.Kind) int {
	if slot := p.Var(name); slot != plan.None && p.Vars[slot].Kind == kind {
		return slot
	}
	return plan.None
}

func public(kind expr.Kind, v expr.Value) loot.Value {
	switch kind {
	case expr.Text:
		return loot.Text(v.Text)
	case expr.Bool:
		return loot.Bool(v.Num != 0)
	}
	return loot.Number(v.Num)
}

// with returns the comparison at other variables.
func (c *comparison) with(settings ...setting) *comparison {
	at := func(s *side) *side {
		v := s.View
		v.Env = slices.Clone(v.Env)
		for _, set := range settings {
			if slot := slotOf(v.Plan, set.name, set.kind); slot != plan.None {
				v.Env[slot] = set.value
			}
		}
		return newSide(c.ctx, s.set, v)
	}
	return &comparison{ctx: c.ctx, a: at(c.a), b: at(c.b), held: c.held}
}

// varsOf returns the variables that bear on a table in either version.
func (c *comparison) varsOf(p tablePair) []string {
	all := distinct(slices.Concat(c.a.digest(p.before).vars, c.b.digest(p.after).vars))
	return slices.DeleteFunc(all, func(name string) bool { return name == c.held })
}

// needsProbes reports whether a table has variables, and can differ at some.
func (c *comparison) needsProbes(p tablePair) bool {
	before, after := c.a.digest(p.before), c.b.digest(p.after)
	if before.rules != after.rules {
		return len(c.varsOf(p)) > 0
	}
	for slot, v := range c.b.Plan.Vars {
		if at := slotOf(c.a.Plan, v.Name, v.Kind); slices.Contains(after.vars, v.Name) && (at == plan.None || c.a.Env[at] != c.b.Env[slot]) {
			return true
		}
	}
	return false
}

// A search looks for the variables at which one table changes most.
type search struct {
	tablePair
	vars  []string
	tried map[string]bool // the settings of those variables

	size    float64 // of the largest change so far, at the given variables too
	worst   *Probe  // nil while that is at the given ones
	skipped error   // why guarantees are no longer compared

	oddsWork, waitsWork float64
}

func (c *comparison) newSearch(p tablePair, size float64) *search {
	return &search{tablePair: p, vars: c.varsOf(p), tried: map[string]bool{}, size: size}
}

// Up to fewTables get mostProbes each, and more share as many in all.
const (
	fewTables   = 100
	mostProbes  = 500
	leastProbes = 50
)

// probe runs the searches. Tables that go together share the odds of nested ones, so
// many tables all go together. Of a few, only those with the same variables do,
// which lets each have every combination of its own.
func (c *comparison) probe(searches []*search) {
	groups := map[string][]*search{}
	for _, s := range searches {
		key := ""
		if len(searches) <= fewTables {
			key = strings.Join(s.vars, " ")
		}
		groups[key] = append(groups[key], s)
	}
	for _, group := range groups {
		limit := max(leastProbes, min(mostProbes, fewTables*mostProbes/len(group)))
		for _, settings := range combinations(c.candidates(group), limit) {
			at := c.with(settings...)
			for _, s := range group {
				if c.ctx.Err() != nil {
					return
				}
				s.try(at, settings)
			}
		}
	}
}

// try compares the table at some settings, unless they tell nothing new.
func (s *search) try(at *comparison, settings []setting) {
	probe := Probe{Table: s.name, Vars: map[string]loot.Value{}}
	var key []byte
	for _, set := range settings {
		if _, bears := slices.BinarySearch(s.vars, set.name); bears {
			probe.Vars[set.name], key = public(set.kind, set.value), fmt.Appendf(key, "%#v", set)
		}
	}
	if key == nil || s.tried[string(key)] || math.IsInf(s.size, 1) {
		return
	}
	s.tried[string(key)] = true
	at.renew()
	if try(func() { at.a.actual.open(s.before) }) != nil {
		return // the earlier rules cannot be rolled with these variables
	}
	var t TableChange
	probe.Err = try(func() { at.compareItems(s.tablePair, &t) })
	if probe.Items, probe.Base = t.Items, t.Base; largest(t.Emptied) > largest(t.Items) {
		probe.Items = t.Emptied
	}
	probe.Err = cmp.Or(at.charge(&s.oddsWork), probe.Err)
	if probe.Err == nil && s.skipped == nil {
		at.renew()
		err := try(func() { probe.Guarantees = at.withItemGuarantees(s.tablePair, probe.Items, nil) })
		s.skipped = cmp.Or(err, at.charge(&s.waitsWork))
	}
	if probe.Size() > s.size+exactness*(1+s.size) {
		s.worst, s.size = &probe, probe.Size()
	}
}

func (c *comparison) renew() {
	c.a.actual.Renew()
	c.b.actual.Renew()
}

// charge adds the work since renew to a total, and fails past the limit.
func (c *comparison) charge(work *float64) error {
	if *work += c.a.actual.Spent() + c.b.actual.Spent(); *work > 2*markov.MaxWork {
		return &LimitError{markov.Work, markov.MaxWork}
	}
	return nil
}

// candidates returns the other values to try for each variable of some tables.
func (c *comparison) candidates(tables []*search) (all [][]setting) {
	type variable struct {
		name string
		kind expr.Kind
	}
	values := map[variable][]expr.Value{}
	var before, after []int
	for _, p := range tables {
		before, after = append(before, p.before), append(after, p.after)
	}
	for p, roots := range map[*side][]int{c.a: before, c.b: after} {
		for _, t := range p.Plan.Reach(roots...) {
			for _, e := range t.Exprs() {
				slots, constants := e.Operands()
				if !strings.ContainsAny(e.String(), "<>=-/,") { // sums and products have no threshold
					constants = nil
				}
				for _, slot := range slots {
					v := p.Plan.Vars[slot]
					key := variable{v.Name, v.Kind}
					values[key] = append(values[key], around(v, constants)...)
				}
			}
		}
	}
	for v, list := range values {
		slices.SortFunc(list, func(x, y expr.Value) int { return cmp.Or(cmp.Compare(x.Num, y.Num), cmp.Compare(x.Text, y.Text)) })
		var settings []setting
		for _, value := range slices.Compact(list) {
			differs := func(s *side) bool {
				slot := slotOf(s.Plan, v.name, v.kind)
				return slot != plan.None && s.Env[slot] != value
			}
			if v.name != c.held && (differs(c.a) || differs(c.b)) {
				settings = append(settings, setting{v.name, v.kind, value})
			}
		}
		if settings != nil {
			all = append(all, settings)
		}
	}
	slices.SortFunc(all, func(x, y []setting) int {
		return cmp.Or(cmp.Compare(x[0].name, y[0].name), cmp.Compare(x[0].kind, y[0].kind))
	})
	return all
}

// around returns values of a variable at, below and above the constants of an
// expression that it is in. A number is negative or a fraction only where the rules suggest so.
func around(v plan.Var, constants []expr.Value) []expr.Value {
	values := []expr.Value{v.Default, {}}
	switch v.Kind {
	case expr.Bool:
		return append(values, expr.Value{Num: 1})
	case expr.Text:
		for _, c := range constants {
			if c.Text != "" {
				values = append(values, c, expr.Value{Text: c.Text + "~"})
			}
		}
		return values
	}
	values = append(values, expr.Value{Num: 1}, expr.Value{Num: 10}, expr.Value{Num: 100})
	isWhole := func(x float64) bool { return x == math.Floor(x) }
	for _, c := range constants {
		near := []float64{c.Num - 1, c.Num, c.Num + 1}
		if !isWhole(c.Num) {
			if v.Default.Num != 0 && isWhole(v.Default.Num) {
				continue
			}
			near = []float64{c.Num / 2, c.Num, c.Num * 2}
		}
		for _, x := range near {
			if x > 0 || x < 0 && min(c.Num, v.Default.Num) < 0 {
				values = append(values, expr.Value{Num: x})
			}
		}
	}
	return values
}

// combinations returns each way to set some of the variables, the simplest first.
// If those are too many, it returns each value alone, and a fixed sample of the rest.
func combinations(candidates [][]setting, limit int) (all [][]setting) {
	all = [][]setting{nil}
	for _, values := range candidates {
		if len(all)*(1+len(values)) > limit {
			return sampleCombinations(candidates, limit)
		}
		for _, others := range all {
			for _, s := range values {
				all = append(all, append(slices.Clip(others), s))
			}
		}
	}
	slices.SortStableFunc(all, func(x, y []setting) int { return cmp.Compare(len(x), len(y)) })
	return all[1:]
}

func sampleCombinations(candidates [][]setting, size int) (all [][]setting) {
	for _, s := range slices.Concat(candidates...) {
		all = append(all, []setting{s})
	}
	random := rand.NewPCG(1, 2)
	for range size {
		var settings []setting
		for _, values := range candidates {
			if at := random.Uint64() % uint64(len(values)+1); at > 0 {
				settings = append(settings, values[at-1])
			}
		}
		all = append(all, settings)
	}
	return all
}
