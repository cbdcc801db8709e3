package reference

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// Threefry is Threefry-2x32-20. The first word of a key or a block is its low half.
func Threefry(key, block uint64) uint64 {
	k := [3]uint32{uint32(key), uint32(key >> 32)}
	k[2] = k[0] ^ k[1] ^ 0x1BD11BDA
	x, y := uint32(block)+k[0], uint32(block>>32)+k[1]
	for round := range uint32(20) {
		x += y
		y = bits.RotateLeft32(y, []int{13, 15, 26, 6, 17, 29, 16, 24}[round%8]) ^ x
		if j := (round + 1) / 4; round%4 == 3 {
			x += k[j%3]
			y += k[(j+1)%3] + j
		}
	}
	return uint64(y)<<32 | uint64(x)
}

// Keyed returns an id's word, and the source of the values that follow it.
func Keyed(seed, stream, tick, id uint64) (word uint32, more func() uint64) {
	own := Threefry(Threefry(Threefry(seed, stream), tick), id)
	var count uint64
	return uint32(own), func() uint64 {
		count++
		return Threefry(own, count-1)
	}
}

// KeyedWord returns an id's word.
func KeyedWord(seed, stream, tick, id uint64) uint32 {
	word, _ := Keyed(seed, stream, tick, id)
	return word
}

// units returns a weight in units of 2⁻¹⁰⁷⁴.
func units(weight float64) *big.Int {
	whole, _ := new(big.Float).SetMantExp(big.NewFloat(weight), 1074).Int(nil)
	return whole
}

// runningSums returns the exact running sums of weights, in those units.
func runningSums(weights []float64) []*big.Int {
	sums := make([]*big.Int, len(weights))
	sum := new(big.Int)
	for i, w := range weights {
		sum = new(big.Int).Add(sum, units(w))
		sums[i] = sum
	}
	return sums
}

// Row makes the draw from weights whose U starts with word, and goes on with as
// many values of more as it needs. It returns -1 if every weight is zero.
func Row(weights []float64, word uint32, more func() uint64) int {
	sums := runningSums(weights)
	total := sums[len(sums)-1]
	if total.Sign() == 0 {
		return -1
	}
	u, width := big.NewInt(int64(word)), uint(32)
	for values := 1; ; values++ {
		// U·total·2^width is in [low, high).
		low := new(big.Int).Mul(u, total)
		high := new(big.Int).Add(low, total)
		scaled := new(big.Int)
		item := slices.IndexFunc(sums, func(sum *big.Int) bool { return scaled.Lsh(sum, width).Cmp(low) > 0 })
		if scaled.Cmp(high) >= 0 || values == 4 {
			return item
		}
		u.Lsh(u, 64).Or(u, new(big.Int).SetUint64(more()))
		width += 64
	}
}

// RowEdge returns the word of the U at which the given item ends, or 0 if every weight is zero.
func RowEdge(weights []float64, item int) uint32 {
	sums := runningSums(weights)
	total := sums[len(sums)-1]
	if total.Sign() == 0 {
		return 0
	}
	edge := new(big.Int).Lsh(sums[item], 32)
	return uint32(min(edge.Quo(edge, total).Uint64(), math.MaxUint32))
}

// Masked returns the weights of a masked draw from a table with the given probabilities.
func Masked(probabilities []float64, allowed uint64) []float64 {
	weights := make([]float64, max(len(probabilities), 1))
	for j, p := range probabilities {
		if allowed>>j&1 == 1 {
			weights[j] = float64(float32(p * 0x1p64))
		}
	}
	return weights
}

// Softmax returns the weights of a row of logits, at a temperature above 0.
func Softmax(logits []float32, temperature float32) []float64 {
	peak := max(slices.Max(logits), -math.MaxFloat32)
	weights := make([]float64, len(logits))
	for j, logit := range logits {
		weights[j] = float64(Exp(float32(logit-peak) / min(temperature, math.MaxFloat32)))
	}
	return weights
}

// Exp is the formula for e to a power of at most 0. Each conversion is a rounding.
func Exp(x float32) float32 {
	if x < -87 {
		return 0
	}
	const rounder = 0x1.8p23 + 127
	k := float32(float32(x*0x1.715476p+0)+rounder) - rounder
	r := float32(x-float32(k*0x1.63p-1)) - float32(k*-0x1.bd0106p-13)
	var p float32
	for _, c := range []float32{0x1.0fa772p-7, 0x1.573b4cp-5, 0x1.555a7p-3, 0x1.fffdc2p-2, 0x1.fffff6p-1, 1} {
		p = float32(p*r) + c
	}
	return float32(math.Ldexp(float64(p), int(k)))
}
