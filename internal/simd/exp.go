package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Exp replaces each x with exp(x/temperature), and may go on for up to [Slack] elements more.
func Exp(xs []float32, temperature float32) { weigh(xs, xs, 0, temperature) }

// Weigh writes the [Weight] of each logit, and may write up to [Slack] elements more.
func Weigh(dst, logits []float32, peak, temperature float32) {
	race.Read(logits)
	whole := len(logits) &^ (Block - 1) // the kernels read a block at a time
	if whole > 0 {
		weigh(dst, logits[:whole], peak, temperature)
	}
	if rest := dst[whole:len(logits)]; copy(rest, logits[whole:]) > 0 {
		weigh(rest, rest, peak, temperature)
	}
}

// weigh reads as far past the logits as it writes.
func weigh(dst, logits []float32, peak, temperature float32) {
	dst = dst[:len(logits)]
	if kernel.AMD64 && kernel.HasAVX512() {
		weighAVX512(&dst[0], logits, peak, temperature)
	} else if kernel.AMD64 && kernel.HasVector() {
		weighAVX2(&dst[0], logits, peak, temperature)
	} else if kernel.ARM64 && kernel.HasVector() {
		weighNEON(&dst[0], logits, peak, temperature)
	} else {
		weighGeneric(dst, logits, peak, temperature)
	}
}

// Weight returns the weight of a logit, as docs/spec/draws.md defines it.
func Weight(logit, peak, temperature float32) float32 {
	var weight [1]float32
	weighGeneric(weight[:], []float32{logit}, peak, temperature)
	return weight[0]
}

// expFormula has the constants of a weight, where the assembly can read them.
type expFormula struct {
	least                  float32 // below this, the result would soon be subnormal
	log2e                  float32
	rounder                float32 // adding it rounds to a whole number, and leaves that plus 127 in the low bits
	ln2High, ln2Low        float32 // the first is short, so that its products are exact
	c5, c4, c3, c2, c1, c0 float32 // a minimax fit for |r| ≤ ln 2 / 2
}

var expConstants = expFormula{
	-87, 0x1.715476p+0, 0x1.8p23 + 127, 0x1.63p-1, -0x1.bd0106p-13,
	0x1.0fa772p-7, 0x1.573b4cp-5, 0x1.555a7p-3, 0x1.fffdc2p-2, 0x1.fffff6p-1, 1,
}

// weighGeneric finds eˣ for x ≤ 0, as 2ᵏ·eʳ with x = k·ln 2 + r. NaN gives NaN.
// The conversions keep the compiler from fusing, which would change the result.
func weighGeneric(dst, logits []float32, peak, temperature float32) {
	c, dst := &expConstants, dst[:len(logits)]
	for i, logit := range logits {
		x := (logit - peak) / temperature
		if x < c.least {
			dst[i] = 0
			continue
		}
		rounded := float32(x*c.log2e) + c.rounder
		k := rounded - c.rounder
		r := x - float32(k*c.ln2High) - float32(k*c.ln2Low)
		p := float32(c.c5*r) + c.c4
		p = float32(p*r) + c.c3
		p = float32(p*r) + c.c2
		p = float32(p*r) + c.c1
		p = float32(p*r) + c.c0
		dst[i] = p * math.Float32frombits(math.Float32bits(rounded)<<23)
	}
}

//go:noescape
func weighAVX512(dst *float32, logits []float32, peak, temperature float32)

//go:noescape
func weighAVX2(dst *float32, logits []float32, peak, temperature float32)

//go:noescape
func weighNEON(dst *float32, logits []float32, peak, temperature float32)
