// Package binomial draws from the binomial distribution for any number of trials
// that a uint64 holds, with one result on every architecture. Seeded counts
// depend on every step of it: see docs/spec/counts.md.
//
// The conversions to float64 keep the compiler from fusing a product with a sum.
package binomial

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/alias/alias/internal/portable"
)

// Draw returns how many of n trials succeed, each with probability p, which is
// at most ½. For a larger one, count the failures: 1-p would have lost the
// digits that matter.
func Draw(src *rand.PCG, n uint64, p float64) uint64 {
	const hatFrom = 10 // the least mean for which the hat covers the distribution
	switch mean := float64(n) * p; {
	case mean >= hatFrom:
		return byRejection(src, n, p)
	case mean > 0:
		return byGaps(src, n, p)
	}
	return 0
}

// byGaps steps from one success to the next. The failures between them are
// geometric: an exponential variate over the rate -log(1-p), rounded down.
func byGaps(src *rand.PCG, n uint64, p float64) (successes uint64) {
	logFailure := portable.Log1p(-p)
	for {
		gap := portable.Log1p(-uniform(src)) / logFailure
		if gap >= float64(n) {
			return successes
		}
		n -= uint64(gap) + 1
		successes++
	}
}

// uniform returns a number in (0,1) with at least 45 significant bits however
// small it is, which gives the rarest success its due.
func uniform(src *rand.PCG) float64 {
	x, unit := src.Uint64(), 0x1p-53
	for x < 1<<56 { // it is under 2⁻⁸, and uniform there
		x, unit = src.Uint64(), unit*0x1p-8
	}
	return float64(float64(int64(x>>11)) * unit)
}

// byRejection is the method BTRS of W. Hörmann, "The generation of binomial
// random variates" (1993). A uniform u is bent into a hat that covers the
// distribution, and the point is kept if a uniform v puts it underneath.
//
// A float64 cannot hold every count, so a point is an offset from the mode.
func byRejection(src *rand.PCG, n uint64, p float64) uint64 {
	var h hat
	h.fit(n, p)
	for {
		u := float64(float64(int64(src.Uint64())>>11) * 0x1p-53) // in [-½,½)
		v := float64(int64(src.Uint64()>>11)+1) * 0x1p-53        // in (0,1]
		offset := math.Floor(h.bend(u))
		if h.squeezes(u, v) || h.holds(offset) && portable.Log(v*h.height(u)) <= h.logRatio(offset) {
			return h.mode + uint64(int64(offset))
		}
	}
}

// A hat lies over the distribution of n trials of probability p.
type hat struct {
	n, mode   uint64
	p         float64
	fraction  float64 // (n+1)·p - mode
	deviation float64
	a, b      float64 // the weight of the tails, and the width of the middle
}

func (h *hat) fit(n uint64, p float64) {
	h.n, h.p = n, p
	h.deviation = math.Sqrt(float64(n) * (p * (1 - p)))
	h.b = 1.15 + float64(2.53*h.deviation)
	h.a = float64(0.0248*h.b) + (float64(0.01*p) - 0.0873)

	// The mode is ⌊(n+1)·p⌋, in integers: p is mantissa·2^-(64+shift).
	mantissa, shift := math.Float64bits(p)<<11|1<<63, 1022-math.Float64bits(p)>>52
	high, low := bits.Mul64(n, mantissa)
	low, carry := bits.Add64(low, mantissa, 0)
	high += carry
	h.mode = high >> shift
	h.fraction = float64(float64(int64((high<<(64-shift)|low>>shift)>>11)) * 0x1p-53)
}

// bend maps u to a point, which is distributed as the hat is.
func (h *hat) bend(u float64) float64 {
	return float64((float64(h.a*(2/(0.5-math.Abs(u))))+h.b)*u) + (h.fraction + (0.5 - h.p))
}

// squeezes reports whether (u, v) is in a box that lies wholly under the
// distribution. With a large mean, four points in five are.
func (h *hat) squeezes(u, v float64) bool {
	return math.Abs(u) <= 0.43 && v <= 0.92-4.2/h.b
}

// holds reports whether an offset gives a count from 0 to n. It cuts the tails
// off at 2⁴⁰, which is over 500 deviations.
func (h *hat) holds(offset float64) bool {
	const reach = 1 << 40
	return offset >= -float64(min(h.mode, reach)) && offset <= float64(min(h.n-h.mode, reach))
}

// height returns the hat's height at bend(u), over the mode's probability.
func (h *hat) height(u float64) float64 {
	edge := 0.5 - math.Abs(u)
	return (2.83 + 5.1/h.b) * h.deviation / (h.a/(edge*edge) + h.b)
}

// logRatio returns the logarithm of an offset's probability over the mode's.
//
// With x = mode+1 and y = n-mode+1, that ratio is Γ(x)/Γ(x+d) · Γ(y)/Γ(y-d) ·
// (p/q)^d. Each log Γ may be 1e21 where the answer is near 1, so the large terms
// are cancelled on paper. What is left of them is d·log(p·y/(q·x)), and p·y - q·x
// is fraction - q.
func (h *hat) logRatio(d float64) float64 {
	x, y, q := float64(h.mode+1), float64(h.n-h.mode+1), 1-h.p
	return float64(d*portable.Log1p((h.fraction-q)/(q*x))) - (logRise(x, d) + logRise(y, -d))
}

// logRise returns log(Γ(x+d) / (Γ(x)·x^d)), by Stirling's formula.
func logRise(x, d float64) float64 {
	t, end := d/x, x+d
	return float64((d-0.5)*t) + float64((end-0.5)*portable.Log1pmx(t)) + (stirlingError(end) - stirlingError(x))
}

// stirlingError returns log Γ(x) - ((x-½)·log x - x + ½·log 2π), to 1e-14.
func stirlingError(x float64) float64 {
	steps := 0.0
	for ; x < 11; x++ { // up to where the series is good enough
		steps += float64((x+0.5)*portable.Log1p(1/x)) - 1
	}
	r := 1 / x
	z := float64(r * r)
	return steps + float64(r*(1.0/12-float64(z*(1.0/360-float64(z*(1.0/1260-float64(z*(1.0/1680-float64(z*(1.0/1188))))))))))
}
