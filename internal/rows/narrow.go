package rows

import (
	"math"
	"slices"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// This is the portable and exact form of what a kernel does to a narrow row. It orders
// weights by their bits, so the CPU has no comparisons to mispredict.

type floatBits interface{ int32 | int64 }

// cutNarrow writes the weights that each row keeps to a row of c.K, and their items to
// the same places in items. kept may be rows. It returns how many rows come before a bad one.
func cutNarrow[F simd.Float, B floatBits](kept []F, items []uint8, rows []F, width int, c simd.Cuts) (good int) {
	var sorted [simd.FilteredRow + 4]B
	weights, ranked := reinterpret[F](sorted[:c.K]), c.K
	if c.K == width && c.P == 1 {
		ranked = 1 // MinP needs only the heaviest
	}
	in, out := reinterpret[B](rows), reinterpret[B](kept)
	for ; len(in) > 0; in, good = in[width:], good+1 {
		row := in[:width]
		signs := sortHeaviest(&sorted, row, ranked)
		if !(float64(weights[0]) <= math.MaxFloat64) || signs < 0 && slices.ContainsFunc(row, isNegative) {
			break
		}
		// Keep what is above cut, and the first ties that equal it.
		cut, ties := B(1), width
		if n := c.K; n < width || c.P < 1 {
			if c.P < 1 {
				n = nucleusOfSorted(weights, c.P)
			}
			cut, ties = sorted[n-1], 0
			for _, x := range sorted[:n] {
				ties += oneIf(x == cut)
			}
		}
		if c.MinP > 0 {
			least := leastWeight[F](c.MinP, float64(weights[0]))
			if x := *(*B)(unsafe.Pointer(&least)); x > cut {
				cut, ties = x, width
			}
		}
		n := good * c.K
		for j, x := range row {
			out[n], items[n] = x, uint8(j)
			n += oneIf(x > cut-B(oneIf(ties > 0)))
			ties -= oneIf(x == cut)
		}
		for ; n < (good+1)*c.K; n++ {
			out[n] = 0
		}
	}
	return good
}

// sortHeaviest puts the n greatest of a row first in sorted, in order, four to a pass.
// Negative numbers count as zeros, and make its result negative.
func sortHeaviest[B floatBits](sorted *[simd.FilteredRow + 4]B, row []B, n int) (signs B) {
	for from := 0; from < n; from += 4 {
		var a, b, c, d B
		rest := sorted[from:][:len(row)]
		for j, x := range row {
			signs |= x
			// The first four that are pushed out are zeros, and the four greatest take their place.
			rest[j] = min(d, x)
			d, c, b, a = max(d, min(c, x)), max(c, min(b, x)), max(b, min(a, x)), max(a, x)
		}
		*(*[4]B)(sorted[from:]) = [4]B{a, b, c, d}
		row = rest[min(4, len(rest)):]
	}
	return signs
}

// nucleusOfSorted returns how many of the first weights it takes to hold p of the total.
func nucleusOfSorted[F simd.Float](weights []F, p float32) (n int) {
	goal := goalOf(p, estimate{sumOf(weights), sumMargin(len(weights))})
	held, ties := 0.0, 0
	for i, w := range weights {
		if held += float64(w); i > 0 && w != weights[i-1] {
			ties = 0
		}
		if ties++; !(held < goal.low) && (held >= goal.high || holdsShare(weights, weights, w, ties, p)) {
			return i + 1
		}
	}
	return len(weights)
}

// isNegative reports whether a weight has its sign set and is not -0.
func isNegative[B floatBits](x B) bool { return x < 0 && x<<1 != 0 }

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// reinterpret returns s as a slice of another type of the same size.
func reinterpret[To, From simd.Float | floatBits](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}
