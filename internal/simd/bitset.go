package simd

import "github.com/alias/alias/internal/kernel"

// Several steps take or give a set of items as a bit for each: item j is bit j%64
// of word j/64.

// Words returns how many words hold a bit for each of n items.
func Words(n int) int { return int((uint(n) + 63) / 64) }

// longestPass is [kernel.LongestCall] for these steps, which do far less for each value.
const longestPass = 4 * kernel.LongestCall

// wholeWords returns the values that one call into assembly takes, 64 at a time.
func wholeWords(values []float32) []float32 {
	return values[:min(len(values)&^63, longestPass)]
}
