package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// infinities are where a search for a peak starts, and where a logit is bad.
//
//nolint:unused // the assembly reads it
var infinities = [2]float32{minusInf, -minusInf}

// ArgMax writes, for each of the rows that lie end to end, the index of its first
// greatest logit, or [NoItem] if that is -Inf. It returns how many rows come before
// the first that has a NaN or +Inf. It may read logits past the last row.
func ArgMax(items []uint32, logits []float32, width int) (done int) {
	if kernel.HasVector() && width <= NarrowRow && len(items) >= 8 {
		// The assembly stops before a group that has a bad row.
		n := transposable(len(items), len(logits), width)
		race.Read(logits[:n*width])
		if kernel.AMD64 && kernel.HasAVX512() && n >= 16 {
			done = argMaxAVX512(&logits[0], width, items[:n&^15])
		}
		if kernel.AMD64 && done < n {
			done += argMaxAVX2(&logits[done*width], width, items[done:n])
		} else if kernel.ARM64 && n > 0 {
			done = argMaxNEON(&logits[0], width, items[:n])
		}
	}
	if width < shortRow {
		return done + argMaxShort(items[done:], BitsOf[int32](logits[done*width:]), width)
	}
	for ; done < len(items); done++ {
		item, ok := argMaxOfRow(logits[done*width:][:width])
		if !ok {
			break
		}
		items[done] = uint32(item)
	}
	return done
}

// argMaxShort has no branch on a logit, since in a short row any may be a new peak.
func argMaxShort(items []uint32, logits []int32, width int) (done int) {
	const infinity = 0x7f800000
	for i := range items {
		item, best, least := NoItem, int32(-infinity), int32(0)
		for j, bits := range logits[:width] {
			r := rank(bits)
			if least = min(least, r); r > best {
				item, best = j, r
			}
		}
		if least < -infinity || best >= infinity {
			return i
		}
		items[i], logits = uint32(item), logits[width:]
	}
	return len(items)
}

func argMaxOfRow(logits []float32) (item int, ok bool) {
	if !kernel.HasVector() {
		peak, item := peakGeneric(logits)
		return item, peak <= math.MaxFloat32
	}
	peak, item := findPeak(logits)
	if peak == minusInf || !(peak <= math.MaxFloat32) {
		return NoItem, peak == minusInf
	}
	if kernel.AMD64 {
		item += skipBelowAVX2(logits[item:], peak)
	} else if kernel.ARM64 {
		item += skipBelowNEON(logits[item:], peak)
	}
	for logits[item] < peak {
		item++
	}
	return item, true
}

//go:noescape
func argMaxAVX512(logits *float32, width int, items []uint32) (done int)

//go:noescape
func argMaxAVX2(logits *float32, width int, items []uint32) (done int)

//go:noescape
func argMaxNEON(logits *float32, width int, items []uint32) (done int)

// skipped is how many logits the functions below pass over at a time, while all of
// them are below peak. They return how many they passed.
//
//nolint:unused // the assembly reads it
const skipped = 32

//go:noescape
func skipBelowAVX2(logits []float32, peak float32) (n int)

//go:noescape
func skipBelowNEON(logits []float32, peak float32) (n int)
