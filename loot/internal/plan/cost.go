package plan

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/alias/alias/loot/internal/expr"
)

// A Cost is the worst case of a part of a roll, nested tables included.
//
// A table's Cost leaves out what its formulas come to, which only a roll knows.
// So a roll starts at that Cost, and calls [Cost.Charge] for each formula it meets.
type Cost struct {
	Steps uint64
	Items uint64 // all together, which bounds any merged count
}

// sum and product stop at the largest uint64, which is past every limit.
func sum(a, b uint64) uint64 {
	s, carry := bits.Add64(a, b, 0)
	return s | -carry
}

func product(a, b uint64) uint64 {
	if hi, lo := bits.Mul64(a, b); hi == 0 {
		return lo
	}
	return math.MaxUint64
}

func (c Cost) plus(d Cost) Cost { return Cost{sum(c.Steps, d.Steps), sum(c.Items, d.Items)} }

func (c Cost) times(n int64) Cost {
	return Cost{product(c.Steps, uint64(n)), product(c.Items, uint64(n))}
}

// withHit returns the cost of one roll's hits, given one more entry that may hit.
func (c Cost) withHit(hit Cost, mode Mode) Cost {
	if mode == All {
		return c.plus(hit)
	}
	return Cost{max(c.Steps, hit.Steps), max(c.Items, hit.Items)}
}

// Check returns an error if the cost is past a limit.
func (c Cost) Check() error {
	switch {
	case c.Steps > MaxSteps:
		return fmt.Errorf("one roll can take %s steps; the limit is %d (lower its rolls, or the counts of nested tables and of items that do not stack)", figure(c.Steps), MaxSteps)
	case c.Items > math.MaxInt64:
		return fmt.Errorf("one roll can drop %s items; the limit is %d", figure(c.Items), int64(math.MaxInt64))
	}
	return nil
}

func figure(n uint64) string {
	if n == math.MaxUint64 {
		return "over 1.8e19"
	}
	return strconv.FormatUint(n, 10)
}

// Charge adds the cost of a formula that has come to n, before that work is done.
func (c *Cost) Charge(f *Formula, n int64) error {
	*c = c.plus(f.Unit.times(n))
	if err := c.Check(); err != nil {
		return fmt.Errorf("%s: with the amount at %d, %w", f.Place, n, err)
	}
	return nil
}

// Measure works out the fields of t that follow from the rest, and those of its
// groups and formulas. The tables that t rolls must have been measured.
func (p *Plan) Measure(t *Table) {
	t.Nesting = 1
	t.Cost = Cost{Steps: 1}.plus(t.evaluate(t.When, t.Chance))
	for i := range t.Groups {
		t.Cost = t.Cost.plus(p.measureGroup(t, &t.Groups[i]))
	}
	t.Shape = p.tableShape(t)
}

func (p *Plan) measureGroup(t *Table, g *Group) Cost {
	g.Fixed = g.isFixed()
	g.Shape = g.shape()
	t.Pity, t.Boxes = t.Pity || g.Pity, t.Boxes || g.Box != nil
	opening := Cost{Steps: 1}.plus(t.evaluate(g.When, g.Chance))
	var hits Cost
	for i := range g.Entries {
		e := &g.Entries[i]
		opening = opening.plus(t.evaluate(e.When, e.Value))
		hit := t.repeat(&e.Count, p.measureCopy(t, e))
		if e.Track != nil {
			hit.Steps = sum(hit.Steps, uint64(len(e.Track.Resets)))
		}
		hits = hits.withHit(hit, g.Mode)
	}
	choosing := Cost{Steps: uint64(len(g.Entries))}
	if g.Fixed && g.Mode != All {
		choosing.Steps = 1
	}
	return opening.plus(t.repeat(&g.Rolls, choosing.plus(hits)))
}

// measureCopy returns the cost of one copy of e's item, or one roll of its table.
func (p *Plan) measureCopy(t *Table, e *Entry) Cost {
	switch {
	case e.Table != None:
		nested := &p.Tables[e.Table]
		t.Nesting = max(t.Nesting, nested.Nesting+1)
		t.Pity, t.Boxes, t.CanFail = t.Pity || nested.Pity, t.Boxes || nested.Boxes, t.CanFail || nested.CanFail
		return nested.Cost
	case e.Item == None:
		return Cost{}
	case p.Items[e.Item].NoStack:
		return Cost{Steps: 1, Items: 1}
	}
	return Cost{Items: 1}
}

func (t *Table) evaluate(values ...Value) (c Cost) {
	for _, v := range values {
		if v.Expr != nil {
			c.Steps += uint64(v.Expr.Size())
			t.CanFail = t.CanFail || v.Expr.CanFail()
		}
	}
	return c
}

func (t *Table) repeat(a *Amount, unit Cost) Cost {
	if f := a.Formula; f != nil {
		f.Unit, t.CanFail = unit, true
		return t.evaluate(f.Min, f.Max)
	}
	return unit.times(a.Const.Max)
}

// WorstCosts returns a function that gives the most that a roll of a table can
// cost with these variables. It looks at each table once, however often it is called.
func (p *Plan) WorstCosts(env expr.Env) func(table int) Cost {
	c := charges{p, env, map[int32]Cost{}}
	return func(table int) Cost { return p.Tables[table].Cost.plus(c.table(int32(table))) }
}

// charges finds the most that a roll can be charged. It passes over what is
// undefined, at which a roll fails anyway.
type charges struct {
	plan   *Plan
	env    expr.Env
	tables map[int32]Cost
}

func (c charges) table(index int32) Cost {
	total, known := c.tables[index]
	t := &c.plan.Tables[index]
	if pass, _ := t.Pass(c.env); known || !t.CanFail || pass == 0 {
		return total
	}
	for i := range t.Groups {
		total = total.plus(c.group(&t.Groups[i]))
	}
	c.tables[index] = total
	return total
}

func (c charges) group(g *Group) (hits Cost) {
	if pass, _ := g.Pass(c.env); pass == 0 {
		return Cost{}
	}
	there, _ := g.Open(nil, c.env)
	for _, candidate := range there {
		e, nested := &g.Entries[candidate.Index], Cost{}
		if candidate.Value == 0 && e.Track == nil {
			continue
		}
		if e.Table != None {
			nested = c.table(e.Table)
		}
		hits = hits.withHit(c.repeat(&e.Count, nested), g.Mode)
	}
	return c.repeat(&g.Rolls, hits)
}

func (c charges) repeat(a *Amount, within Cost) Cost {
	r, _ := a.At(c.env)
	if a.Formula != nil {
		within = within.plus(a.Formula.Unit)
	}
	return within.times(r.Max)
}
