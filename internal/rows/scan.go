package rows

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// scannedRow is the widest row that the portable kernel scans whole.
const scannedRow = 64

// runningSums holds the bits of a row's running sums, which compare as the sums do, and
// faster. Its length is a power of two, so masking an index spares a check of bounds.
type runningSums [scannedRow]int64

const lastSum = scannedRow - 1

// scan guesses the items of words[from:], with no branch that depends on a word.
// Loops over a row are unrolled, since each turn of one is slow in WebAssembly.
func scan[F simd.Float](items *simd.Chunk, m *simd.Marks, weights []F, width int, words []uint32, from int) {
	switch width {
	case 1:
		scanShort[[1]byte](items, m, weights, words, from)
	case 2:
		scanShort[[2]byte](items, m, weights, words, from)
	case 3:
		scanShort[[3]byte](items, m, weights, words, from)
	case 4:
		scanShort[[4]byte](items, m, weights, words, from)
	case 5:
		scanShort[[5]byte](items, m, weights, words, from)
	case 6:
		scanShort[[6]byte](items, m, weights, words, from)
	case 7:
		scanShort[[7]byte](items, m, weights, words, from)
	case 8:
		scanShort[[8]byte](items, m, weights, words, from)
	case 9:
		scanShort[[9]byte](items, m, weights, words, from)
	case 10:
		scanShort[[10]byte](items, m, weights, words, from)
	case 11:
		scanShort[[11]byte](items, m, weights, words, from)
	case 12:
		scanShort[[12]byte](items, m, weights, words, from)
	case 13:
		scanShort[[13]byte](items, m, weights, words, from)
	case 14:
		scanShort[[14]byte](items, m, weights, words, from)
	case 15:
		scanShort[[15]byte](items, m, weights, words, from)
	case 16:
		scanShort[[16]byte](items, m, weights, words, from)
	default:
		scanLong(items, m, weights, width, words, from)
	}
}

// A shortWidth gives a width by its length. The compiler makes code for each, in which
// the width is a constant.
type shortWidth interface {
	[1]byte | [2]byte | [3]byte | [4]byte | [5]byte | [6]byte | [7]byte | [8]byte |
		[9]byte | [10]byte | [11]byte | [12]byte | [13]byte | [14]byte | [15]byte | [16]byte
}

func scanShort[W shortWidth, F simd.Float](items *simd.Chunk, m *simd.Marks, weights []F, words []uint32, from int) {
	var sums runningSums
	width := len(*new(W))
	for i := from; i < len(words); i++ {
		row := weights[i*width : (i+1)*width][:width]
		total, signs := float64(row[0]), signOf(row, 0)
		add := func(j int) {
			if j < width {
				sums[j-1] = bitsOf(total)
				total, signs = total+float64(row[j]), signs|signOf(row, j)
			}
		}
		add(1)
		add(2)
		add(3)
		add(4)
		add(5)
		add(6)
		add(7)
		add(8)
		add(9)
		add(10)
		add(11)
		add(12)
		add(13)
		add(14)
		add(15)
		sums[width-1] = bitsOf(total)
		if !isOrdinary(total, signs) {
			scanUnusual(items, m, i, row, words[i], &sums, signs)
			continue
		}
		low, high := ordinaryTargets(words[i], total, sumMargin(width))
		// Of more than eight items, one comparison leaves the first eight or the last.
		target, item := bitsOf(low), 0
		if width > 8 {
			item = (width - 8) * isBelow(sums[(width-9)&lastSum], target)
		}
		passed := func(j int) int {
			if j < width-1 {
				return isBelow(sums[item&15+j], target)
			}
			return 0
		}
		item += passed(0) + passed(1) + passed(2) + passed(3) + passed(4) + passed(5) + passed(6)
		if items[uint8(i)] = uint32(item); target < 0 || sums[item&lastSum] <= bitsOf(high) {
			m.Add(i)
		}
	}
}

