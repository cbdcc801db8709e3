package simd

import (
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/reference"
)

// Go through every float32 with ALIAS_EXHAUSTIVE=1.
func TestExpIsCloseAndTheSameEverywhere(t *testing.T) {
	stride := uint32(4099)
	if testing.Short() {
		stride *= 32
	} else if os.Getenv("ALIAS_EXHAUSTIVE") != "" {
		stride = 1
	}
	kerneltest.Each(t, func(t *testing.T) {
		worst, weights := 0.0, make([]float32, 1024, 1024+Slack)
		check := func(xs []float32) {
			Exp(weights[:copy(weights, xs)], 1)
			for i, x := range xs {
				if weights[i] != reference.Exp(x) {
					t.Fatalf("exp(%x) is %x, and should be %x", x, weights[i], reference.Exp(x))
				}
				if x >= -87 {
					worst = max(worst, math.Abs(float64(weights[i])/math.Exp(float64(x))-1))
				}
			}
		}
		xs := []float32{0, -87, math.Nextafter32(-87, -88), -math.MaxFloat32, float32(math.Inf(-1))}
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
	assert.Equal(t, float32(1), Weight(3, 3, 1))
}
