package odds

import (
	"context"
	"errors"
	"fmt"
)

// Limits on one exact answer. Past any of them the error is a [LimitError].
const (
	// maxStates bounds the states of the tracks that bear on one item. Each
	// reachable set of counters is a state, once for every point in a roll at
	// which it can be met.
	maxStates = 1_000_000
	// maxValues bounds the numbers held in memory: the transitions between
	// states, or the items of all nested tables together.
	maxValues = 20_000_000
	// maxWork bounds the steps of arithmetic, and so the time, to a few seconds.
	maxWork = 2_000_000_000
)

// ErrLimit matches every [LimitError] in [errors.Is].
var ErrLimit = errors.New("exact odds are out of reach")

// A LimitError says that the exact answer needs more than a limit allows, such
// as 1,000,000 states of the counters. A later release may raise the limits.
// [Simulate] still works on such rules.
type LimitError struct {
	What  string // what there is too much of, such as "states"
	Limit int64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%v: they take more than %d %s", ErrLimit, e.Limit, e.What)
}

// Unwrap returns [ErrLimit].
func (e *LimitError) Unwrap() error { return ErrLimit }

// A failure carries an error out of a deep computation, by panic, to try.
type failure struct{ err error }

func fail(err error) { panic(failure{err}) }

// try runs f and returns the error that it failed with, if any.
func try(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

const tooMuchWork = "steps of work"

func tooManyStates() { fail(&LimitError{"states", maxStates}) }

func checkValues(n int) {
	if n > maxValues {
		fail(&LimitError{"values in memory", maxValues})
	}
}

// A budget counts work, not time, so that the same rules are answered or
// refused on every machine. A step is about one multiplication and addition.
type budget struct {
	ctx       context.Context
	spent     float64
	nextCheck float64
}

// What costs more than a step.
const (
	lookupCost = 25 // of a key in a large map
	expCost    = 10
)

func (b *budget) spend(steps int) { b.spendMany(float64(steps)) }

func (b *budget) spendMany(steps float64) {
	if b.spent += steps; b.spent >= b.nextCheck {
		b.check()
	}
}

func (b *budget) check() {
	if err := b.ctx.Err(); err != nil {
		fail(err)
	}
	b.require(0)
	b.nextCheck = b.spent + 1e6
}

// require fails unless so many steps are left.
func (b *budget) require(steps float64) {
	if steps > b.left() {
		fail(&LimitError{tooMuchWork, maxWork})
	}
}

func (b *budget) left() float64 { return maxWork - b.spent }
