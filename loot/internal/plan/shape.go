package plan

import (
	"slices"
)

// A shape names a kind of group or table that package loot has a fast way to roll.
// A test lists the fields that the shapes allow for, and fails if the plan gains one.

// A GroupShape is the shape of a group.
type GroupShape uint8

// The shapes of a group.
const (
	AnyGroup   GroupShape = iota
	FixedRoll             // one roll of a few entries, with fixed shares
	FixedList             // the same with more entries
	LonePity              // one roll of one entry, with a constant chance and a track
	FewCoins              // one roll of All, of a few constant chances, some with tracks that reset no other
	FewWeights            // a constant number of rolls of a few weights that vary
	BoxRoll               // one roll of a box
)

// A TableShape is the shape of a table. Each is also of the shape before it.
type TableShape uint8

// The shapes of a table.
const (
	Sequence TableShape = iota // a gate, and groups in order
	Leaf                       // one FixedRoll, FixedList or BoxRoll of items, and nothing that depends on variables
	List                       // a sure pick of one drop at most
)

// Few is the most entries of a FixedRoll, of FewCoins or of FewWeights.
const Few = 8

// isFixed reports whether every roll of g has the same shares.
func (g *Group) isFixed() bool {
	return !g.Pity && g.Box == nil && (!g.Unique || !g.Rolls.MayRepeat()) && g.OpensAlike()
}

// OpensAlike reports whether [Group.Open] gives the same whatever the variables.
func (g *Group) OpensAlike() bool {
	return !g.has(func(e *Entry) bool { return e.When.Expr != nil || e.Value.Expr != nil })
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
	if g.Rolls.Formula != nil || len(g.Entries) == 0 {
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
	case g.Pity && few && g.Mode == All && g.OpensAlike() && !g.has((*Entry).resetsOthers):
		return FewCoins
	}
	return AnyGroup
}

func (e *Entry) resetsOthers() bool { return e.Track != nil && len(e.Track.Resets) > 0 }

func (p *Plan) tableShape(t *Table) TableShape {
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
