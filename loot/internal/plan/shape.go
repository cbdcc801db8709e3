package plan

import (
	"reflect"
	"slices"
)

// A shape names a kind of group or table that package loot has a fast way to roll.
//
// Each function here first clears, in a copy, the fields that the fast ways know.
// If anything is left, the shape is the general one. So a field that is added to
// the plan takes the general way until someone names it here.

// A GroupShape is the shape of a group.
type GroupShape uint8

// The shapes of a group.
const (
	AnyGroup   GroupShape = iota
	FixedRoll             // one roll of a few entries, with fixed shares
	FixedList             // the same with more entries
	LonePity              // one roll of one entry, with a constant chance and a track
	FewCoins              // one roll of All, of a few constant chances with tracks on some
	FewWeights            // a constant number of rolls of a few weights that vary
	BoxRoll               // one roll of a box
)

// A TableShape is the shape of a table. Each is also of the shape before it.
type TableShape uint8

// The shapes of a table.
const (
	AnyTable TableShape = iota
	Sequence            // a gate, and groups in order
	Leaf                // one FixedRoll, FixedList or BoxRoll of items, and nothing that depends on variables
	List                // a sure pick of one drop at most
)

// Few is the most entries of a FixedRoll, of FewCoins or of FewWeights.
const Few = 8

// isFixed reports whether every roll of g has the same shares.
func (g *Group) isFixed() bool {
	return !g.Pity && g.Box == nil && (!g.Unique || !g.Rolls.MayRepeat()) && g.OpensAlike()
}

// OpensAlike reports whether [Group.Open] gives the same whatever the variables.
func (g *Group) OpensAlike() bool {
	return !g.has(func(e *Entry) bool { return e.When.Expr != nil || e.Value.Expr != nil || e.hasMore() })
}

func (g *Group) has(test func(*Entry) bool) bool {
	for i := range g.Entries {
		if test(&g.Entries[i]) {
			return true
		}
	}
	return false
}

// ByWeight reports whether the shares are the weights over their sum.
func (g *Group) ByWeight() bool {
	return !g.Pity && g.Box == nil && !g.has(func(e *Entry) bool { return !e.Weighted })
}

func (g *Group) shape() GroupShape {
	rest := *g
	rest.Name, rest.Gate, rest.Mode, rest.Unique, rest.Rolls.Const, rest.Entries = "", Gate{}, 0, false, Range{}, nil
	rest.Box, rest.Pity, rest.Fixed = nil, false, false
	if !isZero(&rest) || g.has((*Entry).hasMore) || len(g.Entries) == 0 {
		return AnyGroup
	}
	first, few := &g.Entries[0], len(g.Entries) <= Few
	switch rolls := g.Rolls.Const; {
	case !g.Fixed && few && g.ByWeight() && rolls.Min == rolls.Max && rolls.Min > 0:
		return FewWeights
	case g.Rolls != Once:
	case g.Box != nil:
		return BoxRoll
	case g.Fixed && few:
		return FixedRoll
	case g.Fixed:
		return FixedList
	case g.Pity && len(g.Entries) == 1 && !first.Weighted && first.Value.Expr == nil && first.When == Always:
		return LonePity
	case g.Pity && few && g.Mode == All && g.OpensAlike():
		return FewCoins
	}
	return AnyGroup
}

func (e *Entry) hasMore() bool {
	known := Entry{
		Item: e.Item, Table: e.Table, Count: e.Count, When: e.When,
		Weighted: e.Weighted, Value: e.Value, Low: e.Low, Track: e.Track, PRD: e.PRD,
	}
	return *e != known || e.Track != nil && e.Track.hasMore()
}

func (t *Track) hasMore() bool {
	rest := *t
	rest.Name, rest.Slot, rest.Ramp, rest.Hard, rest.Resets, rest.PRD = "", 0, nil, 0, nil, false
	return !isZero(&rest)
}

func (p *Plan) tableShape(t *Table) TableShape {
	rest := *t
	rest.Name, rest.Gate, rest.Groups, rest.Measures = "", Gate{}, nil, Measures{}
	if !isZero(&rest) {
		return AnyTable
	}
	if len(t.Groups) != 1 {
		return Sequence
	}
	g := &t.Groups[0]
	if g.Shape != FixedRoll && g.Shape != FixedList && g.Shape != BoxRoll ||
		slices.ContainsFunc([]Gate{t.Gate, g.Gate}, func(g Gate) bool { return g.When != Always || g.Chance.Expr != nil }) ||
		g.has(func(e *Entry) bool { return e.Table != None || e.Count.Formula != nil }) {
		return Sequence
	}
	if t.Chance != Always || g.Chance != Always || g.Mode == All ||
		g.has(func(e *Entry) bool { return e.Item != None && e.Count.MayRepeat() && p.Items[e.Item].NoStack }) {
		return Leaf
	}
	return List
}

func isZero[T Group | Table | Track](part *T) bool { return reflect.ValueOf(part).Elem().IsZero() }
