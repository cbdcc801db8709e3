package loot

import (
	"errors"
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

var errNoSource = errors.New("the random source is nil")

func isNil(src rand.Source) bool {
	fast, isRand := src.(*alias.Rand)
	return src == nil || isRand && fast == nil
}

// Roll rolls the table once, appends the drops to dst and updates state. Drops
// of one item merge within the roll, never with what dst held before.
//
// The source may be an [*alias.Rand], which is the fastest, or any other, such
// as a [rand.ChaCha8] for draws that players must not foresee. Vars may be nil
// for the defaults. State may be nil only if the table reaches no pity and no box.
//
// A roll fails if an expression divides by zero, an amount that depends on
// variables passes a limit, or the arguments do not fit the table.
// Then it returns dst as it was, and state is unchanged.
//
// Roll takes no lock of its own. It allocates only to grow dst, to fit a State to
// a Set or a box at their first roll together, and to fill a [sync.Pool] of work
// space for large rolls.
func (r *Roller) Roll(dst []Drop, src rand.Source, vars *Vars, state *State) ([]Drop, error) {
	env, err := r.Set().env(vars)
	if err != nil {
		return dst, err
	}
	if isNil(src) {
		return dst, errNoSource
	}
	if r.list.alias != nil {
		hit := &r.list.drops[r.list.alias.SampleFrom(src)]
		if hit.count.Min == hit.count.Max && hit.count.Min > 0 { // appendTo is too long to inline
			return append(dst, Drop{hit.item, hit.count.Min}), nil
		}
		return hit.appendTo(dst, src), nil
	}
	if box := r.list.box; box != nil && state != nil && state.tracks == r.set.tracks {
		if entry := state.stocks.of(box).draw(src); entry != plan.None {
			dst = r.list.drops[entry].appendTo(dst, src)
		}
		return dst, nil
	}

	var run run
	run.src, run.set, run.env = src, r.set, env
	run.fast, _ = src.(*alias.Rand)
	room := dst[len(dst):cap(dst)]
	if r.needsState && !r.canFail && state != nil && state.tracks == r.set.tracks {
		run.counters, run.stocks = state.counters, state.stocks
		run.execute(room, r)
	} else if run.cost = r.table.Cost; r.needsState {
		run.guarded(room, r, state)
	} else {
		run.execute(room, r)
	}
	if run.work == nil && run.err == nil && run.spilled == nil { // finish is too long to inline
		return dst[:len(dst)+run.drops], nil
	}
	return run.finish(dst)
}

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
	undoable bool      // stocks are saved before they change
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
	case state.tracks != r.set.tracks:
		bound := state.boundTo(r.set)
		r.counters, r.stocks = bound.counters, bound.stocks
		if r.table(room, t); r.err == nil {
			*state = bound
		}
	default:
		r.counters, r.stocks, r.undoable = state.counters, state.stocks, true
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
