//go:build linux || darwin

package rows

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/simd"
)

// The scratch is on the stack, where nothing would notice an overrun.
func TestStepsOnTheScratchStayInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		scratch := kerneltest.Against(kerneltest.Guarded[float32](t, ScratchWeights+simd.Slack), ScratchWeights+simd.Slack, true)
		logits, spans := make([]float32, ScratchWeights), []simd.Span{{Size: 1}}
		for width := 1; width <= ScratchWeights; width += 1 + width/64*4 {
			rows := ScratchWeights / width
			dst := scratch[ScratchWeights-rows*width:]
			simd.SubtractPeaks(dst, logits[:rows*width], width, 0)
			simd.Exp(dst[:rows*width], 1)
			require.Equal(t, float32(1), scratch[ScratchWeights-1])
			if width <= 64 {
				simd.MaskRows(dst, width, logits, spans, make([]uint32, rows), make([]uint64, rows))
				require.Zero(t, scratch[ScratchWeights-1])
			}
		}
	})
}
