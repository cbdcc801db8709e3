package alias

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/alias/alias/internal/rows"
	"github.com/alias/alias/internal/simd"
)

// FillRows draws once from each of len(dst) rows of weights, which lie end to
// end. It is for weights that are used once, such as each NPC's scores in this
// tick. The draw is exact, however widely the weights differ: it is the first
// item whose running sum is above U times the row's total, for a real U that is
// uniform in [0,1). A row of zeros gives no item; see [Index]. Filters narrow
// each row to its allowed or its heaviest items; see [Filter].
//
// If a weight is negative, infinite or NaN, the error names its row and column,
// and wraps a [WeightError] with its index in weights. The rows before it are
// drawn, and nothing else changes. FillRows panics unless the weights divide
// evenly into len(dst) rows that are not empty.
func FillRows[S Source, I Index, F ~float32 | ~float64](src S, dst []I, weights []F, filters ...Filter) error {
	width := rowWidth(len(dst), "weights", len(weights))
	mustHold[I](width, true)
	items := simd.IntsOf(dst)
	if unsafe.Sizeof(weights[0]) == 4 {
		return fillRows(sourceOf(&src, items), items, simd.FloatsAs[float32](weights), width, filters)
	}
	return fillRows64(sourceOf(&src, items), items, simd.FloatsAs[float64](weights), width, filters)
}

func fillRows(src source, dst simd.Ints, weights []float32, width int, filters []Filter) error {
	if len(filters) > 0 {
		return fillFilteredRows(src, dst, weights, width, filters)
	}
	src = src.start()
	var items simd.Chunk
	for at := 0; at < dst.Len; {
		n := src.ready(dst.Len - at)
		drawn := rows.Draw(&items, weights[at*width:], width, src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(weights[at*width:][:width], nil, at, false)
		}
	}
	return nil
}

func fillRows64(src source, dst simd.Ints, weights []float64, width int, filters []Filter) error {
	if len(filters) > 0 {
		return fillFilteredRows(src, dst, weights, width, filters)
	}
	src = src.start()
	var items simd.Chunk
	var scratch rows.Scratch
	for at := 0; at < dst.Len; {
		n := src.ready(min(dst.Len-at, rows.Fit64(width)))
		drawn := scratch.Draw64(&items, weights[at*width:], width, src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(weights[at*width:][:width], nil, at, false)
		}
	}
	return nil
}

// FillColumns is [FillRows] for weights that are kept as a column for each item,
// as in an entity component system: item j of row i weighs columns[j][i]. It
// gives exactly what FillRows gives for the same weights as rows, errors included.
//
// It panics if there is no column, or if one is not as long as dst.
func FillColumns[S Source, I Index, F ~float32 | ~float64](src S, dst []I, columns [][]F, filters ...Filter) error {
	if len(columns) == 0 && len(dst) > 0 {
		panic(fmt.Sprintf("alias: %d elements in dst and no columns", len(dst)))
	}
	for j, column := range columns {
		if len(column) != len(dst) {
			panic(mismatch(len(dst), fmt.Sprint("column ", j), len(column)))
		}
	}
	mustHold[I](len(columns), true)
	items := simd.IntsOf(dst)
	if unsafe.Sizeof(F(0)) == 4 {
		return fillColumns32(sourceOf(&src, items), items, *(*[][]float32)(unsafe.Pointer(&columns)), filters)
	}
	return fillColumns64(sourceOf(&src, items), items, *(*[][]float64)(unsafe.Pointer(&columns)), filters)
}

// These two have the generic code below them compiled here. In the caller's package,
// the compiler would not inline what that code calls in internal ones.

//go:noinline
func fillColumns32(src source, dst simd.Ints, columns [][]float32, filters []Filter) error {
	return fillColumns(src, dst, columns, filters)
}

//go:noinline
func fillColumns64(src source, dst simd.Ints, columns [][]float64, filters []Filter) error {
	return fillColumns(src, dst, columns, filters)
}

func fillColumns[F simd.Float](src source, dst simd.Ints, columns [][]F, filters []Filter) error {
	f, err := combine(filters, dst, len(columns))
	if err != nil || dst.Len == 0 {
		return err
	}
	src = src.start()
	var items simd.Chunk
	scratch, fit := roomFor[F](f.Width)
	for at := 0; at < dst.Len; {
		n := src.ready(min(dst.Len-at, fit))
		drawn := rows.DrawColumns(scratch, &items, columns, at, f.From(at), src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			row := make([]F, f.Width)
			simd.Transpose(row, columns, at, f.From(at).Masks)
			return badRow(row, nil, at, false)
		}
	}
	return nil
}

// Resample shares out the elements of dst among the items, in proportion to their
// weights. Of k elements, an item of probability p gets ⌊k·p⌋ or ⌈k·p⌉, and k·p on
// average. Use it to spawn a crowd in exact proportion, or to resample a particle
// filter. The items come in ascending order, so shuffle dst if its order matters.
//
// This is systematic resampling. For one real U that is uniform in [0,1), dst[i] is
// the first item whose running sum is above (i+U)/k of the total, in exact arithmetic.
// It takes one word of r, even if dst is empty. A nil r means fresh randomness.
//
// It takes O(len(weights) + len(dst)) time, and allocates nothing. The errors are
// those of [New], and leave dst and r unchanged. Resample panics if the type of dst
// cannot hold every item.
func Resample[I Index, F ~float32 | ~float64](r *Rand, dst []I, weights []F) error {
	if err := checkCount(uint64(len(weights))); err != nil {
		return err
	}
	mustHold[I](len(weights), false)
	items := simd.IntsOf(dst)
	if unsafe.Sizeof(weights[0]) == 4 {
		return resample32(sourceOf(&r, items), items, simd.FloatsAs[float32](weights))
	}
	return resample64(sourceOf(&r, items), items, simd.FloatsAs[float64](weights))
}

// These two are here for the same reason as fillColumns32.

//go:noinline
func resample32(src source, dst simd.Ints, weights []float32) error {
	return resample(src, dst, weights)
}

//go:noinline
func resample64(src source, dst simd.Ints, weights []float64) error {
	return resample(src, dst, weights)
}

func resample[F simd.Float](src source, dst simd.Ints, weights []F) error {
	total, ok := rows.TotalOf(weights)
	if !ok {
		return weightsError(weights)
	}
	src = src.start()
	word := src.peek(0, 1)[0]
	src.advance(1)
	rows.Resample(dst, weights, total, word, src.moreFrom(0))
	return nil
}

// rowWidth returns the width of the rows into which the named slice divides.
func rowWidth(n int, name string, length int) int {
	if n == 0 && length == 0 {
		return 0
	}
	if n == 0 || length < n || length%n != 0 {
		panic(fmt.Sprintf("alias: %d %s do not make a row for each of the %d elements in dst", length, name, n))
	}
	if length/n > maxItems {
		panic(fmt.Sprintf("alias: a row of %d %s is too wide", length/n, name))
	}
	return length / n
}

// badRow returns the error for a row that has a bad weight or logit. A nil mask allows every item.
func badRow[F simd.Float](numbers []F, mask []uint64, row int, logits bool) error {
	for column, number := range numbers {
		if mask != nil && mask[column/64]>>(column%64)&1 == 0 {
			continue
		}
		if x := float64(number); !(x <= math.MaxFloat64) || x < 0 && !logits {
			return &rowError{WeightError{row*len(numbers) + column, x}, row, column, logits}
		}
	}
	panic("unreachable")
}
