package alias

import (
	"errors"
	"fmt"

	"github.com/alias/alias/internal/build"
)

// NewBankRows returns a bank whose table i is the one that [New] builds from
// weights[offsets[i]:offsets[i+1]]. So there is one more offset than there are
// tables, as in a compressed sparse row matrix or a graph's edge list.
//
// A row may have no weights, or only zeros. Its table is then empty, and a draw
// from it has all bits set: -1, or the maximum of an unsigned type.
//
// It builds in place, with under 1 MB of memory besides the bank's, and neither
// keeps nor changes its arguments.
//
// The error for a bad weight names its row and column, and wraps a
// [*WeightError] with its index in weights. The others match [ErrEmpty] (no
// rows) or [ErrTooMany] (past 2³¹-1 items), or name an offset that is out of place.
func NewBankRows[W Weight, I Index](weights []W, offsets []I) (*Bank, error) {
	if len(offsets) < 2 {
		return nil, fmt.Errorf("%w: a row takes 2 offsets, and offsets has %d", ErrEmpty, len(offsets))
	}
	var columns uint64
	longest := 0
	for i, offset := range offsets {
		switch {
		case offset < 0 || uint64(offset) > uint64(len(weights)):
			return nil, fmt.Errorf("alias: offsets[%d] is %d, outside the %d weights", i, offset, len(weights))
		case i == 0:
		case offset < offsets[i-1]:
			return nil, fmt.Errorf("alias: offsets[%d] is %d, less than the %d before it", i, offset, offsets[i-1])
		default:
			size := int(offset - offsets[i-1])
			columns, longest = columns+uint64(room(size)), max(longest, size)
		}
	}
	scratch, order := make([]int64, min(longest, build.Block)), make([]uint32, min(longest, build.Block))
	var short build.Short
	return makeBank(len(offsets)-1, columns, func(i int, accept []float32, alias []int32) (int, error) {
		row := weights[offsets[i]:offsets[i+1]]
		if len(row) > 0 && len(row) <= build.ShortRow {
			for j, w := range row {
				short.Weights[j] = float64(w)
			}
			if short.Columns(accept[:len(row)], alias) {
				return len(row), nil
			}
		}
		switch err := buildRow(accept[:len(row)], alias[:len(row)], row, scratch, order); {
		case err == nil:
			return len(row), nil
		case errors.Is(err, ErrAllZero):
			return 0, nil
		default:
			return 0, inRow(err, i, int(offsets[i]))
		}
	})
}

// buildRow writes a row's columns. On an error it writes nothing.
func buildRow[W Weight](accept []float32, alias []int32, row []W, scratch []int64, order []uint32) error {
	switch {
	case len(row) == 0:
		return nil
	case len(row) > len(scratch):
		return buildLongRow(accept, alias, row, asFloats(scratch))
	}
	floats, total, err := measure(row, scratch)
	if err == nil {
		build.Columns(accept, alias, floats, total, scratch, order)
	}
	return err
}

// buildLongRow is measure and the build, for a row that is read a piece at a time.
func buildLongRow[W Weight](accept []float32, alias []int32, row []W, block []float64) error {
	if _, err := heaviest(row); err != nil {
		return err
	}
	scale := 1.0
	read := func(dst []float64, from int) {
		for i, w := range row[from:][:len(dst)] {
			dst[i] = rescale(float64(w), scale)
		}
	}
	total := build.SumStream(len(row), read, block)
	if scale = scaleFor(total); scale != 1 {
		total = build.SumStream(len(row), read, block)
	}
	build.ColumnsStream(accept, alias, read, total)
	return nil
}
