package simd

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

const (
	// Block is how many weights go into each sum of [SumBlocks].
	Block = 32

	// Run is the most weights that a step sums in one call.
	Run = 32 * Block

	blockGroup = 4 * Block // what a kernel sums at once
)

// BlockSums has a sum for each block of a run.
type BlockSums [Run / Block]float64

// total adds up the sums of n weights, in the order that docs/spec/draws.md defines.
// It is NaN unless ok.
func (s *BlockSums) total(n int, ok bool) float64 {
	if !ok {
		return math.NaN()
	}
	var a, b, c, d float64
	sums := s[:(n+Block-1)/Block]
	for ; len(sums) >= 4; sums = sums[4:] {
		a, b, c, d = a+sums[0], b+sums[1], c+sums[2], d+sums[3]
	}
	switch len(sums) {
	case 3:
		c += sums[2]
		fallthrough
	case 2:
		b += sums[1]
		fallthrough
	case 1:
		a += sums[0]
	}
	return (a + b) + (c + d)
}

// SumBlocks sums each block of up to [Run] weights, to a relative 5·2⁻²⁴, and returns
// the total. That is NaN if a weight is negative, and may be +Inf if a sum is too
// large for a float32.
func SumBlocks(sums *BlockSums, weights []float32) (total float64) {
	race.Read(weights)
	whole := len(weights) &^ (blockGroup - 1)
	ok := whole == 0 || sumGroups(sums[:], weights[:whole])
	if whole < len(weights) {
		var last [blockGroup]float32
		copy(last[:], weights[whole:])
		ok = sumGroups(sums[whole/Block:], last[:]) && ok
	}
	return sums.total(len(weights), ok)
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
	sumEachBlock(sums, weights)
	return true // a negative weight has made its own sum NaN
}

// SumBlocksAsDefined is [SumBlocks] in float64, with the same bits on every kernel.
func SumBlocksAsDefined[F Float](sums *BlockSums, weights []F) (total float64) {
	done := 0
	if unsafe.Sizeof(F(0)) == 4 && kernel.HasVector() && len(weights) >= blockGroup {
		done = sumGroupsAsDefined(sums, FloatsAs[float32](weights[:len(weights)&^(blockGroup-1)]))
	}
	sumEachBlock(sums[done/Block:], weights[done:])
	return sums.total(len(weights), true)
}

// sumGroupsAsDefined returns how many weights the assembly took. It may decline those
// that have a sign or are not finite.
func sumGroupsAsDefined(sums *BlockSums, weights []float32) (done int) {
	race.Read(weights)
	n := len(weights) &^ (2*blockGroup - 1)
	if kernel.AMD64 && kernel.HasAVX512() && n > 0 && sumAsDefinedAVX512(&sums[:n/Block][0], weights[:n]) {
		done = n
	}
	if done < len(weights) {
		first, rest := &sums[done/Block : len(weights)/Block][0], weights[done:]
		if kernel.AMD64 && sumAsDefinedAVX2(first, rest) || kernel.ARM64 && sumAsDefinedNEON(first, rest) {
			done = len(weights)
		}
	}
	return done
}

func sumEachBlock[F Float](sums []float64, weights []F) {
	for j := 0; j*Block < len(weights); j++ {
		sums[j] = SumBlock(weights[j*Block : min((j+1)*Block, len(weights))])
	}
}

// SumBlock returns the sum of some weights, or NaN if one is negative.
func SumBlock[F Float](weights []F) float64 {
	var a, b float64 // two chains halve the wait
	i := 0
	for ; i < len(weights)-7; i += 8 {
		w := (*[8]F)(weights[i : i+8])
		if w[0] < 0 || w[1] < 0 || w[2] < 0 || w[3] < 0 || w[4] < 0 || w[5] < 0 || w[6] < 0 || w[7] < 0 {
			return math.NaN()
		}
		a = a + float64(w[0]) + float64(w[2]) + float64(w[4]) + float64(w[6])
		b = b + float64(w[1]) + float64(w[3]) + float64(w[5]) + float64(w[7])
	}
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

//go:noescape
func sumAsDefinedAVX512(sums *float64, weights []float32) (ok bool)

//go:noescape
func sumAsDefinedAVX2(sums *float64, weights []float32) (ok bool)

//go:noescape
func sumAsDefinedNEON(sums *float64, weights []float32) (ok bool)
