package simd

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Total returns the sum of up to [ChunkSize] weights, to a relative 67·2⁻⁵³, or NaN
// if one is negative.
func Total[F Float](weights []F) float64 {
	var a, b, c, d float64
	if done := len(weights) &^ 15; done > 0 && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector() {
		race.Read(weights)
		a, weights = totalVector(unsafe.Pointer(&weights[0]), done, int(unsafe.Sizeof(weights[0]))), weights[done:]
	}
	i := 0
	for ; i < len(weights)-3; i += 4 {
		w := (*[4]F)(weights[i : i+4])
		if w[0] < 0 || w[1] < 0 || w[2] < 0 || w[3] < 0 {
			return math.NaN()
		}
		a, b, c, d = a+float64(w[0]), b+float64(w[1]), c+float64(w[2]), d+float64(w[3])
	}
	for _, w := range weights[i:] {
		if w < 0 {
			return math.NaN()
		}
		a += float64(w)
	}
	return (a + b) + (c + d)
}

func totalVector(weights unsafe.Pointer, n, size int) float64 {
	var sum, least float64
	if kernel.AMD64 && kernel.HasAVX512() {
		sum, least = totalAVX512(weights, n, size)
	} else if kernel.AMD64 {
		sum, least = totalAVX2(weights, n, size)
	} else if kernel.ARM64 {
		sum, least = totalNEON(weights, n, size)
	}
	if least < 0 {
		return math.NaN()
	}
	return sum
}

// These take a multiple of 16 weights, of size bytes each. least is at most 0.

//go:noescape
func totalAVX512(weights unsafe.Pointer, n, size int) (sum, least float64)

//go:noescape
func totalAVX2(weights unsafe.Pointer, n, size int) (sum, least float64)

//go:noescape
func totalNEON(weights unsafe.Pointer, n, size int) (sum, least float64)
