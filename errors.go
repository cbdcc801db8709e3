package alias

import (
	"errors"
	"fmt"

	"github.com/alias/alias/internal/build"
)

// Errors to test for with [errors.Is].
var (
	ErrEmpty   = errors.New("alias: no weights")
	ErrAllZero = errors.New("alias: every weight is zero")
	ErrTooMany = errors.New("alias: too many items")
	ErrWeight  = errors.New("alias: invalid weight")             // see WeightError
	ErrTooFew  = errors.New("alias: too few items can be drawn") // for a distinct draw
)

// A WeightError reports a weight that is negative, infinite or NaN.
// It matches [ErrWeight].
type WeightError struct {
	Index int
	Value float64
}

func (e *WeightError) Error() string {
	return fmt.Sprintf("alias: weight %v at index %d: %s", e.Value, e.Index, weightRule)
}

const weightRule = "weights must be finite and not negative"

// Unwrap returns [ErrWeight].
func (e *WeightError) Unwrap() error { return ErrWeight }

// A rowError is a WeightError among rows of weights that lie end to end.
type rowError struct {
	WeightError
	row, column int
	logit       bool
}

func (e *rowError) Error() string {
	kind, rule := "weight", weightRule
	if e.logit {
		kind, rule = "logit", "logits must be finite or -Inf"
	}
	return fmt.Sprintf("alias: %s %v in row %d, column %d: %s", kind, e.Value, e.row, e.column, rule)
}

func (e *rowError) Unwrap() error { return &e.WeightError }

// checkCount reports whether a table can have n columns.
func checkCount(n uint64) error {
	switch {
	case n == 0:
		return ErrEmpty
	case n > maxItems:
		return fmt.Errorf("%w: got %d, and the limit is %d", ErrTooMany, n, maxItems)
	}
	return nil
}

// weightsError says why nothing can be drawn from weights.
func weightsError[W Weight](weights []W) error {
	if _, bad := build.Max(weights); bad >= 0 {
		return &WeightError{Index: bad, Value: float64(weights[bad])}
	}
	return ErrAllZero
}
