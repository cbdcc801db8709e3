package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// ToFloat32 rounds weights to float32, within a relative 3·2⁻²⁴ or an absolute
// 2⁻¹⁴⁸, and never to zero. One that is too large becomes NaN or at least 2¹²⁷.
func ToFloat32(dst []float32, weights []float64) {
	dst = dst[:len(weights)]
	race.Read(weights)
	done := 0
	if kernel.AMD64 && kernel.HasVector() && len(weights) >= 8 {
		done = len(weights) &^ 7
		toFloat32AVX2(&dst[0], weights[:done])
	} else if kernel.ARM64 && kernel.HasVector() && len(weights) >= 8 {
		done = len(weights) &^ 7
		toFloat32NEON(&dst[0], weights[:done])
	}
	for i := done; i < len(weights); i++ {
		if dst[i] = float32(weights[i]); weights[i] != 0 {
			dst[i] = math.Float32frombits(math.Float32bits(dst[i]) | 1)
		}
	}
}

//go:noescape
func toFloat32AVX2(dst *float32, weights []float64)

//go:noescape
func toFloat32NEON(dst *float32, weights []float64)
