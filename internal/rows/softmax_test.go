package rows

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/simd"
)

func guessSoftmax(logits []float32, temperature float32, word uint32) (item int, sure bool) {
	var s Scratch
	group := []softmax{{logits: logits, peak: simd.Peak(logits), temperature: temperature, word: word}}
	guessSoftmaxes(group, s.Weights())
	return group[0].item, group[0].sure
}

func eachEstimatingKernel(t *testing.T, test func(t *testing.T)) {
	kerneltest.Each(t, func(t *testing.T) {
		if !kernel.HasVector() {
			t.Skip("the portable kernel weighs as defined")
		}
		test(t)
	})
}

// Equal logits have equal errors, which add up. Those before the peak differ from those
// after it, so that the two sides of an item do not cancel.
func TestSureGuessesOfLogitsAreRight(t *testing.T) {
	tries := 300
	if testing.Short() {
		tries = 30
	}
	eachEstimatingKernel(t, func(t *testing.T) {
		choice, sures := rand.New(rand.NewPCG(4, 4)), 0
		for range tries {
			width, temperature := 300+choice.IntN(2500), 0.5+choice.Float32()
			low := func() []float32 { return []float32{-temperature * (3 + 6*choice.Float32())} }
			peak := choice.IntN(width)
			logits := slices.Concat(slices.Repeat(low(), peak), []float32{0}, slices.Repeat(low(), width-peak-1))
			sums, total := make([]float64, width), 0.0
			weights := make([]float32, width+simd.Slack)
			simd.Weigh(weights, logits, 0, temperature)
			for j := range sums {
				total += float64(weights[j])
				sums[j] = total
			}
			// Half the edges are also those of a block.
			item := min(choice.IntN(width)|choice.IntN(2)*(simd.Block-1), width-2)
			edge := uint32(sums[item] / total * 0x1p32)
			for step := uint32(2); step <= min(edge, ^edge, 1<<14); step *= 2 {
				for i, word := range []uint32{edge - step, edge + step} {
					want, _ := slices.BinarySearch(sums, float64(word)*0x1p-32*total)
					if got, sure := guessSoftmax(logits, temperature, word); sure {
						require.Equal(t, want, got, "side %d of item %d, by %d", i, item, step)
						sures++
					}
				}
			}
		}
		require.Greater(t, sures, tries)
	})
}

// A flat row has the most edges to be near. A marked draw is right too, but slow.
func TestFewGuessesInAFlatRowAreMarked(t *testing.T) {
	const draws = 200
	eachEstimatingKernel(t, func(t *testing.T) {
		choice, logits, marked := rand.New(rand.NewPCG(5, 5)), make([]float32, 8192), 0
		for range draws {
			if _, sure := guessSoftmax(logits, 1, choice.Uint32()); !sure {
				marked++
			}
		}
		require.Less(t, marked, draws/40)
	})
}

// Empty rows take no place in a group, and a bad row ends one.
func TestGroupedRowsDrawAsEachAlone(t *testing.T) {
	const rows = 11
	minusInf := float32(math.Inf(-1))
	kerneltest.Each(t, func(t *testing.T) {
		choice := rand.New(rand.NewPCG(6, 6))
		for bad := range rows + 1 {
			width := []int{weighedRow + 1, 1500}[bad%2]
			logits, words := slices.Repeat([]float32{minusInf}, rows*width), make([]uint32, rows)
			var s Scratch
			var items simd.Chunk
			want, wantLogProbs := slices.Repeat([]uint32{math.MaxUint32}, rows), slices.Repeat([]float32{minusInf}, rows)
			for i := range words {
				if row := logits[i*width:][:width]; choice.IntN(3) > 0 {
					for j := range row {
						row[j] = choice.Float32()
					}
					words[i] = choice.Uint32()
					s.DrawLogits(&items, wantLogProbs[i:], row, width, 1, words[i:i+1], nil)
					want[i] = items[0]
				}
			}
			if bad < rows {
				logits[bad*width+choice.IntN(width)] = -minusInf
			}
			clear(wantLogProbs[bad:])
			logProbs := make([]float32, rows)
			for _, logProbs := range [][]float32{nil, logProbs} {
				items = simd.Chunk{}
				require.Equal(t, want[:bad], items[:s.DrawLogits(&items, logProbs, logits, width, 1, words, nil)])
			}
			require.Equal(t, wantLogProbs, logProbs)
		}
	})
}
