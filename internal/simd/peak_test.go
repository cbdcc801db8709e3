//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPeaksStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		for _, n := range append([]int{peakPiece + 1, 2*peakPiece + 70}, runLengths...) {
			logits := f.logits(n)
			require.Equal(t, slices.Max(logits), Peak(logits), n)
			for i := n - 1; i >= 0; i -= 1 + n/130*7 {
				was := logits[i]
				logits[i] = nan32
				require.True(t, math.IsNaN(float64(Peak(logits))), "%d of %d", i, n)
				logits[i] = 99
				require.Equal(t, float32(99), Peak(logits), "%d of %d", i, n)
				logits[i] = was
			}
		}
	})
}

func TestSubtractedPeaksStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		for _, width := range runLengths {
			logits, dst := f.logits(5*width), fenced[float32](f, 5*width+Slack)
			for _, floor := range []float32{-math.MaxFloat32, -15} {
				requireAsPortable(t, func() []float32 {
					clear(dst)
					peak := SubtractPeaks(dst, logits, width, floor)
					return append([]float32{peak}, dst[:len(logits)]...)
				}, width)
			}
		}
	})
}
