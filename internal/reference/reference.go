// Package reference is what tests hold the engine to: the stream and the draw as
// docs/spec/draws.md defines them, written plainly and in big numbers. It shares
// no code with package alias.
package reference

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
)

// Columns is a table of record.
type Columns interface {
	Len() int
	Column(i int) (accept float32, alias int32)
}

// Xoshiro is xoshiro256++.
type Xoshiro [4]uint64

// Uint64 returns the next output.
func (s *Xoshiro) Uint64() uint64 {
	out := bits.RotateLeft64(s[0]+s[3], 23) + s[0]
	shifted := s[1] << 17
	s[2] ^= s[0]
	s[3] ^= s[1]
	s[1] ^= s[2]
	s[0] ^= s[3]
	s[2] ^= shifted
	s[3] = bits.RotateLeft64(s[3], 45)
	return out
}

// A Stream is the words of a seed and stream, with their side generator.
type Stream struct {
	Pending []uint32 // words that come before the lanes' next step
	Lanes   [8]Xoshiro
	Side    Xoshiro
}

// gamma and mix are the increment and the output function of SplitMix64.
const gamma = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9
	z = (z ^ (z >> 27)) * 0x94d049bb133111eb
	return z ^ (z >> 31)
}

// NewStream returns the start of a stream.
func NewStream(seed, stream uint64) *Stream {
	b := stream ^ mix(seed+gamma)
	a := seed ^ mix(b+gamma)
	b ^= mix(a + gamma)
	var words [36]uint64
	for j := range uint64(18) {
		words[2*j] = mix(a + (j+1)*gamma)
		words[2*j+1] = mix((b + (j+1)*gamma) ^ words[2*j])
	}
	s := &Stream{Side: Xoshiro(words[32:])}
	for lane := range s.Lanes {
		s.Lanes[lane] = Xoshiro(words[4*lane:])
	}
	return s
}

// Word returns the next word.
func (s *Stream) Word() uint32 {
	if len(s.Pending) == 0 {
		s.Pending = nil
		for lane := range s.Lanes {
			out := s.Lanes[lane].Uint64()
			s.Pending = append(s.Pending, uint32(out), uint32(out>>32))
		}
	}
	word := s.Pending[0]
	s.Pending = s.Pending[1:]
	return word
}

// Sample makes one draw from the stream.
func (s *Stream) Sample(t Columns) int { return Draw(t, uint64(s.Word()), 32, s.Side.Uint64) }

// Draw makes the draw whose U starts with the width bits of first, and goes on
// with as many values of more as it needs.
func Draw(t Columns, first uint64, width uint, more func() uint64) int {
	n := big.NewInt(int64(t.Len()))
	u := new(big.Int).SetUint64(first)
	for values := 1; ; values++ {
		// U·n is in [low, high).
		denominator := new(big.Int).Lsh(big.NewInt(1), width)
		product := new(big.Int).Mul(u, n)
		low := new(big.Rat).SetFrac(product, denominator)
		high := new(big.Rat).SetFrac(new(big.Int).Add(product, n), denominator)

		column := new(big.Int).Rsh(product, width).Int64()
		accept, alias := t.Column(int(column))
		cut := new(big.Rat).SetFloat64(float64(accept))
		cut.Add(cut, big.NewRat(column, 1))
		item, end := int(column), cut
		if low.Cmp(cut) >= 0 {
			item, end = int(alias), big.NewRat(column+1, 1)
		}
		if high.Cmp(end) <= 0 || values == 4 {
			return item
		}
		u.Lsh(u, 64).Or(u, new(big.Int).SetUint64(more()))
		width += 64
	}
}

// Edge returns the first 256 bits of the U at which a column starts or, if
// atAccept, at which it passes to its alias. The most significant come first.
func Edge(t Columns, column int, atAccept bool) (u [4]uint64) {
	edge := big.NewRat(int64(column), 1)
	if accept, _ := t.Column(column); atAccept && accept < 1 {
		edge.Add(edge, new(big.Rat).SetFloat64(float64(accept)))
	}
	edge.Quo(edge, big.NewRat(int64(t.Len()), 1))
	scaled := new(big.Int).Lsh(edge.Num(), 256)
	scaled.Quo(scaled, edge.Denom())
	for i := 3; i >= 0; i-- {
		u[i] = new(big.Int).And(scaled, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		scaled.Rsh(scaled, 64)
	}
	return u
}

// exact returns x with room for any sum or product of weights and shares.
func exact(x float64) *big.Float { return new(big.Float).SetPrec(4096).SetFloat64(x) }

// Faithful reads t back in exact arithmetic, and reports the first promise that
// it breaks. It also returns the worst relative error of a probability.
func Faithful(t Columns, weights []float64) (worst float64, err error) {
	if t.Len() != len(weights) {
		return 0, fmt.Errorf("%d columns for %d weights", t.Len(), len(weights))
	}
	total, donated := exact(0), map[int32]*big.Float{}
	one, scratch := exact(1), exact(0)
	for i, w := range weights {
		total.Add(total, scratch.SetFloat64(w))
		accept, alias := t.Column(i)
		if !(accept >= 0 && accept <= 1) || alias < 0 || int(alias) >= len(weights) || weights[alias] == 0 {
			return 0, fmt.Errorf("column %d is (%v, %d)", i, accept, alias)
		}
		if donated[alias] == nil {
			donated[alias] = exact(0)
		}
		donated[alias].Add(donated[alias], scratch.Sub(one, scratch.SetFloat64(float64(accept))))
	}
	n, least := exact(float64(len(weights))), exact(0).Mul(total, exact(1e-30))
	share, want, ratio := exact(0), exact(0), new(big.Float).SetPrec(53).SetMode(big.AwayFromZero)
	for i, w := range weights {
		accept, _ := t.Column(i)
		share.SetFloat64(float64(accept))
		if d := donated[int32(i)]; d != nil {
			share.Add(share, d)
		}
		if (share.Sign() > 0) != (w > 0) {
			return 0, fmt.Errorf("item %d has weight %v and %v columns", i, w, share.Text('g', 9))
		}
		if want.SetFloat64(w).Cmp(least) < 0 {
			continue
		}
		want.Mul(want, n)
		scratch.Sub(scratch.Mul(share, total), want)
		off, _ := ratio.Quo(scratch, want).Float64()
		if worst = max(worst, math.Abs(off)); worst > 0x1p-22 {
			return worst, fmt.Errorf("item %d of weight %v is off by a relative %g", i, w, off)
		}
	}
	return worst, nil
}
