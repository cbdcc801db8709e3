package loot

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
	"github.com/alias/alias/loot/internal/spell"
)

// A Set is compiled rules. It is immutable, and safe for use by many goroutines
// at once. Make one with [Compile].
type Set struct {
	plan                        *plan.Plan
	vars, tracks, tables, boxes *names
	described                   map[string]Item
	defaults                    expr.Env
	dateForms                   [][]expr.DateForm // by variable: of the dates that it is ordered against
	rollers                     []Roller          // like plan.Tables
	warnings                    []Warning
	fingerprint                 func() string
	workspaces                  sync.Pool
}

// A Roller rolls one table of a [Set]. It is immutable, and safe for use by many
// goroutines at once. Get one from [Set.Roller].
type Roller struct {
	set        *Set
	table      *plan.Table
	start      *op // of its program
	groups     []group
	needsState bool
	canFail    bool // so a roll must be able to undo its changes
	list       list
	viewer
}

type viewer = plan.Viewer[Vars, State, Receipt]

// made returns s, and panics if it is the zero value.
func (s *Set) made() *Set {
	if s.plan == nil {
		panic("loot: use of a zero Set; make one with Compile, or with package lootfile")
	}
	return s
}

// Roller returns the roller of a table. The error wraps [ErrUnknownTable].
func (s *Set) Roller(table string) (*Roller, error) {
	slot, ok := s.made().tables.slots[table]
	if !ok {
		return nil, fmt.Errorf("%w %s%s", ErrUnknownTable, quote(table), spell.Hint(table, s.tables.sorted))
	}
	return &s.rollers[slot], nil
}

// Tables returns the names of the tables, sorted.
func (s *Set) Tables() []string { return slices.Clone(s.made().tables.sorted) }

// Tracks returns the names of the pity tracks, sorted.
func (s *Set) Tracks() []string { return slices.Clone(s.made().tracks.sorted) }

// Item returns the description of an item, with copies of its Meta and Tags.
// If the rules give it no Name, the Name is its id.
func (s *Set) Item(id string) Item {
	item := s.made().described[id]
	if item.Name == "" {
		item.Name = id
	}
	return Item{ID: id, Name: item.Name, NoStack: item.NoStack, Meta: bytes.Clone(item.Meta), Tags: slices.Clone(item.Tags), Value: item.Value}
}

// Fingerprint identifies everything in the rules that can affect a roll. It does not
// depend on comments, file formats, the order of files or the spelling of
// numbers, nor on the names of groups or the Name, Meta, Tags and Value of items.
func (s *Set) Fingerprint() string { return s.made().fingerprint() }

// Name returns the name of the table.
func (r *Roller) Name() string {
	return r.made().table.Name
}

// Set returns the set that the table belongs to.
func (r *Roller) Set() *Set { return r.made().set }

// made returns r, and panics if it is the zero value.
func (r *Roller) made() *Roller {
	if r.set == nil {
		panic(plan.ZeroRoller)
	}
	return r
}

// view takes the variables and the state from the receipt, unless that is nil.
func (r *Roller) view(vars *Vars, state *State, receipt *Receipt) (view plan.View, err error) {
	s := r.set
	if receipt != nil {
		vars, err = s.varsOf(receipt)
		state = receipt.State
	}
	env, errEnv := s.env(vars)
	if err = cmp.Or(err, errEnv); err != nil {
		return view, err
	}
	view = plan.View{Plan: s.plan, Table: s.tables.slots[r.Name()], Env: env, Counters: make([]int64, len(s.plan.Tracks))}
	if state == nil {
		state = new(State)
	}
	for slot, track := range s.tracks.sorted {
		view.Counters[slot] = state.Counter(track)
	}
	for _, box := range s.plan.Boxes {
		view.Stocks = append(view.Stocks, state.stockOf(box))
	}
	return view, nil
}
