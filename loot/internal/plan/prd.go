package plan

import "math"

// MinPRD is the least positive rate that SolvePRD takes: C is near its square.
const MinPRD = 1e-150

// SolvePRD returns the C for which hitting at min(1, a·C) on attempt a has the
// given long-run rate. It uses only operations that IEEE 754 rounds exactly, so
// every architecture finds the same C.
func SolvePRD(rate float64) float64 {
	if rate == 0 || rate == 1 {
		return rate
	}
	// Positive floats are ordered like their bits.
	lo, hi := math.Float64bits(MinPRD*MinPRD), math.Float64bits(rate)
	for lo < hi {
		if mid := lo + (hi-lo)/2; meanAttempts(math.Float64frombits(mid)) > 1/rate {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return math.Float64frombits(lo)
}

// meanAttempts returns the sum over k of the chance to miss k times running.
func meanAttempts(c float64) float64 {
	if c < 1e-4 {
		// The sum is Ramanujan's Q(1/c). Its asymptotic series is good to a
		// relative 1e-14 here, where the sum itself gets long.
		root := math.Sqrt(c)
		k := math.Sqrt(math.Pi / 2)
		tail := 0.0
		for _, term := range [...]float64{8.0 / 2835, k / 288, -4.0 / 135, k / 12, -1.0 / 3} {
			tail = float64(tail*root) + term
		}
		return k/root + tail
	}
	sum := 0.0
	for a, missed := 1.0, 1.0; missed > 0x1p-60; a++ {
		sum += missed
		missed = float64(missed * (1 - float64(a*c)))
	}
	return sum
}
