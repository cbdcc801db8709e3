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
//	Amount.At        the range of a count, or of a group's rolls
//	Box.Take         what a hit does to a player's stock of a box
//
// A plan has two encodings: [Plan.Fingerprint] for receipts, and its Fields for
// diffs. A test fails if a field of the plan is missing from either.
package plan

import (
	"cmp"
	"slices"

	"github.com/alias/alias/loot/internal/expr"
)

// None stands for no item, no table or no track.
const None = -1

// A Plan is a compiled set of rules, free of cycles.
type Plan struct {
	Vars   []Var   // sorted by name; the index is the slot in an expr.Env
	Items  []Item  // the described ones, then the rest in order of mention
	Tracks []Track // sorted by name; the index is the slot in the counters
	Tables []Table // sorted by name
	Boxes  []*Box  // sorted by name
}

// Var returns the index of the variable with a name, or None.
func (p *Plan) Var(name string) int { return find(p.Vars, name, func(v Var) string { return v.Name }) }

// Track returns the index of the track with a name, or None.
func (p *Plan) Track(name string) int {
	return find(p.Tracks, name, func(t Track) string { return t.Name })
}

// Table returns the index of the table with a name, or None.
func (p *Plan) Table(name string) int {
	return find(p.Tables, name, func(t Table) string { return t.Name })
}

// Box returns the box with a name, or nil.
func (p *Plan) Box(name string) *Box {
	if i := find(p.Boxes, name, func(b *Box) string { return b.Name }); i != None {
		return p.Boxes[i]
	}
	return nil
}

func find[T any](sorted []T, name string, nameOf func(T) string) int {
	if i, ok := slices.BinarySearchFunc(sorted, name, func(x T, name string) int { return cmp.Compare(nameOf(x), name) }); ok {
		return i
	}
	return None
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
	Tags    []string // sorted
	Value   float64
}

// A Table runs its groups in order, if its gate lets it.
type Table struct {
	Name string
	Gate
	Groups []Group
	Measures
}

// Entries yields each of the table's entries with its group.
func (t *Table) Entries(yield func(*Group, *Entry) bool) {
	for i := range t.Groups {
		for j := range t.Groups[i].Entries {
			if !yield(&t.Groups[i], &t.Groups[i].Entries[j]) {
				return
			}
		}
	}
}

// Exprs returns the expressions in the table's own rules.
func (t *Table) Exprs() (exprs []*expr.Expr) {
	add := func(when, chance Value, amount *Formula) {
		if exprs = append(exprs, when.Expr, chance.Expr); amount != nil {
			exprs = append(exprs, amount.Min.Expr, amount.Max.Expr)
		}
	}
	add(t.When, t.Chance, nil)
	for _, g := range t.Groups {
		add(g.When, g.Chance, g.Rolls.Formula)
	}
	for _, e := range t.Entries {
		add(e.When, e.Value, e.Count.Formula)
	}
	return slices.DeleteFunc(exprs, func(e *expr.Expr) bool { return e == nil })
}

// Reach returns some tables and all that they name, directly or not, each once.
func (p *Plan) Reach(roots ...int) (tables []*Table) {
	seen, roots := map[int]bool{None: true}, slices.Clone(roots)
	for i := 0; i < len(roots); i++ {
		if index := roots[i]; !seen[index] {
			seen[index], tables = true, append(tables, &p.Tables[index])
			for _, e := range p.Tables[index].Entries {
				roots = append(roots, int(e.Table))
			}
		}
	}
	return tables
}

// Measures follow from a table and those that it can reach. See [Plan.Measure].
type Measures struct {
	Pity    bool // one of them has an entry with a track
	Boxes   bool // one of them has a box
	CanFail bool // an expression may be undefined, or a formula may pass a limit
	Shape   TableShape
	Nesting int // the tables in the longest chain of them
	Cost    Cost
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

// Always is the default condition, and the default chance.
var Always = Value{Const: 1}

// A Mode says what one roll of a group does.
type Mode uint8

// The modes. Fingerprints hold these numbers, so they never change.
const (
	Pick Mode = iota
	All
	First
)

func (m Mode) String() string { return [...]string{"pick", "all", "first"}[m] }

// A Group is rolled Rolls times, if its gate lets it.
type Group struct {
	Name string
	Gate
	Mode    Mode
	Unique  bool // only in Pick
	Rolls   Amount
	Box     *Box // if not nil, Mode is Pick and the entries' weights are their copies
	Entries []Entry

	Pity  bool // one of its own entries has a track
	Fixed bool // every roll has the same shares
	Shape GroupShape
}

// An Entry drops Count of Item, or rolls Table Count times. With both None, it
// is "nothing".
type Entry struct {
	Item, Table int32
	Weighted    bool // Value is a weight; otherwise it is a chance
	Count       Amount
	When        Value
	Value       Value
	Low         float64 // a constant chance is Value.Const + Low, to twice the precision
	Track       *Track  // nil if it has no pity
	PRD         float64 // the constant C, if Track.PRD
}

// IsNothing reports whether e is the reserved item "nothing".
func (e *Entry) IsNothing() bool { return e.Item == None && e.Table == None }

// CanBeForced reports whether e has a track with a hard limit.
func (e *Entry) CanBeForced() bool { return e.Track != nil && e.Track.Hard > 0 }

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
