package loot

import (
	"fmt"
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// A Drop is some copies of one item.
type Drop struct {
	Item  string `json:"item"`
	Count int64  `json:"count"` // at least 1
}

// Roll rolls the table once, appends the drops to dst and updates state. Drops
// of the same item are added together, but never to what dst already held.
//
// With a nil source, the roll reads a [rand.ChaCha8] that the system has seeded,
// which players cannot predict. An [*alias.Rand] is faster and repeatable, but its
// output gives its future away. Any other source works too. Vars may be nil for
// the defaults. State may be nil only if the table reaches no pity and no box.
//
// A roll fails if an expression divides by zero, if it passes a limit, or if the
// arguments do not fit the table. Then it returns dst as it was, and state is
// unchanged.
//
// Roll takes no lock of its own. It allocates only to grow dst, to fit a State to
// a Set or a box at their first roll together, and to fill a [sync.Pool].
func (r *Roller) Roll(dst []Drop, src rand.Source, vars *Vars, state *State) ([]Drop, error) {
	// Most rolls cannot fail once their arguments fit, and take the short ways here.
	env, err := r.Set().env(vars)
	if err != nil || isNil(src) || r.canFail {
		return r.roll(dst, src, vars, state, nil)
	}
	if r.list.alias != nil {
		hit := &r.list.drops[r.list.alias.SampleFrom(src)]
		if hit.count.Min == hit.count.Max && hit.count.Min > 0 { // appendTo is too long to inline
			return append(dst, Drop{hit.item, hit.count.Min}), nil
		}
		return hit.appendTo(dst, src), nil
	}
	if r.needsState && !r.set.fits(state) {
		return r.roll(dst, src, vars, state, nil)
	}
	if box := r.list.box; box != nil {
		if entry := state.stocks.of(box).draw(src); entry != plan.None {
			dst = r.list.drops[entry].appendTo(dst, src)
		}
		return dst, nil
	}

	var run run
	run.src, run.set, run.env = src, r.set, env
	run.fast, _ = src.(*alias.Rand)
	if r.needsState {
		run.counters, run.stocks = state.counters, state.stocks
	}
	run.execute(dst[len(dst):cap(dst)], r)
	if run.work == nil && run.err == nil && run.spilled == nil { // finish is too long to inline
		return dst[:len(dst)+run.drops], nil
	}
	return run.finish(dst)
}

// roll makes any roll, and lists its results in each unless that is nil.
func (r *Roller) roll(dst []Drop, src rand.Source, vars *Vars, state *State, each *Outcome) ([]Drop, error) {
	env, err := r.Set().env(vars)
	if err != nil {
		return dst, err
	}
	run := run{dice: dice{orSystem(src)}, set: r.set, env: env, cost: r.table.Cost, each: each}
	run.fast, _ = run.src.(*alias.Rand)
	if room := dst[len(dst):cap(dst)]; r.needsState {
		run.undoable = r.canFail || each != nil && !fitsOutcome(r.table)
		run.guarded(room, r, state)
	} else {
		run.table(room, r)
	}
	return run.finish(dst)
}

// fits reports whether a state is ready for the rolls of s.
func (s *Set) fits(state *State) bool { return state != nil && state.tracks == s.tracks }

// finish ends a roll whose room was the spare capacity of dst.
func (r *run) finish(dst []Drop) ([]Drop, error) {
	if r.work != nil {
		r.release()
	}
	switch {
	case r.err != nil:
		return dst, r.err
	case r.spilled == nil:
		return dst[:len(dst)+r.drops], nil
	case cap(dst) == 0:
		return r.spilled, nil
	}
	return append(dst[:cap(dst)], r.spilled...), nil
}

// A run is one roll under way. Its drops go in room, the spare capacity of the
// caller's slice. That is passed along beside it and never returned, since either
// a field or a result would force the caller's buffer onto the heap.
type run struct {
	dice
	fast     *alias.Rand // the source, if it is one
	set      *Set
	env      expr.Env
	counters []int64
	stocks   *stocks
	undoable bool      // it can fail, so the state is saved before it changes
	replays  bool      // a receipt, which maxDrops does not bind
	cost     plan.Cost // the worst case, given the formulas met so far
	drops    int       // how many there are
	spilled  []Drop    // those that did not fit in the room
	seen     uint64    // the itemBit of each of the searched drops
	err      error
	trace    *tracer  // nil unless explaining
	each     *Outcome // nil unless listing results
	work     *workspace
}

// guarded rolls a table with pity or boxes, and changes state only if that succeeds.
func (r *run) guarded(room []Drop, t *Roller, state *State) {
	switch {
	case state == nil && t.table.Pity:
		r.err = fmt.Errorf("table %s has pity, so a roll needs the player's State", quote(t.Name()))
	case state == nil:
		r.err = fmt.Errorf("table %s has a box, so a roll needs the player's State", quote(t.Name()))
	case !r.set.fits(state):
		bound := state.boundTo(r.set)
		r.counters, r.stocks, r.undoable = bound.counters, bound.stocks, false
		if r.table(room, t); r.err == nil {
			*state = bound
		}
	case !r.undoable:
		r.counters, r.stocks = state.counters, state.stocks
		r.table(room, t)
	default:
		r.counters, r.stocks = state.counters, state.stocks
		var few [16]int64
		before := few[:]
		if len(r.counters) > len(few) {
			before = r.workspace().counters
		}
		copy(before, r.counters)
		if r.table(room, t); r.err != nil {
			copy(r.counters, before)
		}
		if r.work != nil {
			r.work.settle(r.err != nil)
		}
	}
}
