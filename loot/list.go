package loot

import (
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/loot/internal/plan"
)

// A list is a table that is one fixed pick, or one ticket of a box, of at most one
// drop. Its roll needs no run, as it has nothing to merge, undo or evaluate.
type list struct {
	// Both are nil if the table is not a list.
	alias *alias.Table
	box   *plan.Box

	drops []listed // by outcome, or by entry of the box
}

type listed struct {
	item  string
	count plan.Range
}

func (l *listed) appendTo(dst []Drop, src rand.Source) []Drop {
	count := l.count.Min
	if count != l.count.Max { // within is too long to inline
		count = dice{src}.within(l.count)
	}
	if count > 0 {
		dst = append(dst, Drop{l.item, count})
	}
	return dst
}

func (r *Roller) asList() list {
	g := &r.groups[0]
	if r.table.Shape != plan.List || g.alias == nil && g.Box == nil {
		return list{}
	}
	l := list{g.alias, g.Box, make([]listed, 0, len(g.Entries)+1)}
	add := func(e *plan.Entry) {
		var drop listed
		if e != nil && !e.IsNothing() {
			drop = listed{r.set.plan.Items[e.Item].ID, e.Count.Const}
		}
		l.drops = append(l.drops, drop)
	}
	for _, o := range g.outcomes {
		add(o.entry)
	}
	for i := 0; g.Box != nil && i < len(g.Entries); i++ {
		add(&g.Entries[i])
	}
	return l
}
