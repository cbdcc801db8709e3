// Package baseline holds the scalar samplers that the kernels are measured
// against, and the weights they are measured on.
package baseline

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/alias/alias"
)

// Scalar is an alias table tuned as far as plain Go goes: xoshiro256++ in
// registers, one 64-bit word, one 8-byte entry and a conditional move a draw.
// It spends nothing on exactness.
type Scalar struct {
	entries []uint64 // threshold<<32 | alias
	state   [4]uint64
}

// NewScalar returns a sampler with the columns of t.
func NewScalar(t *alias.Table) *Scalar {
	s := &Scalar{entries: make([]uint64, t.Len())}
	for i := range s.entries {
		accept, other := t.Column(i)
		s.entries[i] = min(uint64(float64(accept)*(1<<32)), math.MaxUint32)<<32 | uint64(other)
	}
	return s.Clone(1)
}

// Clone returns a sampler for another goroutine, which shares the entries.
func (s *Scalar) Clone(seed uint64) *Scalar {
	r := alias.NewRand(seed)
	return &Scalar{s.entries, [4]uint64{r.Uint64(), r.Uint64(), r.Uint64(), r.Uint64()}}
}

// Fill draws an item into each element of dst.
func (s *Scalar) Fill(dst []int) {
	entries := s.entries
	s0, s1, s2, s3 := s.state[0], s.state[1], s.state[2], s.state[3]
	for i := range dst {
		word := bits.RotateLeft64(s0+s3, 23) + s0
		shifted := s1 << 17
		s2 ^= s0
		s3 ^= s1
		s1 ^= s2
		s0 ^= s3
		s2 ^= shifted
		s3 = bits.RotateLeft64(s3, 45)

		column, coin := bits.Mul64(word, uint64(len(entries)))
		entry := entries[column]
		item := entry & math.MaxUint32
		if coin < entry {
			item = column
		}
		dst[i] = int(item)
	}
	s.state = [4]uint64{s0, s1, s2, s3}
}

// Uniform returns n weights drawn uniformly from (0,1]. Equal weights would
// make every branch of a sampler predictable.
func Uniform(n int, seed uint64) []float64 {
	r := rand.New(rand.NewPCG(seed, 0))
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = 1 - r.Float64()
	}
	return weights
}

// Zipf returns the weights 1, 1/2, … 1/n in a shuffled order.
func Zipf(n int, seed uint64) []float64 {
	weights := make([]float64, n)
	for i, rank := range rand.New(rand.NewPCG(seed, 0)).Perm(n) {
		weights[i] = 1 / float64(rank+1)
	}
	return weights
}
