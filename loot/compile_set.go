package loot

import (
	"fmt"
	"sync"

	"github.com/alias/alias"
	"github.com/alias/alias/loot/internal/plan"
)

// A group is a plan.Group with what could be worked out at load.
type group struct {
	*plan.Group
	coins    bool // each entry is decided by a coin of its own
	byWeight bool // the shares are the weights over their sum

	opened []plan.Candidate // of a group that is not fixed, if no variable changes them

	// A fixed group has the entries that can hit, and an alias table of them
	// unless it tosses coins. In that table, a nil entry is no hit.
	outcomes []outcome
	alias    *alias.Table // nil for a single outcome
}

type outcome struct {
	entry *plan.Entry
	share float64
}

func newSet(c *compiler) (*Set, error) {
	p := c.plan
	s := &Set{
		plan: p, vars: c.vars, tracks: c.tracks, tables: c.tables, boxes: c.boxes,
		described:   c.described,
		dateForms:   c.dates,
		rollers:     make([]Roller, len(p.Tables)),
		fingerprint: sync.OnceValue(p.Fingerprint),
	}
	for _, v := range p.Vars {
		s.defaults = append(s.defaults, v.Default)
	}
	for i := range p.Tables {
		t := &p.Tables[i]
		groups := make([]group, len(t.Groups))
		for j := range groups {
			g := &t.Groups[j]
			groups[j] = group{Group: g, coins: g.Mode == plan.All || len(g.Entries) == 1, byWeight: g.ByWeight()}
			if err := groups[j].prepare(); err != nil {
				c.errs.Add(Pos{}, fmt.Sprintf("table %s: %v", quote(t.Name), err))
				return nil, c.errs.Err()
			}
		}
		r := &s.rollers[i]
		*r = Roller{set: s, table: t, groups: groups, needsState: t.Pity || t.Boxes, canFail: t.CanFail || t.Cost.Steps > maxDrops, viewer: r.view}
	}
	for i := range s.rollers {
		r := &s.rollers[i]
		r.start, r.list = r.program(nil), r.asList()
	}
	return s, nil
}

// prepare works out what no variable or state can change.
func (g *group) prepare() error {
	if g.Box != nil || !g.OpensAlike() {
		return nil
	}
	there, err := g.Open(make([]plan.Candidate, 0, len(g.Entries)), nil)
	if err != nil || !g.Fixed {
		g.opened = there
		return err
	}
	none := g.Shares(there, nil)
	for _, c := range there {
		if c.Share > 0 {
			g.outcomes = append(g.outcomes, outcome{&g.Entries[c.Index], c.Share})
		}
	}
	if none > 0 && !g.coins {
		g.outcomes = append(g.outcomes, outcome{nil, none})
	}
	if len(g.outcomes) == 1 || g.coins {
		return nil
	}
	shares := make([]float64, len(g.outcomes))
	for i, o := range g.outcomes {
		shares[i] = o.share
	}
	g.alias, err = alias.New(shares)
	return err
}
