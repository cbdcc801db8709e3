package alias

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/reference"
)

var minusInf = float32(math.Inf(-1))

// Go through every float32 with ALIAS_EXHAUSTIVE=1.
func TestExpIsCloseAndTheSameEverywhere(t *testing.T) {
	stride := uint32(4099)
	if testing.Short() {
		stride *= 32
	} else if os.Getenv("ALIAS_EXHAUSTIVE") != "" {
		stride = 1
	}
	eachKernel(t, func(t *testing.T) {
		worst, weights := 0.0, new(rowScratch).weights()[:scratchWeights]
		check := func(xs []float32) {
			exponentiate(weights[:copy(weights, xs)], 1)
			for i, x := range xs {
				if weights[i] != reference.Exp(x) {
					t.Fatalf("exp(%x) is %x, and should be %x", x, weights[i], reference.Exp(x))
				}
				if x >= -87 {
					worst = max(worst, math.Abs(float64(weights[i])/math.Exp(float64(x))-1))
				}
			}
		}
		xs := []float32{0, -87, math.Nextafter32(-87, -88), -math.MaxFloat32, minusInf}
		for bits := math.Float32bits(-0x1p-30); bits < math.Float32bits(-200); bits += stride {
			if xs = append(xs, math.Float32frombits(bits)); len(xs) == len(weights) {
				check(xs)
				xs = xs[:0]
			}
		}
		check(xs)
		t.Logf("worst relative error %.3g", worst)
		assert.Less(t, worst, 0x1p-20)
	})
	assert.Equal(t, float32(1), exp(0))
}

func TestLogitsFitTheirSoftmax(t *testing.T) {
	dst, logProbs := make([]int, 5000), make([]float32, 5000)
	logits := slices.Repeat([]float32{1000, minusInf, 1001}, len(dst))
	for _, temperature := range []float64{1, 0.5, math.Inf(1)} {
		require.NoError(t, FillLogits(NewRand(1), dst, logits, float32(temperature), logProbs))
		odds := math.Exp(1 / temperature)
		want := []float64{1 / (1 + odds), 0, odds / (1 + odds)}
		requireFit(t, tally(dst, 3), want)
		for i, item := range dst {
			require.InDelta(t, math.Log(want[item]), logProbs[i], 1e-6)
		}
	}
}

func TestLogitsAtTheirLimits(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, width := range testWidths[2:] {
			// The rows are: nothing, one item far above another, and two that tie.
			logits := slices.Repeat([]float32{minusInf}, 3*width)
			logits[width], logits[2*width-1] = -math.MaxFloat32, math.MaxFloat32
			logits[2*width+1], logits[3*width-1] = -5, -5
			r, dst, logProbs := NewRand(1), make([]int16, 3), make([]float32, 3)
			inject(r, slices.Repeat([]uint32{math.MaxUint32}, 7))

			require.NoError(t, FillLogits(r, dst, logits, 1e-45, logProbs))
			require.Equal(t, []int16{-1, int16(width - 1), int16(width - 1)}, dst)
			require.Equal(t, []float32{minusInf, 0, -math.Ln2}, logProbs)

			require.NoError(t, FillLogits(r, dst, logits, 0, logProbs))
			require.Equal(t, []int16{-1, int16(width - 1), 1}, dst)
			require.Equal(t, []float32{minusInf, 0, 0}, logProbs)
			require.Equal(t, -1, r.ahead, "each row takes a word")
		}
	})
}

func TestBadTemperatures(t *testing.T) {
	for _, temperature := range []float32{-1, minusInf, float32(math.NaN())} {
		dst := []int{7}
		assert.ErrorContains(t, FillLogits(NewRand(1), dst, []float32{1}, temperature, nil), "alias: temperature")
		assert.Equal(t, []int{7}, dst)
	}
}
