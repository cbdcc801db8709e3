package alias

import (
	"fmt"
	"math"
	"unsafe"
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
	items, rows := intsOf(dst), rowBatch{width: width}
	if unsafe.Sizeof(weights[0]) == 4 {
		rows.kind, rows.singles = singleRows, floatsAs[float32](weights)
	} else {
		rows.kind, rows.doubles, rows.scratch = doubleRows, floatsAs[float64](weights), new(rowScratch)
	}
	return run(sourceOf(&src, items), pick{rows: &rows}, items)
}

// rowWidth returns the width of the rows into which the named slice divides.
func rowWidth(rows int, name string, length int) int {
	if rows == 0 && length == 0 {
		return 0
	}
	if rows == 0 || length < rows || length%rows != 0 {
		panic(fmt.Sprintf("alias: %d %s do not make a row for each of the %d elements in dst", length, name, rows))
	}
	if length/rows > maxItems {
		panic(fmt.Sprintf("alias: a row of %d %s is too wide", length/rows, name))
	}
	return length / rows
}

type float interface{ ~float32 | ~float64 }

// floatsAs returns s as a slice of another type of the same size.
func floatsAs[To, From float](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

const (
	// narrowRow is the widest row that a kernel gives a lane of its own.
	narrowRow = 128

	// scratchWeights is how many weights a batch can make for itself at a time.
	// Kernels may overrun them by slack.
	scratchWeights = 1024
	slack          = 32
)

// narrowMargin is how near a running sum a draw must be marked, in units of
// 2⁻²⁴ of the total, when a kernel sums in float32. The sum and the total each
// err by under width-1 units, and their weights by 3 more if they were float64s.
// The target loses 1 with the low byte of its word, and 2 in rounding.
func narrowMargin(width int) int { return 2*width + 8 }

// A rowScratch has room to start its weights on a cache line. They stay at that
// offset if the stack moves, since stacks are aligned to far more than a line.
type rowScratch [cellsPerLine + scratchWeights + slack]float32

func (s *rowScratch) weights() []float32 {
	return s[cellsToLine(s[:]):][:scratchWeights+slack]
}

type rowKind uint8

const (
	singleRows rowKind = iota
	doubleRows
	maskedRows // a bank's probabilities, less those that are not allowed
	logitRows
	longLogitRows // too wide for the scratch, so weighed a piece at a time
	greedyRows    // logits at temperature 0
)

// A rowBatch is the rows of a batch, in whichever form the caller has them.
type rowBatch struct {
	kind    rowKind
	width   int
	singles []float32 // weights, logits, or a bank's probabilities
	doubles []float64
	scratch *rowScratch

	temperature float32
	logProbs    []float32
	bank        *bankBatch
	allowed     []uint64

	first    int // the chunk's first row
	readable int // how much of the scratch a kernel may read: the weights that were made, or all if none is missing
}

// weighsByChunk reports whether a chunk's weights are made in the scratch.
func (b *rowBatch) weighsByChunk() bool {
	return b.kind == maskedRows || b.kind == logitRows || b.kind == doubleRows && b.width <= narrowRow
}

// load starts a chunk of up to n rows at row at, and returns how many it has.
func (b *rowBatch) load(at, n int) int {
	b.first = at
	if !b.weighsByChunk() {
		return n
	}
	// Whole groups of rows suit the kernels.
	fit := scratchWeights / b.width
	if fit >= 16 {
		fit &^= 15
	} else {
		fit = min(fit, 8)
	}
	n = min(n, fit)
	dst, from, to := b.scratch.weights(), at*b.width, (at+n)*b.width
	b.readable = len(dst)
	switch b.kind {
	case doubleRows:
		if done := shorten(dst, b.doubles[from:to]); done < to-from {
			b.readable = done
		}
	case maskedRows:
		n = b.bank.load(at, n)
		maskRows(dst, b.width, b.singles, b.bank.bank.spans, b.bank.tables[:n], b.allowed[at:])
	default:
		subtractPeaks(dst, b.singles[from:to], b.width, -math.MaxFloat32)
		exponentiate(dst[:to-from], b.temperature)
	}
	return n
}

// weights returns the chunk's weights as float32s, and whatever follows them.
func (b *rowBatch) weights() []float32 {
	if b.kind == singleRows {
		return b.singles[b.first*b.width:]
	}
	return b.scratch.weights()[:b.readable]
}

// given returns the caller's numbers for the chunk's row i.
func given[F float](b *rowBatch, numbers []F, i int) []F {
	return numbers[(b.first+i)*b.width:][:b.width]
}

func (b *rowBatch) doubleRow(i int) row[float64] {
	return row[float64]{numbers: given(b, b.doubles, i)}
}

func (b *rowBatch) singleRow(i int) row[float32] {
	if b.kind == longLogitRows {
		return softmaxRow(given(b, b.singles, i), b.temperature, b.scratch)
	}
	return row[float32]{numbers: b.weights()[i*b.width:][:b.width]}
}

// guess finds the chunk's items, and marks those in doubt and the bad rows.
func (b *rowBatch) guess(words []uint32, items *chunk, m *marks) {
	i := 0
	if b.width <= narrowRow && b.kind != greedyRows {
		i = pickNarrowRows(b.weights(), b.width, words, items, m)
	}
	switch {
	case i == len(words):
		return
	case b.width <= scannedRow && b.kind == doubleRows:
		scanRows(b.doubles[b.first*b.width:], b.width, words, items, m, i)
		return
	case b.width <= scannedRow && b.kind != greedyRows:
		scanRows(b.weights(), b.width, words, items, m, i)
		return
	}
	for ; i < len(words); i++ {
		var item int
		var sure bool
		switch b.kind {
		case greedyRows:
			item, sure = firstGreatest(given(b, b.singles, i))
		case doubleRows:
			r := b.doubleRow(i)
			item, sure = r.search(words[i], false)
		default:
			r := b.singleRow(i)
			item, sure = r.search(words[i], hasVector())
		}
		if items[i] = uint32(item); !sure {
			m.add(i)
		}
	}
}

// settle makes the chunk's draw i exactly, or says what is wrong with its row.
func (b *rowBatch) settle(i int, word uint32, more extension) (item int, err error) {
	ok := false
	switch b.kind {
	case greedyRows: // marked only for a bad logit
	case doubleRows:
		r := b.doubleRow(i)
		item, ok = r.settle(word, more)
	default:
		r := b.singleRow(i)
		item, ok = r.settle(word, more)
	}
	switch {
	case ok:
		return item, nil
	case b.kind == doubleRows:
		return 0, firstBad(given(b, b.doubles, i), b.first+i, false)
	}
	return 0, firstBad(given(b, b.singles, i), b.first+i, b.kind != singleRows)
}

// firstBad returns the error for a row that has a bad weight or logit.
func firstBad[F float](numbers []F, row int, logits bool) error {
	for column, number := range numbers {
		if x := float64(number); !(x <= math.MaxFloat64) || x < 0 && !logits {
			return &rowError{WeightError{row*len(numbers) + column, x}, row, column, logits}
		}
	}
	panic("unreachable")
}
