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
// uniform in [0,1). A row of zeros gives no item; see [Index].
//
// If a weight is negative, infinite or NaN, the error names its row and column,
// and wraps a [WeightError] with its index in weights. The rows before it are
// drawn, and nothing else changes. FillRows panics unless the weights make
// len(dst) rows of one width, at least 1.
func FillRows[S Source, I Index, F ~float32 | ~float64](src S, dst []I, weights []F) error {
	width := rowWidth(len(dst), "weights", len(weights))
	mustHold[I](width, true)
	items := simd.IntsOf(dst)
	if unsafe.Sizeof(weights[0]) == 4 {
		return fillRows(sourceOf(&src, items), items, simd.FloatsAs[float32](weights), width)
	}
	return fillRows64(sourceOf(&src, items), items, simd.FloatsAs[float64](weights), width)
}

func fillRows(src source, dst simd.Ints, weights []float32, width int) error {
	src = src.start()
	var items simd.Chunk
	for at := 0; at < dst.Len; {
		n := src.ready(dst.Len - at)
		drawn := rows.Draw(&items, weights[at*width:], width, src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(weights, width, at, false)
		}
	}
	return nil
}

func fillRows64(src source, dst simd.Ints, weights []float64, width int) error {
	src = src.start()
	var items simd.Chunk
	var scratch rows.Scratch
	for at := 0; at < dst.Len; {
		n := src.ready(min(dst.Len-at, rows.Fit64(width)))
		drawn := scratch.Draw64(&items, weights[at*width:], width, src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(weights, width, at, false)
		}
	}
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

type float interface{ ~float32 | ~float64 }

// badRow returns the error for a row that has a bad weight or logit.
func badRow[F float](numbers []F, width, row int, logits bool) error {
	for column, number := range numbers[row*width:][:width] {
		if x := float64(number); !(x <= math.MaxFloat64) || x < 0 && !logits {
			return &rowError{WeightError{row*width + column, x}, row, column, logits}
		}
	}
	panic("unreachable")
}
