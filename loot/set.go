package loot

import (
	"bytes"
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
	plan                 *plan.Plan
	vars, tracks, tables *names
	described            map[string]Item
	defaults             expr.Env
	rollers              []Roller // like plan.Tables
	fingerprint          func() string
	workspaces           sync.Pool
}

// A Roller rolls one table of a [Set]. It is immutable, and safe for use by many
// goroutines at once. Get one from [Set.Roller].
type Roller struct {
	set     *Set
	table   *plan.Table
	start   *op // of its program
	groups  []group
	canFail bool
	list    list
}

// Roller returns the roller of a table. The error wraps [ErrUnknownTable].
func (s *Set) Roller(table string) (*Roller, error) {
	slot, ok := s.tables.slots[table]
	if !ok {
		return nil, fmt.Errorf("%w %s%s", ErrUnknownTable, quote(table), spell.Hint(table, s.tables.sorted))
	}
	return &s.rollers[slot], nil
}

// Tables returns the names of the tables, sorted.
func (s *Set) Tables() []string { return slices.Clone(s.tables.sorted) }

// Tracks returns the names of the pity tracks, sorted.
func (s *Set) Tracks() []string { return slices.Clone(s.tracks.sorted) }

// Item returns the description of an item, with a copy of its Meta.
// Where the rules give it no Name, that is its id.
func (s *Set) Item(id string) Item {
	item := s.described[id]
	if item.Name == "" {
		item.Name = id
	}
	return Item{ID: id, Name: item.Name, NoStack: item.NoStack, Meta: bytes.Clone(item.Meta)}
}

// Fingerprint identifies all in the rules that can affect a roll. It does not
// depend on comments, file formats, the order of files or the spelling of
// numbers, nor on the names of groups or the Name and Meta of items.
func (s *Set) Fingerprint() string { return s.fingerprint() }

// Name returns the name of the table.
func (r *Roller) Name() string { return r.table.Name }

// Set returns the set that the table belongs to.
func (r *Roller) Set() *Set { return r.set }

func init() {
	plan.Inspect = func(roller, vars, state any) (plan.View, error) {
		r := roller.(*Roller)
		env, err := r.set.env(vars.(*Vars))
		if err != nil {
			return plan.View{}, err
		}
		bound := state.(*State).boundTo(r.set.tracks)
		return plan.View{Plan: r.set.plan, Table: r.set.tables.slots[r.Name()], Env: env, Counters: bound.counters}, nil
	}
}
