//go:build !purego

package alias

import (
	"math"

	"github.com/alias/alias/internal/kernel"
)

// Go requires NEON of every arm64 CPU. Its kernel does not prefetch.
func detectVector() (vector []kernel.ID, prefetchFrom int) {
	return []kernel.ID{kernel.NEON}, math.MaxInt
}

func packBulk([]uint32, []float32, []int32, uint32) (done int) { return 0 }
