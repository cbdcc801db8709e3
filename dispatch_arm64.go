//go:build !purego

package alias

import "math"

// Go requires NEON of every arm64 CPU. Its kernel does not prefetch.
func detectVector() (name string, prefetchFrom int) { return "neon", math.MaxInt }
