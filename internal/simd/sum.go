package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

const (
	// Block is how many weights go into each sum of [SumBlocks].
	Block = 32

	blockGroup = 4 * Block // what a kernel sums at once
)

// SumBlocks sums each block of weights, to a relative 5·2⁻²⁴. If a weight is
// negative, some sum is NaN. sums must have room for a multiple of four.
func SumBlocks(sums []float64, weights []float32) {
	race.Read(weights)
	whole := len(weights) &^ (blockGroup - 1)
	ok := whole == 0 || sumGroups(sums, weights[:whole])
	if whole < len(weights) {
		var last [blockGroup]float32
		copy(last[:], weights[whole:])
		ok = sumGroups(sums[whole/Block:], last[:]) && ok
	}
	if !ok {
		sums[0] = math.NaN()
	}
}

func sumGroups(sums []float64, weights []float32) (noneNegative bool) {
	sums = sums[:len(weights)/Block]
	if kernel.AMD64 && kernel.HasAVX512() {
		return sumBlocksAVX512(&sums[0], weights)
	} else if kernel.AMD64 && kernel.HasVector() {
		return sumBlocksAVX2(&sums[0], weights)
	} else if kernel.ARM64 && kernel.HasVector() {
		return sumBlocksNEON(&sums[0], weights)
	}
	SumBlocksAsDefined(sums, weights)
	return true // a negative weight has made its own sum NaN
}

// SumBlocksAsDefined sums each block in float64, the same on every kernel.
func SumBlocksAsDefined[F float32 | float64](sums []float64, weights []F) {
	for j := 0; j*Block < len(weights); j++ {
		sums[j] = SumBlock(weights[j*Block : min((j+1)*Block, len(weights))])
	}
}

// SumBlock returns the sum of some weights, or NaN if one is negative.
func SumBlock[F float32 | float64](weights []F) float64 {
	var a, b float64 // two chains halve the wait
	i := 0
	for ; i < len(weights)-1; i += 2 {
		x, y := weights[i], weights[i+1]
		if x < 0 || y < 0 {
			return math.NaN()
		}
		a, b = a+float64(x), b+float64(y)
	}
	if i < len(weights) {
		if weights[i] < 0 {
			return math.NaN()
		}
		a += float64(weights[i])
	}
	return a + b
}

//go:noescape
func sumBlocksAVX512(sums *float64, weights []float32) (noneNegative bool)

//go:noescape
func sumBlocksAVX2(sums *float64, weights []float32) (noneNegative bool)

//go:noescape
func sumBlocksNEON(sums *float64, weights []float32) (noneNegative bool)
