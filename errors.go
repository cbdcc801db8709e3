package alias

import (
	"errors"
	"fmt"
	"math"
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

// inRow places the error for a bad weight in its row, which starts at index start.
func inRow(err error, row, start int) error {
	var bad *WeightError
	if !errors.As(err, &bad) {
		return err
	}
	return &rowError{WeightError{Index: start + bad.Index, Value: bad.Value}, row, bad.Index, false}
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
		return fmt.Errorf("%w: %d, and the most is %d", ErrTooMany, n, maxItems)
	}
	return nil
}

// heaviest returns the largest weight, or why the weights cannot be drawn from.
func heaviest[W Weight](weights []W) (float64, error) {
	most := 0.0
	for i, weight := range weights {
		w := float64(weight)
		if !(w >= 0 && w <= math.MaxFloat64) {
			return 0, &WeightError{Index: i, Value: w}
		}
		if w > most {
			most = w
		}
	}
	if most == 0 {
		return 0, ErrAllZero
	}
	return most, nil
}
