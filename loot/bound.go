package loot

import (
	"strconv"
	"strings"

	"github.com/alias/alias/loot/internal/plan"
)

// A visit is a table on the path of the search, and its next entry to follow.
type visit struct{ table, group, entry int }

// measure refuses cycles and tables that pass a limit. It searches depth first
// with a stack of its own, since the nesting is not yet known to be bounded.
func (c *compiler) measure(tables []*Table) {
	const unseen, done = 0, -1
	refused := make([]bool, len(tables))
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
				refused[v.table] = c.measureTable(v.table, tables[v.table], refused)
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
				refused[v.table] = true
				c.reportCycle(tables, path[depth[next]-1:])
			}
		}
	}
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
	c.at = placeOfEntry(tables[last.table], last.group, last.entry-1)
	c.errorf("from", "tables roll each other in a cycle: %s -> %s", strings.Join(chain, " -> "), chain[0])
}

// measureTable runs after the tables that this one rolls have been measured. It
// reports whether the table is refused, here or further down.
func (c *compiler) measureTable(index int, source *Table, refused []bool) bool {
	t := &c.plan.Tables[index]
	c.plan.Measure(t)
	for i := range t.Groups {
		for j := range t.Groups[i].Entries {
			if nested := t.Groups[i].Entries[j].Table; nested != plan.None && refused[nested] {
				return true
			}
		}
	}
	c.at = place{origin: source.Origin, kind: "table", name: t.Name}
	switch err := t.Cost.Check(); {
	case refused[index]:
	case t.Nesting > plan.MaxNesting:
		c.errorf("", "tables nest %d deep from here; the limit is %d", t.Nesting, plan.MaxNesting)
	case err != nil:
		c.errorf("", "%v", err)
	default:
		return false
	}
	return true
}
