//go:build !purego

package build

import "github.com/alias/alias/internal/kernel"

// apportionBulk does apportion's work on the first done items.
func apportionBulk(accept []float32, excess []int64, weights []float64, factor float64) (done int, surplus int64, zeros int) {
	if kernel.Active == kernel.Generic {
		return 0, 0, 0
	}
	done = len(weights) &^ 3
	for from := 0; from < done; from += buildChunk {
		s, z := apportionAVX2(&accept[from], &excess[from], weights[from:min(from+buildChunk, done)], factor)
		surplus, zeros = surplus+s, zeros+z
	}
	return done, surplus, zeros
}

// buildChunk bounds a call into assembly, which the garbage collector cannot interrupt.
const buildChunk = 4096

//go:noescape
func apportionAVX2(accept *float32, excess *int64, weights []float64, factor float64) (surplus int64, zeros int)
