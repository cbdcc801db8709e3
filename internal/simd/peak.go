package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

var minusInf = float32(math.Inf(-1))

// peakPiece is the most logits that one call of the assembly looks through.
const peakPiece = 4096

// Peak returns the greatest logit, or NaN if there is a NaN.
func Peak(logits []float32) float32 {
	peak, _ := findPeak(logits)
	return peak
}

// findPeak also returns the start of the first piece that has the peak.
func findPeak(logits []float32) (peak float32, start int) {
	peak = minusInf
	for at := 0; at < len(logits); {
		n := min(len(logits)-at, peakPiece)
		switch p := peakOfPiece(logits[at : at+n]); {
		case p > peak:
			peak, start = p, at
		case math.IsNaN(float64(p)):
			return p, at
		}
		at += n
	}
	return peak, start
}

func peakOfPiece(logits []float32) float32 {
	race.Read(logits)
	if kernel.AMD64 && kernel.HasAVX512() && len(logits) >= 64 {
		return peakAVX512(logits)
	} else if kernel.AMD64 && kernel.HasVector() && len(logits) >= 32 {
		return peakAVX2(logits)
	} else if kernel.ARM64 && kernel.HasVector() && len(logits) >= 32 {
		return peakNEON(logits)
	}
	peak := minusInf
	for _, logit := range logits {
		if !(logit <= peak) {
			if peak = logit; math.IsNaN(float64(logit)) {
				break
			}
		}
	}
	return peak
}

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

//go:noescape
func peakAVX512(logits []float32) (peak float32)

//go:noescape
func peakAVX2(logits []float32) (peak float32)

//go:noescape
func peakNEON(logits []float32) (peak float32)
