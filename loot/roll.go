package loot

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/alias/alias"
	"github.com/alias/alias/loot/internal/expr"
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
// for the defaults. State may be nil only if the table reaches no pity.
//
// A roll fails if an expression divides by zero, or the arguments do not fit the
// table. Then it returns dst as it was, and state is unchanged.
//
// Roll takes no lock of its own. It allocates only to grow dst, to fit a State to
// a Set at their first roll together, and to fill a [sync.Pool] of work space for
// large rolls.
func (r *Roller) Roll(dst []Drop, src rand.Source, vars *Vars, state *State) ([]Drop, error) {
	env, err := r.set.env(vars)
	if err != nil {
		return dst, err
	}
	if isNil(src) {
		return dst, errNoSource
	}
	if r.list.alias != nil {
		hit := &r.list.drops[r.list.alias.SampleFrom(src)]
		count := hit.count.Min
		if count != hit.count.Max { // within is too long to inline
			count = dice{src}.within(hit.count)
		}
		if count > 0 {
			dst = append(dst, Drop{hit.item, count})
		}
		return dst, nil
	}

	var run run
	run.src, run.set, run.env = src, r.set, env
	run.fast, _ = src.(*alias.Rand)
	room := dst[len(dst):cap(dst)]
	switch {
	case !r.table.Pity:
		run.execute(room, r)
	case state != nil && state.tracks == r.set.tracks && !r.canFail:
		run.counters = state.counters
		run.execute(room, r)
	default:
		run.guarded(room, r, state)
	}
	if run.work != nil {
		run.release()
	}
	switch {
	case run.err != nil:
		return dst, run.err
	case run.spilled == nil:
		return dst[:len(dst)+run.drops], nil
	case cap(dst) == 0:
		return run.spilled, nil
	}
	return append(dst[:cap(dst)], run.spilled...), nil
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
	drops    int    // how many there are
	spilled  []Drop // those that did not fit in the room
	seen     uint64 // the itemBit of each of the searched drops
	err      error
	trace    *tracer // nil unless explaining
	work     *workspace
}

// guarded rolls a table with pity, and changes state only if that succeeds.
func (r *run) guarded(room []Drop, t *Roller, state *State) {
	switch {
	case state == nil:
		r.err = fmt.Errorf("table %s has pity, so a roll needs the player's State", quote(t.Name()))
	case state.tracks != r.set.tracks:
		bound := state.boundTo(r.set.tracks)
		r.counters = bound.counters
		if r.execute(room, t); r.err == nil {
			*state = bound
		}
	default:
		var few [16]int64
		before := few[:]
		if r.counters = state.counters; len(r.counters) > len(few) {
			before = r.workspace().counters
		}
		copy(before, r.counters)
		if r.execute(room, t); r.err != nil {
			copy(r.counters, before)
		}
	}
}
