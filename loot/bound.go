package loot

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/alias/alias/loot/internal/plan"
)

// A cost is the worst case of rolling a table, nested tables included.
type cost struct {
	steps   uint64
	count   uint64 // of all items together, which bounds any merged count
	nesting int
	canFail bool // it evaluates an expression that may be undefined
	refused bool // already reported, here or further down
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

// A visit is a table on the path of the search, and its next entry to follow.
type visit struct{ table, group, entry int }

// measure refuses cycles and tables that pass a limit. It searches depth first
// with a stack of its own, since the nesting is not yet known to be bounded.
func (c *compiler) measure(tables []*Table) []cost {
	const unseen, done = 0, -1
	costs := make([]cost, len(tables))
	depth := make([]int, len(tables)) // unseen, done, or its place on the path from 1
	var path []visit
	for root := range tables {
		if depth[root] == unseen {
			path, depth[root] = append(path, visit{table: root}), 1
		}
		for len(path) > 0 {
			v := &path[len(path)-1]
			groups := c.plan.Tables[v.table].Groups
			if v.group == len(groups) {
				c.measureTable(v.table, tables[v.table], costs)
				path, depth[v.table] = path[:len(path)-1], done
				continue
			}
			if v.entry == len(groups[v.group].Entries) {
				v.group, v.entry = v.group+1, 0
				continue
			}
			next := int(groups[v.group].Entries[v.entry].Table)
			v.entry++
			switch {
			case next == plan.None || depth[next] == done:
			case depth[next] == unseen:
				path = append(path, visit{table: next})
				depth[next] = len(path)
			default:
				costs[v.table].refused = true
				c.reportCycle(tables, path[depth[next]-1:])
			}
		}
	}
	return costs
}

func (c *compiler) reportCycle(tables []*Table, cycle []visit) {
	const most = 20
	var chain []string
	for _, v := range cycle[:min(len(cycle), most)] {
		chain = append(chain, quote(tables[v.table].Name))
	}
	if len(cycle) > most {
		chain = append(chain, strconv.Itoa(len(cycle)-most)+" more")
	}
	last := cycle[len(cycle)-1]
	t := tables[last.table]
	c.at = placeOf(t, last.group)
	c.at.entry, c.at.origin = last.entry, nearest(t.Groups[last.group].Entries[last.entry-1].Origin, c.at.origin)
	c.errorf("from", "tables roll each other in a cycle: %s -> %s", strings.Join(chain, " -> "), chain[0])
}

// measureTable runs after the tables that this one rolls have been measured.
func (c *compiler) measureTable(index int, source *Table, costs []cost) {
	t, total := &c.plan.Tables[index], &costs[index]
	total.steps, total.nesting = 1, 1
	total.evaluate(t.When, t.Chance)
	for i := range t.Groups {
		t.Pity = c.measureGroup(&t.Groups[i], total, costs) || t.Pity
	}
	if total.refused {
		return
	}
	c.at = place{origin: source.Origin, kind: "table", name: t.Name}
	switch {
	case total.nesting > plan.MaxNesting:
		c.errorf("", "tables nest %d deep from here; the limit is %d", total.nesting, plan.MaxNesting)
	case total.steps > plan.MaxSteps:
		c.errorf("", "one roll can take %s steps; the limit is %d (lower its rolls, or the counts of nested tables and of items that do not stack)", amount(total.steps), plan.MaxSteps)
	case total.count > math.MaxInt64:
		c.errorf("", "one roll can drop %s items; the limit is %d", amount(total.count), int64(math.MaxInt64))
	default:
		return
	}
	total.refused = true
}

func amount(n uint64) string {
	if n == math.MaxUint64 {
		return "over 1.8e19"
	}
	return strconv.FormatUint(n, 10)
}

func (c *cost) evaluate(values ...plan.Value) {
	for _, v := range values {
		if v.Expr != nil {
			c.steps = sum(c.steps, uint64(v.Expr.Size()))
			c.canFail = c.canFail || v.Expr.CanFail()
		}
	}
}

// measureGroup adds g to total, and reports whether g reaches any pity.
func (c *compiler) measureGroup(g *plan.Group, total *cost, costs []cost) (pity bool) {
	total.evaluate(g.When, g.Chance)
	var steps, count uint64 // of one roll
	for i := range g.Entries {
		e := &g.Entries[i]
		total.evaluate(e.When, e.Value)
		times := uint64(e.Count.Max)
		var hitSteps, hitCount uint64
		switch {
		case e.Table != plan.None:
			nested := costs[e.Table]
			hitSteps, hitCount = product(times, nested.steps), product(times, nested.count)
			total.nesting = max(total.nesting, nested.nesting+1)
			total.canFail = total.canFail || nested.canFail
			total.refused = total.refused || nested.refused
			pity = pity || c.plan.Tables[e.Table].Pity
		case e.Item == plan.None:
		case c.plan.Items[e.Item].NoStack:
			hitSteps, hitCount = times, times
		default:
			hitCount = times
		}
		if e.Track != nil {
			hitSteps = sum(hitSteps, uint64(len(e.Track.Resets)))
		}
		if g.Mode == plan.All {
			steps, count = sum(steps, hitSteps), sum(count, hitCount)
		} else {
			steps, count = max(steps, hitSteps), max(count, hitCount)
		}
	}
	if g.Mode != plan.All && isFixed(g) {
		steps = sum(steps, 1)
	} else {
		steps = sum(steps, uint64(len(g.Entries)))
	}
	rolls := uint64(g.Rolls.Max)
	total.steps = sum(total.steps, sum(1, product(rolls, steps)))
	total.count = sum(total.count, product(rolls, count))
	return pity || g.Pity
}

// isFixed reports whether every roll of g has the same shares.
func isFixed(g *plan.Group) bool {
	if g.Pity || g.Unique && g.Rolls.Max > 1 {
		return false
	}
	for i := range g.Entries {
		if e := &g.Entries[i]; e.When.Expr != nil || e.Value.Expr != nil {
			return false
		}
	}
	return true
}
