package odds

import (
	"errors"
	"fmt"

	"github.com/alias/alias/loot/internal/markov"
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

// try runs f and returns the error that it gave to markov.Fail, if any.
func try(f func()) error {
	err := markov.Try(f)
	if limit := new(markov.LimitError); errors.As(err, &limit) {
		return (*LimitError)(limit)
	}
	return err
}
