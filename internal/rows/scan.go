package rows

import (
	"math"

	"github.com/alias/alias/internal/simd"
)

// scannedRow is the widest row that the portable kernel scans whole.
const scannedRow = 64

// scan guesses the items of words[from:], with no branch that depends on a word.
func scan[F float](items *simd.Chunk, m *simd.Marks, weights []F, width int, words []uint32, from int) {
	var memory [scannedRow]float64
	sums, margin := memory[:width], sumMargin(width)
	for i := from; i < len(words); i++ {
		total := 0.0
		for j, w := range weights[i*width:][:len(sums)] {
			if total += float64(w); w < 0 {
				total = math.NaN()
			}
			sums[j] = total
		}
		item, sure := simd.NoItem, total == 0
		if isOrdinary(total) {
			// A binary search, whose steps take the sign of a difference for a comparison.
			low, high := targets(words[i], total, margin)
			item = 0
			for n := uint(width); n > 1; n -= n / 2 {
				above := int(int64(math.Float64bits(low-sums[item+int(n/2)-1])) >> 63)
				item += int(n/2) &^ above
			}
			sure = sums[item] > high
		}
		if items[uint8(i)] = uint32(item); !sure {
			m.Add(i)
		}
	}
}
