package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

var minusInf = float32(math.Inf(-1))

// peakPiece is the most logits that one call of the assembly looks through.
const peakPiece = 4096

// Peak returns the greatest logit. If there is a NaN, it returns NaN or +Inf.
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
	peak, _ := peakGeneric(logits)
	return peak
}

// peakGeneric also returns the index of the first greatest logit, or NoItem if that is -Inf.
func peakGeneric(logits []float32) (peak float32, item int) {
	peak, item = minusInf, NoItem
	for j := 0; j < len(logits); {
		// In a wide row, few eights have a new peak.
		for ; j < len(logits)-7; j += 8 {
			l := (*[8]float32)(logits[j : j+8])
			if !(l[0] <= peak && l[1] <= peak && l[2] <= peak && l[3] <= peak && l[4] <= peak && l[5] <= peak && l[6] <= peak && l[7] <= peak) {
				break
			}
		}
		for end := j + min(8, len(logits)-j); j < end; j++ {
			if logit := logits[j]; !(logit <= peak) {
				if peak, item = logit, j; !(logit <= math.MaxFloat32) {
					return peak, item
				}
			}
		}
	}
	return peak, item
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
		if width < shortRow {
			best := rank(int32(math.Float32bits(floor)))
			for _, bits := range BitsOf[int32](logits[:width]) {
				best = max(best, rank(bits))
			}
			peak = math.Float32frombits(uint32(rank(best)))
		} else if peak, _ = peakGeneric(logits[:width]); peak < floor {
			peak = floor
		}
		for j, logit := range logits[:width] {
			dst[j] = logit - peak
		}
	}
	return peak
}

// In a row under this width, new peaks are too common to branch on.
const shortRow = 64

// rank turns the bits of a float32 into an integer that compares as the float does, and
// back. Integers compare without a branch. A NaN ranks beyond the infinity of its sign.
func rank(bits int32) int32 {
	if bits < 0 {
		bits = math.MinInt32 - bits
	}
	return bits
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
