package loot

import (
	"fmt"
	"slices"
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
	var f fixer
	for i := range p.Tables {
		t := &p.Tables[i]
		groups := make([]group, len(t.Groups))
		for j := range groups {
			g := &t.Groups[j]
			groups[j] = group{Group: g, coins: g.Mode == plan.All || len(g.Entries) == 1, byWeight: g.ByWeight()}
			if err := f.fix(&groups[j]); err != nil {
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

// A fixer works out the outcomes of fixed groups, in memory that it reuses.
type fixer struct {
	there  []plan.Candidate
	shares []float64
}

func (f *fixer) fix(g *group) (err error) {
	if !g.Fixed {
		if g.Box == nil && g.OpensAlike() {
			g.opened, err = g.Open(nil, nil)
		}
		return err
	}
	if f.there, err = g.Open(slices.Grow(f.there[:0], len(g.Entries)), nil); err != nil {
		return err
	}
	none := g.Shares(f.there, nil)
	g.outcomes = make([]outcome, 0, len(f.there)+1)
	for _, c := range f.there {
		if c.Share > 0 {
			g.outcomes = append(g.outcomes, outcome{&g.Entries[c.Index], c.Share})
		}
	}
	if g.coins {
		return nil
	}
	if none > 0 {
		g.outcomes = append(g.outcomes, outcome{nil, none})
	}
	if len(g.outcomes) == 1 {
		return nil
	}
	f.shares = slices.Grow(f.shares[:0], len(g.outcomes))
	for _, o := range g.outcomes {
		f.shares = append(f.shares, o.share)
	}
	g.alias, err = alias.New(f.shares)
	return err
}
