//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRescaledRowsStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		testRescale[float32](t, f, []int{-150, -140, -120, -100, 0, 100, 128})
		testRescale[float32](t, f, []int{-150, 128, -140, 100, -120, 0, -100, -60})
		testRescale[float64](t, f, []int{-1075, -1060, -1000, -200, 0, 200, 1024})
	})
}

func testRescale[F Float](t *testing.T, f fence, exponents []int) {
	for _, width := range narrowWidths {
		n := len(exponents) * width
		weights, dst := fenced[F](f, n), fenced[float32](f, n+Slack)
		for i := range weights {
			weights[i] = F(math.Ldexp(0.99*f.Float64(), exponents[i/width]-f.IntN(4)))
		}
		// A row's greatest weight may be anywhere, and far above the rest.
		for i, exponent := range exponents {
			if exponent > -100 && exponent <= 0 {
				weights[i*width+f.IntN(width)] = 0x1p120
			}
		}
		weights[f.IntN(n)] = F(math.Copysign(0, -1))
		require.True(t, Rescale(dst, weights, width))
		for at := 0; at < n; at += width {
			row, got := weights[at:][:width], dst[at:][:width]
			most, greatest := float64(slices.Max(row)), float64(slices.Max(got))
			require.True(t, most == 0 && greatest == 0 || greatest >= 0x1p-67 && greatest <= 0x1p41, "%v gave %v", most, greatest)
			if most == 0 {
				continue
			}
			fraction, exponent := math.Frexp(most)
			shift := int(math.Round(math.Log2(greatest/fraction))) - exponent
			for j, w := range row {
				if want := math.Ldexp(float64(w), shift); !(math.Abs(float64(got[j])-want) <= want*0x1p-23+greatest*0x1p-49) {
					require.Equal(t, want, float64(got[j]), "%d of %d", j, width)
				}
			}
		}
		for _, bad := range []F{-F(math.Ldexp(2, exponents[0])), F(nan32), F(inf32)} {
			for range 4 {
				i := f.IntN(n)
				weights[i] = bad
				require.False(t, Rescale(dst, weights, width) && dst[i] <= math.MaxFloat32, "%v at %d of %d", bad, i, width)
				weights[i] = 0
			}
		}
	}
}