func scanLong[F simd.Float](items *simd.Chunk, m *simd.Marks, weights []F, width int, words []uint32, from int) {
	var sums runningSums
	for j := width; j%8 != 0; j++ {
		sums[j] = math.MaxInt64
	}
	margin := sumMargin(width)
	for i := from; i < len(words); i++ {
		row := weights[i*width:][:width]
		total, signs, j := 0.0, int64(0), 0
		for ; j < len(row)-7; j += 8 {
			w, s := (*[8]F)(row[j:j+8]), (*[8]int64)(sums[j&(lastSum-7):])
			add := func(k int) {
				total, signs = total+float64(w[k]), signs|signOf(w[:], k)
				s[k] = bitsOf(total)
			}
			add(0)
			add(1)
			add(2)
			add(3)
			add(4)
			add(5)
			add(6)
			add(7)
		}
		for ; j < len(row); j++ {
			total, signs = total+float64(row[j]), signs|signOf(row, j)
			sums[j&lastSum] = bitsOf(total)
		}
		if !isOrdinary(total, signs) {
			scanUnusual(items, m, i, row, words[i], &sums, signs)
			continue
		}
		// Count the sums below the target: by eights, and then within one eight.
		low, high := ordinaryTargets(words[i], total, margin)
		target, item := bitsOf(low), 0
		for j := 7; j < width-1; j += 8 {
			item += 8 * isBelow(sums[j&lastSum], target)
		}
		s := (*[8]int64)(sums[item&(lastSum-7):])
		passed := func(k int) int { return isBelow(s[k], target) }
		item += passed(0) + passed(1) + passed(2) + passed(3) + passed(4) + passed(5) + passed(6)
		if items[uint8(i)] = uint32(item); target < 0 || sums[item&lastSum] <= bitsOf(high) {
			m.Add(i)
		}
	}
}

// scanUnusual finishes row i, whose total is 0 or extreme, or whose weights have a sign.
func scanUnusual[F simd.Float](items *simd.Chunk, m *simd.Marks, i int, row []F, word uint32, sums *runningSums, signs int64) {
	total := math.Float64frombits(uint64(sums[len(row)-1]))
	if total > math.MaxFloat64 {
		total = 0
		for j, w := range row {
			total += float64(w) * shrink
			sums[j&lastSum] = bitsOf(total)
		}
	}
	item, sure := simd.NoItem, total <= math.MaxFloat64
	if signs < 0 {
		for _, w := range row {
			sure = sure && w >= 0
		}
	}
	if sure && total > 0 {
		low, high := targets(word, total, sumMargin(len(row)))
		target := max(bitsOf(low), 0) + 1
		item = 0
		for n := uint(len(row)); n > 1; n -= n / 2 {
			half := int(n / 2)
			item += half & -isBelow(max(sums[(item+half-1)&lastSum], 0), target) // the bits of -0 are below 0
		}
		sure = sums[item&lastSum] > bitsOf(high)
	}
	if items[uint8(i)] = uint32(item); !sure {
		m.Add(i)
	}
}

// isOrdinary reports whether no weight has a sign, and ordinaryTargets suits the total.
func isOrdinary(total float64, signs int64) bool {
	return signs >= 0 && total >= leastOrdinary && total <= math.MaxFloat64
}

// isBelow returns 1 if a is below b, and otherwise 0, unless one is negative.
func isBelow(a, b int64) int { return int(uint64(a-b) >> 63) }

func bitsOf(x float64) int64 { return int64(math.Float64bits(x)) }

// signOf returns a number that is negative if weight j, which must exist, has a sign.
func signOf[F simd.Float](row []F, j int) int64 {
	first := unsafe.Pointer(unsafe.SliceData(row))
	if unsafe.Sizeof(row[0]) == 4 {
		return int64(*(*int32)(unsafe.Add(first, 4*j)))
	}
	return *(*int64)(unsafe.Add(first, 8*j))
}
