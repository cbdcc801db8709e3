package markov

import (
	"context"
	"fmt"
)

// Limits on one exact answer.
const (
	// MaxNodes bounds the nodes of a chain.
	MaxNodes = 1_000_000
	// MaxValues bounds the numbers held in memory, such as the edges of a chain.
	MaxValues = 20_000_000
	// MaxWork bounds the steps of arithmetic, and so the time, to a few seconds.
	MaxWork = 2_000_000_000
)

// A LimitError says that an answer needs more than Limit of What.
type LimitError struct {
	What  string
	Limit int64
}

func (e *LimitError) Error() string { return fmt.Sprintf("more than %d %s", e.Limit, e.What) }

// Work is the What of a LimitError for MaxWork.
const Work = "steps of work"

// A failure carries an error out of a deep computation, by panic, to Try.
type failure struct{ err error }

// Fail ends the computation that Try is running.
func Fail(err error) { panic(failure{err}) }

// Try runs f and returns the error that it failed with, if any.
func Try(f func()) (err error) {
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

// CheckNodes fails if n is over MaxNodes.
func CheckNodes(n float64) {
	if n > MaxNodes {
		Fail(&LimitError{"states", MaxNodes})
	}
}

// CheckValues fails if n is over MaxValues.
func CheckValues(n int) {
	if n > MaxValues {
		Fail(&LimitError{"values in memory", MaxValues})
	}
}

// A Budget counts work, not time, so that the same question is answered or
// refused on every machine. A step is about one multiplication and addition.
type Budget struct {
	ctx       context.Context
	spent     float64
	nextCheck float64
}

// What costs more than a step.
const (
	LookupCost = 25 // of a key in a large map
	ExpCost    = 10
)

// NewBudget returns a budget of MaxWork, which also runs out when ctx is done.
func NewBudget(ctx context.Context) *Budget { return &Budget{ctx: ctx} }

// Renew forgets the work done so far.
func (b *Budget) Renew() { *b = Budget{ctx: b.ctx} }

// Spend counts steps of work, and fails soon after the budget has run out.
func (b *Budget) Spend(steps int) { b.SpendMany(float64(steps)) }

// SpendMany is Spend for a number that may not fit an int.
func (b *Budget) SpendMany(steps float64) {
	if b.spent += steps; b.spent >= b.nextCheck {
		b.check()
	}
}

func (b *Budget) check() {
	if err := b.ctx.Err(); err != nil {
		Fail(err)
	}
	b.Require(0)
	b.nextCheck = b.spent + 1e6
}

// Require fails unless so many steps are left.
func (b *Budget) Require(steps float64) {
	if steps > b.left() {
		Fail(&LimitError{Work, MaxWork})
	}
}

// Spent returns the steps of work done so far.
func (b *Budget) Spent() float64 { return b.spent }

func (b *Budget) left() float64 { return MaxWork - b.spent }
