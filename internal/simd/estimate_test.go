//go:build linux || darwin

package simd

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
)

func TestEstimatesStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		sums := &fenced[BlockSums](f, 1)[0]
		for _, n := range runLengths {
			for _, temperature := range []float32{1e-40, 0x1p-100, 0.05, 0.8, 30, 0x1p100, math.MaxFloat32} {
				logits := f.logits(n)
				logits[f.IntN(n)], logits[f.IntN(n)] = minusInf, -5
				peak := slices.Max(logits)
				total := EstimateBlocks(sums, logits, peak, temperature)
				var running, errors float64
				for j := 0; j*Block < n; j++ {
					want := 0.0
					for _, logit := range logits[j*Block : min(n, (j+1)*Block)] {
						want += float64(Weight(logit, peak, temperature))
					}
					running, errors = running+sums[j], errors+math.Abs(sums[j]-want)
					if bound := running*EstimateError(n, running) + 1e-30; !(errors < bound) {
						require.Less(t, errors, bound, "block %d of %d logits at %v", j, n, temperature)
					}
				}
				require.InEpsilon(t, running, total, 1e-14)
			}
		}
	})
}

// With a scale of 1, the estimate is 2 to the logit. Go through every float32 with ALIAS_EXHAUSTIVE=1.
func TestEstimatesOfOneWeight(t *testing.T) {
	stride := uint32(10007)
	if testing.Short() {
		stride *= 32
	} else if os.Getenv("ALIAS_EXHAUSTIVE") != "" {
		stride = 1
	}
	kerneltest.Each(t, func(t *testing.T) {
		if !kernel.HasVector() {
			t.Skip("the portable kernel weighs as defined")
		}
		var sums BlockSums
		worst, logits := 0.0, noLogits
		for bits := math.Float32bits(-0x1p-30); bits < math.Float32bits(-1); bits += stride {
			logit := math.Float32frombits(bits)
			logits[0] = logit
			estimateGroups(sums[:], logits[:], 0, -100, 1)
			worst = max(worst, math.Abs(sums[0]/math.Exp2(float64(logit))-1)*0x1p24)
		}
		t.Logf("worst error %.3g units", worst)
		// The logits above give each f exactly. Any other is rounded by up to 2⁻²⁶.
		require.Less(t, worst+math.Ln2/4, 4.0)
	})
}

func TestEstimateErrorIsAtLeastItsFormula(t *testing.T) {
	for total := 1.0; total <= 131072; total *= 1.01 {
		units := 15 + 2*math.Log(131072/total)
		require.InDelta(t, units+0.07, EstimateError(131072, total)*0x1p24, 0.07, total)
	}
}
