// Package plan holds loot rules in compiled form, and says what they mean.
//
// A Plan is immutable, and its parts refer to each other by index. Package
// loot rolls it and package odds computes its odds, both by these steps:
//
//	Gate.Pass        the chance that a table or a group runs
//	Group.Open       which entries are there, with the variables applied
//	Group.Shares     the chance that each hits in one roll, at given counters
//	Group.Advance    what that roll does to the counters
//	Group.Take       what a hit does to the later rolls of a unique group
package plan

import "github.com/alias/alias/loot/internal/expr"

// None stands for no item, no table or no track.
const None = -1

// A Plan is a compiled set of rules, free of cycles.
type Plan struct {
	Vars   []Var   // sorted by name; the index is the slot in an expr.Env
	Items  []Item  // the described ones, then the rest in order of mention
	Tracks []Track // sorted by name; the index is the slot in the counters
	Tables []Table // sorted by name
}

// A Var is an input to a roll.
type Var struct {
	Name    string
	Kind    expr.Kind
	Default expr.Value
}

// An Item is something that drops.
type Item struct {
	ID      string
	NoStack bool
}

// A Table runs its groups in order, if its gate lets it.
type Table struct {
	Name string
	Gate
	Groups []Group
	Pity   bool // it, or a table that it can reach, has an entry with a track
}

// A Gate is the condition and the chance of a table or a group.
type Gate struct {
	When   Value
	Chance Value
}

// A Value is a constant, or an expression if Expr is not nil.
// A condition is 0 or 1.
type Value struct {
	Const float64
	Expr  *expr.Expr
}

// A Range is uniform over the whole numbers from Min to Max, both included.
type Range struct{ Min, Max int64 }

// A Mode says what one roll of a group does.
type Mode uint8

// The modes. Fingerprints hold these numbers, so they never change.
const (
	Pick Mode = iota
	All
	First
)

// A Group is rolled Rolls times, if its gate lets it.
type Group struct {
	Name string
	Gate
	Mode    Mode
	Unique  bool // only in Pick
	Pity    bool // one of its own entries has a track
	Rolls   Range
	Entries []Entry
}

// An Entry drops Count of Item, or rolls Table Count times. With both None, it
// is "nothing".
type Entry struct {
	Item, Table int32
	Weighted    bool // Value is a weight; otherwise it is a chance
	Count       Range
	When        Value
	Value       Value
	Low         float64 // a constant chance is Value.Const + Low, to twice the precision
	Track       *Track  // nil if it has no pity
	PRD         float64 // the constant C, if Track.PRD
}

// IsNothing reports whether e is the reserved item "nothing".
func (e *Entry) IsNothing() bool { return e.Item == None && e.Table == None }

// A Track is a pity counter.
type Track struct {
	Name   string
	Slot   int    // its index in Plan.Tracks and in the counters
	Ramp   []Ramp // sorted by From
	Hard   int64  // 0 for never
	Resets []int  // slots, sorted
	PRD    bool
}

// A Ramp adds Add at each attempt from From on.
type Ramp struct {
	From   int64
	Add    float64
	Before float64 // what earlier ramps had added by attempt From-1
}

// A View is one table as one player meets it.
type View struct {
	Plan     *Plan
	Table    int
	Env      expr.Env // read only
	Counters []int64  // by track slot; a copy
}

// Inspect takes a *loot.Roller, a *loot.Vars and a *loot.State, which this
// package cannot name. The last two may be nil pointers, for the defaults and a
// new player. Package loot sets it, so that package odds can see inside them.
var Inspect func(roller, vars, state any) (View, error)
