package loot

import (
	"fmt"
	"math/rand/v2"

	"github.com/alias/alias/loot/internal/plan"
)

// An Outcome holds what one roll gave, both merged and in order. The zero value
// is ready to use. The next roll into it overwrites all of it, including
// [Result.Tables], so copy anything that you keep.
type Outcome struct {
	Drops   []Drop   // as [Roller.Roll] returns them
	Results []Result // in the order in which they came up

	path   []string // the tables being rolled
	paths  []string // holds the Tables of all results
	shared []string // the last of those, while it is still path
	pull   int
	forced bool
}

// A Result is one hit of an entry with an item, before any merging.
type Result struct {
	// Pull says which pull gave the result. In a ten-pull it is 1 to 10, however many
	// items each pull gives. In general it counts what the rolled table itself paid:
	// each hit of an item or of [Nothing], and each roll of a nested table.
	Pull  int    `json:"pull"`
	Item  string `json:"item"`
	Count int64  `json:"count"` // at least 1, whether or not the item stacks

	// Tables are those that it came through, from the rolled table down to the
	// one that names the item. Results may share the slice.
	Tables []string `json:"tables"`

	// Forced reports whether a track's Hard forced the entry, or one that led to it.
	Forced bool `json:"forced"`
}

// maxResults bounds the memory of an Outcome.
const maxResults = 100_000

// RollEach makes the same roll as [Roller.Roll], with the same effect on src and
// state, and replaces dst with its drops and its results in order, as for the
// screen that reveals a ten-pull. It allocates only where Roll would, and to grow dst.
//
// If the roll fails, dst is empty and state is unchanged. Unlike Roll, it also
// fails if there would be over 100,000 results, or 10,000,000 names in their Tables.
func (r *Roller) RollEach(dst *Outcome, src rand.Source, vars *Vars, state *State) (err error) {
	dst.reset()
	if dst.Drops, err = r.roll(dst.Drops, src, vars, state, dst); err != nil {
		dst.reset()
	}
	return err
}

// fitsOutcome reports whether every roll of a table is within an Outcome's limits.
// Each result takes a step, and comes through no more tables than the nesting.
func fitsOutcome(t *plan.Table) bool {
	return t.Cost.Steps <= maxResults && t.Cost.Steps*uint64(t.Nesting) <= plan.MaxSteps
}

// ReplayEach checks a receipt as [Set.Replay] does, and replaces dst with the
// outcome of its roll. On an error dst is empty.
func (s *Set) ReplayEach(dst *Outcome, r *Receipt) (err error) {
	dst.reset()
	if dst.Drops, _, err = s.replay(r, nil, dst); err != nil {
		dst.reset()
	}
	return err
}

func (o *Outcome) reset() {
	*o = Outcome{Drops: o.Drops[:0], Results: o.Results[:0], path: o.path[:0], paths: o.paths[:0]}
}

func (o *Outcome) enter(table string) {
	o.countPull()
	o.path = append(o.path, table)
	// The pulls of a ten-pull mostly take one path, which is then stored once.
	if depth := len(o.path); depth > len(o.shared) || o.shared[depth-1] != table {
		o.shared = nil
	}
}

func (o *Outcome) leave() { o.path = o.path[:len(o.path)-1] }

func (o *Outcome) countPull() {
	if len(o.path) == 1 {
		o.pull++
	}
}

func (o *Outcome) add(item string, count int64) error {
	if len(o.Results) == maxResults {
		return fmt.Errorf("table %s: the roll has over %d results, too many to list", quote(o.path[0]), maxResults)
	}
	depth := len(o.path)
	if len(o.shared) < depth {
		if len(o.paths)+depth > plan.MaxSteps {
			return fmt.Errorf("table %s: the results come through over %d tables in all, too many to list", quote(o.path[0]), plan.MaxSteps)
		}
		o.paths = append(o.paths, o.path...)
		o.shared = o.paths[len(o.paths)-depth:]
	}
	o.Results = append(o.Results, Result{o.pull, item, count, o.shared[:depth:depth], o.forced})
	return nil
}
