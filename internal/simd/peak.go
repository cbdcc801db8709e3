package simd

import (
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// SubtractPeaks writes each logit less its row's peak: the greatest of the row
// and floor. It returns the last peak, and may write up to [Slack] elements more.
// Whether a NaN becomes the peak depends on the kernel.
func SubtractPeaks(dst, logits []float32, width int, floor float32) (peak float32) {
	race.Read(logits)
	if kernel.AMD64 && kernel.HasAVX512() {
		return subtractPeaksAVX512(&dst[0], logits, width, floor)
	} else if kernel.AMD64 && kernel.HasVector() {
		return subtractPeaksAVX2(&dst[0], logits, width, floor)
	} else if kernel.ARM64 && kernel.HasVector() && width >= 4 {
		return subtractPeaksNEON(&dst[0], logits, width, floor)
	}
	return subtractPeaksGeneric(dst, logits, width, floor)
}

func subtractPeaksGeneric(dst, logits []float32, width int, floor float32) (peak float32) {
	dst = dst[:len(logits)]
	for ; len(logits) > 0; dst, logits = dst[width:], logits[width:] {
		peak = floor
		for _, logit := range logits[:width] {
			if logit > peak {
				peak = logit
			}
		}
		for j, logit := range logits[:width] {
			dst[j] = logit - peak
		}
	}
	return peak
}

//go:noescape
func subtractPeaksAVX512(dst *float32, logits []float32, width int, floor float32) (peak float32)

//go:noescape
func subtractPeaksAVX2(dst *float32, logits []float32, width int, floor float32) (peak float32)

//go:noescape
func subtractPeaksNEON(dst *float32, logits []float32, width int, floor float32) (peak float32)
