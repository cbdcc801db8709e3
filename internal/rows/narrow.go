package rows

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// This is the portable and exact form of what a kernel does to a narrow row. It ranks
// items by integer keys, so the CPU has no comparisons to mispredict.

// A key is a weight's bits. A logit's key has its rank above the 31 bits of its weight.
type key interface{ int32 | int64 }

func weightOf[F simd.Float, K key](k K) F {
	if unsafe.Sizeof(F(0)) == 8 {
		return F(math.Float64frombits(uint64(k)))
	}
	return F(math.Float32frombits(uint32(k) & math.MaxInt32))
}

func logitKey(logit, weight float32) int64 {
	raw := math.Float32bits(logit + 0) // -0 ranks as 0 does
	rank := raw ^ (uint32(int32(raw)>>31) | 1<<31)
	return int64(rank)<<31 | int64(math.Float32bits(weight)&math.MaxInt32)
}

// ranks has room for the keys of a row in order.
type ranks[K key] [simd.FilteredRow + 4]K

// cutNarrow writes the weights that each row keeps to a row of c.K, and their items to
// the same places in items. kept may be rows. It returns how many rows come before a bad one.
func cutNarrow[F simd.Float, K key](kept []F, items []uint8, rows []F, width int, c simd.Cuts) (good int) {
	var sorted ranks[K]
	in, out := simd.BitsOf[K](rows), simd.BitsOf[K](kept)
	for from, n := 0, 0; from < len(in); from, good = from+width, good+1 {
		row := in[from : from+width]
		signs := sorted.sort(row, c)
		if !(float64(weightOf[F](sorted[0])) <= math.MaxFloat64) || signs < 0 && slices.ContainsFunc(row, isNegative) {
			break
		}
		end := n + c.K
		for set := keptSet[F](&sorted, row, c); set != 0; set, n = set&(set-1), n+1 {
			j := bits.TrailingZeros64(set)
			out[n], items[n] = row[j], uint8(j)
		}
		for ; n < end; n++ {
			out[n] = 0
		}
	}
	return good
}

// cutNarrowLogits writes the set of the items that each row keeps. A bad row keeps all.
func cutNarrowLogits(sets []uint64, logits, weights []float32, width int, c simd.Cuts) {
	var sorted ranks[int64]
	var keys [simd.FilteredRow]int64
	for i := range sets {
		row, weights, bad := keys[:width], weights[i*width:][:width], false
		for j, logit := range logits[i*width:][:width] {
			row[j], bad = logitKey(logit, weights[j]), bad || !(logit <= math.MaxFloat32)
		}
		if sets[i] = math.MaxUint64; !bad {
			sorted.sort(row, c)
			sets[i] = keptSet[float32](&sorted, row, c)
		}
	}
}

// sort puts as many of a row's greatest keys in order as the cuts need, four to a pass.
// Negative keys count as zeros, and make its result negative.
func (sorted *ranks[K]) sort(row []K, c simd.Cuts) (signs K) {
	n := c.K
	if c.K == len(row) && c.P == 1 {
		n = 1 // MinP needs only the heaviest
	}
	if n <= 3 {
		var a, b, c K
		insert := func(x K) {
			signs |= x
			c, b, a = max(c, min(b, x)), max(b, min(a, x)), max(a, x)
		}
		j := 0
		for ; j < len(row)-3; j += 4 {
			x := (*[4]K)(row[j : j+4])
			insert(x[0])
			insert(x[1])
			insert(x[2])
			insert(x[3])
		}
		for ; j < len(row); j++ {
			insert(row[j])
		}
		sorted[0], sorted[1], sorted[2] = a, b, c
		return signs
	}
	for from := 0; from < n; from += 4 {
		var a, b, c, d K
		rest := sorted[from:][:len(row)]
		for j, x := range row {
			signs |= x
			// The first four that are pushed out are zeros, and the four greatest take their place.
			rest[j] = min(d, x)
			d, c, b, a = max(d, min(c, x)), max(c, min(b, x)), max(b, min(a, x)), max(a, x)
		}
		*(*[4]K)(sorted[from:]) = [4]K{a, b, c, d}
		row = rest[min(4, len(rest)):]
	}
	return signs
}

// keptSet returns the set of the items that the cuts keep, of a row that has been sorted.
func keptSet[F simd.Float, K key](sorted *ranks[K], row []K, c simd.Cuts) (set uint64) {
	n := c.K
	if c.P < 1 {
		n = nucleusOfSorted[F](sorted[:n], c.P)
	}
	if set = math.MaxUint64 >> (64 - len(row)); n < len(row) {
		last := sorted[n-1]
		if set = keysAbove(row, last-1); bits.OnesCount64(set) > n {
			above := keysAbove(row, last)
			set = above | firstMembers(set&^above, n-bits.OnesCount64(above))
		}
	}
	if c.MinP > 0 {
		set &= heavySet(row, leastWeight[F](c.MinP, float64(weightOf[F](sorted[0]))))
	}
	return set
}

// heavySet returns the set of the items that weigh at least least.
func heavySet[F simd.Float, K key](row []K, least F) (set uint64) {
	for j := len(row) - 1; j >= 0; j-- {
		if set += set; weightOf[F](row[j]) >= least {
			set++
		}
	}
	return set
}

// keysAbove returns the set of the items whose keys are above least.
func keysAbove[K key](row []K, least K) (set uint64) {
	above := func(k K) uint64 {
		if k > least {
			return 1
		}
		return 0
	}
	j := len(row)
	for ; j >= 4; j -= 4 {
		k := (*[4]K)(row[j-4 : j])
		set = 16*set + 4*(2*above(k[3])+above(k[2])) + 2*above(k[1]) + above(k[0])
	}
	for ; j > 0; j-- {
		set = 2*set + above(row[j-1])
	}
	return set
}

// firstMembers returns the first n members of a set.
func firstMembers(set uint64, n int) uint64 {
	for extra := bits.OnesCount64(set) - n; extra > 0; extra-- {
		set &^= 1 << (bits.Len64(set) - 1)
	}
	return set
}

// nucleusOfSorted returns how many of the first items it takes to hold p of the total.
func nucleusOfSorted[F simd.Float, K key](keys []K, p float32) (n int) {
	total := 0.0
	for _, k := range keys {
		total += float64(weightOf[F](k))
	}
	goal, held := goalOf(p, estimate{total, sumMargin(len(keys))}), 0.0
	for i, k := range keys {
		if held += float64(weightOf[F](k)); !(held < goal.low) && (held >= goal.high || firstHoldShare[F](keys, i+1, p)) {
			return i + 1
		}
	}
	return len(keys)
}

// firstHoldShare reports, in exact arithmetic, whether the first n items hold the share p of the total.
func firstHoldShare[F simd.Float, K key](keys []K, n int, p float32) bool {
	// Round numbers, which are those that meet p exactly, add up without rounding. Since the sum
	// so far is no less than a weight, subtracting it again is exact, and shows any rounding.
	held, total, exact := 0.0, 0.0, true
	for i, k := range keys {
		weight, before := float64(weightOf[F](k)), total
		total += weight
		if exact = exact && total-before == weight && (weight <= before || before == 0); i < n {
			held = total
		}
	}
	if exact {
		return !math.Signbit(math.FMA(-float64(p), total, held))
	}
	share := newShare(p)
	for i, k := range keys {
		share.add(float64(weightOf[F](k)), 1, min(max(n-i, 0), 1))
	}
	return share.isHeld()
}

// isNegative reports whether a weight has its sign set and is not -0.
func isNegative[K key](x K) bool { return x < 0 && x<<1 != 0 }
